//! Python that the build added.

use super::{Rule, Severity, Sighting, SnapshotFacts};

pub const RULE: Rule = Rule {
    id: "not-in-source",
    severity: Severity::Medium,
    reason: "Python that the source of the same version lacks was generated or added later.",
    is_only_news_in_update: true,
    look,
};

fn look(facts: &SnapshotFacts) -> Vec<Sighting> {
    let message = "The source of the same version lacks this Python, so it was not reviewed there";
    let added = facts.departures.iter().filter(|departure| departure.source.is_none());
    added.map(|departure| Sighting::new(&departure.path, "", message)).collect()
}
