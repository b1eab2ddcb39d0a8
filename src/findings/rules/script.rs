//! A command that the wheel puts on the PATH.

use super::{Rule, Sighting, WheelFacts};
use crate::report::code;
use crate::rule::Severity;

pub const RULE: Rule = Rule { name: "new-script", severity: Severity::Low, read: None, look };

fn look(facts: &WheelFacts) -> Vec<Sighting> {
    let entry_points = facts.in_dist_info("entry_points.txt");
    let declared = facts
        .declared
        .entry_points
        .keys()
        .filter(|(group, _)| group == "console_scripts" || group == "gui_scripts");
    let files = facts
        .snapshot
        .entries
        .iter()
        .filter_map(|entry| Some((&entry.name, entry.name.split_once(".data/scripts/")?.1)));
    let commands = declared.map(|(_, name)| (&entry_points, name.as_str())).chain(files);
    commands
        .map(|(path, name)| {
            Sighting::new(
                path,
                name,
                format!("The command {} goes on the PATH, where it can hide another", code(name)),
            )
            .about(name)
        })
        .collect()
}
