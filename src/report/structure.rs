//! What the syntax trees say about the lines of one changed Python file.

use std::ops::Range;
use std::sync::Arc;

use super::{Location, RewriteKind};
use crate::pair::{Pair, Side};

/// Lines are counted from 0.
#[derive(Debug, Default)]
pub struct Structure {
    /// One for each line.
    pub classes: Pair<Vec<LineClass>>,
    /// Lines that stand for each other, by which folded lines are put in order.
    pub anchors: Vec<Pair<u32>>,
    /// In order. Only stretches that have changed lines are there.
    pub headings: Pair<Vec<Heading>>,
    /// The diffs of the definitions that moved here and changed, in order.
    pub moved_diffs: Vec<MovedDiff>,
    /// The lines that some file's moved diff shows, in order.
    pub relocated: Pair<Vec<u32>>,
}

/// What it means if a line changed. Later ones matter more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LineClass {
    Layout,
    Moved,
    Docs,
    Annotations,
    Code,
}

/// Lines that belong to one function, class or module.
#[derive(Debug, Clone)]
pub struct Heading {
    pub lines: Range<u32>,
    /// Such as `def Class.method`. It is empty for a module.
    pub title: Box<str>,
    /// Its place in the report's definitions, if it is listed under this file.
    pub definition: Option<u32>,
    /// Where it is on the other side, if git's diff doesn't have it in one place.
    pub other_end: Option<Arc<Location>>,
}

/// A definition's lines beside those of its old self, which may be in another file.
#[derive(Debug, Clone)]
pub struct MovedDiff {
    pub title: Box<str>,
    pub starts: Pair<u32>,
    pub rows: Vec<MovedRow>,
}

#[derive(Debug, Clone)]
pub struct MovedRow {
    /// An unchanged row has both.
    pub lines: Pair<Option<u32>>,
    pub class: LineClass,
    /// For a removed line that is not in the old text of the diff's own file.
    pub old_text: Option<Box<[u8]>>,
}

impl LineClass {
    /// The kind of fold that takes it, if any does.
    pub fn kind(self) -> Option<RewriteKind> {
        match self {
            Self::Layout => Some(RewriteKind::Layout),
            Self::Moved => Some(RewriteKind::Moved),
            Self::Docs => Some(RewriteKind::Docs),
            Self::Annotations => Some(RewriteKind::Annotations),
            Self::Code => None,
        }
    }
}

impl Structure {
    pub fn class(&self, side: Side, line: u32) -> LineClass {
        self.classes[side].get(line as usize).copied().unwrap_or(LineClass::Code)
    }

    pub fn heading(&self, side: Side, line: u32) -> Option<&Heading> {
        let headings = &self.headings[side];
        let last = headings[..headings.partition_point(|it| it.lines.start <= line)].last();
        last.filter(|heading| line < heading.lines.end)
    }
}
