//! A PEM private key, in a file of its own or in source.

use super::{Rule, Severity, Sighting, SnapshotFacts};

pub const RULE: Rule = Rule {
    id: "private-key",
    severity: Severity::Medium,
    reason: "A private key that is published can be used by anyone.",
    is_only_news_in_update: false,
    look,
};

fn look(facts: &SnapshotFacts) -> Vec<Sighting> {
    let mut seen = Vec::new();
    let message = "A private key is published here, so anyone can use it";
    for file in facts.inspected {
        for key in &file.private_keys {
            seen.push(Sighting::new(&file.entry.name, &key.text, message).at(key.line));
        }
    }
    seen
}
