//! Python that the build changed.

use super::{Rule, Severity, Sighting, SnapshotFacts};
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "differs-from-source",
    severity: Severity::High,
    reason: "Code that is not what the source of the same version holds was not reviewed there.",
    is_only_news_in_update: true,
    look,
};

fn look(facts: &SnapshotFacts) -> Vec<Sighting> {
    let mut seen = Vec::new();
    for departure in facts.departures {
        let Some(source) = &departure.source else { continue };
        let message =
            format!("This code differs from {} in the source of the same version", code(source));
        seen.push(Sighting { line: departure.line, ..Sighting::new(&departure.path, "", message) });
    }
    seen
}
