//! Patience diff: match the lines that occur once on each side, then diff between them.
//!
//! It is written here because the crates' versions choose other anchors than git's, and because
//! with a cap on the stretches between anchors it is also the fast diff for huge files.

use std::collections::HashMap;
use std::ops::Range;

use gix_imara_diff::{Algorithm, Diff, Token};

use super::engine::{compute, intern};
use crate::pair::{Pair, Side};

type Stretch = Pair<Range<usize>>;

/// How often, on average, a line may be searched for anchors. Crafted input could otherwise
/// yield one anchor a pass.
const PASSES: usize = 32;

/// A stretch without anchors goes to Myers, or is replaced whole if longer than `longest_stretch`.
pub fn diff(tokens: Pair<&[Token]>, longest_stretch: usize) -> Diff {
    let mut matches = Vec::new();
    let mut budget = PASSES * (tokens.old.len() + tokens.new.len());
    let mut pending = vec![tokens.map(|tokens| 0..tokens.len())];
    while let Some(stretch) = pending.pop() {
        if stretch.old.is_empty() || stretch.new.is_empty() {
            continue;
        }
        budget = budget.saturating_sub(stretch.old.len() + stretch.new.len());
        let anchors = if budget > 0 { anchors(tokens, &stretch) } else { Vec::new() };
        if !anchors.is_empty() {
            split_at_anchors(tokens, &stretch, &anchors, &mut matches, &mut pending);
        } else if stretch.old.len().max(stretch.new.len()) <= longest_stretch {
            match_with_myers(tokens, &stretch, &mut matches);
        } else {
            let mut rest = stretch;
            match_head(tokens, &mut rest, &mut matches);
            match_tail(tokens, &mut rest, &mut matches);
        }
    }
    as_diff(tokens.map(<[Token]>::len), &matches)
}

/// How often a line occurs in each side of a stretch, and where it last does in the new.
#[derive(Default)]
struct Occurrences {
    counts: Pair<u32>,
    last_new: u32,
}

/// The longest run of lines that are unique on both sides and in the same order on both.
fn anchors(tokens: Pair<&[Token]>, stretch: &Stretch) -> Vec<Pair<usize>> {
    let mut seen: HashMap<Token, Occurrences> = HashMap::new();
    for old in stretch.old.clone() {
        seen.entry(tokens.old[old]).or_default().counts.old += 1;
    }
    for new in stretch.new.clone() {
        if let Some(occurrences) = seen.get_mut(&tokens.new[new]) {
            occurrences.counts.new += 1;
            occurrences.last_new = new as u32;
        }
    }
    let mut unique = Vec::new();
    for old in stretch.old.clone() {
        let occurrences = &seen[&tokens.old[old]];
        if occurrences.counts == Pair::new(1, 1) {
            unique.push(Pair::new(old, occurrences.last_new as usize));
        }
    }

    // Each line with the line before it in its best run, and the best last line for each length.
    let mut runs: Vec<(Pair<usize>, Option<usize>)> = Vec::new();
    let mut ends: Vec<usize> = Vec::new();
    for line in unique {
        let length = ends.partition_point(|&end| runs[end].0.new < line.new);
        runs.push((line, length.checked_sub(1).map(|shorter| ends[shorter])));
        match ends.get_mut(length) {
            Some(end) => *end = runs.len() - 1,
            None => ends.push(runs.len() - 1),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |&at| runs[at].1);
    let mut anchors: Vec<_> = backwards.map(|at| runs[at].0).collect();
    anchors.reverse();
    anchors
}

fn split_at_anchors(
    tokens: Pair<&[Token]>,
    stretch: &Stretch,
    anchors: &[Pair<usize>],
    matches: &mut Vec<Pair<usize>>,
    pending: &mut Vec<Stretch>,
) {
    let mut start = stretch.as_ref().map(|range| range.start);
    for anchor in anchors.iter().map(Some).chain([None]) {
        let mut gap =
            Pair::from_fn(|side| start[side]..anchor.map_or(stretch[side].end, |a| a[side]));
        if let Some(&anchor) = anchor {
            matches.push(anchor);
            match_tail(tokens, &mut gap, matches);
            start = anchor.map(|line| line + 1);
        }
        match_head(tokens, &mut gap, matches);
        if !gap.old.is_empty() && !gap.new.is_empty() {
            pending.push(gap);
        }
    }
}

fn match_head(tokens: Pair<&[Token]>, gap: &mut Stretch, matches: &mut Vec<Pair<usize>>) {
    let equal =
        gap.old.clone().zip(gap.new.clone()).take_while(|&(o, n)| tokens.old[o] == tokens.new[n]);
    for (old, new) in equal {
        matches.push(Pair::new(old, new));
        (gap.old.start, gap.new.start) = (old + 1, new + 1);
    }
}

fn match_tail(tokens: Pair<&[Token]>, gap: &mut Stretch, matches: &mut Vec<Pair<usize>>) {
    let backwards = gap.old.clone().rev().zip(gap.new.clone().rev());
    for (old, new) in backwards.take_while(|&(o, n)| tokens.old[o] == tokens.new[n]) {
        matches.push(Pair::new(old, new));
        (gap.old.end, gap.new.end) = (old, new);
    }
}

fn match_with_myers(tokens: Pair<&[Token]>, stretch: &Stretch, matches: &mut Vec<Pair<usize>>) {
    // Numbered afresh, because the engine's tables are as long as the highest number.
    let (part, distinct) = intern(Pair::from_fn(|side| tokens[side][stretch[side].clone()].iter()));
    let diff = compute(Algorithm::Myers, part.as_ref().map(Vec::as_slice), distinct);
    let kept = Pair::from_fn(|side| {
        let (diff, start) = (&diff, stretch[side].start);
        stretch[side].clone().filter(move |line| match side {
            Side::Old => !diff.is_removed((line - start) as u32),
            Side::New => !diff.is_added((line - start) as u32),
        })
    });
    matches.extend(kept.old.zip(kept.new).map(|(old, new)| Pair::new(old, new)));
}

/// `Diff` has no constructor, so it is made to find the matches in sequences that allow no others.
fn as_diff(lengths: Pair<usize>, matches: &[Pair<usize>]) -> Diff {
    let unmatched = Token(lengths.old as u32);
    let old: Vec<Token> = (0..unmatched.0).map(Token).collect();
    let mut new = vec![unmatched; lengths.new];
    for line in matches {
        new[line.new] = old[line.old];
    }
    compute(Algorithm::Myers, Pair::new(&old, &new), unmatched.0 + 1)
}
