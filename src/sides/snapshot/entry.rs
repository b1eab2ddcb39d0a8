//! One file of a snapshot, as its store's directory describes it.

use std::borrow::Cow;

use crate::packaging::install_path;
use crate::report::FileChange;

#[derive(Debug, Default)]
pub struct Entry {
    /// As Python's zipfile decodes it, which is the name that pip writes.
    pub name: String,
    /// As declared. Reading checks it.
    pub size: u64,
    /// The CRC-32, if the store knows it without reading. It can be forged, so it only ever
    /// proves that two entries differ. Only an unverified side takes it for more.
    pub fingerprint: Option<u32>,
    pub executable: bool,
    /// Whether it is a link. Its content is then its target, as in git.
    pub is_link: bool,
    pub place: Place,
    /// How many differing entries of this name come after it. pip installs the one with 0.
    pub later_copies: usize,
    /// The store's own number for it.
    pub slot: usize,
}

/// Where an entry would install.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Place {
    /// Where a wheel's member of this name does.
    #[default]
    AsNamed,
    /// At this path from the install folder, as `src/demo/a.py` does at `demo/a.py`.
    At(Box<str>),
    /// No wheel would hold it, as with a source tree's tests and `setup.py`.
    Nowhere,
    /// As `Nowhere`, but by the tree's settings and not by a guess, so no other side corrects it.
    Excluded,
}

impl Entry {
    /// A plain file that installs as it is named.
    pub fn new(name: String, size: u64, slot: usize) -> Self {
        Self { name, size, slot, ..Self::default() }
    }

    /// As git writes it.
    pub fn mode(&self) -> &'static str {
        match (self.is_link, self.executable) {
            (true, _) => FileChange::LINK_MODE,
            (false, true) => "100755",
            (false, false) => "100644",
        }
    }

    /// Its name after the last `/`. As in git, a backslash parts nothing here.
    pub fn base_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// Whether a wheel would hold it.
    pub fn installs(&self) -> bool {
        !matches!(self.place, Place::Nowhere | Place::Excluded)
    }

    /// Whether it is the source of compiled code.
    pub fn is_compiler_input(&self) -> bool {
        const EXTENSIONS: [&str; 15] = [
            "c", "cc", "cpp", "cu", "cxx", "f", "f90", "go", "h", "hpp", "pxd", "pxi", "pyx", "rs",
            "zig",
        ];
        self.name.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension))
    }

    /// Where it lands, from the install folder. One that doesn't install gives its own path.
    pub fn install_path(&self) -> Cow<'_, str> {
        match &self.place {
            Place::At(path) => Cow::Borrowed(path),
            Place::AsNamed | Place::Nowhere | Place::Excluded => install_path(&self.name),
        }
    }

    /// Whether the directory claims that the two hold the same bytes.
    pub fn has_fingerprint_of(&self, other: &Self) -> bool {
        self.fingerprint.is_some()
            && (self.fingerprint, self.size) == (other.fingerprint, other.size)
    }

    /// Whether the directory alone shows that the two hold different bytes.
    pub fn surely_differs(&self, other: &Self) -> bool {
        match (self.fingerprint, other.fingerprint) {
            (Some(own), Some(others)) if own != others => true,
            _ => self.size != other.size,
        }
    }
}

/// Looks among sorted entries for a file in a folder, after either kind of slash.
pub fn find_in<'a>(entries: &'a [Entry], folder: &str, file: &str) -> Option<&'a Entry> {
    find(entries, &format!("{folder}/{file}"))
        .or_else(|| find(entries, &format!("{folder}\\{file}")))
}

/// The last of the sorted entries that has this name.
pub fn find<'a>(entries: &'a [Entry], name: &str) -> Option<&'a Entry> {
    let after = entries.partition_point(|entry| entry.name.as_str() <= name);
    entries[..after].last().filter(|entry| entry.name == name)
}
