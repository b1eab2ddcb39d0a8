//! Members with different content that install at one place.

use std::collections::HashMap;

use super::{Rule, Sighting, WheelFacts};
use crate::packaging::install_path;
use crate::rule::Severity;

pub const RULE: Rule =
    Rule { name: "duplicate-member", severity: Severity::High, read: None, look };

fn look(facts: &WheelFacts) -> Vec<Sighting> {
    let mut places = HashMap::new();
    let clashes = facts.wheel.members.iter().filter_map(|member| {
        let place = install_path(&member.name);
        let other = places.insert(place.clone(), member)?;
        let differs = other.later_copies > 0 || (other.size, other.crc) != (member.size, member.crc);
        differs.then(|| Sighting::new(&member.name, place, "The wheel holds differing copies of this file, so one can be reviewed and another installed"))
    });
    clashes.collect()
}
