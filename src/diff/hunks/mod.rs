//! Hunks, cut from a file's two texts along the edit ranges that the report keeps.
//!
//! A [`FileDiff`] holds both texts, and each [`Hunk`] borrows its [`Line`] values from it. A
//! renderer gets one from a [`HunkSource`] after the scan, or as a [`DiffConsumer`] during it.

mod runs;
mod unfolded;

use std::ops::Range;

use crate::diff::text::Lines;
use crate::error::Result;
use crate::pair::{Pair, Side};
use crate::report::{Edit, FileChange};

/// Where a renderer gets the text that the report leaves out.
pub trait HunkSource: Sync {
    fn diff<'a>(&self, file: &'a FileChange) -> Result<FileDiff<'a>>;

    /// Git's name for the content of each side that has the file, in hex.
    fn blob_ids(&self, file: &FileChange) -> Result<Pair<Option<String>>>;
}

/// Sees each changed file's hunks during the scan, while its texts are at hand anyway.
pub trait DiffConsumer: Sync {
    /// Files come in any order and from any thread, and none of their lines is folded yet.
    fn consume(&self, file: &FileChange, diff: &FileDiff);
}

/// Both texts of one changed file, from which its hunks borrow.
#[derive(Debug)]
pub struct FileDiff<'a> {
    texts: Pair<Lines>,
    file: &'a FileChange,
    context: u32,
}

/// One `@@` block of a unified diff.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Hunk<'a> {
    /// The first old line, counted from 1, or the line before if it has none.
    pub old_start: u32,
    /// How many old lines it covers.
    pub old_lines: u32,
    /// The first new line, counted from 1, or the line before if it has none.
    pub new_start: u32,
    /// How many new lines it covers.
    pub new_lines: u32,
    /// Git's function context, or nothing. Where the definitions are listed, it names the one that
    /// has the hunk's first change: `def Class.method`.
    pub section: &'a str,
    /// Its lines, with the removed before the added in each change.
    pub lines: Vec<Line<'a>>,
}

/// One line of a hunk.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Line<'a> {
    /// Which side it belongs to.
    pub kind: LineKind,
    /// Its number in the old file.
    pub old_number: Option<u32>,
    /// Its number in the new file.
    pub new_number: Option<u32>,
    /// Its bytes without the final `\n`. A `\r` stays.
    pub text: &'a [u8],
    /// Whether the file ends here without a newline.
    pub missing_newline: bool,
    /// Whether the report's rewrites or its noise fully explain it.
    pub folded: bool,
}

/// Which side a line belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineKind {
    /// Both.
    Context,
    /// Only the old.
    Removed,
    /// Only the new.
    Added,
    /// A folded line that is shown as context, in its new form.
    #[doc(hidden)]
    Folded,
}

impl<'a> Hunk<'a> {
    fn new(ranges: Pair<Range<u32>>, section: &'a str, lines: Vec<Line<'a>>) -> Self {
        let Pair { old, new } = ranges;
        let start = |range: &Range<u32>| range.start + u32::from(!range.is_empty());
        Self {
            old_start: start(&old),
            old_lines: old.len() as u32,
            new_start: start(&new),
            new_lines: new.len() as u32,
            section,
            lines,
        }
    }
}

impl<'a> Line<'a> {
    /// `indices` count from 0, and `whole` has its line ending.
    #[inline(always)]
    fn new(kind: LineKind, indices: Pair<Option<u32>>, whole: &'a [u8]) -> Self {
        let text = whole.strip_suffix(b"\n");
        Self {
            kind,
            old_number: indices.old.map(|index| index + 1),
            new_number: indices.new.map(|index| index + 1),
            text: text.unwrap_or(whole),
            missing_newline: text.is_none(),
            folded: false,
        }
    }

    pub(crate) fn numbers(&self) -> Pair<Option<u32>> {
        Pair::new(self.old_number, self.new_number)
    }

    /// The side that its text is from, and its index there.
    pub(crate) fn place(&self) -> (Side, u32) {
        match self.new_number {
            Some(number) => (Side::New, number - 1),
            None => (Side::Old, self.old_number.map_or(0, |number| number - 1)),
        }
    }
}

impl LineKind {
    pub(crate) fn is_change(self) -> bool {
        matches!(self, Self::Removed | Self::Added)
    }

    pub(crate) fn sign(self) -> u8 {
        match self {
            Self::Context => b' ',
            Self::Removed => b'-',
            Self::Added => b'+',
            Self::Folded => b'~',
        }
    }
}

impl<'a> FileDiff<'a> {
    pub(crate) fn new(texts: Pair<Lines>, file: &'a FileChange, context: u32) -> Self {
        Self { texts, file, context }
    }

