//! The hunks that are left to read once folded lines are taken out.

use std::ops::Range;

use super::{FileDiff, Hunk, Line, LineKind};
use crate::pair::Pair;
use crate::report::Edit;

/// A line in reading order, and how many lines of each text come before it.
struct Placed<'a> {
    line: Line<'a>,
    before: Pair<u32>,
}

impl FileDiff<'_> {
    /// A folded line remains only as context, in its new form. Line numbers stay true.
    pub(crate) fn unfolded_hunks(&self) -> Vec<Hunk<'_>> {
        let context = self.context as usize;
        let mut sections = self.section_finder();
        let mut hunks = Vec::new();
        let mut whole_sections = self.section_finder();
        for edits in self.edit_groups().filter(|edits| !edits.iter().all(|it| self.is_folded(it))) {
            let placed = self.place(&self.hunk(edits, &mut whole_sections));
            let changes: Vec<usize> =
                (0..placed.len()).filter(|&index| placed[index].line.kind.is_change()).collect();
            for group in changes.chunk_by(|a, b| b - a <= 2 * context + 1) {
                let shown = &placed[group[0].saturating_sub(context)
                    ..placed.len().min(group[group.len() - 1] + context + 1)];
                let (first, last) = (&shown[0], &shown[shown.len() - 1]);
                let old = first.before.old..last.line.old_number.unwrap_or(last.before.old);
                let new = first.before.new..last.line.new_number.unwrap_or(last.before.new);
                hunks.push(Hunk::new(
                    Pair::new(old, new),
                    &mut sections,
                    shown.iter().map(|placed| placed.line).collect(),
                ));
            }
        }
        hunks
    }

    fn is_folded(&self, edit: &Edit) -> bool {
        let covers = |folded: &[u32], lines: &Range<u32>| {
            let first = folded.partition_point(|&line| line < lines.start);
            lines.is_empty() || folded.get(first + lines.len() - 1) == Some(&(lines.end - 1))
        };
        let folded = &self.file.folds.lines;
        covers(&folded.old, &edit.old) && covers(&folded.new, &edit.new)
    }

    /// Puts each folded pair, as one line, between the removed and added lines around it.
    fn place<'a>(&self, hunk: &Hunk<'a>) -> Vec<Placed<'a>> {
        let mut placed = Vec::with_capacity(hunk.lines.len());
        let start = |start: u32, lines: u32| start - u32::from(lines > 0);
        let mut before =
            Pair::new(start(hunk.old_start, hunk.old_lines), start(hunk.new_start, hunk.new_lines));
        let mut push = |mut line: Line<'a>| {
            if line.folded {
                line.kind = LineKind::Folded;
            }
            if !line.folded || line.new_number.is_some() {
                placed.push(Placed { line, before });
            }
            before = Pair::new(
                line.old_number.unwrap_or(before.old),
                line.new_number.unwrap_or(before.new),
            );
        };
        for run in hunk.lines.chunk_by(|a, b| a.kind.is_change() && b.kind.is_change()) {
            let (removed, rest) =
                run.split_at(run.partition_point(|line| line.kind == LineKind::Removed));
            let mut added = rest.iter().copied().peekable();
            for &old in removed {
                let Some(partner) = old.old_number.and_then(|number| self.partner_of(number))
                else {
                    push(old);
                    continue;
                };
                while let Some(new) = added.next_if(|new| new.new_number <= Some(partner)) {
                    let old_number =
                        if new.new_number == Some(partner) { old.old_number } else { None };
                    push(Line { old_number, ..new });
                }
            }
            for new in added {
                push(new);
            }
        }
        placed
    }

    /// The number of the new line that this old line folds into.
    fn partner_of(&self, old_number: u32) -> Option<u32> {
        let pairs = &self.file.folds.pairs;
        let at = pairs.binary_search_by_key(&(old_number - 1), |pair| pair.old).ok()?;
        Some(pairs[at].new + 1)
    }
}
