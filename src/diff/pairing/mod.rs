//! Which old entry belongs with which new one: by path, by logical path, then by content.
//!
//! [`by_name`] needs only the two lists of entries, and applies the [`PathFilter`]. What it leaves
//! goes to [`by_content`], the only step that reads any bytes. Each gives
//! [`Match`] values. A source tree and a built side pair as `across` says.

mod across;
mod content;
mod filter;
mod logical;

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

pub use across::{left_out, lone_tree, settle_places};
pub use content::score;
pub use filter::{PathFilter, StatusFilter};

use crate::diff::text::Score;
use crate::pair::{Pair, Side};
use crate::report::{FileKind, Problem, RenameReason, SideKind};
use crate::sides::snapshot::{Entry, Place, Snapshot};

/// Members that count as one file, by their place in each wheel. It may turn out unchanged.
#[derive(Debug, Clone, Copy)]
pub struct Match {
    pub entries: Pair<Option<usize>>,
    pub rename_reason: Option<RenameReason>,
    /// Known here only for a rename by content.
    pub score: Option<Score>,
}

impl Match {
    fn of(entries: Pair<usize>, rename_reason: Option<RenameReason>) -> Self {
        Self { entries: entries.map(Some), rename_reason, score: None }
    }

    fn alone(side: Side, entry: usize) -> Self {
        Self { entries: Pair::only(side, entry), rename_reason: None, score: None }
    }

    pub fn resolve<'a>(&self, snapshots: Pair<&'a Snapshot>) -> Pair<Option<&'a Entry>> {
        Pair::from_fn(|side| self.entries[side].map(|index| &snapshots[side].entries[index]))
    }
}

/// What names alone decide. Every entry is in one of the three, but for those of a lone tree that
/// don't install.
pub struct ByName {
    pub matches: Vec<Match>,
    pub unpaired: Pair<Vec<usize>>,
    /// What gets no row, mostly since the filter doesn't admit it. As in git,
    /// none of it is a candidate for a rename by content.
    pub filtered_out: Vec<Match>,
}

pub fn by_name(snapshots: Pair<&Snapshot>, filter: &PathFilter, follows_renames: bool) -> ByName {
    let (mut matches, mut unpaired, mut filtered_out) = if lone_tree(snapshots).is_some() {
        across::by_install_path(snapshots)
    } else {
        let (mut matches, mut unpaired) = by_path(snapshots);
        if follows_renames {
            matches.extend(by_logical_path(snapshots, &mut unpaired));
        }
        (matches, unpaired, Vec::new())
    };
    let is_admitted = |found: &Match| {
        !is_rewritten_record(snapshots, found)
            && filter
                .admits(found.resolve(snapshots).into_iter().flatten().map(|entry| &*entry.name))
    };
    filtered_out.extend(matches.extract_if(.., |found| !is_admitted(found)));
    for side in Side::BOTH {
        let refused =
            unpaired[side].extract_if(.., |index| !is_admitted(&Match::alone(side, *index)));
        filtered_out.extend(refused.map(|index| Match::alone(side, index)));
    }
    ByName { matches, unpaired, filtered_out }
}

/// An installer writes RECORD anew, so its changes say nothing.
fn is_rewritten_record(snapshots: Pair<&Snapshot>, found: &Match) -> bool {
    let is_record = |side: Side| {
        let entry = found.resolve(snapshots)[side];
        entry.is_some_and(|entry| snapshots[side].kind_of(&entry.name) == FileKind::Record)
    };
    snapshots.into_iter().any(|snapshot| snapshot.info.kind == SideKind::Installed)
        && Side::BOTH.into_iter().any(is_record)
}

/// Puts each of the entries left over in exactly one match.
pub fn by_content(
    snapshots: Pair<&Snapshot>,
    mut unpaired: Pair<Vec<usize>>,
    rename_threshold: Option<u8>,

    warnings: &mut Vec<Problem>,
) -> Vec<Match> {
    let mut matches = Vec::new();
    if let Some(percent) = rename_threshold {
        let threshold = Score::from_percent(percent);
        matches = content::find_renames(snapshots, &unpaired, threshold, warnings);
        remove_matched(&mut unpaired, &matches);
    }
    for side in Side::BOTH {
        matches.extend(unpaired[side].iter().map(|&index| Match::alone(side, index)));
    }
    matches
}

/// Walks both sorted lists of members side by side.
fn by_path(snapshots: Pair<&Snapshot>) -> (Vec<Match>, Pair<Vec<usize>>) {
    let mut matches = Vec::new();
    let mut unpaired = Pair::<Vec<usize>>::default();
    let mut at = Pair::new(0, 0);
    let key = |side: Side, index: usize| {
        snapshots[side].entries.get(index).map(|entry| (&entry.name, Reverse(entry.later_copies)))
    };
    while let (Some(old), Some(new)) = (key(Side::Old, at.old), key(Side::New, at.new)) {
        let order = old.cmp(&new);
        match order {
            Ordering::Less => unpaired.old.push(at.old),
            Ordering::Greater => unpaired.new.push(at.new),
            Ordering::Equal => matches.push(Match::of(at, None)),
        }
        at.old += usize::from(order.is_le());
        at.new += usize::from(order.is_ge());
    }
    for side in Side::BOTH {
        unpaired[side].extend(at[side]..snapshots[side].entries.len());
    }
    (matches, unpaired)
}

fn by_logical_path(snapshots: Pair<&Snapshot>, unpaired: &mut Pair<Vec<usize>>) -> Vec<Match> {
    let installed = Pair::from_fn(|side| {
        let indices = unpaired[side].iter().copied();
        indices.filter(|&index| snapshots[side].entries[index].later_copies == 0).collect()
    });
    let key = |side: Side, index: usize| {
        let entry = &snapshots[side].entries[index];
        // A package that moved into `src/` still installs where it did.
        let name = if let Place::At(place) = &entry.place { &**place } else { &*entry.name };
        logical::path(snapshots[side], name)
    };
    let pairs = unique_by_key(&installed, key);
    let found: Vec<Match> =
        pairs.map(|entries| Match::of(entries, Some(RenameReason::Version))).collect();
    remove_matched(unpaired, &found);
    found
}

fn group_by_key<K: Ord>(
    entries: &Pair<Vec<usize>>,
    key: impl Fn(Side, usize) -> Option<K>,
) -> impl Iterator<Item = Pair<Vec<usize>>> {
    let mut groups: BTreeMap<K, Pair<Vec<usize>>> = BTreeMap::new();
    for side in Side::BOTH {
        for &index in &entries[side] {
            if let Some(key) = key(side, index) {
                groups.entry(key).or_default()[side].push(index);
            }
        }
    }
    groups.into_values()
}

/// The members whose key occurs exactly once on each side.
fn unique_by_key<K: Ord>(
    entries: &Pair<Vec<usize>>,
    key: impl Fn(Side, usize) -> Option<K>,
) -> impl Iterator<Item = Pair<usize>> {
    let unique =
        group_by_key(entries, key).filter(|group| group.old.len() == 1 && group.new.len() == 1);
    unique.map(|group| group.map(|indices| indices[0]))
}

fn remove_matched(unpaired: &mut Pair<Vec<usize>>, matches: &[Match]) {
    for side in Side::BOTH {
        let mut taken: Vec<usize> =
            matches.iter().filter_map(|found| found.entries[side]).collect();
        taken.sort_unstable();
        unpaired[side].retain(|index| taken.binary_search(index).is_err());
    }
}
