//! What `--fold` takes out of the hunks.

use schemars::JsonSchema;
use serde::Serialize;

use super::LineClass;
use crate::pair::{Pair, Side};

/// An edit that recurs across the release, or one kind of noise.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Rewrite {
    /// What sort of edit it is.
    pub kind: RewriteKind,
    /// The text that it replaces, if any.
    pub old: Option<String>,
    /// The text that it puts there, if any.
    pub new: Option<String>,
    /// How often it occurs, in lines that fold and lines that don't.
    pub count: u64,
    /// In how many files it occurs.
    pub files: u64,
    /// One place where it occurs.
    pub example: Example,
}

/// What sort of edit a rewrite is. All but the first two are noise.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RewriteKind {
    /// Words replaced inside a line.
    Token,
    /// A whole import line added or removed.
    Line,
    /// The release's own version.
    Version,
    /// CRLF for LF, or the reverse.
    LineEnding,
    /// A line of the wheel's RECORD.
    Record,
    /// Python that is only laid out otherwise.
    Layout,
    /// Python that only moved.
    Moved,
    /// With `--code-only`: comments and docstrings.
    Docs,
    /// With `--code-only`: annotations.
    Annotations,
}

impl RewriteKind {
    pub(crate) fn is_noise(self) -> bool {
        !matches!(self, Self::Token | Self::Line)
    }

    /// Whether it is decided from the syntax trees.
    pub(crate) fn is_of_syntax(self) -> bool {
        self >= Self::Layout
    }
}

/// A line that a rewrite changes, without its indent and cut to a readable length.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Example {
    /// The file.
    pub path: String,
    /// Its number in the new file, or in the old if it was removed.
    pub line: u32,
    /// The line before. The kinds that go by syntax quote none.
    pub old: Option<String>,
    /// The line after.
    pub new: Option<String>,
    #[serde(skip)]
    pub(crate) side: Side,
}

/// One file's folded lines, by index and in order.
#[derive(Debug, Clone, Default)]
pub struct Folds {
    pub lines: Pair<Vec<u32>>,
    /// Those of them that the rewrites explain, whatever their class.
    pub rewritten: Pair<Vec<u32>>,
    /// Those of them that are one line before and after.
    pub pairs: Vec<Pair<u32>>,
    /// The last class of Python lines that folds, if any does.
    pub most: Option<LineClass>,
}
