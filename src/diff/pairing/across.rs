//! A source tree against a wheel or an installed copy, where files pair by where they would install.

use foldhash::{HashMap, HashSet};

use super::{Match, group_by_key};
use crate::packaging::has_module_extension;
use crate::pair::{Pair, Side};
use crate::report::LeftOut;
use crate::sides::snapshot::{Entry, Place, Snapshot};

/// The side that is a source tree, if the other is a built one.
pub fn lone_tree(snapshots: Pair<&Snapshot>) -> Option<Side> {
    Side::BOTH.into_iter().find(|&side| {
        let other = snapshots[side.other()];
        snapshots[side].is_tree() && !other.is_tree() && !other.info.is_nothing()
    })
}

/// Where a tree's files install is a guess until a built side shows it. This corrects the guess.
pub fn settle_places(snapshots: &mut Pair<Snapshot>) {
    let Some(side) = lone_tree(snapshots.as_ref()) else { return };
    let Pair { old, new } = snapshots;
    let (tree, built) = if side == Side::Old { (old, new) } else { (new, old) };
    let held = built.entries.iter().filter(|entry| !is_bookkeeping(built, entry));
    let held: HashSet<String> = held.map(|entry| entry.install_path().into_owned()).collect();
    let mut unexplained = held.clone();
    for entry in tree.entries.iter_mut().filter(|entry| entry.installs()) {
        unexplained.remove(&*entry.install_path());
        if entry.is_compiler_input() && !held.contains(&*entry.install_path()) {
            entry.place = Place::Nowhere;
        }
    }

    let mut spare: HashMap<&str, Vec<usize>> = HashMap::default();
    for (index, entry) in tree.entries.iter().enumerate().filter(|(_, it)| !it.installs()) {
        spare.entry(entry.base_name()).or_default().push(index);
    }
    let mut unexplained = Vec::from_iter(unexplained);
    unexplained.sort();
    let placed: HashSet<_> = tree.installed().map(Entry::install_path).collect();
    let origin = |path: String| {
        let index = origin(&path, &spare, &tree.entries)?;
        let entry = &tree.entries[index];
        // A stale `build/lib/demo/a.py` must not stand in for a deleted `demo/a.py`.
        let init = format!("{}/__init__.py", path.split('/').next()?);
        let is_in_copy = placed.contains(&*init)
            && entry
                .name
                .strip_suffix(&path)
                .is_some_and(|root| tree.entry(&format!("{root}{init}")).is_some());
        (is_gathered(&path) || !(is_in_copy || entry.place == Place::Excluded))
            .then_some((index, path))
    };
    for (index, path) in Vec::from_iter(unexplained.into_iter().filter_map(origin)) {
        tree.entries[index].place = Place::At(path.into());
    }
}

/// The file of the tree with the same path, or else the only one whose path ends so.
fn origin(path: &str, by_file_name: &HashMap<&str, Vec<usize>>, tree: &[Entry]) -> Option<usize> {
    let namesakes = by_file_name.get(path.rsplit('/').next()?)?;
    if let Ok(at) = namesakes.binary_search_by_key(&path, |&index| &tree[index].name) {
        return Some(namesakes[at]);
    }
    let ending = format!("/{path}");
    let is_candidate = |index: &&usize| {
        is_gathered(path) || (path.contains('/') && tree[**index].name.ends_with(&ending))
    };
    if namesakes.len() > MOST_NAMESAKES {
        return None;
    }
    match namesakes.iter().filter(is_candidate).collect::<Vec<_>>()[..] {
        [only] => Some(*only),
        _ => None,
    }
}

/// Scripts, headers and data come from anywhere in a tree.
fn is_gathered(path: &str) -> bool {
    path.split('/').next().is_some_and(|top| top.ends_with(".data"))
}

/// Bounds the search, which is otherwise quadratic.
const MOST_NAMESAKES: usize = 1_000;

/// What a build writes into dist-info. Code there is none of that.
fn is_bookkeeping(snapshot: &Snapshot, entry: &Entry) -> bool {
    snapshot.within_dist_info(&entry.install_path()).is_some_and(|name| !has_module_extension(name))
}

/// How many files have no row because the other kind of side never holds them.
pub fn left_out(snapshots: Pair<&Snapshot>) -> Option<LeftOut> {
    let side = lone_tree(snapshots)?;
    let (tree, built) = (snapshots[side], snapshots[side.other()]);
    Some(LeftOut {
        source_files: tree.entries.iter().filter(|entry| !entry.installs()).count() as u64,
        dist_info_files: built.entries.iter().filter(|it| is_bookkeeping(built, it)).count() as u64,
    })
}

/// The matches, what has none, and the bookkeeping, which is checked but gets no rows.
pub fn by_install_path(snapshots: Pair<&Snapshot>) -> (Vec<Match>, Pair<Vec<usize>>, Vec<Match>) {
    let mut bookkeeping = Vec::new();
    let mut installed = Pair::<Vec<usize>>::default();
    for side in Side::BOTH {
        for (index, entry) in snapshots[side].entries.iter().enumerate() {
            if is_bookkeeping(snapshots[side], entry) {
                bookkeeping.push(Match::alone(side, index));
            } else if entry.installs() {
                installed[side].push(index);
            }
        }
    }
    let mut matches = Vec::new();
    let mut unpaired = Pair::<Vec<usize>>::default();
    let place = |side: Side, index: usize| Some(snapshots[side].entries[index].install_path());
    for mut group in group_by_key(&installed, place) {
        if let Some(last) = group.as_ref().map(|indices| indices.last().copied()).both() {
            matches.push(Match::of(last, None));
            group.old.pop();
            group.new.pop();
        }
        unpaired.old.extend(group.old);
        unpaired.new.extend(group.new);
    }
    (matches, unpaired, bookkeeping)
}
