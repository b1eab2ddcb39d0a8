//! Machine code in a wheel that claims to be pure Python.

use super::{Rule, Sighting, WheelFacts};
use crate::rule::Severity;

pub const RULE: Rule =
    Rule { name: "native-in-pure-wheel", severity: Severity::Medium, read: None, look };

fn look(facts: &WheelFacts) -> Vec<Sighting> {
    let native = facts.inspected.iter().filter(|file| file.is_native && facts.is_new_pure);
    native
        .map(|file| {
            facts.whole_member(
                file.entry,
                "This is native code, in a wheel whose tags say that it is pure Python",
            )
        })
        .collect()
}
