//! Finds partners for the blocks that have no namesake in their own file.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::file::At;
use super::matching::Matching;
use super::names::home;
use crate::limits;
use crate::package::{Package, enclosing};
use crate::pair::{Pair, Side};
use crate::python::blocks::{BlockKind, Role};
use crate::python::fingerprint;

/// How much two blocks must have in common, in percent of their lines: under one name at the top of
/// a module, under one name elsewhere, and under two names.
const SAME_NAME: usize = 25;
const SAME_METHOD_NAME: usize = 60;
const RENAMED: usize = 60;
/// Under two names, shorter blocks must be the same.
const FEWEST_LINES: usize = 4;
/// Only so many of a block's likeliest partners are compared with it.
const COMPARED: usize = 8;

pub fn pair_all(matching: &mut Matching, packages: Pair<&Package>) {
    pair_namesakes(matching, packages);
    for file in 0..matching.0.len() {
        let root = At { file, block: 0 };
        if matching.0[file].halves.as_ref().into_iter().all(|it| it.partners.first() == Some(&None))
        {
            matching.pair(Pair::new(root, root));
        }
    }
    // A class brings its methods with it.
    for kind in [BlockKind::Class, BlockKind::Function] {
        pair_alike(matching, kind);
    }
}

/// Those that one dotted name leads to: a module and the package that took its place, or a
/// function that is now imported where it was defined.
fn pair_namesakes(matching: &mut Matching, packages: Pair<&Package>) {
    let key = |matching: &Matching, side, at| {
        let (half, block) = (matching.half(side, at), matching.block(side, at));
        (half.dotted(block), block.kind, half.is_stub())
    };
    let new = matching.unpaired(Side::New).into_iter().rev();
    let new: HashMap<_, _> = new.map(|at| (key(matching, Side::New, at), at)).collect();
    for old in matching.unpaired(Side::Old) {
        if let Some(&new) = new.get(&key(matching, Side::Old, old)) {
            pair_if_free(matching, Pair::new(old, new));
        }
    }
    for old in matching.unpaired(Side::Old).into_iter().filter(|_| !new.is_empty()) {
        let (dotted, kind, is_stub) = key(matching, Side::Old, old);
        let (module, block) =
            (&matching.half(Side::Old, old).module, matching.block(Side::Old, old));
        let led_to_it =
            |outer: &&str| home(packages.old, outer, &block.name).as_ref() == Some(&dotted);
        let is_at_top = block.parent == 0 && old.block > 0;
        let found = (enclosing(module).filter(|_| is_at_top).filter(led_to_it))
            .find_map(|outer| new.get(&(home(packages.new, outer, &block.name)?, kind, is_stub)));
        if let Some(&new) = found {
            pair_if_free(matching, Pair::new(old, new));
        }
    }
}

fn pair_if_free(matching: &mut Matching, at: Pair<At>) {
    if Side::BOTH.into_iter().all(|side| matching.partner(side, at[side]).is_none()) {
        matching.pair(at);
    }
}

/// A block that may have moved, with a hash of each different line in it.
struct Candidate {
    at: At,
    lines: Vec<u64>,
    name: u64,
}

/// The greatest is the likeliest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    has_same_name: bool,
    percent: usize,
    has_same_home: bool,
    has_same_module_name: bool,
}

