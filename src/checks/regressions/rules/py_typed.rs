//! A package that no longer says that it has types (PEP 561).

use std::collections::HashSet;

use super::{Evidence, Regression, Rule, Severity};
use crate::report::{FileKind, code};

pub const RULE: Rule = Rule {
    id: "py-typed-removed",
    severity: Severity::Medium,
    reason: "Type checkers ignore the annotations of a package without `py.typed`.",
    find,
};

const MARKER: &str = "/py.typed";

fn find(evidence: &Evidence) -> Vec<Regression> {
    let unmarked = folders_of_unmarked_modules(evidence);
    let mut found = Vec::new();
    for entry in evidence.snapshots.old.installed() {
        if let Some(folder) = entry.install_path().strip_suffix(MARKER)
            && unmarked.contains(folder)
            // A package of stubs needs no marker.
            && !folder.split('/').any(|part| part.ends_with("-stubs"))
        {
            let package = folder.replace('/', ".");
            let message = format!(
                "This marker is gone, so type checkers ignore the annotations of {}",
                code(&package)
            );
            found.push(Regression::new(package, &entry.name, "`py.typed` is gone", message));
        }
    }
    found
}

/// Each folder of the new wheel that holds, at any depth, a module which no marker covers.
fn folders_of_unmarked_modules(evidence: &Evidence) -> HashSet<String> {
    let new = evidence.snapshots.new;
    let mut marked = HashSet::new();
    for entry in new.installed() {
        marked.extend(entry.install_path().strip_suffix(MARKER).map(str::to_owned));
    }
    let mut unmarked = HashSet::new();
    for entry in new.installed() {
        let path = entry.install_path();
        let folders = || path.match_indices('/').map(|(end, _)| &path[..end]);
        if new.kind_of(&entry.name) == FileKind::Python
            && !folders().any(|folder| marked.contains(folder))
        {
            unmarked.extend(folders().map(str::to_owned));
        }
    }
    unmarked
}
