//! One file's changed lines, each as the list of edits that would have to recur for it to fold.

use std::ops::Range;

use foldhash::HashMap;

use super::line_edits::{self, Finder, LineEdit};
use crate::diff::text::Lines;
use crate::diff::text::align::Aligner;
use crate::pair::{Pair, Side};
use crate::report::{FileChange, FileKind, RewriteKind};
use crate::text::{common_ends, without_line_ending};

/// How much of a line an example keeps, and how much of that may come before the edit.
const SAMPLE_BYTES: usize = 100;
const SAMPLE_LEAD: usize = 50;

/// An edit, wherever it occurs.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pattern {
    pub kind: RewriteKind,
    pub texts: Pair<Option<Box<[u8]>>>,
}

pub struct Sample {
    /// Whether the line has other edits too, which makes it a poor example.
    pub is_mixed: bool,
    pub number: u32,
    pub lines: Pair<Option<Box<[u8]>>>,
}

/// A line that became another, or a whole line added or removed.
pub struct LineChange {
    pub lines: Pair<Option<u32>>,
    uses: Range<u32>,
    /// Whether it also holds an edit that can never fold.
    pub is_blocked: bool,
}

impl LineChange {
    /// The side and index of a line that was added or removed whole.
    pub fn whole_line(&self) -> Option<(Side, u32)> {
        match (self.lines.old, self.lines.new) {
            (Some(line), None) => Some((Side::Old, line)),
            (None, Some(line)) => Some((Side::New, line)),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Candidates {
    /// Each pattern once, with a place where it occurs.
    pub patterns: Vec<(Pattern, Sample)>,
    /// The indices in `patterns` for every change, one change after another.
    pub uses: Vec<u32>,
    pub changes: Vec<LineChange>,
}

impl Candidates {
    pub fn of(file: &FileChange, texts: Pair<&Lines>, versions: Pair<&str>) -> Self {
        let is_record = file.kind == FileKind::Record;
        if !is_record && file.paths().both().is_none() {
            return Self::default();
        }
        let mut collector = Collector::new(texts, versions);
        let mut block = Pair::default();
        for edit in file.edits.iter() {
            let ranges = Pair::new(edit.old.clone(), edit.new.clone());
            let same =
                if is_record { Pair::default() } else { collector.pairs(&ranges, &mut block) };
            for side in Side::BOTH {
                for index in ranges[side].clone() {
                    if same[side].binary_search(&index).is_err() {
                        collector.whole_line(side, index, is_record);
                    }
                }
            }
        }
        let mut found = collector.found;
        // They are kept until every file has been read.
        found.patterns.shrink_to_fit();
        found.uses.shrink_to_fit();
        found.changes.shrink_to_fit();
        found
    }

    /// The candidates of a file whose only line changed.
    #[cfg(test)]
    pub(super) fn of_line(line: Pair<&[u8]>) -> Self {
        let texts = line.map(|line| Lines::new(line.to_vec()));
        let mut collector = Collector::new(texts.as_ref(), Pair::default());
        collector.pairs(&Pair::new(0..1, 0..1), &mut Pair::default());
        collector.found
    }

    pub(super) fn patterns_of(&self, change: &LineChange) -> &[u32] {
        &self.uses[change.uses.start as usize..change.uses.end as usize]
    }
}

struct Collector<'a> {
    lines: Pair<&'a Lines>,
    aligner: Aligner<'a>,
    finder: Finder<'a>,
    places: HashMap<LineEdit<'a>, u32>,
    found: Candidates,
}

impl<'a> Collector<'a> {
    fn new(lines: Pair<&'a Lines>, versions: Pair<&'a str>) -> Self {
        Self {
            lines,
            aligner: Aligner::default(),
            finder: Finder::new(versions),
            places: HashMap::default(),
            found: Candidates::default(),
        }
    }

    /// Of whole lines only imports can fold: any other line that many files gain is real new code.
    fn whole_line(&mut self, side: Side, index: u32, is_record: bool) {
        let line = without_line_ending(self.lines[side].get(index));
        let edit = if is_record {
            LineEdit { kind: RewriteKind::Record, texts: Pair::default() }
        } else if is_import(line) {
            LineEdit { kind: RewriteKind::Line, texts: Pair::only(side, line) }
        } else {
            return;
        };
        self.add(Pair::only(side, index), &[edit], false);
    }

    /// Collects the lines that became others. Returns those that changed at most their line ending.
    /// `block` is room for the lines, which one change leaves to the next.
    fn pairs(
        &mut self,
        ranges: &Pair<Range<u32>>,
        block: &mut Pair<Vec<&'a [u8]>>,
    ) -> Pair<Vec<u32>> {
        let mut same = Pair::<Vec<u32>>::default();
        for side in Side::BOTH {
            block[side].clear();
            block[side].extend(ranges[side].clone().map(|index| self.lines[side].get(index)));
        }
        let block = block.as_ref().map(Vec::as_slice);
        for pair in self.aligner.align(block) {
            let (edits, is_blocked) = self.finder.between(block, pair);
            let indices = Pair::from_fn(|side| ranges[side].start + pair[side] as u32);
            if !is_blocked && edits.iter().all(|edit| edit.kind == RewriteKind::LineEnding) {
                same.old.push(indices.old);
                same.new.push(indices.new);
            }
            // Git's diff isn't minimal, so there can be no edit at all, and then nothing to read.
            self.add(indices.map(Some), &edits, is_blocked);
        }
        same
    }

    fn add(&mut self, lines: Pair<Option<u32>>, edits: &[LineEdit<'a>], is_blocked: bool) {
        let Candidates { patterns, uses, changes } = &mut self.found;
        let start = uses.len() as u32;
        let is_mixed = is_blocked || edits.iter().any(|edit| *edit != edits[0]);
        let sample = || {
            let texts = Pair::from_fn(|side| Some(self.lines[side].get(lines[side]?)));
            Sample {
                number: lines.new.or(lines.old).unwrap_or(0) + 1,
                lines: excerpts(texts),
                is_mixed,
            }
        };
        for &edit in edits {
            let place = *self.places.entry(edit).or_insert_with(|| {
                patterns.push((
                    Pattern { kind: edit.kind, texts: edit.texts.map(|text| text.map(Box::from)) },
                    sample(),
                ));
                patterns.len() as u32 - 1
            });
            if patterns[place as usize].1.is_mixed && !is_mixed {
                patterns[place as usize].1 = sample();
            }
            uses.push(place);
        }
        changes.push(LineChange { lines, uses: start..uses.len() as u32, is_blocked });
    }
}

fn is_import(line: &[u8]) -> bool {
    let is_plain =
        line.len() <= line_edits::LONGEST_EDIT && !line.contains(&b';') && !line.contains(&b'(');
    let line = line.trim_ascii_start();
    is_plain
        && (line.starts_with(b"import ")
            || (line.starts_with(b"from ") && memchr::memmem::find(line, b" import ").is_some()))
}

/// The part of each line around their first difference.
fn excerpts(lines: Pair<Option<&[u8]>>) -> Pair<Option<Box<[u8]>>> {
    let lines = lines.map(|line| line.map(<[u8]>::trim_ascii));
    let shared = lines.both().map_or(0, |both| common_ends(both.old, both.new).0);
    lines.map(|line| {
        let line = line?;
        let boundary = |from: usize| {
            (from..line.len()).find(|&at| line[at] & 0xC0 != 0x80).unwrap_or(line.len())
        };
        let is_long = line.len() > SAMPLE_BYTES;
        let start = boundary(if is_long { shared.saturating_sub(SAMPLE_LEAD) } else { 0 });
        let end = boundary(start + SAMPLE_BYTES);
        let mark = |is_cut| if is_cut { "…".as_bytes() } else { b"" };
        Some([mark(start > 0), &line[start..end], mark(end < line.len())].concat().into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_imports_fold_whole() {
        for (line, expected) in [
            ("import os", true),
            ("    from a import b", true),
            ("from a import (", false),
            ("import os; os.remove", false),
            ("from here on", false),
        ] {
            assert_eq!(is_import(line.as_bytes()), expected, "{line}");
        }
    }

    #[test]
    fn an_example_keeps_what_surrounds_the_edit() {
        let lines = Pair::new('x', 'y').map(|c| format!("  {0}{c}{0}\n", "-".repeat(200)));
        let cut = excerpts(lines.as_ref().map(|line| Some(line.as_bytes())));
        let expected = format!("…{}y{}…", "-".repeat(50), "-".repeat(49));
        assert_eq!(cut.new.as_deref(), Some(expected.as_bytes()));
    }
}
