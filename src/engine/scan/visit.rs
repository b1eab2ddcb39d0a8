//! One pair of entries, whose bytes are loaded when a consumer first asks and then shared.

use std::sync::OnceLock;

use super::load::{Loaded, Loader};
use crate::diff::pairing::Match;
use crate::pair::{Pair, Side};
use crate::report::Problem;
use crate::sides::snapshot::{Entry, Snapshot};

/// Above this size, the two sides of a file are worth inflating at once.
const SPLIT_SIZE: u64 = 512 << 10;

pub struct Visit<'a> {
    pub found: Match,
    pub entries: Pair<Option<&'a Entry>>,
    /// An entry that can't be compared counts as changed. It fails again when it is loaded, and
    /// is reported then.
    pub same_content: bool,
    loader: Loader<'a>,
    hashes: bool,
    loaded: Pair<OnceLock<Result<Loaded, Problem>>>,
}

impl<'a> Visit<'a> {
    /// With `hashes`, whatever is loaded for a row is hashed too.
    pub fn new(loader: Loader<'a>, found: &Match, hashes: bool) -> Self {
        let entries = found.resolve(loader.snapshots);
        let same_content =
            entries.both().is_some_and(|both| Snapshot::same_content(loader.snapshots, both));
        let mut visit =
            Self { found: *found, entries, same_content, loader, hashes, loaded: Pair::default() };
        visit.hashes &= !visit.is_unchanged();
        visit
    }

    /// Across kinds, whether both install at one place.
    pub fn has_same_name(&self) -> bool {
        self.entries.both().is_some() && self.found.rename_reason.is_none()
    }

    pub fn has_same_name_and_mode(&self) -> bool {
        let modes = self.entries.map(|entry| entry.map(Entry::mode));
        self.has_same_name() && modes.old == modes.new
    }

    pub fn is_unchanged(&self) -> bool {
        self.same_content && self.has_same_name_and_mode()
    }

    pub fn lend(&self, side: Side) -> Result<&Loaded, Problem> {
        self.loaded[side].get_or_init(|| self.load(side)).as_ref().map_err(Problem::clone)
    }

    /// Gives one side's bytes away to the last consumer.
    pub fn take(&mut self, side: Side) -> Result<Loaded, Problem> {
        self.loaded[side].take().unwrap_or_else(|| self.load(side))
    }

    pub fn take_both(&mut self) -> Pair<Result<Loaded, Problem>> {
        if self.entries.both().is_some_and(|both| both.new.size > SPLIT_SIZE) {
            Pair::in_parallel(|side| self.lend(side).is_ok());
        }
        Pair::from_fn(|side| self.take(side))
    }

    fn load(&self, side: Side) -> Result<Loaded, Problem> {
        self.loader.load(side, self.entries[side], self.hashes)
    }
}
