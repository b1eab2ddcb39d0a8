//! A project that a plain install now brings in.

use std::collections::BTreeSet;

use super::{Rule, Sighting, WheelFacts};
use crate::packaging::Marker;
use crate::report::code;
use crate::rule::Severity;

pub const RULE: Rule = Rule { name: "new-dependency", severity: Severity::Low, read: None, look };

fn look(facts: &WheelFacts) -> Vec<Sighting> {
    let required = facts
        .declared
        .requirements()
        .filter(|requirement| requirement.marker.given(None) != Marker::NEVER);
    let sighting = |name: String| {
        Sighting::new(
            &facts.in_dist_info("METADATA"),
            &name,
            format!("{} is now installed too, so its code needs your trust as well", code(&name)),
        )
        .about(&name)
    };
    required
        .map(|requirement| requirement.name)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(sighting)
        .collect()
}
