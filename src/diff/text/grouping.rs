//! Which edits share a hunk.

use crate::report::Edit;

/// Marks the first edit of each hunk, and drops the ignored edits that fall in none.
///
/// As in git, an ignored edit is still shown when it would otherwise be a real edit's context.
pub fn into_hunks(edits: &[Edit], context: u32, is_ignored: impl Fn(&Edit) -> bool) -> Vec<Edit> {
    let grouper =
        Grouper { edits, ignored: edits.iter().map(is_ignored).collect(), context: context.into() };
    let mut kept = Vec::with_capacity(edits.len());
    let mut next = 0;
    while let Some(first) = grouper.first_shown(next) {
        next = grouper.last_in_hunk(first) + 1;
        kept.push(Edit { opens_hunk: true, ..edits[first].clone() });
        kept.extend_from_slice(&edits[first + 1..next]);
    }
    kept
}

struct Grouper<'a> {
    edits: &'a [Edit],
    ignored: Vec<bool>,
    context: u64,
}

impl Grouper<'_> {
    fn gap(&self, earlier: usize, later: usize) -> u64 {
        (self.edits[later].old.start - self.edits[earlier].old.end).into()
    }

    /// The next real edit, or the start of a chain of ignored ones that leads closely up to it.
    fn first_shown(&self, from: usize) -> Option<usize> {
        let mut first = (from..self.edits.len()).find(|&index| !self.ignored[index])?;
        while first > from && self.gap(first - 1, first) < self.context {
            first -= 1;
        }
        Some(first)
    }

    fn last_in_hunk(&self, first: usize) -> usize {
        let reach = 2 * self.context;
        let mut last = first;
        let mut skipped_lines = 0;
        for index in first + 1..self.edits.len() {
            let gap = self.gap(index - 1, index);
            let is_close = gap < self.context;
            let follows_last = last == index - 1;
            let drifted = !follows_last && self.gap(last, index) + skipped_lines > reach;
            if gap > reach || (drifted && !is_close) {
                break;
            }
            if !self.ignored[index] || (is_close && follows_last) {
                last = index;
                skipped_lines = 0;
            } else {
                skipped_lines += self.edits[index].new.len() as u64;
            }
        }
        last
    }
}
