//! A long literal of base64, base85, hex or raw bytes.

use super::{Rule, Severity, Sighting, SnapshotFacts};
use crate::python::flow::BehaviorKind;

pub const RULE: Rule = Rule {
    id: "encoded-literal",
    severity: Severity::Medium,
    reason: "A large encoded literal can hold anything, and can't be read in the source.",
    is_only_news_in_update: false,
    look,
};

fn look(facts: &SnapshotFacts) -> Vec<Sighting> {
    let mut seen = Vec::new();
    for file in facts.inspected {
        for behavior in file.behaviors_of(BehaviorKind::EncodedLiteral) {
            let message =
                "A large encoded literal holds something that can't be read in the source";
            seen.push(Sighting::of_behavior(file, behavior, message));
        }
    }
    seen
}
