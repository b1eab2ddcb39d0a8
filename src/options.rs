//! What a caller can ask of a comparison.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use crate::limits;

/// What to compare and how. Start from `Options::default()`, which matches `git diff -M`.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Options {
    /// The parts of the report to work out and show.
    pub sections: BTreeSet<Section>,
    /// List each repeated edit once, and take the lines that it explains out of the hunks.
    pub fold: bool,
    /// Only files under these paths or globs. Empty means all.
    pub paths: Vec<String>,
    /// Globs of files to leave out.
    pub exclude: Vec<String>,
    /// Unchanged lines around each change.
    pub context: u32,
    /// Which differences in white space count.
    pub whitespace: Whitespace,
    /// Ignore changes whose lines all match one of these regular expressions.
    pub ignore_matching_lines: Vec<String>,
    /// The least similarity, in percent, at which a file is followed by content.
    /// With none, no rename of any kind is followed.
    pub rename_threshold: Option<u8>,
    /// How lines are matched.
    pub algorithm: Algorithm,
    /// The size in bytes of the largest text member that is diffed.
    pub max_file_size: u64,
    /// Work out the SHA-256 of both wheels and of each changed file.
    #[serde(skip)]
    pub hashes: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            sections: [Section::Files, Section::Hunks].into(),
            fold: false,
            paths: Vec::new(),
            exclude: Vec::new(),
            context: 3,
            whitespace: Whitespace::Exact,
            ignore_matching_lines: Vec::new(),
            rename_threshold: Some(50),
            algorithm: Algorithm::Myers,
            max_file_size: limits::TEXT_SIZE,
            hashes: true,
        }
    }
}

impl Options {
    pub(crate) fn shows(&self, section: Section) -> bool {
        self.sections.contains(&section)
    }
}

/// A part of the report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Section {
    /// The table of changed files.
    Files,
    /// The changed lines.
    Hunks,
}

/// Which differences in white space count as changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Whitespace {
    /// All of them.
    Exact,
    /// All but a carriage return at the end of a line.
    IgnoreCrAtEol,
    /// Not those in its amount, as with `git diff -b`.
    IgnoreChange,
    /// None, as with `git diff -w`.
    IgnoreAll,
}

/// How lines are matched, as in `git diff --diff-algorithm`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Algorithm {
    /// Git's default.
    Myers,
    /// The smallest diff, at any cost in time.
    Minimal,
    /// Anchored on lines that occur once on each side.
    Patience,
    /// Anchored on the rarest lines.
    Histogram,
}
