//! A project that a plain install now brings in.

use std::collections::BTreeMap;

use super::{Rule, Severity, Sighting, SnapshotFacts};
use crate::packaging::Marker;
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "new-dependency",
    severity: Severity::Low,
    reason: "A project that a plain install now brings in needs your trust too.",
    is_only_news_in_update: true,
    look,
};

fn look(facts: &SnapshotFacts) -> Vec<Sighting> {
    let mut seen = Vec::new();
    let mut required = BTreeMap::new();
    for (requirement, line) in facts.declared.requirements() {
        if requirement.marker.given(None) != Marker::NEVER {
            required.entry(requirement.name).or_insert(line);
        }
    }
    for (name, line) in required {
        let message =
            format!("{} is now installed too, so its code needs your trust as well", code(&name));
        let path = facts.snapshot.declaring_path("METADATA");
        seen.push(Sighting::new(&path, &name, message).about(&name).at(line));
    }
    seen
}
