//! Tells a store that fetches its entries which ones the scan will read, so that it can get them
//! in a few requests. An entry that is missed here is still fetched when it is read.

use super::goals::Goals;
use crate::diff::pairing::{self, Match, PathFilter};
use crate::pair::{Pair, Side};
use crate::report::FileKind;
use crate::sides::snapshot::{Entry, Snapshot};

pub fn announce(snapshots: Pair<&Snapshot>, goals: &Goals, filter: &PathFilter) {
    if snapshots.old.info.verified && snapshots.new.info.verified {
        return;
    }
    let names = pairing::by_name(snapshots, filter, false);
    let mut wanted = Pair::from_fn(|side| {
        let entries = &snapshots[side].entries;
        let unpaired = names.unpaired[side].iter().map(|&index| &entries[index]);
        Vec::from_iter(unpaired.filter(|_| goals.wants_rows() || goals.findings))
    });
    let mut want = |found: &Match, if_changed: bool| {
        let entries = found.resolve(snapshots);
        let is_same = entries.both().is_some_and(|both| both.old.has_fingerprint_of(both.new));
        for side in Side::BOTH {
            let Some(entry) = entries[side] else { continue };
            let is_module = snapshots[side].kind_of(&entry.name) == FileKind::Python;
            // A module that both sides share is read from the old one.
            let for_api = goals.symbols && is_module && (side == Side::Old || !is_same);
            if for_api || (if_changed && !is_same) {
                wanted[side].push(entry);
            }
        }
    };
    for found in &names.matches {
        want(found, goals.wants_rows() || goals.findings);
    }
    for found in &names.filtered_out {
        want(found, goals.findings);
    }
    if goals.symbols {
        for side in Side::BOTH {
            let unpaired = names.unpaired[side].iter().map(|&at| &snapshots[side].entries[at]);
            let is_module =
                |entry: &&Entry| snapshots[side].kind_of(&entry.name) == FileKind::Python;
            wanted[side].extend(unpaired.filter(is_module));
        }
    }
    // Waiting for a server needs no core, and so no `--jobs`.
    std::thread::scope(|scope| {
        scope.spawn(|| snapshots.old.store.prefetch(&wanted.old));
        snapshots.new.store.prefetch(&wanted.new);
    });
}
