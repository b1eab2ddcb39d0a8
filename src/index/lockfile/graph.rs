//! What a lock records of which packages require which.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::packaging::{Requirement, normalize_name};

/// One package's place in the graph. All names are normalised.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Edges {
    /// The packages that it requires, if the lock says.
    pub requires: Option<BTreeSet<String>>,
    /// The packages that require it, if it has a `# via` comment.
    pub required_by: Option<BTreeSet<String>>,
    /// The extras that the lock asks of it.
    pub extras: Vec<String>,
}

/// Whether a TOML lock records dependencies, so that a package without any has none.
pub fn is_recorded(document: &Value, packages: &[Value]) -> bool {
    // They are optional in pylock.toml, and most tools write none.
    document.get("lock-version").is_none()
        || packages.iter().any(|package| package.get("dependencies").is_some())
}

/// The edges of a package of a JSON or TOML lock.
pub fn edges(package: &Value, is_recorded: bool) -> Edges {
    let mut requires = BTreeSet::new();
    add_names(&package["dependencies"], &mut requires);
    // uv lists only the extras that something asks for.
    for key in ["optional-dependencies", "dev-dependencies"] {
        for group in package[key].as_object().into_iter().flat_map(|groups| groups.values()) {
            add_names(group, &mut requires);
        }
    }
    let extras = package["extras"].as_array().into_iter().flatten().filter_map(Value::as_str);
    Edges {
        requires: is_recorded.then_some(requires),
        required_by: None,
        extras: extras.map(normalize_name).collect(),
    }
}

/// Poetry has a table by name, PDM a list of requirements, and the others a list of tables.
fn add_names(dependencies: &Value, names: &mut BTreeSet<String>) {
    if let Some(table) = dependencies.as_object() {
        names.extend(table.keys().map(|name| normalize_name(name)));
    }
    for dependency in dependencies.as_array().into_iter().flatten() {
        if let Some(text) = dependency.as_str().or(dependency["name"].as_str()) {
            names.insert(Requirement::parse(text).name);
        }
    }
}

impl Edges {
    /// Adds what another entry for the same release says.
    pub fn merge(&mut self, other: &Self) {
        for (own, others) in
            [(&mut self.requires, &other.requires), (&mut self.required_by, &other.required_by)]
        {
            if let Some(others) = others {
                own.get_or_insert_default().extend(others.iter().cloned());
            }
        }
        self.extras.extend_from_slice(&other.extras);
    }

    /// Reads a comment, without its `#`, that follows the package in a requirements file.
    /// pip-compile and uv write `via a, b`, or `via` and then one indented name on each line.
    pub(super) fn read_comment(&mut self, comment: &str) {
        let listed = match comment.trim().strip_prefix("via") {
            Some(rest) if rest.is_empty() || rest.starts_with(' ') => rest,
            _ if self.required_by.is_some() && comment.starts_with("  ") => comment,
            _ => return,
        };
        let names = self.required_by.get_or_insert_default();
        for item in listed.split(',').map(str::trim) {
            // `-r requirements.in` names a file.
            if !item.is_empty() && !item.starts_with('-') {
                names.insert(Requirement::parse(item).name);
            }
        }
    }
}