fn pair_alike(matching: &mut Matching, kind: BlockKind) {
    let candidates = Pair::from_fn(|side| {
        let of_kind =
            matching.unpaired(side).into_iter().filter(|&at| matching.block(side, at).kind == kind);
        Vec::from_iter(of_kind.map(|at| candidate(matching, side, at)))
    });
    let mut holders: HashMap<u64, Vec<usize>> = HashMap::default();
    for (place, new) in candidates.new.iter().enumerate().filter(|_| !candidates.old.is_empty()) {
        new.lines
            .iter()
            .chain([&new.name])
            .for_each(|&it| holders.entry(it).or_default().push(place));
    }
    holders.retain(|_, places| places.len() <= limits::MOVE_CANDIDATES);

    let mut found = Vec::new();
    for old in &candidates.old {
        let mut votes: HashMap<usize, usize> = HashMap::default();
        let weighted = old.lines.iter().map(|line| (line, 1)).chain([(&old.name, old.lines.len())]);
        for (token, weight) in weighted {
            holders
                .get(token)
                .into_iter()
                .flatten()
                .for_each(|&new| *votes.entry(new).or_default() += weight);
        }
        let mut votes = Vec::from_iter(votes);
        votes.sort_unstable_by_key(|&(place, votes)| (Reverse(votes), place));
        for &(place, _) in votes.iter().take(COMPARED) {
            let both = Pair::new(old, &candidates.new[place]);
            found.extend(likeness(matching, both).map(|it| (Reverse(it), both.map(|it| it.at))));
        }
    }
    found.sort_unstable();
    for equals in found.chunk_by(|a, b| a.0 == b.0) {
        let is_free = |at: &Pair<At>| {
            Side::BOTH.into_iter().all(|side| matching.partner(side, at[side]).is_none())
        };
        let free = Vec::from_iter(equals.iter().map(|it| it.1).filter(is_free));
        let mut claims: HashMap<(Side, At), usize> = HashMap::default();
        for (side, at) in free.iter().flat_map(|at| Side::BOTH.map(|side| (side, at[side]))) {
            *claims.entry((side, at)).or_default() += 1;
        }
        for at in free {
            // Of two copies under one name either will do, but another name would be a guess.
            let is_sole = Side::BOTH.into_iter().all(|side| claims[&(side, at[side])] == 1);
            if is_sole || (equals[0].0.0.has_same_name && is_top_level(matching, at)) {
                pair_if_free(matching, at);
            }
        }
    }
}

fn candidate(matching: &Matching, side: Side, at: At) -> Candidate {
    let blocks = &matching.half(side, at).blocks;
    let mut lines = Vec::new();
    for inner in blocks.subtree(at.block) {
        let block = &blocks.all[inner];
        let own = block.lines.iter().filter(|line| line.role != Role::Typing);
        lines.extend(own.map(|line| line.syntax));
        lines.extend((inner != at.block).then(|| fingerprint(block.last_name())));
    }
    lines.sort_unstable();
    lines.dedup();
    Candidate { at, lines, name: fingerprint(("name", blocks.all[at.block].last_name())) }
}

fn is_top_level(matching: &Matching, at: Pair<At>) -> bool {
    Side::BOTH.into_iter().all(|side| matching.block(side, at[side]).parent == 0)
}

/// `None` if they have too little in common to be one thing.
fn likeness(matching: &Matching, both: Pair<&Candidate>) -> Option<Likeness> {
    let at = both.map(|it| it.at);
    let halves = Pair::from_fn(|side| matching.half(side, at[side]));
    let blocks = Pair::from_fn(|side| matching.block(side, at[side]));
    let parents = Pair::from_fn(|side| matching.partner(side, matching.parent(side, at[side])));
    let has_same_home = parents.old == Some(matching.parent(Side::New, at.new));
    // Classes that have nothing else in common often have a method or two.
    let is_of_lone_class = |side| blocks[side].parent > 0 && parents[side].is_none();
    if halves.old.is_stub() != halves.new.is_stub()
        || halves.old.is_test != halves.new.is_test
        || Side::BOTH.into_iter().all(is_of_lone_class)
    {
        return None;
    }
    let (fewer, more) = match both.old.lines.len() < both.new.lines.len() {
        true => (&both.old.lines, &both.new.lines),
        false => (&both.new.lines, &both.old.lines),
    };
    let shared = fewer.iter().filter(|line| more.binary_search(line).is_ok()).count();
    let percent = 200 * shared / (fewer.len() + more.len());
    let has_same_name = blocks.old.last_name() == blocks.new.last_name();
    let is_empty = blocks.into_iter().any(|it| it.is_placeholder);
    let least = match (has_same_name, is_top_level(matching, at)) {
        (true, true) => SAME_NAME,
        (true, _) if shared > 2 => SAME_METHOD_NAME,
        (true, false) if !is_empty => 100,
        (false, _) if is_empty => return None,
        (false, _) if shared >= FEWEST_LINES => RENAMED,
        (false, _) if has_same_home => 100,
        _ => return None,
    };
    let modules = halves.map(|it| crate::python::last_part(&it.module));
    let has_same_module_name = modules.old == modules.new;
    (percent >= least).then_some(Likeness {
        has_same_name,
        percent,
        has_same_home,
        has_same_module_name,
    })
}
