//! Hunks as runs of lines, for a renderer that needs no [`Line`](super::Line) values.

use std::ops::Range;

use super::{FileDiff, Hunk, LineKind};
use crate::diff::text::Lines;
use crate::report::Edit;

/// Lines of one kind that follow each other in their text.
pub struct Run<'a> {
    pub kind: LineKind,
    text: &'a Lines,
    range: Range<u32>,
}

impl Run<'_> {
    pub fn bytes(&self) -> &[u8] {
        &self.text.bytes()[self.text.start(self.range.start)..self.text.start(self.range.end)]
    }

    /// Each with its line ending.
    pub fn lines(&self) -> impl Iterator<Item = &[u8]> {
        self.range.clone().map(|index| self.text.get(index))
    }
}

impl FileDiff<'_> {
    /// As [`FileDiff::hunks`], but each hunk's lines are beside it and not in it.
    pub(crate) fn hunks_as_runs(
        &self,
    ) -> impl Iterator<Item = (Hunk<'_>, impl Iterator<Item = Run<'_>>)> {
        let mut sections = self.section_finder();
        self.edit_groups().map(move |edits| {
            let ranges = self.with_context(edits);
            let runs = self.runs(edits, ranges.new.clone());
            let section = sections.above(ranges.old.start);
            (Hunk::new(ranges, section, Vec::new()), runs)
        })
    }

    fn runs(&self, edits: &[Edit], new: Range<u32>) -> impl Iterator<Item = Run<'_>> {
        let context = |range| Run { kind: LineKind::Context, text: &self.texts.new, range };
        let last = context(edits[edits.len() - 1].new.end..new.end);
        let mut at = new.start;
        let runs = edits.iter().flat_map(move |edit| {
            let before = context(at..edit.new.start);
            at = edit.new.end;
            [
                before,
                Run { kind: LineKind::Removed, text: &self.texts.old, range: edit.old.clone() },
                Run { kind: LineKind::Added, text: &self.texts.new, range: edit.new.clone() },
            ]
        });
        runs.chain([last])
    }
}
