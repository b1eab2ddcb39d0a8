//! A file that can now be run as a program.

use super::{Rule, Sighting, WheelFacts};
use crate::report::FileKind;
use crate::rule::Severity;

pub const RULE: Rule = Rule { name: "exec-bit", severity: Severity::Low, read: None, look };

fn look(facts: &WheelFacts) -> Vec<Sighting> {
    // Linkers set the bit on every library, and a script has a rule of its own.
    let is_expected = |name: &str| {
        facts.snapshot.kind_of(name) != FileKind::Python
            && facts.snapshot.kind_of(name) != FileKind::Data
            || name.contains(".data/scripts/")
    };
    let executable =
        facts.snapshot.entries.iter().filter(|entry| entry.executable && !is_expected(&entry.name));
    executable
        .map(|entry| {
            facts.whole_member(entry, "This file is now executable, so it can be run as a program")
        })
        .collect()
}
