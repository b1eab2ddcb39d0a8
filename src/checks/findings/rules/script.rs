//! A command that the wheel puts on the PATH.

use super::{Rule, Severity, Sighting, SnapshotFacts};
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "new-script",
    severity: Severity::Low,
    reason: "A new command on the PATH can hide another.",
    is_only_news_in_update: true,
    look,
};

fn look(facts: &SnapshotFacts) -> Vec<Sighting> {
    let mut seen = Vec::new();
    for ((group, name), (_, line)) in &facts.declared.entry_points {
        if group == "console_scripts" || group == "gui_scripts" {
            seen.push(command(&facts.snapshot.declaring_path("entry_points.txt"), name).at(*line));
        }
    }
    for entry in facts.snapshot.installed() {
        if let Some((_, name)) = entry.install_path().split_once(".data/scripts/") {
            seen.push(command(&entry.name, name));
        }
    }
    seen
}

fn command(path: &str, name: &str) -> Sighting {
    let message = format!("The command {} goes on the PATH, where it can hide another", code(name));
    Sighting::new(path, name, message).about(name)
}
