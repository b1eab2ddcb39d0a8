//! Members with different content that install at one place.

use std::collections::HashMap;

use super::{Rule, Severity, Sighting, SnapshotFacts};

pub const RULE: Rule = Rule {
    id: "duplicate-member",
    severity: Severity::High,
    reason: "Where members install at one place, one can be reviewed and another installed.",
    is_only_news_in_update: false,
    look,
};

fn look(facts: &SnapshotFacts) -> Vec<Sighting> {
    let mut seen = Vec::new();
    let message = "The wheel holds differing copies of this file, so one can be reviewed and another installed";
    let mut places = HashMap::new();
    for entry in facts.snapshot.installed() {
        let place = entry.install_path();
        if let Some(other) = places.insert(place.clone(), entry)
            && (other.later_copies > 0 || other.surely_differs(entry))
        {
            seen.push(Sighting::new(&entry.name, place, message));
        }
    }
    seen
}
