//! One file of a snapshot, as its store's directory describes it.

use std::borrow::Cow;

use crate::packaging::install_path;

#[derive(Debug)]
pub struct Entry {
    /// As Python's zipfile decodes it, which is the name that pip writes.
    pub name: String,
    /// As declared. Reading checks it.
    pub size: u64,
    /// The CRC-32, if the store knows it without reading. It can be forged, so it only ever
    /// proves that two entries differ.
    pub fingerprint: Option<u32>,
    pub executable: bool,
    /// How many differing entries of this name come after it. pip installs the one with 0.
    pub later_copies: usize,
    /// The store's own number for it.
    pub slot: usize,
}

impl Entry {
    /// Where it lands, from the install folder.
    pub fn install_path(&self) -> Cow<'_, str> {
        install_path(&self.name)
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
