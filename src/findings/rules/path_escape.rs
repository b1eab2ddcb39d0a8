//! A name that leads out of the install folder.

use super::{Rule, Sighting, WheelFacts};
use crate::packaging::leaves_install_folder;
use crate::rule::Severity;

pub const RULE: Rule = Rule { name: "path-escape", severity: Severity::High, read: None, look };

fn look(facts: &WheelFacts) -> Vec<Sighting> {
    let escaping = facts.snapshot.entries.iter().filter(|entry| leaves_install_folder(&entry.name));
    escaping
        .map(|entry| {
            Sighting::new(
                &entry.name,
                &entry.name,
                "This name can lead out of the install folder, and overwrite other files",
            )
        })
        .collect()
}
