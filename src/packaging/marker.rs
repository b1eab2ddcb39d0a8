//! Environment markers (PEP 508), read only far enough to split off extras and to ignore spelling.

use super::normalize_name;

const DEEPEST: usize = 20;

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
        let inner = |part: &str| Self::parse_at(part.trim(), depth + 1);
        let (any, all) = (split_outside(text, "or"), split_outside(text, "and"));
        match text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            _ if depth > DEEPEST => Self::Test(text.to_owned()),
            _ if any.len() > 1 => Self::Any(any.into_iter().map(inner).collect()),
            _ if all.len() > 1 => Self::All(all.into_iter().map(inner).collect()),
            Some(inside) => inner(inside),
            None => match test_key(text).split_once("==") {
                Some(("extra", name) | (name, "extra")) => {
                    Self::Extra(normalize_name(name.trim_matches('"')))
                }
                _ => Self::Test(text.to_owned()),
            },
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
        let (parts, join, decisive): (_, fn(_) -> _, _) = match self {
            Self::Test(_) => return self.clone(),
            Self::Extra(name) => {
                return if Some(name.as_str()) == extra { Self::ALWAYS } else { Self::NEVER };
            }
            Self::All(parts) => (parts, Self::All, Self::NEVER),
            Self::Any(parts) => (parts, Self::Any, Self::ALWAYS),
        };
        let mut open = Vec::new();
        for part in parts.iter().map(|part| part.given(extra)) {
            match (part, self) {
                (part, _) if part == decisive => return decisive,
                (Self::All(inner), Self::All(_)) | (Self::Any(inner), Self::Any(_)) => {
                    open.extend(inner)
                }
                (part, _) => open.push(part),
            }
        }
        if open.len() == 1 { open.remove(0) } else { join(open) }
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
            (_, Some(open)) => quote = quote.filter(|_| c != open),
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
