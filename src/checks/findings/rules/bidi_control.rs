//! Controls that make source read in another order than it runs.

use super::{Rule, Severity, Sighting, SnapshotFacts};

pub const RULE: Rule = Rule {
    id: "bidi-control",
    severity: Severity::Medium,
    reason: "Python source with a control that reorders text can read otherwise than it runs.",
    is_only_news_in_update: false,
    look,
};

fn look(facts: &SnapshotFacts) -> Vec<Sighting> {
    let mut seen = Vec::new();
    let message = "A bidirectional control can make this line read otherwise than it runs";
    for file in facts.inspected {
        for excerpt in &file.reordered_lines {
            seen.push(Sighting::new(&file.entry.name, &excerpt.text, message).at(excerpt.line));
        }
    }
    seen
}
