//! Where a package comes from, in a form that two locks can be compared by.

use crate::packaging::{hasher, sdist_rank};
use crate::text::redact::{redact, redact_path};

const DEFAULT_INDEX: &str = "the default index";

/// A path stays as it was written, since the two locks are seldom in one folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    /// Safe to print.
    pub shown: String,
    /// What tells two sources apart. It keeps a URL's query, which may hold a token.
    pub identity: String,
    /// Whether it is one file, folder or checkout, and not a place to look a name up.
    pub is_direct: bool,
}

impl Source {
    /// The default index, unless one is given, and any further places.
    pub fn indexes(index: Option<&str>, further: &[String]) -> Self {
        let first = index.filter(|index| !is_pypi(index)).unwrap_or(DEFAULT_INDEX);
        let places = [first].into_iter().chain(further.iter().map(String::as_str));
        let all = |form: fn(&str) -> String| {
            let places = places.clone().map(|place| form(place.trim_end_matches('/')));
            places.collect::<Vec<_>>().join(" + ")
        };
        Self { shown: all(redact_path), identity: all(identity), is_direct: false }
    }

    pub fn direct(place: &str, commit: Option<&str>, subdirectory: Option<&str>) -> Self {
        let in_url = fields(place).find_map(|field| field.strip_prefix("subdirectory="));
        let mut details = commit.map(|commit| format!(" at {commit}")).unwrap_or_default();
        if let Some(subdirectory) = subdirectory.or(in_url) {
            details += &format!(" in {subdirectory}");
        }
        // With the commit known, the branch or tag that led to it says nothing more.
        let exact = if commit.is_some() { without_fields(place) } else { place };
        // A file may be under an index, whose path can hold a token. A repository's is its name.
        let filename = without_fields(place).rsplit('/').next().unwrap_or_default();
        let is_file = filename.ends_with(".whl") || sdist_rank(filename).is_some();
        Self {
            shown: if is_file { redact_path(place) } else { redact(place) } + &details,
            identity: identity(exact) + &details,
            is_direct: true,
        }
    }
}

/// Naming PyPI says no more than naming nothing, and must not bypass a mirror.
pub fn is_pypi(index: &str) -> bool {
    ["https://pypi.org/", "https://pypi.python.org/"].iter().any(|pypi| index.starts_with(pypi))
}

fn without_fields(place: &str) -> &str {
    place.split(['?', '#']).next().unwrap_or_default()
}

fn fields(place: &str) -> impl Iterator<Item = &str> {
    place[without_fields(place).len()..].split(['?', '#', '&']).skip(1)
}

/// The place without its user and password, and without the fields that are compared elsewhere.
fn identity(place: &str) -> String {
    let mut identity = without_fields(place).to_owned();
    if let Some((scheme, rest)) = identity.split_once("://") {
        let authority = rest.split('/').next().unwrap_or_default();
        identity = format!("{scheme}://{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..]);
    }
    for field in fields(place) {
        let key = field.split('=').next().unwrap_or_default();
        if !matches!(key, "egg" | "subdirectory") && hasher(key).is_none() {
            identity += &format!("&{field}");
        }
    }
    identity
}
