//! A command that the wheel no longer puts on the PATH.

use std::collections::{BTreeMap, HashSet};

use super::{Evidence, Regression, Rule, Severity};
use crate::pair::{Pair, Side};
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "command-removed",
    severity: Severity::Medium,
    reason: "Scripts that run the command fail.",
    find,
};

fn find(evidence: &Evidence) -> Vec<Regression> {
    let commands = Pair::from_fn(|side| commands(evidence, side));
    // A command such as `pip3.8` is named after the Python that built the wheel.
    let gained = commands.new.keys().filter(|name| !commands.old.contains_key(*name));
    let renumbered: HashSet<&str> = gained.filter_map(|name| before_version(name)).collect();
    let mut found = Vec::new();
    for (name, (path, line)) in &commands.old {
        if !commands.new.contains_key(name)
            && !before_version(name).is_some_and(|start| renumbered.contains(start))
        {
            let gist = format!("the command {} is gone", code(name));
            let message = format!("The command {} is no longer installed", code(name));
            let lead = line.and_then(|it| evidence.declared_at(Side::Old, "entry_points.txt", it));
            found.push(Regression::new(*name, path, gist, message).shown_at(lead));
        }
    }
    found
}

/// Each command, with the member that gives it, and its line if it is an entry point.
fn commands<'a>(evidence: &Evidence<'a>, side: Side) -> BTreeMap<&'a str, (String, Option<u32>)> {
    let mut commands = BTreeMap::new();
    for ((group, name), (_, line)) in &evidence.declared[side].entry_points {
        if group == "console_scripts" || group == "gui_scripts" {
            let path = evidence.snapshots[side].declaring_path("entry_points.txt");
            commands.insert(&**name, (path, Some(*line)));
        }
    }
    // Only a build tells which of a tree's files are scripts.
    if evidence.has_tree() {
        return commands;
    }
    for entry in evidence.snapshots[side].installed() {
        if let Some((_, name)) = entry.name.split_once(".data/scripts/")
            && !name.contains('/')
        {
            let launcher = [".exe", ".bat", ".cmd"].iter().find_map(|end| name.strip_suffix(end));
            commands.insert(launcher.unwrap_or(name), (entry.name.clone(), None));
        }
    }
    commands
}

fn before_version(name: &str) -> Option<&str> {
    let start = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    name[start.len()..].contains('.').then_some(start)
}
