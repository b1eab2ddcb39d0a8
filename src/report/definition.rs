//! The functions, classes and modules that changed.

use schemars::JsonSchema;
use serde::Serialize;

use super::LineClass;
use crate::error::Error;
use crate::pair::{Pair, Side};

/// How many names are offered in place of one that leads nowhere.
pub const MOST_SUGGESTIONS: usize = 5;

/// A function, class or module that was added, removed, moved, renamed or changed.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Definition {
    /// Its dotted name where it is defined: in the new side, else the old.
    pub object: String,
    /// What it is. A class or a module means its own statements, without its definitions.
    pub kind: DefinitionKind,
    /// What happened to it.
    pub change: DefinitionStatus,
    /// Its old name, if it moved or was renamed.
    pub old_object: Option<String>,
    /// What changed in it. A pure move has none.
    pub aspects: Vec<Aspect>,
    /// Its file: in the new side, else the old.
    pub path: String,
    /// The line of its header there.
    pub line: u32,
    /// Its old file, unless it was added.
    pub old_path: Option<String>,
    /// The line of its header there.
    pub old_line: Option<u32>,
    /// Lines added to its old self, other than by layout.
    pub additions: u64,
    /// Lines removed from its old self, other than by layout.
    pub deletions: u64,
    /// How the user's code reaches it, if a user was given and its code or signature changed.
    pub used: Option<Usage>,
    /// How long the name of its module is, in `object` and in `old_object`.
    #[serde(skip)]
    pub(crate) module_lengths: Pair<u32>,
    #[serde(skip)]
    pub(crate) audience: Audience,
    /// Whether it was added, removed or moved with the class or module around it.
    #[serde(skip)]
    pub(crate) is_implied: bool,
    /// Whether the rewrites explain all that changed in its code.
    #[serde(skip)]
    pub(crate) is_rewritten: bool,
    /// Whether it is a module that doesn't parse, so that nothing more is known.
    #[serde(skip)]
    pub(crate) is_unparsed: bool,
    /// The names in it that lead elsewhere since it moved.
    #[serde(skip)]
    pub(crate) redirected: Vec<Box<str>>,
    /// With `--object`: the name asked for, if only where that name leads has changed.
    #[serde(skip)]
    pub(crate) asked_as: Option<Box<str>>,
    /// The changed line to link to: the first of those that matter most.
    #[serde(skip)]
    pub(crate) first_change: Option<(LineClass, Side, u32)>,
    /// The last line that was counted.
    #[serde(skip)]
    pub(crate) last_change: Option<(Side, u32)>,
}

/// What a definition is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DefinitionKind {
    /// A function or method, with the functions inside it.
    Function,
    /// A class.
    Class,
    /// A module.
    Module,
}

/// What happened to a definition.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DefinitionStatus {
    /// Only the new side has it.
    Added,
    /// Only the old side has it.
    Removed,
    /// It changed, moved or was renamed.
    Changed,
}

/// A part of a definition that can change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Aspect {
    /// Its statements.
    Code,
    /// Its decorators, its parameters and their defaults, or its bases.
    Signature,
    /// What only type checkers read.
    Annotations,
    /// Its docstring or comments.
    Docs,
    /// Wrapping, quotes, brackets, trailing commas or blank lines.
    Layout,
}

/// How the user's code reaches a definition.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Usage {
    /// It names or calls it.
    Directly,
    /// Through a few calls inside the package.
    Indirectly,
}

/// Whom a definition is for, with the widest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    Public,
    Private,
    /// Also scripts, and other Python that can't be imported.
    Tests,
}

/// A name that was asked for and leads nowhere, with the names that may have been meant.
#[derive(Debug, Clone)]
pub struct UnknownObject {
    pub name: String,
    /// Each with how far it is from `name`. The nearest is first.
    pub nearest: Vec<(usize, String)>,
}

impl UnknownObject {
    /// Keeps those of `all` that one more pair lacks too, and adds that pair's nearest names.
    pub fn narrow(all: &mut Vec<Self>, more: &[Self]) {
        all.retain_mut(|unknown| {
            let Some(other) = more.iter().find(|it| it.name == unknown.name) else { return false };
            unknown.nearest.extend_from_slice(&other.nearest);
            unknown.nearest.sort();
            unknown.nearest.dedup();
            true
        });
    }

    pub fn error(&self) -> Error {
        let message = format!("--object {} leads to no definition in the Python source", self.name);
        let reach = self.nearest.first().map_or(0, |nearest| nearest.0 + 2);
        let names = self.nearest.iter().take_while(|it| it.0 <= reach).map(|it| &*it.1);
        let hint = match &Vec::from_iter(names.take(MOST_SUGGESTIONS))[..] {
            [] => "give a dotted name such as package.module.function".to_owned(),
            nearest => format!("the nearest: {}", nearest.join(", ")),
        };
        Error::usage(message, hint)
    }
}

impl Definition {
    /// Whether its code or its signature changed.
    pub(crate) fn changes_code(&self) -> bool {
        self.aspects.first().is_some_and(|&aspect| aspect <= Aspect::Signature)
    }

    /// Sorts what is used directly first, and what isn't used last.
    pub(crate) fn usage_order(&self) -> (bool, Option<Usage>) {
        (self.used.is_none(), self.used)
    }

    pub(crate) fn module(&self) -> &str {
        &self.object[..self.module_lengths.new as usize]
    }

    /// Its name inside its module, which is empty for the module itself.
    pub(crate) fn local_name(&self) -> &str {
        self.object.get(self.module_lengths.new as usize + 1..).unwrap_or_default()
    }
}

impl Aspect {
    pub(crate) fn name(self) -> &'static str {
        ["code", "signature", "annotations", "docs", "layout"][self as usize]
    }
}
