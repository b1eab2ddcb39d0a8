//! A top-level module with the name of one in the standard library.

use std::collections::BTreeMap;

use super::{Rule, Sighting, WheelFacts};
use crate::packaging::install_path;
use crate::python::stdlib;
use crate::report::code;
use crate::rule::Severity;

pub const RULE: Rule = Rule { name: "stdlib-shadow", severity: Severity::Medium, read: None, look };

fn look(facts: &WheelFacts) -> Vec<Sighting> {
    let mut roots = BTreeMap::new();
    for entry in &facts.snapshot.entries {
        let path = install_path(&entry.name);
        if matches!(path.rsplit('.').next(), Some("py" | "pyc" | "so" | "pyd")) {
            roots
                .entry(path.split(['/', '.']).next().unwrap_or_default().to_owned())
                .or_insert(&entry.name);
        }
    }
    let shadow = |(root, path): (String, &String)| {
        Sighting::new(
            path,
            &root,
            format!(
                "{} is also a standard module, and some programs will import this one in its place",
                code(&root)
            ),
        )
        .about(&root)
    };
    roots.into_iter().filter(|(root, _)| stdlib::is_module(root)).map(shadow).collect()
}
