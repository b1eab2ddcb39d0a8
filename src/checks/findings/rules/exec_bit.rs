//! A file that can now be run as a program.

use super::{Rule, Severity, Sighting, SnapshotFacts};
use crate::report::FileKind;

pub const RULE: Rule = Rule {
    id: "exec-bit",
    severity: Severity::Low,
    reason: "A file that became executable can be run as a program.",
    is_only_news_in_update: true,
    look,
};

fn look(facts: &SnapshotFacts) -> Vec<Sighting> {
    let mut seen = Vec::new();
    let message = "This file is now executable, so it can be run as a program";
    for entry in facts.snapshot.installed() {
        // Linkers set the bit on every library, and a script has a rule of its own.
        if entry.executable
            && matches!(facts.snapshot.kind_of(&entry.name), FileKind::Python | FileKind::Data)
            && !entry.install_path().contains(".data/scripts/")
        {
            seen.push(Sighting::of_entry(facts, entry, message));
        }
    }
    seen
}
