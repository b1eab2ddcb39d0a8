//! What the maintainer should know of the notes, and their readers need not.

use std::collections::BTreeSet;

use super::{Heading, api};
use crate::python::last_part;
use crate::render::labels::count;
use crate::render::outline::{self, UNCUT, list};
use crate::report::{Changelog, Report};

/// Sentences for standard error.
pub fn remarks(report: &Report) -> Vec<String> {
    let mut remarks = Vec::new();
    let new = &report.new;
    let release = format!("{} {}", new.name, new.version).trim().to_owned();
    if new.version.is_empty() {
        remarks.push(format!("{} states no version; give one with --next-version", new.filename));
    }
    match report.metadata.as_ref().and_then(|metadata| metadata.changelog.as_ref()) {
        Some(changelog) => {
            let source = format!("the changelog of {release} ({})", changelog.path);
            for (kind, headings) in [
                ("breaking change", &[Heading::Breaking, Heading::Removed][..]),
                ("addition", &[Heading::Added]),
            ] {
                let names = unnamed(report, changelog, headings);
                if !names.is_empty() {
                    let (number, names) = (count(names.len() as u64, kind), list(names, UNCUT));
                    remarks.push(format!("{source} never names {number}: {names}"));
                }
            }
            let gaps = outline::changelog_gaps(changelog);
            remarks.extend(gaps.map(|gaps| format!("{source} {}", gaps.replace('`', ""))));
        }
        None if new.kind.is_tree() && !report.is_of_added() => {
            remarks.push(format!("no changelog with an entry for {release} was found"));
        }
        None => {}
    }
    let undecided = report.api.as_ref().map_or(0, |api| api.unknown.len());
    if undecided > 0 {
        let items = count(undecided as u64, "undecided item");
        remarks.push(format!("the notes of {release} leave out {items}, which --verdict lists"));
    }
    remarks
}

/// A changelog names a change if it has the parameter's name, or else the last part of the object's.
fn unnamed(report: &Report, changelog: &Changelog, headings: &[Heading]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for (_, change) in api::listed(report).filter(|it| headings.contains(&it.0) && it.1.prominent) {
        let object = change.object.trim_end_matches(".__init__");
        let word = change.parameter.as_deref().unwrap_or(last_part(object));
        if !changelog.words.contains(word.trim_start_matches('*')) {
            let parameter = change.parameter.as_ref().map(|name| format!("({name})"));
            names.insert(format!("{object}{}", parameter.unwrap_or_default()));
        }
    }
    names
}
