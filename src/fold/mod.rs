//! Learns which edits recur across a release, and which lines they fully explain.

mod candidates;
mod line_edits;

use std::cmp::Reverse;

use foldhash::HashMap;

pub use candidates::Candidates;

use crate::report::{Example, FileChange, Pair, Rewrite, RewriteKind, Side};
use crate::text::escape::utf8;
use candidates::{Change, Key};

/// A token edit is a rewrite if it explains lines this often; a whole line, if in this many files.
const RECURRENCE: u64 = 10;

struct Tally<'a> {
    key: &'a Key,
    count: u64,
    files: u64,
    is_rewrite: bool,
    /// The file and change that first fold with it.
    example: Option<(usize, &'a Change)>,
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

    for (index, (file, source)) in files.iter_mut().zip(&sources).enumerate() {
        let folded: Vec<&Change> = source.folded(&tallies).collect();
        for &change in &folded {
            source
                .tallies(change)
                .for_each(|at| _ = tallies[at].example.get_or_insert((index, change)));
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
    tallies.iter().filter_map(|tally| rewrite(tally, files, candidates)).collect()
}

fn tally(candidates: &[Candidates]) -> (Vec<Tally<'_>>, Vec<File<'_>>) {
    let mut places: HashMap<&Key, usize> = HashMap::default();
    let mut tallies: Vec<Tally> = Vec::new();
    let mut files = Vec::new();
    for candidates in candidates {
        let mut file = File { candidates, tally_of: Vec::new() };
        for (key, _) in &candidates.keys {
            let at = *places.entry(key).or_insert(tallies.len());
            if at == tallies.len() {
                tallies.push(Tally { key, count: 0, files: 0, is_rewrite: false, example: None });
            }
            tallies[at].files += 1;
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
    fn folded(&self, tallies: &[Tally]) -> impl Iterator<Item = &'a Change> {
        let is_explained = move |change: &&Change| {
            !change.is_blocked && self.tallies(change).all(|at| tallies[at].is_rewrite)
        };
        let (changes, mut whole_lines) = (&self.candidates.changes, Pair::<Vec<u32>>::default());
        for change in
            changes.iter().filter(|change| change.lines.both().is_none()).filter(is_explained)
        {
            Side::BOTH.into_iter().for_each(|side| whole_lines[side].extend(change.lines[side]));
        }
        // One import swapped for another reads better as two lines than as an edit between them.
        let is_swap = move |lines: Pair<u32>| {
            Side::BOTH.iter().all(|&side| whole_lines[side].binary_search(&lines[side]).is_ok())
        };
        changes
            .iter()
            .filter(is_explained)
            .filter(move |change| !change.lines.both().is_some_and(&is_swap))
    }
}

fn rewrite(tally: &Tally, files: &[FileChange], candidates: &[Candidates]) -> Option<Rewrite> {
    let (index, _) = tally.example?;
    let (_, sample) = candidates[index].keys.iter().find(|(key, _)| key == tally.key)?;
    let text = |bytes: &Option<Box<[u8]>>| bytes.as_deref().map(|bytes| utf8(bytes).into_owned());
    let (Pair { old, new }, lines) =
        (tally.key.texts.as_ref().map(text), sample.lines.as_ref().map(text));
    let example = Example {
        path: files[index].path.clone(),
        line: sample.number,
        old: lines.old,
        new: lines.new,
    };
    Some(Rewrite {
        kind: tally.key.kind,
        old,
        new,
        count: tally.count,
        files: tally.files,
        example,
    })
}
