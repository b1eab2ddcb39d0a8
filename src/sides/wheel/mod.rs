//! Opens a wheel as a [`Snapshot`].
//!
//! An `Archive` is bytes that can be read at any offset. `directory` lists its members, and with
//! `headers` refuses a zip that installers could unpack differently. `identity` says which project
//! it is, and `ZipStore` then serves the members. Each reason to refuse a file is a `Refusal`.

mod cursor;
mod directory;
mod headers;
mod identity;
#[cfg(feature = "index")]
mod partial;
mod refusal;
mod store;

use std::fs::File;
use std::path::Path;

use positioned_io::RandomAccessFile;

use super::snapshot::{self, Entry, Snapshot};
use crate::report::Problem;
pub use cursor::{Archive, Cursor};
use directory::LocalHeaders;
pub use identity::unpacked;
#[cfg(feature = "index")]
pub use partial::{RemoteFile, open_remote};
pub use refusal::Refusal;
use store::ZipStore;

pub fn archive_at(path: &Path) -> Result<Archive, Refusal> {
    // This comes before opening, because opening a pipe waits for its writer.
    let metadata = std::fs::metadata(path)?;
    if metadata.is_dir() {
        return Err(Refusal::Folder);
    }
    if !metadata.is_file() {
        return Err(Refusal::NotSeekable);
    }
    let file = RandomAccessFile::try_new(File::open(path)?)?;
    Ok(Archive { file: Box::new(file), size: metadata.len(), path: Some(path.to_owned()) })
}

/// A sound zip and its members, which may be a wheel or a source tree.
pub struct Zip {
    pub store: ZipStore,
    pub entries: Vec<Entry>,
    pub warnings: Vec<Problem>,
}

impl Zip {
    /// Errors and the report call it `known_as`.
    pub fn open(archive: Archive, known_as: &Path) -> Result<Self, Refusal> {
        let mut warnings = Vec::new();
        let (entries, slots) =
            directory::list(&archive, &filename(known_as), LocalHeaders::Checked, &mut warnings)?;
        let store = ZipStore { archive, known_as: known_as.to_owned(), slots };
        Ok(Self { store, entries, warnings })
    }

    /// Whether it has the metadata folder of a wheel or an egg at its root.
    pub fn is_built(&self) -> bool {
        let mut roots = self.entries.iter().filter_map(|entry| entry.name.split_once(['/', '\\']));
        roots.any(|(root, _)| root.ends_with(".dist-info") || root == "EGG-INFO")
    }

    pub fn into_wheel(self) -> Result<Snapshot, Refusal> {
        let Self { store, entries, mut warnings } = self;
        let filename = filename(&store.known_as);
        let entries = snapshot::tidy(&store, &filename, entries, &mut warnings);
        let (info, dist_info) =
            identity::identify(&store, store.archive.size, filename, &entries, &mut warnings)?;
        let store = Box::new(store);
        Ok(Snapshot::new(info, dist_info, entries, warnings, store))
    }
}

fn filename(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
