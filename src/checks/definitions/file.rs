//! One changed Python file, with all that has been decided about its lines.

use std::ops::Range;
use std::sync::Arc;

use crate::diff::text::Lines;
use crate::pair::{Pair, Side};
use crate::python::blocks::{BLANK, Block, Blocks};
use crate::report::{Definition, Edit, FileChange, Heading, LineClass, MovedDiff, Status};

/// A block, by its file's place among the files and its own place in that file.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct At {
    pub file: usize,
    pub block: usize,
}

/// What the scan read of one side of a file.
#[derive(Clone)]
pub struct Source {
    pub module: String,
    /// Whether it is a test, a script, or otherwise no module of the package.
    pub is_test: bool,
    /// `None` if it doesn't parse.
    pub blocks: Option<Blocks>,
}

/// One side of a file. It has no blocks if that side lacks the file, or either side doesn't parse.
#[derive(Default)]
pub struct FileSide {
    pub path: String,
    pub module: String,
    pub is_test: bool,
    pub blocks: Blocks,
    /// What each block is on the other side, once that is known.
    pub partners: Vec<Option<At>>,
    /// Whether each block was compared with its partner.
    pub is_done: Vec<bool>,
    /// One for each physical line. Those that no block has claimed yet have none.
    pub classes: Vec<Option<LineClass>>,
    /// The lines that are shown in a moved diff, and so not in the file's own hunks.
    pub relocated: Vec<u32>,
    pub headings: Vec<Heading>,
}

#[derive(Default)]
pub struct File {
    pub entries: Pair<Option<usize>>,
    pub status: Option<Status>,
    pub halves: Pair<FileSide>,
    pub edits: Arc<[Edit]>,
    /// The old text, while a block of it may yet be found to have moved.
    pub old_text: Option<Lines>,
    /// Lines that stand for each other, by which folded lines are put in order.
    pub anchors: Vec<Pair<u32>>,
    pub moved_diffs: Vec<MovedDiff>,
    /// Each heading of the file that has a definition gives its place here.
    pub definitions: Vec<Definition>,
    pub is_unparsed: bool,
    /// Whether any definition, in this file or another, tells of a change to it.
    pub is_listed: bool,
    unfolded_edits: foldhash::HashSet<usize>,
}

impl File {
    pub fn new(row: &FileChange, sources: Pair<Option<Source>>, old_text: Option<Lines>) -> Self {
        let is_unparsed = sources.as_ref().into_iter().flatten().any(|it| it.blocks.is_none());
        let mut paths = row.paths().into_iter();
        let halves = sources.map(|source| {
            let (Some(path), Some(source)) = (paths.next().flatten(), source) else {
                return FileSide::default();
            };
            let blocks = source.blocks.filter(|_| !is_unparsed).unwrap_or_default();
            FileSide {
                path: path.to_owned(),
                module: source.module,
                is_test: source.is_test,
                partners: vec![None; blocks.all.len()],
                is_done: vec![false; blocks.all.len()],
                classes: vec![None; blocks.physical_lines.len()],
                blocks,
                ..FileSide::default()
            }
        });
        let (entries, status, edits) = (row.entries, Some(row.status), row.edits.clone());
        Self { entries, status, halves, edits, old_text, is_unparsed, ..Self::default() }
    }

    /// The places of the edits that take out or put in any of these lines, or stand between two.
    pub fn edits_within(&self, side: Side, lines: &Range<u32>) -> Range<usize> {
        let first = self.edits.partition_point(|edit| edit.on(side).end <= lines.start);
        first..first + self.edits[first..].partition_point(|edit| edit.on(side).start < lines.end)
    }

    /// Those of these lines that git's diff has as changed.
    pub fn changed(&self, side: Side, lines: Range<u32>) -> impl Iterator<Item = u32> {
        let edits = self.edits[self.edits_within(side, &lines)].iter().map(move |it| it.on(side));
        edits.flat_map(move |edit| edit.start.max(lines.start)..edit.end.min(lines.end))
    }

    /// Whether git's diff has these lines in one place, unchanged or in one edit.
    pub fn is_in_place(&self, lines: Pair<Range<u32>>) -> bool {
        let new_place = |line: u32| {
            let next = self.edits.partition_point(|edit| edit.old.end <= line);
            if let Some(edit) = self.edits.get(next).filter(|edit| edit.old.start <= line) {
                return edit.new.clone();
            }
            let before = next.checked_sub(1).map(|at| &self.edits[at]);
            let line = before.map_or(line, |edit| line - edit.old.end + edit.new.end);
            line..line + 1
        };
        new_place(lines.old.start).start < lines.new.end
            && lines.new.start < new_place(lines.old.end - 1).end
    }

    /// Git has no changed line here, though these lines mean something else now. The cause is in
    /// the edits inside them, or else beside them, so those must not fold.
    pub fn unfold_near(&mut self, side: Side, lines: &Range<u32>) {
        let mut near = self.edits_within(side, lines);
        if near.is_empty() {
            near = near.start.saturating_sub(1)..self.edits.len().min(near.end + 1);
        }
        for at in near.filter(|&at| self.unfolded_edits.insert(at)) {
            for side in Side::BOTH {
                self.halves[side].mark(self.edits[at].on(side).clone(), LineClass::Code);
            }
        }
    }

    /// Lets go of the blocks that are done, which in most files are all.
    pub fn shrink(&mut self) {
        for side in Side::BOTH {
            let half = &mut self.halves[side];
            for (block, _) in half.blocks.all.iter_mut().zip(&half.is_done).filter(|it| *it.1) {
                (block.lines, block.reads, block.places) = Default::default();
            }
            if half.is_done.iter().all(|&it| it) {
                half.close();
                (half.blocks.all, half.blocks.physical_lines, half.partners) = Default::default();
            }
        }
        if self.halves.old.partners.is_empty() {
            self.old_text = None;
        }
    }
}

impl FileSide {
    pub fn dotted(&self, block: &Block) -> String {
        let dot = if block.name.is_empty() { "" } else { "." };
        [&self.module, dot, &block.name].concat()
    }

    pub fn is_stub(&self) -> bool {
        self.path.ends_with(".pyi")
    }

    /// Several statements can share a line, which then folds only if they all do.
    pub fn mark(&mut self, lines: Range<u32>, class: LineClass) {
        for line in self.classes.iter_mut().take(lines.end as usize).skip(lines.start as usize) {
            *line = Some(class).max(*line);
        }
    }

    /// Gives a class to the lines between logical lines. Blank ones have none yet.
    pub fn close(&mut self) {
        for (class, &hash) in self.classes.iter_mut().zip(&self.blocks.physical_lines) {
            if hash != BLANK {
                class.get_or_insert(LineClass::Code);
            }
        }
    }
}
