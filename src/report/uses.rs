//! Which lines of the user's own code the upgrade affects.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::{ApiChange, Problem};
pub use crate::rule::Effect;

/// One affected place in the user's code.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Use {
    /// For `--allow`. It holds no line or version.
    pub id: String,
    /// What the upgrade does to it.
    pub effect: Effect,
    /// The distribution that holds the file, where there is one.
    pub user: Option<String>,
    /// The user's file: relative to the current folder, or a member of the user's wheel.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// The dotted name of what is used.
    pub object: String,
    /// What changed, with code in backticks.
    pub message: String,
    /// What the package itself says to use instead.
    pub advice: Option<String>,
    /// The version of `user`.
    #[serde(skip)]
    pub(crate) user_version: Option<String>,
    /// The parameter of `object` that it concerns, if it concerns one.
    #[serde(skip)]
    pub(crate) parameter: Option<String>,
    /// The text of the user's line.
    #[serde(skip)]
    pub(crate) source: String,
}

impl ApiChange {
    /// Each name under which a use can meet it, spelled as by [`Use::written_name`].
    pub(crate) fn affected_names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().chain([&self.object]).map(|name| name.trim_end_matches(".__init__"))
    }
}

impl Use {
    /// What is used. A call of a constructor names the class.
    pub(crate) fn written_name(&self) -> &str {
        self.object.trim_end_matches(".__init__")
    }

    /// The place in a notebook that the message opens with, such as `cell 2, line 1`, and the rest.
    pub(crate) fn cell_and_cause(&self) -> (Option<&str>, &str) {
        let placed = self.message.strip_prefix("In ").filter(|rest| rest.starts_with("cell "));
        match placed.and_then(|rest| rest.split_once(": ")) {
            Some((cell, cause)) => (Some(cell), cause),
            None => (None, &self.message),
        }
    }

    /// The id of a use in the file `path`, which `user` may hold.
    pub(crate) fn id_of(
        user: Option<&str>,
        path: &str,
        object: &str,
        parameter: Option<&str>,
    ) -> String {
        let parts = [Some("use"), user, Some(path), Some(object), parameter];
        Vec::from_iter(parts.into_iter().flatten()).join(":")
    }
}

/// How much of the user's code was checked.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct UseSummary {
    /// How many uses of the package were checked, affected or not.
    pub uses: u64,
    /// How many files hold them.
    pub files: u64,
    /// The user's files that could not be read or parsed. Their uses are unknown.
    pub unread: Vec<Problem>,
    /// The users whose requirement the new version is outside of.
    pub conflicts: Vec<Conflict>,
    #[serde(skip)]
    pub(crate) reached: Reached,
    #[serde(skip)]
    pub(crate) own: OwnShare,
}

/// How much of the totals is about the code that the user named. The rest is about dependents.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct OwnShare {
    pub uses: u64,
    pub files: u64,
    /// How many of the report's affected uses. They come first.
    pub affected: usize,
    /// How many of `unread`. They come first.
    pub unread: usize,
}

/// What the users' code touches in the package, in either version.
#[derive(Debug, Clone, Default)]
pub(crate) struct Reached {
    /// The modules that it imports.
    pub modules: BTreeSet<String>,
    /// The functions, classes and variables that it names or calls: the module that defines each,
    /// and its name there, such as `Class.method`.
    pub definitions: BTreeSet<(String, String)>,
    /// Those of them that are classes of which it has an instance.
    pub instances: BTreeSet<(String, String)>,
}

impl Reached {
    pub fn extend(&mut self, other: Self) {
        self.modules.extend(other.modules);
        self.definitions.extend(other.definitions);
        self.instances.extend(other.instances);
    }
}

/// A user's requirement that the new version doesn't meet.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Conflict {
    /// The distribution that has the requirement.
    pub user: String,
    /// Its version.
    pub user_version: String,
    /// What it requires, such as `werkzeug<2.1`.
    pub requirement: String,
}
