//! Opens a path as a snapshot. This is the one place that chooses among the stores.

use std::path::Path;

use pep440_rs::Version;

use super::disk;
use super::snapshot::Snapshot;
use super::source::{self, Compression};
use super::wheel::{self, Refusal, Zip};
use crate::error::{Error, Result};
use crate::pair::Pair;
use crate::report::SideKind;

pub fn open(path: &Path) -> Result<Snapshot> {
    open_as(path, path)
}

pub fn open_pair(paths: Pair<&Path>) -> Result<Pair<Snapshot>> {
    let mut sides = Pair::in_parallel(|side| open(paths[side])).transpose()?;
    line_up(paths.map(Some), &mut sides)?;
    Ok(sides)
}

/// Gives the new side the version of `--next-version`. A folder's own gives way to it, since a
/// checkout often keeps its last version until the release.
pub fn set_next_version(new: &mut Snapshot, next: Option<&Version>) -> Result<()> {
    let (info, Some(next)) = (&mut new.info, next) else { return Ok(()) };
    let is_checkout = info.kind == SideKind::Folder && new.dist_info.is_empty();
    if is_checkout || info.version.is_empty() {
        info.version = next.to_string();
    } else if info.version.parse::<Version>().ok().as_ref() != Some(next) {
        return Err(Error::usage(
            format!("--next-version is {next}, but {} is version {}", info.filename, info.version),
            "leave it out; it is for a checkout, or an archive that states no version",
        ));
    }
    Ok(())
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
