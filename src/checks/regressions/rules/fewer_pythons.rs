//! A Python that `Requires-Python` or the tags no longer allow.

use std::str::FromStr;

use pep440_rs::{Version, VersionSpecifiers};

use super::{Evidence, Regression, Rule, Severity};
use crate::packaging::PythonVersion;
use crate::pair::{Pair, Side};
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "fewer-pythons",
    severity: Severity::Low,
    reason: "Users of the Pythons that were dropped stay on the old release.",
    find,
};

/// Minor and patch numbers are tried up to this, which no release of Python has reached.
const LAST_NUMBER: u64 = 30;

fn find(evidence: &Evidence) -> Vec<Regression> {
    // With nothing to compare to, no Python was dropped.
    if evidence.snapshots.old.entries.is_empty() {
        return Vec::new();
    }
    let allowed = Pair::from_fn(|side| allowed(evidence, side));
    let is_lost = |version: &&[u64; 3]| allowed.new.binary_search(version).is_err();
    let Some(first_lost) = allowed.old.iter().find(is_lost) else { return Vec::new() };
    let spell = |version: &[u64; 3]| match version {
        [major, minor, 0] => format!("{major}.{minor}"),
        [major, minor, patch] => format!("{major}.{minor}.{patch}"),
    };
    let gist = match allowed.new.first() {
        Some(oldest) if oldest > first_lost => format!("it now needs Python {}", spell(oldest)),
        _ => format!("it no longer supports Python {}", spell(first_lost)),
    };
    let stated = evidence.declared.map(|it| it.headers.with_lines("Requires-Python").next());
    let regression = match stated.new {
        Some((new, line)) if stated.old.map(|(old, _)| old) != Some(new) => {
            let old = stated.old.map_or("not given".to_owned(), |(old, _)| code(old));
            let message = format!("Requires-Python is {}, and was {old}, so {gist}", code(new));
            let path = evidence.snapshots.new.declaring_path("METADATA");
            Regression::new("python", &path, gist, message).at(line)
        }
        _ => {
            let tags = evidence.snapshots.map(|snapshot| code(&snapshot.info.tag_label));
            let message = format!("The tags are {}, and were {}, so {gist}", tags.new, tags.old);
            let path = evidence.snapshots.new.declaring_path("WHEEL");
            Regression::new("python", &path, gist, message).shown_at(evidence.changed_tag())
        }
    };
    vec![regression]
}

/// The versions that may install the wheel, in order.
fn allowed(evidence: &Evidence, side: Side) -> Vec<[u64; 3]> {
    // pip ignores a value that it can't read.
    let stated = evidence.declared[side].headers.first("Requires-Python");
    let specifiers = stated.and_then(|text| VersionSpecifiers::from_str(text).ok());
    let tags = &evidence.snapshots[side].info.tags;
    let mut allowed = Vec::new();
    for (major, minor) in [(2, 7)].into_iter().chain((0..=LAST_NUMBER).map(|minor| (3, minor))) {
        let python = PythonVersion::parse(&format!("{major}.{minor}"));
        if !evidence.has_tree()
            && !evidence.keeps_old_tags()
            && !python.is_some_and(|python| tags.iter().any(|tag| python.may_install(tag)))
        {
            continue;
        }
        for version in (0..=LAST_NUMBER).map(|patch| [major, minor, patch]) {
            if specifiers.as_ref().is_none_or(|all| all.contains(&Version::new(version))) {
                allowed.push(version);
            }
        }
    }
    allowed
}
