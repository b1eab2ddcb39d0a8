//! Environment markers (PEP 508), read only far enough to split off extras and to ignore spelling.

use super::names::normalize_name;
use crate::limits;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Marker {
    /// True if all of them are, and so if there are none.
    All(Vec<Marker>),
    /// False if there are none.
    Any(Vec<Marker>),
    /// `extra == "name"`
    Extra(String),
    /// Any other comparison, as its author wrote it.
    Test(String),
}

impl Marker {
    pub const ALWAYS: Self = Self::All(Vec::new());
    pub const NEVER: Self = Self::Any(Vec::new());

    /// Text that doesn't parse becomes one opaque test.
    pub fn parse(text: &str) -> Self {
        if text.trim().is_empty() { Self::ALWAYS } else { Self::parse_at(text.trim(), 0) }
    }

    fn parse_at(text: &str, depth: usize) -> Self {
        if depth > limits::MARKER_NESTING {
            return Self::Test(text.to_owned());
        }
        let inner = |part: &str| Self::parse_at(part.trim(), depth + 1);
        let alternatives = split_outside(text, "or");
        if alternatives.len() > 1 {
            return Self::Any(alternatives.into_iter().map(inner).collect());
        }
        let conditions = split_outside(text, "and");
        if conditions.len() > 1 {
            return Self::All(conditions.into_iter().map(inner).collect());
        }
        if let Some(inside) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            return inner(inside);
        }
        match test_key(text).split_once("==") {
            Some(("extra", name) | (name, "extra")) => {
                Self::Extra(normalize_name(name.trim_matches('"')))
            }
            _ => Self::Test(text.to_owned()),
        }
    }

    pub fn extras(&self) -> Vec<&str> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::extras).collect(),
            Self::Extra(name) => vec![name],
            Self::Test(_) => Vec::new(),
        }
    }

    /// What is left to decide once it is known which extra, if any, was asked for.
    pub fn given(&self, extra: Option<&str>) -> Self {
        match self {
            Self::Test(_) => self.clone(),
            Self::Extra(name) if Some(name.as_str()) == extra => Self::ALWAYS,
            Self::Extra(_) => Self::NEVER,
            Self::All(parts) => Self::all_of(parts.iter().map(|part| part.given(extra))),
            Self::Any(parts) => Self::any_of(parts.iter().map(|part| part.given(extra))),
        }
    }

    /// Joins markers with `and`, in the simplest form.
    fn all_of(parts: impl Iterator<Item = Self>) -> Self {
        let mut open = Vec::new();
        for part in parts {
            match part {
                Self::Any(inner) if inner.is_empty() => return Self::NEVER,
                Self::All(inner) => open.extend(inner),
                _ => open.push(part),
            }
        }
        if open.len() == 1 { open.remove(0) } else { Self::All(open) }
    }

    /// Joins markers with `or`, in the simplest form.
    fn any_of(parts: impl Iterator<Item = Self>) -> Self {
        let mut open = Vec::new();
        for part in parts {
            match part {
                Self::All(inner) if inner.is_empty() => return Self::ALWAYS,
                Self::Any(inner) => open.extend(inner),
                _ => open.push(part),
            }
        }
        if open.len() == 1 { open.remove(0) } else { Self::Any(open) }
    }

    /// Equal for markers that differ only in quotes, blanks, brackets or order.
    pub fn key(&self) -> String {
        let sorted = |parts: &[Self], joint| {
            let mut keys: Vec<String> = parts.iter().map(Self::key).collect();
            keys.sort();
            format!("({})", keys.join(joint))
        };
        match self {
            Self::All(parts) => sorted(parts, "&"),
            Self::Any(parts) => sorted(parts, "|"),
            Self::Extra(text) | Self::Test(text) => test_key(text),
        }
    }

    pub fn text(&self) -> String {
        let bracketed = |part: &Self| {
            if matches!(part, Self::Any(_)) { format!("({})", part.text()) } else { part.text() }
        };
        match self {
            Self::All(parts) => parts.iter().map(bracketed).collect::<Vec<_>>().join(" and "),
            Self::Any(parts) => parts.iter().map(Self::text).collect::<Vec<_>>().join(" or "),
            Self::Extra(name) => format!("extra == \"{name}\""),
            Self::Test(text) => text.clone(),
        }
    }
}

fn test_key(test: &str) -> String {
    test.replace('\'', "\"").split_whitespace().collect()
}

/// Splits at a keyword that stands outside quotes and brackets.
fn split_outside<'a>(text: &'a str, keyword: &str) -> Vec<&'a str> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let (mut parts, mut start, mut depth, mut quote) = (Vec::new(), 0, 0, None);
    for (at, c) in text.char_indices() {
        match (c, quote) {
            (_, Some(open)) if c == open => quote = None,
            (_, Some(_)) => {}
            ('"' | '\'', _) => quote = Some(c),
            ('(', _) => depth += 1,
            (')', _) => depth -= 1,
            _ if depth == 0
                && !text[..at].ends_with(is_name)
                && text[at..]
                    .strip_prefix(keyword)
                    .is_some_and(|rest| !rest.starts_with(is_name)) =>
            {
                parts.push(&text[start..at]);
                start = at + keyword.len();
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_left_once_the_extra_is_known() {
        let test = |text: &str| Marker::Test(text.to_owned());
        for (marker, extra, expected) in [
            ("", None, Marker::ALWAYS),
            ("extra == 'x'", None, Marker::NEVER),
            ("'My_X' == extra", Some("my-x"), Marker::ALWAYS),
            ("a > '1' and (extra == 'x' or extra == 'y')", Some("y"), test("a > '1'")),
            ("a > '1' and extra == 'x'", Some("y"), Marker::NEVER),
            ("a > '1' or b > '2' and extra == 'x'", None, test("a > '1'")),
            ("platform == 'this or that'", None, test("platform == 'this or that'")),
        ] {
            assert_eq!(Marker::parse(marker).given(extra), expected, "{marker}");
        }
    }

    #[test]
    fn keys_ignore_spelling_but_not_structure() {
        let key = |text| Marker::parse(text).key();
        assert_eq!(key("a=='1' and (b<'2')"), key("b < \"2\" and a == \"1\""));
        assert_ne!(key("a=='1' and b<'2'"), key("a=='1' or b<'2'"));
    }

    #[test]
    fn text_keeps_only_the_brackets_that_matter() {
        assert_eq!(Marker::parse("((a) and (b or c))").text(), "a and (b or c)");
    }

    #[test]
    fn deep_brackets_become_one_test() {
        let text = format!("{}extra == 'x'{}", "(".repeat(5000), ")".repeat(5000));
        assert!(matches!(Marker::parse(&text), Marker::Test(_)));
    }
}
