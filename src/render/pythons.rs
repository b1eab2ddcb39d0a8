//! `Requires-Python` in words: "3.7 or later", where the specifier may have seven clauses.

use std::str::FromStr;

use pep440_rs::{Version, VersionSpecifiers};

use crate::report::code;
use crate::text::cut;

/// Each version up to these numbers is tried. The last stands for all later ones.
const LAST_MINOR: u64 = 30;
const LAST_PATCH: u64 = 30;
/// A specifier with more bytes is shown as it is, and cut.
const LONGEST_SPECIFIER: usize = 300;

type Release = [u64; 3];

/// What follows the word "Python". A specifier that can't be put in words is quoted.
pub fn phrase(specifier: &str) -> String {
    match allowed_runs(specifier).as_deref() {
        Some([only]) => run_phrase(only),
        Some([earlier @ .., last]) => {
            let earlier: Vec<String> = earlier.iter().map(run_phrase).collect();
            format!("{}, or {}", earlier.join(", "), run_phrase(last))
        }
        _ => code(&cut::clauses(specifier, 60)),
    }
}

/// The first and last release of each unbroken run that the specifier allows.
fn allowed_runs(specifier: &str) -> Option<Vec<(Release, Release)>> {
    if specifier.len() > LONGEST_SPECIFIER {
        return None;
    }
    let clauses = VersionSpecifiers::from_str(specifier).ok()?;
    let mut numbers = clauses.iter().flat_map(|clause| clause.version().release());
    if numbers.any(|&number| number >= LAST_MINOR.min(LAST_PATCH)) {
        return None;
    }
    let mut runs: Vec<(Release, Release)> = Vec::new();
    let mut is_in_run = false;
    let minors = (0..=7).map(|minor| (2, minor)).chain((0..=LAST_MINOR).map(|minor| (3, minor)));
    for (major, minor) in minors {
        for patch in 0..=LAST_PATCH {
            let release = [major, minor, patch];
            let is_allowed = clauses.contains(&Version::new(release));
            match runs.last_mut() {
                Some((_, last)) if is_allowed && is_in_run => *last = release,
                _ if is_allowed => runs.push((release, release)),
                _ => {}
            }
            is_in_run = is_allowed;
        }
    }
    Some(runs)
}

fn run_phrase(&(first, last): &(Release, Release)) -> String {
    let label = |[major, minor, patch]: Release, is_whole_minor: bool| {
        if is_whole_minor { format!("{major}.{minor}") } else { format!("{major}.{minor}.{patch}") }
    };
    let start = label(first, first[2] == 0 && first != last);
    let end = label(last, last[2] == LAST_PATCH);
    if last[1] == LAST_MINOR {
        format!("{start} or later")
    } else if first == [2, 0, 0] {
        format!("{end} or earlier")
    } else if start == end {
        start
    } else {
        format!("{start} to {end}")
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_specifier_is_put_in_words_where_they_are_exact() {
        for (specifier, expected) in [
            (">=3.8, <4", "3.8 or later"),
            ("~=3.8.1", "3.8.1 to 3.8"),
            (">3.8", "3.8.1 or later"),
            ("!=3.0.*,!=3.1.*,!=3.2.*,!=3.3.*,!=3.4.*,!=3.5.*,>=2.7", "2.7, or 3.6 or later"),
            ("!=3.9.0,!=3.9.1,>=3.7", "3.7 to 3.8, or 3.9.2 or later"),
            (">=3.9,<3.13", "3.9 to 3.12"),
            ("==3.11.*", "3.11"),
            ("==3.11", "3.11.0"),
            ("<3", "2.7 or earlier"),
            (">=4", "`>=4`"),
            (">=3.99", "`>=3.99`"),
            ("three", "`three`"),
        ] {
            assert_eq!(super::phrase(specifier), expected, "{specifier}");
        }
    }
}
