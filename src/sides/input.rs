//! Opens a path as a snapshot. This is the one place that chooses among the stores.

use std::path::Path;

use super::disk;
use super::snapshot::Snapshot;
use super::source::{self, Compression};
use super::wheel::{self, Refusal, Zip};
use crate::error::Result;
use crate::pair::Pair;

pub fn open(path: &Path) -> Result<Snapshot> {
    open_as(path, path)
}

pub fn open_pair(paths: Pair<&Path>) -> Result<Pair<Snapshot>> {
    let mut sides = Pair::in_parallel(|side| open(paths[side])).transpose()?;
    line_up(paths.map(Some), &mut sides)?;
    Ok(sides)
}

/// An installed copy needs the wheel that it is compared with, to undo what its installer did.
pub fn line_up(paths: Pair<Option<&Path>>, sides: &mut Pair<Snapshot>) -> Result<()> {
    let Pair { old, new } = sides;
    match paths.map(|path| path.filter(|path| disk::installed::is_named_by(path))) {
        Pair { old: Some(path), .. } => disk::installed::line_up(path, old, new),
        Pair { new: Some(path), .. } => disk::installed::line_up(path, new, old),
        _ => Ok(()),
    }
}

/// Opens what the user knows by another name than its path, such as a wheel in the cache.
pub fn open_as(path: &Path, known_as: &Path) -> Result<Snapshot> {
    if disk::installed::is_named_by(path) {
        return disk::installed::open(path, None);
    }
    if path.is_dir() {
        return disk::folder::open(path);
    }
    open_archive(path, known_as).map_err(|refusal| refusal.explain(known_as))
}

/// Its content decides what it is, except that what is named as a wheel must be one.
fn open_archive(path: &Path, known_as: &Path) -> Result<Snapshot, Refusal> {
    let archive = wheel::archive_at(path)?;
    let is_named_wheel = known_as.extension().is_some_and(|end| end.eq_ignore_ascii_case("whl"));
    if !is_named_wheel && let Some(compression) = Compression::of(&archive) {
        return source::open_tar(archive, compression, known_as);
    }
    let zip = Zip::open(archive, known_as)?;
    if is_named_wheel || zip.is_built() { zip.into_wheel() } else { source::open_zip(zip) }
}
