//! The one model that every format renders. It holds everything except the text of hunks.

mod file;
mod hunks;
mod pair;
mod rewrite;
mod unfolded;

use schemars::JsonSchema;
use serde::Serialize;

pub use file::{FileChange, FileKind, RenameReason, Status};
pub(crate) use hunks::{Edit, HunkSource, lines};
pub use hunks::{FileDiff, Hunk, Line, LineKind};
pub(crate) use pair::{Pair, Side};
pub(crate) use rewrite::Folds;
pub use rewrite::{Example, Rewrite, RewriteKind};

use crate::options::Options;

/// What changed between two wheels.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Report {
    /// The options that shaped it.
    pub options: Options,
    /// The wheel compared from.
    pub old: WheelInfo,
    /// The wheel compared to.
    pub new: WheelInfo,
    /// Totals over `files`.
    pub summary: Summary,
    /// The changed files in path order, with the dist-info folder last.
    pub files: Vec<FileChange>,
    /// With [`Options::fold`]: what explains the folded lines, the most frequent first and noise last.
    pub rewrites: Option<Vec<Rewrite>>,
    /// Oddities that didn't stop the comparison.
    pub warnings: Vec<Problem>,
}

impl Report {
    /// Whether every member could be read and diffed.
    pub fn is_complete(&self) -> bool {
        self.errors().next().is_none()
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = &Problem> {
        self.files.iter().filter_map(|file| file.error.as_ref())
    }
}

/// One side of a comparison.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct WheelInfo {
    /// The project's name, normalised as in PEP 503.
    pub name: String,
    /// The version, as METADATA gives it.
    pub version: String,
    /// The wheel's file name, without its folder.
    pub filename: String,
    /// Each compatibility tag, such as `py3-none-any`.
    pub tags: Vec<String>,
    /// Bytes in the archive.
    pub size: u64,
    /// Bytes in all its members, as the archive declares them.
    pub unpacked_size: u64,
    /// The archive's SHA-256 in hex.
    pub sha256: Option<String>,
    /// When it was uploaded, if an index said so.
    pub upload_time: Option<String>,
    /// Whether it is yanked, if it came from an index.
    pub yanked: Option<bool>,
    /// The build tag, if any, and the tags as a file name spells them.
    #[serde(skip)]
    pub(crate) tag_label: String,
}

/// Totals over the changed files.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Summary {
    /// Rows in the table.
    pub files_changed: u64,
    /// Lines added.
    pub additions: u64,
    /// Lines removed.
    pub deletions: u64,
    /// Files only in the new wheel.
    pub added: u64,
    /// Files only in the old wheel.
    pub removed: u64,
    /// Files that changed and kept their path.
    pub modified: u64,
    /// Files whose path changed.
    pub renamed: u64,
}

impl Summary {
    pub(crate) fn of(files: &[FileChange]) -> Self {
        let count = |status| files.iter().filter(|file| file.status == status).count() as u64;
        Self {
            files_changed: files.len() as u64,
            additions: files.iter().map(|file| file.additions).sum(),
            deletions: files.iter().map(|file| file.deletions).sum(),
            added: count(Status::Added),
            removed: count(Status::Removed),
            modified: count(Status::Modified),
            renamed: count(Status::Renamed),
        }
    }
}

/// A warning, or the reason that a member could not be read or diffed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Problem {
    /// A stable name for the kind of problem, such as `corrupt-member`.
    pub code: &'static str,
    /// A sentence for people.
    pub message: String,
    /// The member that it concerns, if it concerns one.
    pub path: Option<String>,
}

impl Problem {
    pub(crate) fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), path: None }
    }

    pub(crate) fn at(self, path: &str) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }
}
