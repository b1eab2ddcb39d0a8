//! A project that a plain install now brings in.

use std::collections::BTreeSet;

use crate::findings::facts::SnapshotFacts;
use crate::findings::sighting::{Rule, Sighting};
use crate::packaging::Marker;
use crate::report::code;
use crate::rule::Severity;

pub const RULE: Rule = Rule {
    id: "new-dependency",
    severity: Severity::Low,
    reason: "A project that a plain install now brings in needs your trust too.",
    look,
};

fn look(facts: &SnapshotFacts) -> Vec<Sighting> {
    let mut seen = Vec::new();
    let mut required = BTreeSet::new();
    for requirement in facts.declared.requirements() {
        if requirement.marker.given(None) != Marker::NEVER {
            required.insert(requirement.name);
        }
    }
    for name in required {
        let message =
            format!("{} is now installed too, so its code needs your trust as well", code(&name));
        seen.push(Sighting::new(&facts.in_dist_info("METADATA"), &name, message).about(&name));
    }
    seen
}
