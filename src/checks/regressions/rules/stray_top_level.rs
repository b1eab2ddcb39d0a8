//! Something of the source tree that is now installed at the top of site-packages.

use std::collections::BTreeMap;

use super::{Evidence, Regression, Rule, Severity};
use crate::checks::regressions::members::{DEVELOPMENT_FOLDERS, is_licence};
use crate::report::code;
use crate::sides::snapshot::Snapshot;

pub const RULE: Rule = Rule {
    id: "stray-top-level",
    severity: Severity::Medium,
    reason: "A name such as `tests` collides with other projects' files, and can hide a user's own.",
    find,
};

/// Other names that a source tree has beside its package.
#[rustfmt::skip]
const STRAY: [&str; 19] = [
    "__init__", "__pycache__", "build", "ci", "conftest", "dist", "e2e", "integration_tests",
    "node_modules", "notebooks", "noxfile", "script", "scripts", "setup", "src", "tools",
    "unit_tests", "utils", "venv",
];
const DOCUMENTS: [&str; 6] = ["authors", "changelog", "changes", "history", "pyproject", "readme"];

fn find(evidence: &Evidence) -> Vec<Regression> {
    let roots = evidence.snapshots.map(roots);
    // With nothing to compare to, nothing is newly installed.
    if evidence.snapshots.old.entries.is_empty() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for (root, path) in &roots.new {
        let name = root.strip_suffix(".py").unwrap_or(root).to_ascii_lowercase();
        if roots.old.contains_key(root)
            || name.replace('_', "-") == evidence.snapshots.new.info.name
        {
            continue;
        }
        let is_file =
            evidence.snapshots.new.entry(path).is_some_and(|it| it.install_path() == **root);
        let is_module = root.ends_with(".py");
        let is_stray = DEVELOPMENT_FOLDERS.contains(&&*name)
            || STRAY.contains(&&*name)
            || (is_module && name.starts_with("test_"));
        let is_document =
            is_licence(root) || DOCUMENTS.contains(&name.split('.').next().unwrap_or(""));
        let severity = if is_stray {
            Severity::Medium
        } else if is_file && !is_module && is_document {
            Severity::Low
        } else {
            continue;
        };
        let gist = format!("it installs a top-level {}", code(root));
        let message = format!(
            "{} is now installed at the top level, where it collides with any other project's",
            code(root)
        );
        found.push(Regression::new(root, path, gist, message).lowered_to(severity));
    }
    found
}

/// Each name at the top of the install folder, with its first member.
fn roots(snapshot: &Snapshot) -> BTreeMap<String, &str> {
    let mut roots = BTreeMap::new();
    for entry in snapshot.installed() {
        let path = entry.install_path();
        let root = path.split('/').next().unwrap_or_default();
        if !roots.contains_key(root) {
            roots.insert(root.to_owned(), &*entry.name);
        }
    }
    roots
}
