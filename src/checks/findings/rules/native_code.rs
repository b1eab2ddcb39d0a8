//! Machine code in a wheel that claims to be pure Python.

use super::{Rule, Severity, Sighting, SnapshotFacts};

pub const RULE: Rule = Rule {
    id: "native-in-pure-wheel",
    severity: Severity::Medium,
    reason: "Nobody expects machine code in a wheel whose tags say that it is pure Python.",
    is_only_news_in_update: true,
    look,
};

fn look(facts: &SnapshotFacts) -> Vec<Sighting> {
    let mut seen = Vec::new();
    let message = "This is native code, in a wheel whose tags say that it is pure Python";
    for file in facts.inspected {
        if file.is_native && facts.is_new_pure {
            seen.push(Sighting::of_entry(facts, file.entry, message));
        }
    }
    seen
}
