//! Learns which edits recur across a release, and which lines they fully explain.
//!
//! During the scan, each file's changed lines become its [`Candidates`]: every `LineChange` lists
//! the `Pattern`s, found by `line_edits`, that turn its old line into its new one. [`fold`] then
//! keeps a `Tally` of each pattern over all files. A pattern that recurs is a rewrite, and a line
//! folds if all of its patterns are rewrites. Python that is only laid out otherwise or moved has no
//! part in that: `by_syntax` folds it afterwards.

mod by_syntax;
mod candidates;
mod line_edits;

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

pub use candidates::Candidates;

use crate::pair::{Pair, Side};
use crate::report::{Example, FileChange, LineClass, Rewrite, RewriteKind, Structure};
use crate::text::escape::utf8;
use candidates::{LineChange, Pattern, Sample};

/// A token edit is a rewrite if it explains lines this often; a whole line, if in this many files.
const RECURRENCE: u64 = 10;

/// What is known of one pattern over the whole release.
struct Tally<'a> {
    pattern: &'a Pattern,
    count: u64,
    files: u64,
    is_rewrite: bool,
    /// The clearest line that has the pattern, and the index of that line's file.
    sample: &'a Sample,
    sample_file: usize,
    /// Whether any line folds with it.
    is_used: bool,
}

/// One file's candidates, with the index of the tally for each of its patterns.
struct TalliedFile<'a> {
    candidates: &'a Candidates,
    /// The changes that the syntax doesn't explain.
    changes: Vec<&'a LineChange>,
    tally_of: Vec<usize>,
}

/// Marks the folded lines of each file, and lists what explains them, the most frequent first.
/// Python's lines fold up to the class `most`.
pub fn fold(files: &mut [FileChange], candidates: &[&Candidates], most: LineClass) -> Vec<Rewrite> {
    let structures = files.iter().map(|file| file.structure.as_deref());
    let (mut tallies, tallied_files) = tally(candidates.iter().copied().zip(structures));
    drop_rare_edits(&mut tallies, &tallied_files);

    for (file, tallied) in files.iter_mut().zip(&tallied_files) {
        let folded = tallied.folded(&tallies);
        for change in &folded {
            for at in tallied.tallies_of(change) {
                tallies[at].is_used = true;
            }
        }
        for side in Side::BOTH {
            let lines = &mut file.folds.lines[side];
            lines.extend(folded.iter().filter_map(|change| change.lines[side]));
            lines.sort_unstable();
            lines.dedup();
            file.folded_lines += lines.len() as u64;
        }
        file.folds.rewritten = file.folds.lines.clone();
        file.folds.pairs = folded.iter().filter_map(|change| change.lines.both()).collect();
    }

    tallies.retain(|tally| tally.is_used);
    tallies
        .sort_by_key(|tally| (tally.pattern.kind.is_noise(), Reverse(tally.count), tally.pattern));
    let mut rewrites = Vec::from_iter(tallies.iter().map(|tally| rewrite(tally, files)));
    rewrites.extend(by_syntax::fold(files, most));
    rewrites
}

/// Whether a change is in Python that is the same but for its layout or its place. A new line
/// ending has a kind of its own.
fn is_same_code(change: &LineChange, candidates: &Candidates, structure: &Structure) -> bool {
    let kind = |&pattern: &u32| candidates.patterns[pattern as usize].0.kind;
    let is_same =
        |side| change.lines[side].is_some_and(|it| structure.class(side, it) <= LineClass::Moved);
    let mut kinds = candidates.patterns_of(change).iter().map(kind);
    Side::BOTH.into_iter().any(is_same)
        && (change.is_blocked || kinds.len() == 0 || kinds.any(|it| it != RewriteKind::LineEnding))
}

fn tally<'a, 's>(
    all: impl Iterator<Item = (&'a Candidates, Option<&'s Structure>)>,
) -> (Vec<Tally<'a>>, Vec<TalliedFile<'a>>) {
    let mut places: HashMap<&Pattern, usize> = HashMap::default();
    let mut tallies: Vec<Tally> = Vec::new();
    let mut files = Vec::new();
    for (index, (candidates, structure)) in all.enumerate() {
        let is_left =
            |it: &&LineChange| structure.is_none_or(|of| !is_same_code(it, candidates, of));
        let changes = Vec::from_iter(candidates.changes.iter().filter(is_left));
        let mut counts = vec![0; candidates.patterns.len()];
        for &pattern in changes.iter().flat_map(|change| candidates.patterns_of(change)) {
            counts[pattern as usize] += 1;
        }
        let mut tally_of = Vec::new();
        for ((pattern, sample), count) in candidates.patterns.iter().zip(counts) {
            let at = *places.entry(pattern).or_insert(tallies.len());
            if at == tallies.len() {
                tallies.push(Tally {
                    pattern,
                    count: 0,
                    files: 0,
                    is_rewrite: false,
                    sample,
                    sample_file: index,
                    is_used: false,
                });
            }
            let tally = &mut tallies[at];
            if count > 0 && (tally.count == 0 || (tally.sample.is_mixed && !sample.is_mixed)) {
                tally.sample = sample;
                tally.sample_file = index;
            }
            tally.count += count;
            tally.files += u64::from(count > 0);
            tally_of.push(at);
        }
        files.push(TalliedFile { candidates, changes, tally_of });
    }
    for tally in &mut tallies {
        tally.is_rewrite = match tally.pattern.kind {
            RewriteKind::Token => tally.count >= RECURRENCE,
            RewriteKind::Line => tally.files >= RECURRENCE,
            _ => true,
        };
    }
    (tallies, files)
}

