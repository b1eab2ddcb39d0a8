//! What release notes need beyond the other sections.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone, Default)]
pub struct Notes {
    /// By the id of the API change that adds the object.
    pub introductions: BTreeMap<String, Introduction>,
    pub updates: BTreeSet<Update>,
}

/// How an added object presents itself.
#[derive(Debug, Clone, Default)]
pub struct Introduction {
    /// Such as `(a, *, b=1)`.
    pub signature: Option<String>,
    /// The first sentence of its docstring.
    pub summary: Option<String>,
}

/// A public name whose own code changed, or the private code that it relies on.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Update {
    /// The module that users take it from.
    pub module: String,
    /// Such as `Class.method`. It is empty if no public name was found to lead to the code.
    pub name: String,
    /// What the private module that holds the code is about: `parser` for `pkg._parser`.
    pub area: Option<String>,
}
