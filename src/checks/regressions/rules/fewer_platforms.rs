//! A platform that the tags no longer allow.

use std::collections::BTreeSet;

use super::{Evidence, Regression, Rule, Severity};
use crate::packaging::Platform;
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "fewer-platforms",
    severity: Severity::Low,
    reason: "On a platform that the tags dropped, pip needs another wheel or builds from source.",
    find,
};

fn find(evidence: &Evidence) -> Vec<Regression> {
    if evidence.keeps_old_tags() {
        return Vec::new();
    }
    let platforms = evidence.snapshots.map(|snapshot| -> BTreeSet<&str> {
        snapshot.info.tags.iter().filter_map(|tag| tag.rsplit('-').next()).collect()
    });
    let is_lost = |old: &&&str| !platforms.new.iter().any(|new| serves(new, old));
    let (Some(lost), Some(new)) = (platforms.old.iter().find(is_lost), platforms.new.first())
    else {
        return Vec::new();
    };
    let linux = evidence.snapshots.map(|snapshot| Platform::oldest_linux(&snapshot.info.tags));
    let gist = match (linux.old, linux.new) {
        (Some(old), Some(new)) if new.distance_to(&old).is_some_and(|distance| distance > 0) => {
            let library = if new.family == "manylinux" { "glibc" } else { "musl" };
            let [old, new] = [old, new].map(|it| format!("{}.{}", it.version().0, it.version().1));
            format!("it now needs {library} {new}, not {old}")
        }
        _ if *lost == "any" => format!("it is now only for {}", code(new)),
        _ => format!("it is no longer for {}", code(lost)),
    };
    let tags = evidence.snapshots.map(|snapshot| code(&snapshot.info.tag_label));
    let message = format!("The tags are {}, and were {}, so {gist}", tags.new, tags.old);
    let path = evidence.snapshots.new.declaring_path("WHEEL");
    vec![Regression::new("platform", &path, gist, message).shown_at(evidence.changed_tag())]
}

/// Whether a wheel for `new` installs wherever one for `old` did.
fn serves(new: &str, old: &str) -> bool {
    match (Platform::parse(new), Platform::parse(old)) {
        _ if new == "any" || new == old => true,
        (Some(new), Some(old)) => old.distance_to(&new).is_some(),
        // A bare `linux` tag promised no system in particular.
        (Some(new), None) => old.strip_prefix("linux_") == Some(new.arch),
        (None, _) => false,
    }
}
