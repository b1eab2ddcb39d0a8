//! A top-level module with the name of one in the standard library.

use std::collections::BTreeMap;

use super::{Rule, Severity, Sighting, SnapshotFacts};
use crate::packaging::has_module_extension;
use crate::python::stdlib;
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "stdlib-shadow",
    severity: Severity::Medium,
    reason: "A top-level module with a standard module's name can be imported in its place.",
    is_only_news_in_update: false,
    look,
};

fn look(facts: &SnapshotFacts) -> Vec<Sighting> {
    let mut seen = Vec::new();
    let mut roots = BTreeMap::new();
    for entry in facts.snapshot.installed() {
        let path = entry.install_path();
        if has_module_extension(&path) {
            let root = path.split(['/', '.']).next().unwrap_or_default();
            roots.entry(root.to_owned()).or_insert(&entry.name);
        }
    }
    for (root, path) in roots {
        if stdlib::is_module(&root) {
            let message = format!(
                "{} is also a standard module, and some programs will import this one in its place",
                code(&root)
            );
            seen.push(Sighting::new(path, &root, message).about(&root));
        }
    }
    seen
}
