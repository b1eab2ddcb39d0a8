//! The step between two versions.

use std::cmp::Ordering;
use std::str::FromStr;

use pep440_rs::Version;

use crate::pair::Pair;
use crate::report::Bump;

fn parse(versions: Pair<&str>) -> Option<Pair<Version>> {
    versions.map(|version| Version::from_str(version).ok().map(Version::without_local)).both()
}

/// The place of the first number that differs. A new epoch counts as a new major version.
fn first_difference(versions: &Pair<Version>) -> Option<usize> {
    let number =
        |version: &Version, place: usize| version.release().get(place).copied().unwrap_or(0);
    if versions.old.epoch() != versions.new.epoch() {
        return Some(0);
    }
    let places = versions.old.release().len().max(versions.new.release().len());
    (0..places).find(|&place| number(&versions.old, place) != number(&versions.new, place))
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

/// The place of the first number that isn't 0, which is the one that promises compatibility.
fn leading_place(version: &Version) -> usize {
    version.release().iter().position(|&number| number != 0).unwrap_or(usize::MAX)
}

/// What stands for `step` after `old`. Each leading 0 moves it down a place: a break needs 0.27 to
/// become 0.28, not 1.0.
pub fn equivalent_step(step: Bump, old: &str) -> Bump {
    let zeros = Version::from_str(old).map_or(0, |old| leading_place(&old));
    match (zeros, step) {
        (0, _) => step,
        (1, Bump::Major) => Bump::Minor,
        _ => Bump::Patch,
    }
}

/// Whether the first number that isn't 0 rose, or the old version is a pre-release and so promised nothing.
pub fn allows_breaking(versions: Pair<&str>) -> bool {
    let Some(versions) = parse(versions) else { return false };
    if versions.old.any_prerelease() {
        return true;
    }
    let leading = leading_place(&versions.old);
    versions.new > versions.old && first_difference(&versions).is_some_and(|place| place <= leading)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_break_needs_the_least_step_that_allows_one() {
        for (old, next, needed) in [
            ("1.2.3", ["1.2.4", "1.3", "2"], Bump::Major),
            ("0.27.2", ["0.27.3", "0.28", "1"], Bump::Minor),
            ("0.0.2", ["0.0.3", "0.1", "1"], Bump::Patch),
            ("0", ["0.0.1", "0.1", "1"], Bump::Patch),
        ] {
            let mut steps = next.into_iter().map(|new| Pair::new(old, new));
            let least = steps.find(|&versions| allows_breaking(versions)).map(bump);
            assert_eq!((equivalent_step(Bump::Major, old), least), (needed, Some(needed)), "{old}");
        }
        assert_eq!(equivalent_step(Bump::Minor, "0.27.2"), Bump::Patch);
        assert_eq!(equivalent_step(Bump::Minor, "latest"), Bump::Minor);
    }

    #[test]
    fn steps_between_versions() {
        for (old, new, step, may_break) in [
            ("1.9", "2.0", Bump::Major, true),
            ("3.0", "1!3.0", Bump::Major, true),
            ("1.2", "1.3", Bump::Minor, false),
            ("0.2", "0.3", Bump::Minor, true),
            ("0.2", "0.2.1", Bump::Patch, false),
            ("0.0.2", "0.0.3", Bump::Patch, true),
            ("1.0", "1.0.post1", Bump::Patch, false),
            ("2.0rc1", "2.0", Bump::Prerelease, true),
            ("1.0", "1.0.0+cpu", Bump::None, false),
            ("2.0", "1.0", Bump::Downgrade, false),
            ("latest", "2.0", Bump::None, false),
        ] {
            let versions = Pair::new(old, new);
            assert_eq!(
                (bump(versions), allows_breaking(versions)),
                (step, may_break),
                "{old} → {new}"
            );
        }
    }
}
