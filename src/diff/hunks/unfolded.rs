//! The hunks that are left to read once folded lines are taken out.

use std::ops::Range;

use super::{FileDiff, Hunk, Line, LineKind};
use crate::pair::{Pair, Side};
use crate::report::{Edit, LineClass, MovedDiff, MovedRow, Structure};

/// A line in reading order, and how many lines of each text come before it.
struct Placed<'a> {
    line: Line<'a>,
    before: Pair<u32>,
}

impl Placed<'_> {
    fn after(&self) -> Pair<u32> {
        Pair::from_fn(|side| self.line.numbers()[side].unwrap_or(self.before[side]))
    }
}

impl FileDiff<'_> {
    /// A folded line remains only as context, in its new form. Line numbers stay true.
    /// A definition that moved here and changed is shown against its old self.
    pub(crate) fn unfolded_hunks(&self) -> Vec<Hunk<'_>> {
        let mut sections = self.section_finder();
        let mut hunks = Vec::new();
        for edits in self.edit_groups().filter(|edits| !edits.iter().all(|it| self.is_folded(it))) {
            let ranges = self.with_context(edits);
            let lines = self.interleave(&self.lines_of(edits, &ranges));
            let mut placed = place(lines, ranges.map(|it| it.start));
            placed.retain(|it| {
                it.line.kind == LineKind::Context || !self.file.is_relocated(it.line.place())
            });
            for (ranges, lines) in self.cut(&placed) {
                let section = self.section(&lines, ranges.old.start, &mut sections);
                hunks.push(Hunk::new(ranges, section, lines));
            }
        }
        for moved in self.file.moved_diffs() {
            let cut = self.cut(&place(self.moved_lines(moved), moved.starts)).into_iter();
            hunks.extend(cut.map(|(ranges, lines)| Hunk::new(ranges, &moved.title, lines)));
        }
        hunks.sort_by_key(|hunk| hunk.new_start);
        hunks
    }

    /// Each group of changes with its context.
    fn cut<'a>(&self, placed: &[Placed<'a>]) -> Vec<(Pair<Range<u32>>, Vec<Line<'a>>)> {
        let is_whole = self.file.excerpt.is_some();
        let context = if is_whole { placed.len() } else { self.context as usize };
        let follows = |a: &Placed, b: &Placed| {
            let skipped = Pair::from_fn(|side| b.before[side].saturating_sub(a.after()[side]));
            skipped.new == 0
                && (skipped.old as usize <= 2 * context || b.line.kind == LineKind::Folded)
        };
        // Folded docs and moved code don't help to place a change.
        let is_context = |placed: &&Placed| {
            let class = |it: &Structure| it.class(Side::New, placed.before.new);
            let class = self.file.structure.as_deref().map(class);
            is_whole
                || !placed.line.folded
                || !matches!(class, Some(LineClass::Moved | LineClass::Docs))
        };
        let mut hunks = Vec::new();
        for placed in placed.chunk_by(follows) {
            let changes =
                Vec::from_iter((0..placed.len()).filter(|&at| placed[at].line.kind.is_change()));
            for group in changes.chunk_by(|a, b| b - a <= 2 * context + 1) {
                let (start, end) = (group[0], group[group.len() - 1] + 1);
                let above =
                    placed[..start].iter().rev().take(context).take_while(is_context).count();
                let below = placed[end..].iter().take(context).take_while(is_context).count();
                let shown = &placed[start - above..end + below];
                let ranges = Pair::from_fn(|side| {
                    shown[0].before[side]..shown[shown.len() - 1].after()[side]
                });
                hunks.push((ranges, shown.iter().map(|placed| placed.line).collect()));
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
    fn interleave<'a>(&self, lines: &[Line<'a>]) -> Vec<Line<'a>> {
        let mut ordered = Vec::with_capacity(lines.len());
        for run in lines.chunk_by(|a, b| a.kind.is_change() && b.kind.is_change()) {
            let (removed, rest) =
                run.split_at(run.partition_point(|line| line.kind == LineKind::Removed));
            let mut added = rest.iter().copied().peekable();
            for &old in removed {
                let Some(partner) = old.old_number.and_then(|number| self.partner_of(number))
                else {
                    ordered.push(old);
                    continue;
                };
                while let Some(new) = added.next_if(|new| new.new_number <= Some(partner)) {
                    let old_number = old.old_number.filter(|_| new.new_number == Some(partner));
                    ordered.push(Line { old_number, ..new });
                }
            }
            ordered.extend(added);
        }
        ordered
    }

    /// The number of the new line that this old line folds into.
    fn partner_of(&self, old_number: u32) -> Option<u32> {
        let pairs = &self.file.folds.pairs;
        let at = pairs.binary_search_by_key(&(old_number - 1), |pair| pair.old).ok()?;
        Some(pairs[at].new + 1)
    }

    fn moved_lines<'s>(&'s self, moved: &'s MovedDiff) -> Vec<Line<'s>> {
        let line = |row: &'s MovedRow| {
            let (kind, whole) = match (row.lines.old, row.lines.new) {
                (Some(_), Some(new)) => (LineKind::Context, self.texts.new.get(new)),
                (None, Some(new)) => (LineKind::Added, self.texts.new.get(new)),
                (_, None) => (LineKind::Removed, row.old_text.as_deref().unwrap_or_default()),
            };
            let folded = kind.is_change() && Some(row.class) <= self.file.folds.most;
            Line { folded, ..Line::new(kind, row.lines, whole) }
        };
        moved.rows.iter().map(line).collect()
    }
}

/// Drops the folded lines that were removed.
fn place(lines: Vec<Line>, mut before: Pair<u32>) -> Vec<Placed> {
    let mut placed = Vec::with_capacity(lines.len());
    for mut line in lines {
        let numbers = line.numbers();
        before = Pair::from_fn(|side| numbers[side].map_or(before[side], |it| it - 1));
        if line.folded {
            line.kind = LineKind::Folded;
        }
        if !line.folded || line.new_number.is_some() {
            placed.push(Placed { line, before });
        }
        before = Pair::from_fn(|side| numbers[side].unwrap_or(before[side]));
    }
    placed
}
