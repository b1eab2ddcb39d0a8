//! One row of the report.

use std::ops::Range;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Folds, MovedDiff, Problem, Structure};
use crate::pair::{Pair, Side};

/// A file that differs between the wheels. Each `old_` and `new_` field is empty on the side
/// that lacks the file.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FileChange {
    /// The new path, else the old.
    pub path: String,
    /// What happened to the file.
    pub status: Status,
    /// The member's name in the old wheel.
    pub old_path: Option<String>,
    /// The member's name in the new wheel.
    pub new_path: Option<String>,
    /// Unpacked bytes in the old wheel.
    pub old_size: Option<u64>,
    /// Unpacked bytes in the new wheel.
    pub new_size: Option<u64>,
    /// The old content's SHA-256 in hex.
    pub old_sha256: Option<String>,
    /// The new content's SHA-256 in hex.
    pub new_sha256: Option<String>,
    /// `100755` if the old file is executable, `120000` if it is a link, else `100644`.
    pub old_mode: Option<&'static str>,
    /// `100755` if the new file is executable, `120000` if it is a link, else `100644`.
    pub new_mode: Option<&'static str>,
    /// What sort of file it is, by its name.
    pub kind: FileKind,
    /// Why two paths count as one file.
    pub rename_reason: Option<RenameReason>,
    /// From 0 to 100, for a rename by content.
    pub similarity: Option<u8>,
    /// Whether either side has a NUL in its first 8,000 bytes. Then only a transform gives hunks.
    pub binary: bool,
    /// With `--deep`: what the counts and hunks are of, if not the file's own bytes.
    pub transform: Option<Transform>,
    /// With `--deep`: whether both sides gunzip to the same bytes.
    pub recompressed: bool,
    /// Lines added.
    pub additions: u64,
    /// Lines removed.
    pub deletions: u64,
    /// How many of those added and removed lines are folded.
    pub folded_lines: u64,
    /// Whether only its path or exec bit changed.
    pub same_content: bool,
    /// Whether the sides differ only in CRLF against LF.
    pub line_endings_only: bool,
    /// Whether this is an earlier copy of a name that its wheel holds more than once.
    /// pip installs the last.
    pub shadowed: bool,
    /// Why it could not be read or diffed.
    pub error: Option<Problem>,
    /// Where it is in each wheel's list of members.
    #[serde(skip)]
    pub(crate) entries: Pair<Option<usize>>,
    /// Git's similarity index, for a rename of either kind.
    #[serde(skip)]
    pub(crate) score: Option<u8>,
    #[serde(skip)]
    pub(crate) edits: Arc<[Edit]>,
    #[serde(skip)]
    pub(crate) folds: Folds,
    /// For Python that parses, if it is folded or its definitions are listed.
    #[serde(skip)]
    pub(crate) structure: Option<Arc<Structure>>,
    /// Whether the header of a hunk names its definition, in place of git's function context.
    #[serde(skip)]
    pub(crate) names_definitions: bool,
    /// If the row is of one definition in the file.
    #[serde(skip)]
    pub(crate) excerpt: Option<Arc<Excerpt>>,
    /// The symbols of a library, where they are too few to be worth inflating it again for.
    #[serde(skip)]
    pub(crate) listings: Option<Arc<Pair<Vec<u8>>>>,
}

/// A definition that is shown whole, as one hunk.
#[derive(Debug)]
pub struct Excerpt {
    pub name: String,
    /// It is empty on a side that lacks the definition.
    pub window: Pair<Range<u32>>,
}

impl FileChange {
    pub(crate) const LINK_MODE: &str = "120000";

    pub(crate) fn links(&self) -> Pair<bool> {
        Pair::new(self.old_mode, self.new_mode).map(|mode| mode == Some(Self::LINK_MODE))
    }

    pub(crate) fn paths(&self) -> Pair<Option<&str>> {
        Pair::new(self.old_path.as_deref(), self.new_path.as_deref())
    }

    pub(crate) fn sizes(&self) -> Pair<Option<u64>> {
        Pair::new(self.old_size, self.new_size)
    }

    /// Whether its sizes say more than its line counts.
    pub(crate) fn is_opaque(&self) -> bool {
        self.binary && self.edits.is_empty()
    }

    /// Whether it is only counted, in one line with its like.
    pub(crate) fn is_only_recompressed(&self) -> bool {
        self.recompressed && self.status == Status::Modified && self.mode_change().is_none()
    }

