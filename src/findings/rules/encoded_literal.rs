//! A long literal of base64, base85, hex or raw bytes.

use super::{Rule, Sighting, WheelFacts, acts};
use crate::python::behavior::BehaviorKind;
use crate::rule::Severity;

pub const RULE: Rule =
    Rule { name: "encoded-literal", severity: Severity::Medium, read: None, look };

fn look(facts: &WheelFacts) -> Vec<Sighting> {
    acts(facts, BehaviorKind::EncodedLiteral, |_, _| {
        Some("A large encoded literal holds something that can't be read in the source".to_owned())
    })
}
