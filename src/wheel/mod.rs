//! Opens a wheel as a [`Snapshot`].
//!
//! An `Archive` is bytes that can be read at any offset. `directory` lists its members, and with
//! `headers` refuses a zip that installers could unpack differently. `identity` says which project
//! it is, and `ZipStore` then serves the members. Each reason to refuse a file is a `Refusal`.

mod cursor;
mod directory;
mod headers;
mod identity;
mod refusal;
mod store;

use std::fs::File;
use std::path::Path;

use positioned_io::RandomAccessFile;

use crate::error::Result;
use crate::snapshot::{self, Snapshot};
use cursor::Archive;
use refusal::Refusal;
use store::ZipStore;

/// Errors and the report call it `known_as`.
pub fn open(path: &Path, known_as: &Path) -> Result<Snapshot> {
    let opened = archive_at(path).and_then(|archive| snapshot_of(archive, known_as));
    opened.map_err(|refusal| refusal.explain(known_as))
}

fn archive_at(path: &Path) -> Result<Archive, Refusal> {
    // This comes before opening, because opening a pipe waits for its writer.
    let metadata = std::fs::metadata(path)?;
    if metadata.is_dir() {
        return Err(Refusal::Folder);
    }
    if !metadata.is_file() {
        return Err(Refusal::NotSeekable);
    }
    let file = RandomAccessFile::try_new(File::open(path)?)?;
    Ok(Archive { file: Box::new(file), size: metadata.len() })
}

fn snapshot_of(archive: Archive, known_as: &Path) -> Result<Snapshot, Refusal> {
    let filename = known_as.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut warnings = Vec::new();
    let (entries, slots) = directory::list(&archive, &filename, &mut warnings)?;
    let store = ZipStore { archive, known_as: known_as.to_owned(), slots };
    let entries = snapshot::tidy(&store, &filename, entries, &mut warnings);
    let (info, dist_info) = identity::identify(&store, filename, &entries, &mut warnings)?;
    Ok(Snapshot {
        info,
        dist_info,
        stated_metadata: None,
        entries,
        warnings,
        store: Box::new(store),
    })
}
