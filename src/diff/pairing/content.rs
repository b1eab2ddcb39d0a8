//! Renames by content, in the three steps of `git diff -M`: equal files, files whose base name is
//! unique, then the best scores among the rest.

use std::cmp::Reverse;
use std::collections::HashSet;

use rayon::prelude::*;

use super::{Match, group_by_key, remove_matched, unique_by_key};
use crate::diff::text::{Score, Signature, SignatureBuilder};
use crate::pair::{Pair, Side};
use crate::report::{Problem, RenameReason};
use crate::sides::snapshot::{Entry, Snapshot};
use crate::{limits, ordered};

/// Like git, weigh only so many old files of equal content for one new file.
const EQUAL_CANDIDATES: usize = 100;
/// Like git, keep only so many scored old files for one new file.
const SCORED_CANDIDATES: usize = 4;

/// `None` for a member that can't be read. It matches nothing, and its own row reports the fault.
fn signature(snapshot: &Snapshot, entry: &Entry) -> Option<Signature> {
    let mut builder = SignatureBuilder::new(entry.size);
    if entry.size <= limits::TEXT_SIZE {
        builder.update(&snapshot.read(entry).ok()?);
    } else {
        snapshot.stream_all(entry, |chunk| builder.update(chunk)).ok()?;
    }
    Some(builder.finish())
}

/// How alike two files are.
pub fn score(snapshots: Pair<&Snapshot>, entries: Pair<&Entry>) -> Option<Score> {
    let signatures = Pair::in_parallel(|side| signature(snapshots[side], entries[side])).both()?;
    Some(signatures.old.score(&signatures.new))
}

pub fn find_renames(
    snapshots: Pair<&Snapshot>,
    unpaired: &Pair<Vec<usize>>,
    threshold: Score,

    warnings: &mut Vec<Problem>,
) -> Vec<Match> {
    let search = Search { snapshots, threshold };
    // Every empty file equals every other, so a match between them would mean nothing.
    let mut left = Pair::from_fn(|side| {
        let can_move = |entry: &Entry| entry.size > 0 && entry.later_copies == 0;
        unpaired[side]
            .iter()
            .copied()
            .filter(|&index| can_move(search.entry(side, index)))
            .collect()
    });

    let mut found = search.by_equal_content(&left);
    if threshold >= Score::EQUAL {
        return found;
    }
    remove_matched(&mut left, &found);
    found.extend(search.by_base_name(&left));
    remove_matched(&mut left, &found);
    match search.by_score(&left) {
        Ok(scored) => found.extend(scored),
        Err(warning) => warnings.push(warning),
    }
    found
}

struct Search<'a> {
    snapshots: Pair<&'a Snapshot>,
    threshold: Score,
}

fn rename(entries: Pair<usize>, score: Score) -> Match {
    Match { score: Some(score), ..Match::of(entries, Some(RenameReason::Content)) }
}

