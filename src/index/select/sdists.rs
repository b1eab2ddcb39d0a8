//! When a release's sdist is compared in place of a wheel.

use super::project::Release;
use crate::error::{Error, ErrorKind, Result};
use crate::index::link::Link;
use crate::pair::Pair;
use crate::report::Problem;

/// The sdists that stand in for wheels. Like is compared with like, so one side that can only be
/// source makes the other source too, if it has any. A new wheel that is to be judged stays.
pub fn stand_ins(
    releases: Pair<Option<&Release>>,
    is_source_given: bool,
    keeps_new_wheel: bool,
) -> Pair<Option<&Link>> {
    let lacks_wheel = releases.into_iter().flatten().any(|release| release.wheels.is_empty());
    let mut sdists =
        releases.map(|release| release?.sdists.first().filter(|_| lacks_wheel || is_source_given));
    if keeps_new_wheel && releases.new.is_some_and(|release| !release.wheels.is_empty()) {
        sdists.new = None;
    }
    // Two equal sdists would hide that one version is now built from source.
    if let Some(Pair { old, new }) = releases.both()
        && keeps_new_wheel
        && old.version == new.version
        && !old.wheels.is_empty()
    {
        sdists.old = None;
    }
    sdists
}

/// Says so if a release has no wheel, and names any wheel that goes unread for that.
pub fn fallback_warning(
    mut releases: Pair<Option<&Release>>,
    keeps_new_wheel: bool,
) -> Option<Problem> {
    let sdists = stand_ins(releases, false, keeps_new_wheel);
    releases = Pair::from_fn(|side| releases[side].filter(|_| sdists[side].is_some()));
    let named = |has_wheel: bool| -> Vec<String> {
        let with_sdist =
            releases.into_iter().flatten().filter(|release| !release.sdists.is_empty());
        let alike = with_sdist.filter(|release| release.wheels.is_empty() != has_wheel);
        alike.map(|release| format!("{} {}", release.name, release.version)).collect()
    };
    let message = match (&named(false)[..], &named(true)[..]) {
        ([], _) => return None,
        ([lacking], []) => format!("{lacking} has no wheel, so its sdist is read"),
        ([lacking], [other, ..]) => {
            format!("{lacking} has no wheel, so both sdists are read, and no wheel of {other}")
        }
        (both, _) => format!("{} have no wheel, so their sdists are read", both.join(" and ")),
    };
    Some(Problem::new("sdist-compared", message))
}

/// The old side's sdist, for a check of the new side's wheel against it.
pub fn for_source_check(releases: Pair<Option<&Release>>) -> Result<Pair<Option<&Link>>> {
    let lacks = |Release { name, version, .. }: &Release, kind, file: &str, hint: &str| {
        let message = format!("{name} {version} has no {file}, which --source needs");
        Err(Error::new(kind, message, hint))
    };
    match releases {
        Pair { new: Some(new), .. } if new.wheels.is_empty() => {
            lacks(new, ErrorKind::SourceOnly, "wheel", "leave out --source to compare two sdists")
        }
        Pair { old: Some(old), .. } if old.sdists.is_empty() => {
            let hint = "give a checkout of its source and the wheel as OLD and NEW";
            lacks(old, ErrorKind::NotFound, "sdist", hint)
        }
        Pair { old, .. } => Ok(Pair::new(old.and_then(|old| old.sdists.first()), None)),
    }
}
