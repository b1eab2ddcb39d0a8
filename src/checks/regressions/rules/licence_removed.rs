//! A wheel that no longer holds the text of its licence.

use std::collections::HashSet;

use super::{Evidence, Regression, Rule, Severity};
use crate::checks::regressions::members::is_licence;
use crate::packaging::file_name;
use crate::pair::{Pair, Side};
use crate::sides::snapshot::Entry;

pub const RULE: Rule = Rule {
    id: "licence-removed",
    severity: Severity::Medium,
    reason: "Most licences ask that their text go with every copy.",
    find,
};

fn find(evidence: &Evidence) -> Vec<Regression> {
    // A build may gather a licence from anywhere, or leave it behind.
    if evidence.is_across_kinds() {
        return Vec::new();
    }
    let licences = Pair::from_fn(|side| own_licence(evidence, side));
    let (Some(old), None) = (licences.old, licences.new) else { return Vec::new() };
    let is_copy = |new: &Entry| old.fingerprint.is_some() && !old.surely_differs(new);
    if evidence.snapshots.new.entries.iter().any(is_copy) {
        return Vec::new();
    }
    let message = "The licence file is gone, and no other takes its place";
    vec![Regression::new("licence", &old.name, "the licence file is gone", message)]
}

/// A licence that lies deep in a package is taken to be that of vendored code.
fn own_licence<'a>(evidence: &Evidence<'a>, side: Side) -> Option<&'a Entry> {
    let snapshot = evidence.snapshots[side];
    let declared = evidence.declared[side].headers.all("License-File").map(file_name);
    let declared: HashSet<&str> = declared.filter(|name| !is_credits(name)).collect();
    snapshot.entries.iter().find(|entry| match snapshot.within_dist_info(&entry.name) {
        Some(name) => {
            let is_declared = declared.contains(file_name(name));
            let is_in_folder = name.to_ascii_lowercase().starts_with("licenses/");
            is_licence(name) || is_declared || (is_in_folder && !is_credits(file_name(name)))
        }
        None => {
            let path = entry.install_path();
            is_licence(&path) && (path.matches('/').count() <= 1 || path.contains(".data/"))
        }
    })
}

/// setuptools lists these among the licence files.
fn is_credits(name: &str) -> bool {
    name.starts_with("AUTHORS") || name.starts_with("NOTICE")
}
