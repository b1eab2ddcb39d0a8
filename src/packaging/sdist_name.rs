//! Sdist file names: `name-version.tar.gz`, where older tools left the `-` in a name.

use pep440_rs::Version;

use super::names::normalize_name;

/// The standard one first.
const EXTENSIONS: [&str; 6] = [".tar.gz", ".zip", ".tar.bz2", ".tar.xz", ".tgz", ".tar"];

/// Each project and version that it can mean: `a-1-2.zip` is 1-2 of `a`, or 2 of `a-1`.
pub fn sdist_readings(filename: &str) -> impl Iterator<Item = (String, Version)> {
    let stem = EXTENSIONS.iter().find_map(|extension| filename.strip_suffix(extension));
    let stem = stem.unwrap_or_default();
    let reading = move |(at, _): (usize, _)| {
        Some((normalize_name(&stem[..at]), stem[at + 1..].parse().ok()?))
    };
    stem.match_indices('-').filter_map(reading)
}

/// `None` unless it is an sdist of the project with this normalised name.
pub fn sdist_version(filename: &str, name: &str) -> Option<Version> {
    sdist_readings(filename).find(|(project, _)| project == name).map(|(_, version)| version)
}

/// Of a release's several sdists, the one with the lowest rank is taken.
pub fn sdist_rank(filename: &str) -> Option<usize> {
    EXTENSIONS.iter().position(|extension| filename.ends_with(extension))
}
