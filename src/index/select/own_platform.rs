//! The release that a built wheel's users have today.

use std::collections::BTreeSet;

use super::project::Release;
use crate::packaging::systems;

const ANY: &str = "any";

/// The newest release up to `last` that serves the platform of these tags, with only the wheels
/// that do. For a pure wheel, or a platform that is new, it is `last` as it stands.
pub fn last_release<'a>(
    tags: &[String],
    last: Release,
    releases: impl DoubleEndedIterator<Item = &'a Release>,
) -> Release {
    let own = systems_of(tags);
    if own.is_empty() || own.contains(ANY) {
        return last;
    }
    let pure = BTreeSet::from([ANY.to_owned()]);
    let serving = |release: &Release| narrowed(release, &own).or_else(|| narrowed(release, &pure));
    let mut earlier = releases.rev().filter(|release| release.version < last.version);
    serving(&last).or_else(|| earlier.find_map(serving)).unwrap_or(last)
}

/// `None` if it has no wheel for any of these systems.
fn narrowed(release: &Release, wanted: &BTreeSet<String>) -> Option<Release> {
    let mut release = release.clone();
    release.wheels.retain(|(wheel, _)| !systems_of(&wheel.tags()).is_disjoint(wanted));
    (!release.wheels.is_empty()).then_some(release)
}

fn systems_of(tags: &[String]) -> BTreeSet<String> {
    tags.iter().filter_map(|tag| tag.rsplit('-').next()).flat_map(systems).collect()
}
