//! Opens a path as a snapshot. This is the one place that chooses among the stores.

use std::path::Path;

use crate::error::Result;
use crate::pair::Pair;
use crate::snapshot::Snapshot;
use crate::wheel;

pub fn open(path: &Path) -> Result<Snapshot> {
    open_as(path, path)
}

pub fn open_pair(paths: Pair<&Path>) -> Result<Pair<Snapshot>> {
    Pair::in_parallel(|side| open(paths[side])).transpose()
}

/// Opens what the user knows by another name than its path, such as a wheel in the cache.
pub fn open_as(path: &Path, known_as: &Path) -> Result<Snapshot> {
    wheel::open(path, known_as)
}