    /// The hunks in order. A binary or unreadable file has none.
    pub fn hunks(&self) -> impl Iterator<Item = Hunk<'_>> {
        let mut sections = self.section_finder();
        self.edit_groups().map(move |edits| {
            let ranges = self.with_context(edits);
            let lines = self.lines_of(edits, &ranges);
            let section = self.section(&lines, ranges.old.start, &mut sections);
            Hunk::new(ranges, section, lines)
        })
    }

    /// The lines of the new text that no hunk has, in order.
    pub(crate) fn lines_outside_hunks(&self) -> impl Iterator<Item = Line<'_>> {
        let (mut at, end) = (0, self.line_count(Side::New));
        let hunks = self.edit_groups().map(|edits| self.with_context(edits).new);
        let gaps = hunks.chain(std::iter::once(end..end));
        gaps.flat_map(move |hunk| std::mem::replace(&mut at, hunk.end)..hunk.start)
            .map(|index| self.line(LineKind::Context, None, Some(index)))
    }

    pub(crate) fn line_count(&self, side: Side) -> u32 {
        self.texts[side].count()
    }

    pub(crate) fn into_old_text(self) -> Lines {
        self.texts.old
    }

    pub(crate) fn text(&self, side: Side) -> &[u8] {
        self.texts[side].bytes()
    }

    /// Where the line with this index starts in its text.
    pub(crate) fn line_start(&self, side: Side, index: u32) -> usize {
        self.texts[side].start(index)
    }

    /// What follows the `@@` of a hunk with these lines, which starts at this old line.
    fn section<'s>(&'s self, lines: &[Line], start: u32, git: &mut SectionFinder<'s>) -> &'s str {
        let Some(structure) = self.file.structure.as_ref().filter(|_| self.file.names_definitions)
        else {
            return git.above(start);
        };
        let changes =
            lines.iter().filter(|line| line.kind.is_change() && self.file.excerpt.is_none());
        let first = changes.min_by_key(|line| (line.folded, line.text.trim_ascii().is_empty()));
        let heading =
            first.map(Line::place).and_then(|(side, index)| structure.heading(side, index));
        heading.map_or("", |heading| &heading.title)
    }

    fn section_finder(&self) -> SectionFinder<'_> {
        SectionFinder { text: &self.texts.old, searched: 0, found: "" }
    }

    /// The edits of each hunk.
    fn edit_groups(&self) -> impl Iterator<Item = &[Edit]> {
        self.file.edits.chunk_by(|_, next| !next.opens_hunk)
    }

    /// The lines that the hunk of these edits covers.
    fn with_context(&self, edits: &[Edit]) -> Pair<Range<u32>> {
        if let Some(excerpt) = &self.file.excerpt {
            return excerpt.window.clone();
        }
        let (first, last) = (&edits[0], &edits[edits.len() - 1]);
        let before = self.context.min(first.old.start).min(first.new.start);
        let after = (self.context)
            .min(self.texts.old.count() - last.old.end)
            .min(self.texts.new.count() - last.new.end);
        let old = first.old.start - before..last.old.end + after;
        let new = first.new.start - before..last.new.end + after;
        Pair::new(old, new)
    }

    fn lines_of(&self, edits: &[Edit], ranges: &Pair<Range<u32>>) -> Vec<Line<'_>> {
        let Pair { old, new } = ranges;
        let mut lines = Vec::with_capacity(old.len() + new.len());
        let mut at = Pair::new(old.start, new.start);
        let end = Edit::new(old.end..old.end, new.end..new.end);
        for edit in edits.iter().chain([&end]) {
            let unchanged = (at.old..edit.old.start).zip(at.new..edit.new.start);
            lines.extend(unchanged.map(|(o, n)| self.line(LineKind::Context, Some(o), Some(n))));
            lines.extend(edit.old.clone().map(|o| self.line(LineKind::Removed, Some(o), None)));
            lines.extend(edit.new.clone().map(|n| self.line(LineKind::Added, None, Some(n))));
            at = Pair::new(edit.old.end, edit.new.end);
        }
        lines
    }

    /// Where white space is ignored a context line has two texts, and git shows the new one.
    #[inline(always)]
    fn line(&self, kind: LineKind, old: Option<u32>, new: Option<u32>) -> Line<'_> {
        let whole = match (old, new) {
            (_, Some(new)) => self.texts.new.get(new),
            (Some(old), None) => self.texts.old.get(old),
            (None, None) => &[],
        };
        let folded = match (old, new) {
            (Some(old), None) => self.file.folds.lines.old.binary_search(&old).is_ok(),
            (None, Some(new)) => self.file.folds.lines.new.binary_search(&new).is_ok(),
            _ => false,
        };
        Line { folded, ..Line::new(kind, Pair::new(old, new), whole) }
    }
}

/// Finds git's default function context: the nearest line above that starts like a name.
struct SectionFinder<'a> {
    text: &'a Lines,
    searched: u32,
    found: &'a str,
}

impl<'a> SectionFinder<'a> {
    const MAX_BYTES: usize = 80;

    fn above(&mut self, line: u32) -> &'a str {
        let starts_like_name =
            |line: &&[u8]| matches!(line[0], b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$');
        let mut unsearched = (self.searched..line).rev().map(|index| self.text.get(index));
        if let Some(heading) = unsearched.find(starts_like_name) {
            let cut = heading[..heading.len().min(Self::MAX_BYTES)].trim_ascii_end();
            self.found = cut.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        }
        self.searched = line;
        self.found
    }
}
