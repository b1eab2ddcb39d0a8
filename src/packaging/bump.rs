//! The step between two versions.

use std::cmp::Ordering;
use std::str::FromStr;

use pep440_rs::Version;

use crate::pair::Pair;
use crate::report::Bump;

fn parse(versions: Pair<&str>) -> Option<Pair<Version>> {
    versions.map(|version| Version::from_str(version).ok().map(Version::without_local)).both()
}

/// The place of the first number that differs.
fn first_difference(versions: &Pair<Version>) -> Option<usize> {
    let number =
        |version: &Version, place: usize| version.release().get(place).copied().unwrap_or(0);
    let places = 0..versions.old.release().len().max(versions.new.release().len());
    let new_epoch = (versions.old.epoch() != versions.new.epoch()).then_some(0);
    new_epoch.or(places
        .into_iter()
        .find(|&place| number(&versions.old, place) != number(&versions.new, place)))
}

pub fn bump(versions: Pair<&str>) -> Bump {
    let Some(versions) = parse(versions) else { return Bump::None };
    match (versions.new.cmp(&versions.old), first_difference(&versions)) {
        (Ordering::Less, _) => Bump::Downgrade,
        (Ordering::Equal, _) => Bump::None,
        (_, Some(0)) => Bump::Major,
        (_, Some(1)) => Bump::Minor,
        (_, None) if versions.old.any_prerelease() || versions.new.any_prerelease() => {
            Bump::Prerelease
        }
        _ => Bump::Patch,
    }
}

/// Whether the first number that isn't 0 rose, or the old version is a pre-release and so promised nothing.
pub fn allows_breaking(versions: Pair<&str>) -> bool {
    parse(versions).is_some_and(|versions| {
        let leading =
            versions.old.release().iter().position(|&number| number != 0).unwrap_or(usize::MAX);
        versions.old.any_prerelease()
            || (versions.new > versions.old
                && first_difference(&versions).is_some_and(|place| place <= leading))
    })
}
