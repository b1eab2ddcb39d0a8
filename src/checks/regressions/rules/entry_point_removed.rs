//! A plugin that the wheel no longer registers.

use std::collections::HashSet;

use super::{Evidence, Regression, Rule, Severity};
use crate::pair::Side;
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "entry-point-removed",
    severity: Severity::Medium,
    reason: "The program that loads this group of entry points no longer finds the plugin.",
    find,
};

fn find(evidence: &Evidence) -> Vec<Regression> {
    let points = evidence.declared.map(|declared| &declared.entry_points);
    let gained = points.new.iter().filter(|(key, _)| !points.old.contains_key(*key));
    let gained: HashSet<_> = gained.map(|((group, _), (target, _))| (group, target)).collect();
    let path = evidence.snapshots.old.declaring_path("entry_points.txt");
    let mut found = Vec::new();
    for (key @ (group, name), (target, line)) in points.old {
        if points.new.contains_key(key) || group == "console_scripts" || group == "gui_scripts" {
            continue;
        }
        let (severity, fate) = if gained.contains(&(group, target)) {
            (Severity::Low, "has another name")
        } else {
            (Severity::Medium, "is gone")
        };
        let gist = format!("the entry point {} {fate}", code(name));
        let message = format!("The entry point {} of the group {} {fate}", code(name), code(group));
        let regression = Regression::new(format!("{group}:{name}"), &path, gist, message);
        let lead = evidence.declared_at(Side::Old, "entry_points.txt", *line);
        found.push(regression.shown_at(lead).lowered_to(severity));
    }
    found
}
