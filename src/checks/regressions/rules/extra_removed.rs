//! An extra that can no longer be asked for.

use std::collections::{BTreeMap, HashSet};

use super::{Evidence, Regression, Rule, Severity};
use crate::packaging::{Declarations, Marker, normalize_name};
use crate::pair::Side;
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "extra-removed",
    severity: Severity::Medium,
    reason: "pip only warns of an unknown extra, and installs nothing for it.",
    find,
};

/// The words that name an extra for work on the project itself.
#[rustfmt::skip]
const FOR_DEVELOPMENT: [&str; 28] = [
    "bench", "benchmark", "benchmarks", "build", "check", "ci", "cov", "cover", "coverage", "dev",
    "devel", "develop", "development", "doc", "docs", "documentation", "flake8", "lint", "linting",
    "maintainer", "mypy", "publish", "release", "style", "test", "testing", "tests", "typing",
];

fn find(evidence: &Evidence) -> Vec<Regression> {
    let extras = evidence.declared.map(extras);
    let required = evidence.declared.new.requirements().map(|(requirement, _)| requirement);
    let required = required.filter(|requirement| requirement.marker.given(None) != Marker::NEVER);
    let required: HashSet<String> = required.map(|requirement| requirement.name).collect();
    // These extras gave something that a plain install now lacks.
    let mut useful = HashSet::new();
    for (requirement, _) in evidence.declared.old.requirements() {
        if !required.contains(&requirement.name) {
            useful.extend(requirement.marker.extras().into_iter().map(str::to_owned));
        }
    }

    let path = evidence.snapshots.new.declaring_path("METADATA");
    let mut found = Vec::new();
    for (name, &line) in &extras.old {
        if extras.new.contains_key(name) || !useful.contains(name) {
            continue;
        }
        let gist = format!("the extra {} is gone", code(name));
        let message =
            format!("The extra {} is gone, so asking for it installs nothing more", code(name));
        let is_for_development = name.split('-').any(|word| FOR_DEVELOPMENT.contains(&word));
        let severity = if is_for_development { Severity::Low } else { Severity::Medium };
        let lead = evidence.declared_at(Side::Old, "METADATA", line);
        found.push(Regression::new(name, &path, gist, message).shown_at(lead).lowered_to(severity));
    }
    found
}

/// Each extra, with the line that provides it, or else its first requirement's.
fn extras(declared: &Declarations) -> BTreeMap<String, u32> {
    let provided = declared.headers.with_lines("Provides-Extra");
    let mut extras: BTreeMap<_, _> =
        provided.map(|(name, line)| (normalize_name(name), line)).collect();
    for (requirement, line) in declared.requirements() {
        for name in requirement.marker.extras() {
            extras.entry(name.to_owned()).or_insert(line);
        }
    }
    extras
}
