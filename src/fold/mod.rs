//! Learns which edits recur across a release, and which lines they fully explain.

mod candidates;
mod line_edits;

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

pub use candidates::Candidates;

use crate::pair::{Pair, Side};
use crate::report::{Example, FileChange, Rewrite, RewriteKind};
use crate::text::escape::utf8;
use candidates::{Change, Key, Sample};

/// A token edit is a rewrite if it explains lines this often; a whole line, if in this many files.
const RECURRENCE: u64 = 10;

struct Tally<'a> {
    key: &'a Key,
    count: u64,
    files: u64,
    is_rewrite: bool,
    /// Its file, and the clearest line that has it.
    example: (usize, &'a Sample),
    /// Whether any line folds with it.
    is_used: bool,
}

/// One file's candidates, with each of its keys' place among the tallies.
struct File<'a> {
    candidates: &'a Candidates,
    tally_of: Vec<usize>,
}

/// Marks the folded lines of each file, and lists what explains them, the most frequent first.
pub fn fold(files: &mut [FileChange], candidates: &[Candidates]) -> Vec<Rewrite> {
    let (mut tallies, sources) = tally(candidates);
    // Dropping one edit can leave another with too few lines that fold.
    while drop_rare_edits(&mut tallies, &sources) {}

    for (file, source) in files.iter_mut().zip(&sources) {
        let folded: Vec<&Change> = source.folded(&tallies).collect();
        for &change in &folded {
            source.tallies(change).for_each(|at| tallies[at].is_used = true);
        }
        for side in Side::BOTH {
            let lines = &mut file.folds.lines[side];
            lines.extend(folded.iter().filter_map(|change| change.lines[side]));
            lines.sort_unstable();
            lines.dedup();
            file.folded_lines += lines.len() as u64;
        }
        file.folds.pairs = folded.iter().filter_map(|change| change.lines.both()).collect();
    }

    tallies.sort_by_key(|tally| (tally.key.kind.is_noise(), Reverse(tally.count), tally.key));
    tallies.iter().filter(|tally| tally.is_used).map(|tally| rewrite(tally, files)).collect()
}

fn tally(candidates: &[Candidates]) -> (Vec<Tally<'_>>, Vec<File<'_>>) {
    let mut places: HashMap<&Key, usize> = HashMap::default();
    let mut tallies: Vec<Tally> = Vec::new();
    let mut files = Vec::new();
    for candidates in candidates {
        let mut file = File { candidates, tally_of: Vec::new() };
        for (key, sample) in &candidates.keys {
            let at = *places.entry(key).or_insert(tallies.len());
            if at == tallies.len() {
                tallies.push(Tally {
                    key,
                    count: 0,
                    files: 0,
                    is_rewrite: false,
                    example: (files.len(), sample),
                    is_used: false,
                });
            }
            tallies[at].files += 1;
            if tallies[at].example.1.is_mixed && !sample.is_mixed {
                tallies[at].example = (files.len(), sample);
            }
            file.tally_of.push(at);
        }
        candidates.uses.iter().for_each(|&key| tallies[file.tally_of[key as usize]].count += 1);
        files.push(file);
    }
    for tally in &mut tallies {
        tally.is_rewrite = match tally.key.kind {
            RewriteKind::Token => tally.count >= RECURRENCE,
            RewriteKind::Line => tally.files >= RECURRENCE,
            _ => true,
        };
    }
    (tallies, files)
}

/// An edit that is frequent only inside lines that changed in other ways too is chance, not a rename.
fn drop_rare_edits(tallies: &mut [Tally], files: &[File]) -> bool {
    let mut explained = vec![0; tallies.len()];
    for file in files {
        file.folded(tallies)
            .flat_map(|change| file.tallies(change))
            .for_each(|at| explained[at] += 1);
    }
    let mut dropped = false;
    for (tally, explained) in tallies.iter_mut().zip(explained) {
        if tally.is_rewrite && tally.key.kind == RewriteKind::Token && explained < RECURRENCE {
            (tally.is_rewrite, dropped) = (false, true);
        }
    }
    dropped
}

impl<'a> File<'a> {
    fn tallies(&self, change: &Change) -> impl Iterator<Item = usize> {
        self.candidates.keys_of(change).iter().map(|&key| self.tally_of[key as usize])
    }

    /// The changes that rewrites fully explain.
    fn folded(&self, tallies: &[Tally]) -> std::vec::IntoIter<&'a Change> {
        let is_explained = move |change: &&Change| {
            !change.is_blocked && self.tallies(change).all(|at| tallies[at].is_rewrite)
        };
        let (changes, mut whole_lines) = (&self.candidates.changes, Pair::<Vec<u32>>::default());
        for change in
            changes.iter().filter(|change| change.lines.both().is_none()).filter(is_explained)
        {
            Side::BOTH.into_iter().for_each(|side| whole_lines[side].extend(change.lines[side]));
        }
        let is_whole = |side: Side, line: u32| whole_lines[side].binary_search(&line).is_ok();
        let mut folded = Vec::new();
        let mut halves = Pair::<HashSet<u32>>::default();
        for change in changes {
            match change.lines.both() {
                // One import swapped for another reads better as two lines than as an edit between them.
                Some(lines) if is_whole(Side::Old, lines.old) && is_whole(Side::New, lines.new) => {
                }
                // Folding only one of two paired lines would show a replacement as an addition.
                Some(lines) if !is_explained(&change) => {
                    Side::BOTH.into_iter().for_each(|side| _ = halves[side].insert(lines[side]))
                }
                _ => folded.extend(Some(change).filter(is_explained)),
            }
        }
        folded.retain(|change| {
            !Side::BOTH
                .iter()
                .any(|&side| change.lines[side].is_some_and(|line| halves[side].contains(&line)))
        });
        folded.into_iter()
    }
}

fn rewrite(tally: &Tally, files: &[FileChange]) -> Rewrite {
    let (index, sample) = tally.example;
    let text = |bytes: &Option<Box<[u8]>>| bytes.as_deref().map(|bytes| utf8(bytes).into_owned());
    let (Pair { old, new }, lines) =
        (tally.key.texts.as_ref().map(text), sample.lines.as_ref().map(text));
    let example = Example {
        path: files[index].path.clone(),
        line: sample.number,
        old: lines.old,
        new: lines.new,
    };
    Rewrite { kind: tally.key.kind, old, new, count: tally.count, files: tally.files, example }
}
