//! Requirements (PEP 508), split rather than validated: real wheels hold invalid ones.

use std::str::FromStr;

use pep440_rs::{Operator, VersionSpecifier};

use super::marker::Marker;
use super::names::normalize_name;

#[derive(Debug, Clone)]
pub struct Requirement {
    /// The project's normalised name.
    pub name: String,
    /// The extras asked of it, normalised and in order.
    pub extras: Vec<String>,
    /// Its versions, or `@` and a URL, as the author wrote them but without brackets.
    pub constraint: String,
    pub marker: Marker,
}

impl Requirement {
    pub fn parse(text: &str) -> Self {
        let text = text.trim();
        let ends_name = |c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c);
        let (name, rest) = text.split_at(text.find(ends_name).unwrap_or(text.len()));
        let (extras, rest) = rest
            .trim_start()
            .strip_prefix('[')
            .and_then(|rest| rest.split_once(']'))
            .unwrap_or(("", rest));
        // A URL can hold a semicolon, so there the marker's must have a blank beside it.
        let split = if rest.trim_start().starts_with('@') {
            rest.split_once(" ;").or(rest.split_once("; "))
        } else {
            rest.split_once(';')
        };
        let (constraint, marker) = split.unwrap_or((rest, ""));
        let mut extras: Vec<String> = extras
            .split(',')
            .map(|extra| normalize_name(extra.trim()))
            .filter(|extra| !extra.is_empty())
            .collect();
        extras.sort();
        let constraint = constraint.trim();
        let constraint = constraint
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'))
            .unwrap_or(constraint);
        Self {
            name: normalize_name(name),
            extras,
            constraint: constraint.trim().to_owned(),
            marker: Marker::parse(marker),
        }
    }

    /// All that stands between the name and the marker.
    pub fn demand(&self) -> String {
        let extras = if self.extras.is_empty() {
            String::new()
        } else {
            format!("[{}]", self.extras.join(","))
        };
        extras + &self.constraint
    }
}

/// Equal for lists of version specifiers that differ only in blanks, order or trailing zeros.
pub fn specifiers_key(specifiers: &str) -> String {
    let clause_key = |clause: &str| match VersionSpecifier::from_str(clause) {
        // In `~=1.0` and `==1.0.*` the number of parts has a meaning.
        Ok(parsed)
            if !parsed.operator().is_star() && *parsed.operator() != Operator::TildeEqual =>
        {
            let release = parsed.version().release().to_vec();
            let length = release.iter().rposition(|&part| part != 0).unwrap_or(0) + 1;
            format!(
                "{}{}",
                parsed.operator(),
                parsed.version().clone().with_release(&release[..length])
            )
        }
        _ => clause.to_owned(),
    };
    let packed: String = specifiers.split_whitespace().collect();
    let mut clauses: Vec<String> =
        packed.split(',').filter(|clause| !clause.is_empty()).map(clause_key).collect();
    clauses.sort();
    clauses.dedup();
    clauses.join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requirements_are_split() {
        for (text, expected) in [
            ("A_b", ["a-b", "", ""]),
            ("a [Y, x] (>=1, <2)", ["a", "[x,y]>=1, <2", ""]),
            ("a>=1;os_name=='nt'", ["a", ">=1", "os_name=='nt'"]),
            (
                "a @ https://x.invalid/a;b ; extra=='x'",
                ["a", "@ https://x.invalid/a;b", "extra == \"x\""],
            ),
            ("a>=1.*junk", ["a", ">=1.*junk", ""]),
        ] {
            let parsed = Requirement::parse(text);
            assert_eq!([parsed.name.clone(), parsed.demand(), parsed.marker.text()], expected);
        }
    }

    #[test]
    fn trailing_zeros_count_only_where_they_have_a_meaning() {
        for (a, b, is_same) in [
            (">=1.0, <2", "<2.0.0,>=1", true),
            ("~=1.0", "~=1.0.0", false),
            ("==1.*", "==1.0.*", false),
            (">=1", ">=1.0rc1", false),
        ] {
            assert_eq!(specifiers_key(a) == specifiers_key(b), is_same, "{a} and {b}");
        }
    }
}