impl<'a> Search<'a> {
    fn entry(&self, side: Side, index: usize) -> &'a Entry {
        &self.snapshots[side].entries[index]
    }

    fn entries(&self, indices: Pair<usize>) -> Pair<&'a Entry> {
        Pair::from_fn(|side| self.entry(side, indices[side]))
    }

    fn base_name(&self, side: Side, index: usize) -> &'a str {
        self.entry(side, index).base_name()
    }

    fn share_base_name(&self, pair: Pair<usize>) -> bool {
        self.base_name(Side::Old, pair.old) == self.base_name(Side::New, pair.new)
    }

    fn ceiling(&self, pair: Pair<usize>) -> Score {
        Score::ceiling(self.entries(pair).map(|entry| entry.size))
    }

    fn by_equal_content(&self, left: &Pair<Vec<usize>>) -> Vec<Match> {
        // Fingerprints tell files apart only if both stores give them.
        let have_fingerprints = Side::BOTH.into_iter().all(|side| {
            left[side].iter().all(|&index| self.entry(side, index).fingerprint.is_some())
        });
        let key = |side, index| {
            let entry = self.entry(side, index);
            Some((entry.size, if have_fingerprints { entry.fingerprint } else { None }))
        };
        let groups: Vec<_> = group_by_key(left, key).collect();
        groups.into_par_iter().flat_map_iter(|group| self.match_equal(group)).collect()
    }

    /// Gives each new file an old one of equal content, and of the same base name if it can.
    fn match_equal(&self, Pair { old: mut unused, new }: Pair<Vec<usize>>) -> Vec<Match> {
        let mut matches = Vec::new();
        for new in new {
            let pair_at = |at: usize| Pair::new(unused[at], new);
            let mut places: Vec<usize> = (0..unused.len().min(EQUAL_CANDIDATES)).collect();
            places.sort_by_key(|&at| !self.share_base_name(pair_at(at)));
            let is_equal =
                |&at: &usize| Snapshot::same_content(self.snapshots, self.entries(pair_at(at)));
            if let Some(at) = places.into_iter().find(is_equal) {
                matches.push(rename(Pair::new(unused.remove(at), new), Score::EQUAL));
            }
        }
        matches
    }

    fn by_base_name(&self, left: &Pair<Vec<usize>>) -> Vec<Match> {
        // These pairs skip the contest with all other files, so git asks more of them.
        let threshold = self.threshold.halfway_to_equal();
        let pairs = unique_by_key(left, |side, index| Some(self.base_name(side, index)));
        let pairs: Vec<_> = pairs.filter(|&pair| self.ceiling(pair) >= threshold).collect();
        let score = |&pair: &Pair<usize>| {
            let score = score(self.snapshots, self.entries(pair))?;
            (score >= threshold).then(|| rename(pair, score))
        };
        ordered::collect(&pairs, |&pair| self.entries(pair).new.size, score)
            .into_iter()
            .flatten()
            .collect()
    }

    fn by_score(&self, left: &Pair<Vec<usize>>) -> Result<Vec<Match>, Problem> {
        let skipped = |limit: String| {
            let message = format!(
                "renames with edits were not searched for among {} removed and {} added files, which is over the limit of {limit}; narrow the comparison with paths or --exclude",
                left.old.len(),
                left.new.len(),
            );
            Problem::new("rename-limit", message)
        };
        if left.old.len() * left.new.len() > limits::RENAME_PAIRS {
            return Err(skipped(format!("{} pairs", limits::RENAME_PAIRS)));
        }
        let could_match = |old, new| self.ceiling(Pair::new(old, new)) >= self.threshold;
        let hopeful: Pair<Vec<usize>> = Pair::new(
            left.old
                .iter()
                .copied()
                .filter(|&old| left.new.iter().any(|&new| could_match(old, new)))
                .collect(),
            left.new
                .iter()
                .copied()
                .filter(|&new| left.old.iter().any(|&old| could_match(old, new)))
                .collect(),
        );
        let bytes = |side: Side| {
            hopeful[side].iter().map(|&index| self.entry(side, index).size).sum::<u64>()
        };
        if bytes(Side::Old) + bytes(Side::New) > limits::RENAME_BYTES {
            return Err(skipped(format!("{} MiB", limits::RENAME_BYTES >> 20)));
        }

        let mut candidates = self.best_candidates(&hopeful);
        candidates.sort_by_key(|&(rank, _)| Reverse(rank));
        let mut used = Pair::<HashSet<usize>>::default();
        let mut matches = Vec::new();
        for ((score, _), pair) in candidates {
            if !used.old.contains(&pair.old) && !used.new.contains(&pair.new) {
                used.old.insert(pair.old);
                used.new.insert(pair.new);
                matches.push(rename(pair, score));
            }
        }
        Ok(matches)
    }

    /// For each new file, its best few old ones, ranked by score and then by base name.
    fn best_candidates(&self, files: &Pair<Vec<usize>>) -> Vec<((Score, bool), Pair<usize>)> {
        let signatures = Pair::in_parallel(|side| {
            let entry = |&index: &usize| self.entry(side, index);
            ordered::collect(
                &files[side],
                |index| entry(index).size,
                |index| signature(self.snapshots[side], entry(index)),
            )
        });
        let best_for = |(&new, signature): (&usize, &Option<Signature>)| {
            let signature = signature.as_ref()?;
            let pairs = files.old.iter().map(|&old| Pair::new(old, new)).zip(&signatures.old);
            let mut ranked: Vec<_> = pairs
                .filter(|&(pair, _)| self.ceiling(pair) >= self.threshold)
                .filter_map(|(pair, old)| {
                    let score = old.as_ref()?.score(signature);
                    (score >= self.threshold).then(|| ((score, self.share_base_name(pair)), pair))
                })
                .collect();
            ranked.sort_by_key(|&(rank, _)| Reverse(rank));
            ranked.truncate(SCORED_CANDIDATES);
            Some(ranked)
        };
        files.new.par_iter().zip(&signatures.new).filter_map(best_for).flatten_iter().collect()
    }
}