    /// What happened to what the row shows: the definition if it is of one, else the file.
    pub(crate) fn excerpt_status(&self) -> Status {
        match self.excerpt.as_ref().map(|it| it.window.as_ref().map(Range::is_empty)) {
            Some(Pair { old: true, new: false }) => Status::Added,
            Some(Pair { old: false, new: true }) => Status::Removed,
            Some(_) => Status::Modified,
            None => self.status,
        }
    }

    pub(crate) fn count_edits(&mut self) {
        self.additions = self.edits.iter().map(|edit| edit.new.len() as u64).sum();
        self.deletions = self.edits.iter().map(|edit| edit.old.len() as u64).sum();
    }

    /// Only folding shows a moved definition against its old self.
    pub(crate) fn moved_diffs(&self) -> &[MovedDiff] {
        self.structure
            .as_ref()
            .filter(|_| self.folds.most.is_some())
            .map_or(&[], |it| &it.moved_diffs)
    }

    /// Whether a moved diff shows this line, in this file or another.
    pub(crate) fn is_relocated(&self, (side, line): (Side, u32)) -> bool {
        let structure = self.structure.as_ref().filter(|_| self.folds.most.is_some());
        structure.is_some_and(|it| it.relocated[side].binary_search(&line).is_ok())
    }

    /// Whether folding makes its hunks differ from git's.
    pub(crate) fn has_folds(&self) -> bool {
        let relocates = |it: &Structure| it.relocated.as_ref().into_iter().any(|it| !it.is_empty());
        self.folded_lines > 0
            || (self.folds.most.is_some() && self.structure.as_deref().is_some_and(relocates))
    }

    /// Whether any of its hunks is left to read, its own or a moved diff's.
    pub(crate) fn has_lines_to_read(&self) -> bool {
        let mut rows = self.moved_diffs().iter().flat_map(|moved| &moved.rows);
        self.lines_left() > 0 || rows.any(|row| Some(row.class) > self.folds.most)
    }

    pub(crate) fn lines_left(&self) -> u64 {
        self.additions + self.deletions - self.folded_lines
    }

    pub(crate) fn is_all_folded(&self) -> bool {
        self.folded_lines > 0 && self.lines_left() == 0
    }

    pub(crate) fn mode_change(&self) -> Option<Pair<&'static str>> {
        Pair::new(self.old_mode, self.new_mode).both().filter(|modes| modes.old != modes.new)
    }
}

/// What happened to a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Only the new wheel has it.
    Added,
    /// Only the old wheel has it.
    Removed,
    /// Its content or exec bit changed.
    Modified,
    /// Its path changed, and perhaps its content too.
    Renamed,
}

impl Status {
    /// Git's letter for it.
    pub(crate) fn letter(self) -> char {
        match self {
            Self::Added => 'A',
            Self::Removed => 'D',
            Self::Modified => 'M',
            Self::Renamed => 'R',
        }
    }
}

/// What sort of file a member is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FileKind {
    /// Python source or a stub.
    Python,
    /// A compiled library or program.
    Native,
    /// A file in the wheel's dist-info folder, other than RECORD.
    Metadata,
    /// The wheel's RECORD.
    Record,
    /// Anything else.
    Data,
}

/// Why two paths count as one file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RenameReason {
    /// They differ only in a version, an ABI tag, a build's hash or a source tree's import root.
    Version,
    /// Their contents are alike.
    Content,
}

/// How a file was turned into text before it was diffed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Transform {
    /// It was gunzipped.
    Gunzip,
    /// Its one line of JSON was spread over many.
    PrettyJson,
    /// Both of those.
    GunzipPrettyJson,
    /// Its architectures, linked libraries and symbols were listed.
    Symbols,
    /// It was decoded from UTF-16.
    #[serde(rename = "utf-16")]
    Utf16,
}

/// Lines of the old text replaced by lines of the new. Either range can be empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub old: Range<u32>,
    pub new: Range<u32>,
    /// Whether it is too far from the edit before to share its hunk.
    pub opens_hunk: bool,
}

impl Edit {
    pub fn new(old: Range<u32>, new: Range<u32>) -> Self {
        Self { old, new, opens_hunk: false }
    }

    pub fn on(&self, side: Side) -> &Range<u32> {
        Pair::new(&self.old, &self.new)[side]
    }
}
