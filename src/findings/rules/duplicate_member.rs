//! Members with different content that install at one place.

use std::collections::HashMap;

use super::{Rule, Sighting, WheelFacts};
use crate::packaging::install_path;
use crate::rule::Severity;

pub const RULE: Rule =
    Rule { name: "duplicate-member", severity: Severity::High, read: None, look };

fn look(facts: &WheelFacts) -> Vec<Sighting> {
    let mut places = HashMap::new();
    let clashes = facts.snapshot.entries.iter().filter_map(|entry| {
        let place = install_path(&entry.name);
        let other = places.insert(place.clone(), entry)?;
        let differs = other.later_copies > 0 || (other.size, other.fingerprint) != (entry.size, entry.fingerprint);
        differs.then(|| Sighting::new(&entry.name, place, "The wheel holds differing copies of this file, so one can be reviewed and another installed"))
    });
    clashes.collect()
}