/// An edit that is frequent only inside lines that changed in other ways too is chance, not a rename.
///
/// Dropping one edit unfolds its lines, which can leave another with too few. Only those lines are
/// visited again, so a long chain of such edits costs no more than its length.
fn drop_rare_edits(tallies: &mut [Tally], files: &[TalliedFile]) {
    // The changes that fold so far. Each is taken out when one of its edits is dropped.
    let mut folded = Vec::new();
    // For each tally, the places in `folded` of its uses.
    let mut uses: Vec<Vec<u32>> = vec![Vec::new(); tallies.len()];
    for file in files {
        for change in file.folded(tallies) {
            for at in file.tallies_of(change) {
                uses[at].push(folded.len() as u32);
            }
            folded.push(Some((file, change)));
        }
    }

    let mut uses_left: Vec<u64> = uses.iter().map(|places| places.len() as u64).collect();
    let mut pending: Vec<usize> = (0..tallies.len()).collect();
    while let Some(at) = pending.pop() {
        let tally = &mut tallies[at];
        let is_rare = tally.pattern.kind == RewriteKind::Token && uses_left[at] < RECURRENCE;
        if !tally.is_rewrite || !is_rare {
            continue;
        }
        tally.is_rewrite = false;
        for &place in &uses[at] {
            if let Some((file, change)) = folded[place as usize].take() {
                for other in file.tallies_of(change) {
                    uses_left[other] -= 1;
                    pending.push(other);
                }
            }
        }
    }
}

impl<'a> TalliedFile<'a> {
    fn tallies_of(&self, change: &LineChange) -> impl Iterator<Item = usize> {
        self.candidates.patterns_of(change).iter().map(|&pattern| self.tally_of[pattern as usize])
    }

    fn is_explained(&self, change: &LineChange, tallies: &[Tally]) -> bool {
        !change.is_blocked && self.tallies_of(change).all(|at| tallies[at].is_rewrite)
    }

    /// The changes that rewrites fully explain.
    fn folded(&self, tallies: &[Tally]) -> Vec<&'a LineChange> {
        let changes = || self.changes.iter().copied();
        // The lines, in order, that are explained as added or removed whole.
        let mut whole_lines = Pair::<Vec<u32>>::default();
        for change in changes() {
            if let Some((side, line)) = change.whole_line()
                && self.is_explained(change, tallies)
            {
                whole_lines[side].push(line);
            }
        }
        let is_whole = |side: Side, line: u32| whole_lines[side].binary_search(&line).is_ok();

        let mut folded = Vec::new();
        let mut unexplained = Pair::<HashSet<u32>>::default();
        for change in changes() {
            let paired = change.lines.both();
            // One import swapped for another reads better as two lines than as an edit between them.
            if let Some(lines) = paired
                && is_whole(Side::Old, lines.old)
                && is_whole(Side::New, lines.new)
            {
                continue;
            }
            if self.is_explained(change, tallies) {
                folded.push(change);
            } else if let Some(lines) = paired {
                unexplained.old.insert(lines.old);
                unexplained.new.insert(lines.new);
            }
        }
        // Folding only one of two paired lines would show a replacement as an addition.
        folded.retain(|change| match change.whole_line() {
            Some((side, line)) => !unexplained[side].contains(&line),
            None => true,
        });
        folded
    }
}

fn rewrite(tally: &Tally, files: &[FileChange]) -> Rewrite {
    let text = |bytes: &Option<Box<[u8]>>| bytes.as_deref().map(|bytes| utf8(bytes).into_owned());
    let Pair { old, new } = tally.pattern.texts.as_ref().map(text);
    let lines = tally.sample.lines.as_ref().map(text);
    let example = Example {
        path: files[tally.sample_file].path.clone(),
        line: tally.sample.number,
        side: if lines.new.is_some() { Side::New } else { Side::Old },
        old: lines.old,
        new: lines.new,
    };
    Rewrite { kind: tally.pattern.kind, old, new, count: tally.count, files: tally.files, example }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many lines fold, given the `oN` → `nN` edits of each line and how often it repeats.
    fn folded_lines(lines: &[(&[u32], usize)]) -> usize {
        let mut candidates = Vec::new();
        for &(edits, times) in lines {
            let line = Pair::new('o', 'n').map(|prefix| {
                edits.iter().map(|edit| format!("f({prefix}{edit}); ")).collect::<String>()
            });
            for _ in 0..times {
                candidates.push(Candidates::of_line(line.as_ref().map(|line| line.as_bytes())));
            }
        }
        let (mut tallies, files) = tally(candidates.iter().map(|it| (it, None)));
        drop_rare_edits(&mut tallies, &files);
        files.iter().map(|file| file.folded(&tallies).len()).sum()
    }

    #[test]
    fn an_edit_must_explain_ten_lines() {
        assert_eq!(folded_lines(&[(&[1], 9)]), 0);
        assert_eq!(folded_lines(&[(&[1], 10)]), 10);
        assert_eq!(folded_lines(&[(&[1], 9), (&[1, 2], 1)]), 0);
        assert_eq!(folded_lines(&[(&[1], 10), (&[1, 2], 1)]), 10);
    }

    #[test]
    fn dropping_an_edit_drops_those_that_leaned_on_it() {
        assert_eq!(folded_lines(&[(&[1, 2], 5), (&[2, 3], 5), (&[3, 1], 5)]), 15);
        assert_eq!(folded_lines(&[(&[1, 2], 5), (&[2, 3], 5), (&[3, 4], 5), (&[4], 5)]), 0);
        assert_eq!(folded_lines(&[(&[1, 2], 5), (&[2, 3], 5), (&[3, 4], 5), (&[4], 10)]), 10);
    }
}
