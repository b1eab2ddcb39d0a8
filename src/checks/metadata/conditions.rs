//! Whether two sets of markers hold in the same environments, by their truth tables.
//!
//! A test of `python_version` is worked out for each Python that the new wheel supports. Any other
//! test is taken to be true or false regardless of the rest, so markers that differ are never equal.

use std::str::FromStr;

use pep440_rs::{Version, VersionSpecifier, VersionSpecifiers};

use crate::limits;
use crate::packaging::Marker;
use crate::pair::Pair;

const LAST_MINOR: u64 = 40;

/// For each Python, one bit for each way that the other tests can come out.
type Table = Vec<u64>;

pub struct Conditions {
    pythons: Vec<Version>,
}

impl Conditions {
    pub fn under(requires_python: Option<&str>) -> Self {
        let allowed = requires_python.and_then(|text| VersionSpecifiers::from_str(text).ok());
        let all = std::iter::once([2, 7]).chain((0..=LAST_MINOR).map(|minor| [3, minor]));
        let is_supported = |&[major, minor]: &[u64; 2]| match &allowed {
            Some(allowed) => {
                [0, 99].iter().any(|&patch| allowed.contains(&Version::new([major, minor, patch])))
            }
            None => true,
        };
        Self { pythons: all.filter(is_supported).map(Version::new).collect() }
    }

    /// Whether one of the old markers holds wherever one of the new does, and nowhere else.
    pub fn are_equal(&self, markers: Pair<Vec<Marker>>) -> bool {
        let mut tests = Vec::new();
        let old = self.table(&Marker::Any(markers.old), &mut tests);
        let new = self.table(&Marker::Any(markers.new), &mut tests);
        !self.pythons.is_empty() && old.is_some() && old == new
    }

    /// Returns `None` if there are too many different tests.
    fn table(&self, marker: &Marker, tests: &mut Vec<String>) -> Option<Table> {
        let (parts, is_all) = match marker {
            Marker::All(parts) => (parts, true),
            Marker::Any(parts) => (parts, false),
            Marker::Extra(_) | Marker::Test(_) => return self.test_table(&marker.key(), tests),
        };
        let mut table = vec![if is_all { u64::MAX } else { 0 }; self.pythons.len()];
        for part in parts {
            for (row, part) in table.iter_mut().zip(self.table(part, tests)?) {
                *row = if is_all { *row & part } else { *row | part };
            }
        }
        Some(table)
    }

    fn test_table(&self, test: &str, tests: &mut Vec<String>) -> Option<Table> {
        if let Some(comparison) = test.strip_prefix("python_version")
            && let Ok(specifier) = VersionSpecifier::from_str(&comparison.replace('"', ""))
        {
            let row = |python| if specifier.contains(python) { u64::MAX } else { 0 };
            return Some(self.pythons.iter().map(row).collect());
        }
        let positive = test.replacen("!=", "==", 1);
        let is_negated = positive != test;
        if !tests.contains(&positive) && tests.len() < limits::MARKER_TESTS {
            tests.push(positive.clone());
        }
        let place = tests.iter().position(|known| *known == positive)?;
        let row: u64 = (0..u64::BITS).filter(|way| way >> place & 1 == 1).map(|way| 1 << way).sum();
        Some(vec![if is_negated { !row } else { row }; self.pythons.len()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_are_equal_if_they_hold_in_the_same_places() {
        let cases: [(&[&str], &[&str], bool); 7] = [
            (&["a == '1'", "b == '2'"], &["b == '2' or a == '1'"], true),
            (&["a == '1'", "a != '1'"], &[""], true),
            (&["python_version <= '3.10'"], &["python_version < '3.11'"], true),
            (&["python_version >= '3' and a == '1'"], &["a == '1'"], true),
            (&["python_version < '3.10'"], &["python_version < '3.11'"], false),
            (&["a == '1'", "b == '2'"], &["a == '1' and b == '2'"], false),
            (&["a or b or c or d or e or f or g"], &["a or b or c or d or e or f or h"], false),
        ];
        for (old, new, expected) in cases {
            let markers = Pair::new(old, new)
                .map(|texts| texts.iter().map(|text| Marker::parse(text)).collect());
            assert_eq!(Conditions::under(Some(">=3.8")).are_equal(markers), expected, "{old:?}");
        }
    }
}
