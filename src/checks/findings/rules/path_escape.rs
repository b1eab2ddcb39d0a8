//! A name that leads out of the install folder.

use super::{Rule, Severity, Sighting, SnapshotFacts};
use crate::packaging::leaves_install_folder;

pub const RULE: Rule = Rule {
    id: "path-escape",
    severity: Severity::High,
    reason: "A name that leads out of the install folder can overwrite other files.",
    is_only_news_in_update: false,
    look,
};

fn look(facts: &SnapshotFacts) -> Vec<Sighting> {
    let mut seen = Vec::new();
    let message = "This name can lead out of the install folder, and overwrite other files";
    for entry in &facts.snapshot.entries {
        if leaves_install_folder(&entry.name) {
            seen.push(Sighting::new(&entry.name, &entry.name, message));
        }
    }
    seen
}
