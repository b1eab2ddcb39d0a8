//! One file's changed lines, each as the list of edits that would have to recur for it to fold.

use std::ops::Range;

use foldhash::HashMap;

use super::line_edits::{self, LineEdit};
use crate::pair::{Pair, Side};
use crate::report::{FileChange, FileKind, RewriteKind};
use crate::text::align::align;
use crate::text::{Lines, common_ends, without_line_ending};

/// How much of a line an example keeps, and how much of that may come before the edit.
const SAMPLE_BYTES: usize = 100;
const SAMPLE_LEAD: usize = 50;

/// An edit, wherever it occurs.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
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
pub struct Change {
    pub lines: Pair<Option<u32>>,
    uses: Range<u32>,
    /// Whether it also holds an edit that can never fold.
    pub is_blocked: bool,
}

#[derive(Default)]
pub struct Candidates {
    /// Each edit once, with a place where it occurs.
    pub keys: Vec<(Key, Sample)>,
    /// The keys of every change, one change after another.
    pub uses: Vec<u32>,
    pub changes: Vec<Change>,
}

impl Candidates {
    pub fn of(file: &FileChange, texts: Pair<&Lines>, versions: Pair<&str>) -> Self {
        let is_record = file.kind == FileKind::Record;
        if !is_record && file.paths().both().is_none() {
            return Self::default();
        }
        let lines = texts.map(|text| text.iter().collect::<Vec<_>>());
        let mut collector = Collector {
            lines: lines.as_ref().map(Vec::as_slice),
            places: HashMap::default(),
            found: Self::default(),
        };
        for edit in &file.edits {
            let ranges = Pair::new(edit.old.clone(), edit.new.clone());
            let mut same = Pair::<Vec<u32>>::default();
            if !is_record {
                collector.pairs(ranges.clone(), versions, &mut same);
            }
            for side in Side::BOTH {
                let changed =
                    ranges[side].clone().filter(|index| same[side].binary_search(index).is_err());
                changed.for_each(|index| collector.whole_line(side, index, is_record));
            }
        }
        collector.found
    }

    pub(super) fn keys_of(&self, change: &Change) -> &[u32] {
        &self.uses[change.uses.start as usize..change.uses.end as usize]
    }
}

struct Collector<'a> {
    lines: Pair<&'a [&'a [u8]]>,
    places: HashMap<LineEdit<'a>, u32>,
    found: Candidates,
}

impl<'a> Collector<'a> {
    /// Of whole lines only imports can fold: any other line that many files gain is real new code.
    fn whole_line(&mut self, side: Side, index: u32, is_record: bool) {
        let line = without_line_ending(self.lines[side][index as usize]);
        let edit = if is_record {
            LineEdit { kind: RewriteKind::Record, texts: Pair::default() }
        } else if is_import(line) {
            LineEdit { kind: RewriteKind::Line, texts: Pair::only(side, line) }
        } else {
            return;
        };
        self.add(Pair::only(side, index), &[edit], false);
    }

    /// Adds to `same` the lines that differ from their partners in no more than the line ending.
    fn pairs(
        &mut self,
        ranges: Pair<Range<u32>>,
        versions: Pair<&'a str>,
        same: &mut Pair<Vec<u32>>,
    ) {
        let block = Pair::from_fn(|side| {
            &self.lines[side][ranges[side].start as usize..ranges[side].end as usize]
        });
        for pair in align(block) {
            let (edits, is_blocked) = line_edits::between(block, pair, versions);
            let indices = Pair::from_fn(|side| ranges[side].start + pair[side] as u32);
            if !is_blocked && edits.iter().all(|edit| edit.kind == RewriteKind::LineEnding) {
                Side::BOTH.into_iter().for_each(|side| same[side].push(indices[side]));
            }
            // Git's diff isn't minimal, so there can be no edit at all, and then nothing to read.
            self.add(indices.map(Some), &edits, is_blocked);
        }
    }

    fn add(&mut self, lines: Pair<Option<u32>>, edits: &[LineEdit<'a>], is_blocked: bool) {
        let Candidates { keys, uses, changes } = &mut self.found;
        let start = uses.len() as u32;
        let is_mixed = is_blocked || edits.iter().any(|edit| *edit != edits[0]);
        let sample = || {
            let texts = Pair::from_fn(|side| Some(self.lines[side][lines[side]? as usize]));
            Sample {
                number: lines.new.or(lines.old).unwrap_or(0) + 1,
                lines: excerpts(texts),
                is_mixed,
            }
        };
        for &edit in edits {
            let place = *self.places.entry(edit).or_insert_with(|| {
                keys.push((
                    Key { kind: edit.kind, texts: edit.texts.map(|text| text.map(Box::from)) },
                    sample(),
                ));
                keys.len() as u32 - 1
            });
            if keys[place as usize].1.is_mixed && !is_mixed {
                keys[place as usize].1 = sample();
            }
            uses.push(place);
        }
        changes.push(Change { lines, uses: start..uses.len() as u32, is_blocked });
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
        let start = boundary(if line.len() > SAMPLE_BYTES {
            shared.saturating_sub(SAMPLE_LEAD)
        } else {
            0
        });
        let end = boundary(start + SAMPLE_BYTES);
        let mark = |is_cut| if is_cut { "…".as_bytes() } else { b"" };
        Some([mark(start > 0), &line[start..end], mark(end < line.len())].concat().into())
    })
}
