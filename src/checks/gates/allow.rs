//! Which ids the entries of an allow list accept.

use std::collections::BTreeSet;

use super::Unchecked;
use crate::packaging::{WheelName, normalize_name};
use crate::report::{ApiChange, Finding, GateResult, Problem, Report};
use crate::text::wildcard;

/// How an entry spells a star that is part of an id.
pub const PLAIN_STAR: &str = "[*]";

/// An allow list, as it applies to one pair.
pub struct Allowed<'a> {
    entries: &'a BTreeSet<String>,
    globs: Vec<&'a str>,
    /// The pair's project, if it has a report.
    project: Option<String>,
    /// The ids that are allowed under another spelling.
    by_alias: BTreeSet<&'a str>,
}

impl<'a> Allowed<'a> {
    pub fn new(
        entries: &'a BTreeSet<String>,
        report: Option<&'a Report>,
        unchecked: &'a [Unchecked],
    ) -> Self {
        let project = report.map(project_of);
        let mut allowed = Self { entries, globs: Vec::new(), project, by_alias: BTreeSet::new() };
        if entries.is_empty() {
            return allowed;
        }
        // An entry that is an id of the report means that id alone, even if it holds a `*`.
        let mut ids = report.map(allowable_ids).unwrap_or_default();
        ids.extend(unchecked.iter().map(|it| it.id.clone()));
        let globs = entries.iter().filter(|entry| is_glob(entry) && !ids.contains(*entry));
        allowed.globs = globs.map(String::as_str).collect();

        let api = report.and_then(|report| report.api.as_ref());
        for change in api.iter().flat_map(|api| &api.changes) {
            if ids_by_name(change).any(|id| allowed.accepts(&id)) {
                allowed.by_alias.insert(&change.id);
            }
        }
        // Stored allow lists name what was not read by the code of its warning.
        for unread in unchecked {
            if allowed.accepts(&unread.problem.id()) {
                allowed.by_alias.insert(&unread.id);
            }
        }
        allowed
    }

    pub fn accepts(&self, id: &str) -> bool {
        let bare = GateResult::unscoped(id);
        let scoped = self.project.as_ref().map(|project| format!("{project}/{bare}"));
        let is_matched = |id: &str| self.globs.iter().any(|glob| glob_matches(glob, id));
        self.by_alias.contains(id)
            || self.entries.contains(id)
            || (self.entries.contains(bare) && self.names_own_package(bare))
            || is_matched(bare)
            || scoped.is_some_and(|scoped| self.entries.contains(&scoped) || is_matched(&scoped))
    }

    /// An id such as `new-host:demo/net.py` needs no project before it to mean `demo` alone.
    fn names_own_package(&self, id: &str) -> bool {
        let root = id.split([':', '/', '.']).nth(1).map(normalize_name);
        root.is_some() && root == self.project
    }
}

/// The project that a report's ids name. An index checks a wheel's file name, and not its METADATA.
pub fn project_of(report: &Report) -> String {
    WheelName::parse(&report.new.filename).map_or(report.new.name.clone(), |wheel| wheel.name)
}

/// The id under which a finding or a regression trips a gate.
pub fn id_of(report: &Report, finding: &Finding) -> String {
    match report.options.spans_projects {
        true => format!("{}/{}", project_of(report), finding.id),
        false => finding.id.clone(),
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

/// The entry for a line of an allow file, which is an id as it is, or as standard error prints it.
#[cfg(feature = "cli")]
pub fn entry_for_line(line: &str) -> String {
    if line.replace(PLAIN_STAR, "").contains('*') { entry_for(line) } else { line.to_owned() }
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

/// Every id of what was found that an entry could mean, whether or not a gate objects to it.
pub fn allowable_ids(report: &Report) -> BTreeSet<String> {
    let mut ids = BTreeSet::new();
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
    let project = project_of(report);
    let scoped: Vec<String> = ids.iter().map(|id| format!("{project}/{id}")).collect();
    ids.extend(scoped);
    ids
}

/// A change can gain a shorter name, and so another id. The id that was allowed still means it.
fn ids_by_name(change: &ApiChange) -> impl Iterator<Item = String> {
    let parameter = change.parameter.as_ref().map(|name| format!(":{name}")).unwrap_or_default();
    change.names.iter().map(move |name| format!("{}:{name}{parameter}", change.rule))
}
