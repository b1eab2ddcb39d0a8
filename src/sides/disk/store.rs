//! Files on disk as a store.

use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use super::unreadable;
use crate::error::{Error, Result};
use crate::limits;
use crate::report::Problem;
use crate::sides::snapshot::{Borrower, Entry, Store};

#[derive(Debug, Default)]
pub struct DiskStore(Vec<Content>);

#[derive(Debug)]
enum Content {
    File(PathBuf),
    Held(Vec<u8>),
}

impl Store for DiskStore {
    fn open(&self, entry: &Entry, read: Borrower) -> io::Result<()> {
        match &self.0[entry.slot] {
            Content::File(path) => read(&mut File::open(path)?),
            Content::Held(bytes) => read(&mut &bytes[..]),
        }
    }

    fn remedy(&self) -> &'static str {
        "check its permissions and that nothing is changing it, or pass over it with --exclude"
    }
}

/// A store that is being filled, with its entries.
#[derive(Default)]
pub struct Listing {
    /// What messages call the side.
    pub filename: String,
    pub store: DiskStore,
    pub entries: Vec<Entry>,
    pub warnings: Vec<Problem>,
    pub size: u64,
}

impl Listing {
    pub fn new(filename: String) -> Self {
        Self { filename, ..Self::default() }
    }

    /// Gives the new entry, unless the path is neither a file nor a link.
    pub fn add(&mut self, name: String, path: &Path) -> Result<Option<&mut Entry>> {
        let metadata = path.symlink_metadata().map_err(|error| unreadable(path, &error))?;
        if metadata.is_symlink() {
            let target = path.read_link().map_err(|error| unreadable(path, &error))?;
            let entry = self.hold(name, target.into_os_string().into_encoded_bytes())?;
            entry.is_link = true;
            return Ok(Some(entry));
        }
        if !metadata.is_file() {
            // Opening a pipe would wait for a writer.
            let message =
                format!("{name} in {} is a pipe, socket or device, and is left out", self.filename);
            self.warnings.push(Problem::new("special-file", message).at(&name));
            return Ok(None);
        }
        let entry = self.push(name, metadata.len(), Content::File(path.to_owned()))?;
        entry.executable = is_executable(&metadata);
        Ok(Some(entry))
    }

    /// Adds an entry whose content is not that of a file.
    pub fn hold(&mut self, name: String, bytes: Vec<u8>) -> Result<&mut Entry> {
        self.push(name, bytes.len() as u64, Content::Held(bytes))
    }

    fn push(&mut self, name: String, size: u64, content: Content) -> Result<&mut Entry> {
        let slot = self.entries.len();
        self.size = self.size.saturating_add(size);
        if slot == limits::MEMBERS || self.size > limits::UNPACKED_SIZE {
            let message = format!(
                "{} is over the limit of {} files or {} GiB",
                self.filename,
                limits::MEMBERS,
                limits::UNPACKED_SIZE >> 30
            );
            let hint = "name the project's own folder, and list its bulk in .gitignore";
            return Err(Error::input(message, hint));
        }
        self.store.0.push(content);
        self.entries.push(Entry::new(name, size, slot));
        Ok(&mut self.entries[slot])
    }
}

/// As in git, the owner's bit decides.
#[cfg(unix)]
fn is_executable(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &Metadata) -> bool {
    false
}
