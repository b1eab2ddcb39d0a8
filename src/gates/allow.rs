//! Which ids the entries of an allow list accept.

use std::collections::BTreeSet;

use crate::report::{ApiChange, Problem, Report};
use crate::text::wildcard;

/// How an entry spells a star that is part of an id.
pub const PLAIN_STAR: &str = "[*]";

/// An allow list, as it applies to one pair.
pub struct Allowed<'a> {
    entries: &'a BTreeSet<String>,
    globs: Vec<&'a str>,
    /// The ids of API changes that are allowed under one of their names.
    by_name: BTreeSet<&'a str>,
}

impl<'a> Allowed<'a> {
    /// An entry that is one of `ids` means that id alone, even if it holds a `*`.
    pub fn among(entries: &'a BTreeSet<String>, ids: &BTreeSet<String>) -> Self {
        let globs = entries.iter().filter(|entry| is_glob(entry) && !ids.contains(*entry));
        Self { entries, globs: globs.map(String::as_str).collect(), by_name: BTreeSet::new() }
    }

    pub fn in_report(report: &'a Report) -> Self {
        let mut allowed = Self::among(&report.options.allow, &allowable_ids(report));
        for change in report.api.iter().flat_map(|api| &api.changes) {
            if !allowed.entries.is_empty() && ids_by_name(change).any(|id| allowed.accepts(&id)) {
                allowed.by_name.insert(&change.id);
            }
        }
        allowed
    }

    pub fn accepts(&self, id: &str) -> bool {
        self.entries.contains(id)
            || self.by_name.contains(id)
            || self.globs.iter().any(|glob| glob_matches(glob, id))
    }
}

/// Whether an entry accepts any of these ids.
#[cfg(feature = "cli")]
pub fn matches_any(entry: &str, ids: &BTreeSet<String>) -> bool {
    ids.contains(entry) || (is_glob(entry) && ids.iter().any(|id| glob_matches(entry, id)))
}

/// The entry that accepts only this id. A wheel chooses its ids, so their stars must not be wild.
pub fn entry_for(id: &str) -> String {
    if is_glob(id) { id.replace('*', PLAIN_STAR) } else { id.to_owned() }
}

fn is_glob(entry: &str) -> bool {
    split_parameter(entry).0.contains('*')
}

fn glob_matches(glob: &str, id: &str) -> bool {
    // On both sides, a character that isn't special stands in for each plain star.
    let (start, parameter) = split_parameter(glob);
    let pattern = start.replace(PLAIN_STAR, "\0") + &parameter.replace('*', "\0");
    wildcard::matches(&pattern, &id.replace('*', "\0"))
}

/// The stars of a parameter, as in `parameter-removed:pkg.run:*args`, are part of its name.
fn split_parameter(entry: &str) -> (&str, &str) {
    if let [_, _, parameter] = entry.split(':').collect::<Vec<_>>()[..] {
        let name = parameter.trim_start_matches('*');
        if !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return entry.split_at(entry.len() - parameter.len());
        }
    }
    (entry, "")
}

/// Every id that an entry could mean, whether or not a gate objects to it. With no entries, none.
pub fn allowable_ids(report: &Report) -> BTreeSet<String> {
    let mut ids = BTreeSet::new();
    if report.options.allow.is_empty() {
        return ids;
    }
    for change in report.api.iter().flat_map(|api| &api.changes) {
        ids.insert(change.id.clone());
        ids.extend(ids_by_name(change));
    }
    let findings = report.findings.iter().chain(&report.regressions).flatten();
    ids.extend(findings.map(|finding| finding.id.clone()));
    ids.extend(report.uses.iter().flatten().map(|used| used.id.clone()));
    let dependencies = report.metadata.iter().flat_map(|metadata| &metadata.dependencies);
    ids.extend(dependencies.map(|dependency| dependency.id.clone()));
    ids.extend(report.undecided().map(Problem::id));
    ids
}

/// A change can gain a shorter name, and so another id. The id that was allowed still means it.
fn ids_by_name(change: &ApiChange) -> impl Iterator<Item = String> {
    let parameter = change.parameter.as_ref().map(|name| format!(":{name}")).unwrap_or_default();
    change.names.iter().map(move |name| format!("{}:{name}{parameter}", change.rule))
}
