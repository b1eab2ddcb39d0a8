//! A zip as a store. Whatever is read to its end is checked against its CRC.

use std::cell::RefCell;
use std::io;
use std::ops::Range;
use std::path::PathBuf;

use libdeflater::Decompressor;
use zip::read::OwnedZipFileEntry;
use zip::{CompressionMethod, ZipReadOptions};

use super::cursor::{Archive, Cursor};
use super::refusal::Refusal;
use crate::error::Result;
use crate::sides::snapshot::{Borrower, Entry, Packed, Store};

thread_local! {
    static INFLATER: RefCell<Decompressor> = RefCell::new(Decompressor::new());
}

#[derive(Debug)]
pub struct ZipStore {
    pub archive: Archive,
    /// What errors call it.
    pub known_as: PathBuf,
    /// In the order of the central directory, which an entry's `slot` counts in.
    pub slots: Vec<Slot>,
}

/// Where one member is in the archive, and how it is packed.
#[derive(Debug)]
pub struct Slot {
    pub record: OwnedZipFileEntry,
    /// Where its compressed bytes are.
    pub data: Range<u64>,
}

impl ZipStore {
    /// Whether its mode marks a symbolic link. In a wheel, installers take no notice of that.
    pub fn is_link(&self, entry: &Entry) -> bool {
        let mode = self.slots[entry.slot].record.as_ref().external_attributes() >> 16;
        mode & 0o170_000 == 0o120_000
    }
}

impl Store for ZipStore {
    fn open(&self, entry: &Entry, read: Borrower) -> io::Result<()> {
        let mut cursor = Cursor::new(&self.archive, 0);
        let record = self.slots[entry.slot].record.as_ref();
        let reader = record.with_reader(&mut cursor, ZipReadOptions::new());
        read(&mut reader.map_err(io::Error::other)?)
    }

    fn sha256(&self) -> Result<String> {
        self.archive.sha256().map_err(|error| Refusal::from(error).explain(&self.known_as))
    }

    fn close_file(&mut self) {
        self.archive.close_file();
    }

    fn read_at_once(&self, entry: &Entry) -> Option<Vec<u8>> {
        let Slot { record, data } = &self.slots[entry.slot];
        let compressed_size = data.end - data.start;
        if record.as_ref().compression() != CompressionMethod::DEFLATE
            || compressed_size > 2 * entry.size + 64
        {
            return None;
        }
        let mut compressed = vec![0; compressed_size as usize];
        self.archive.file.read_exact_at(data.start, &mut compressed).ok()?;
        let mut bytes = vec![0; entry.size as usize];
        let length = INFLATER
            .with_borrow_mut(|inflater| inflater.deflate_decompress(&compressed, &mut bytes))
            .ok()?;
        let is_sound = length == bytes.len() && Some(crc32fast::hash(&bytes)) == entry.fingerprint;
        is_sound.then_some(bytes)
    }

    fn packed(&self, entry: &Entry) -> Option<Packed<'_>> {
        let Slot { record, data } = &self.slots[entry.slot];
        #[expect(deprecated, reason = "the only way to a method's number")]
        let method = record.as_ref().compression().to_u16();
        Some(Packed { method, file: &*self.archive.file, range: data.clone() })
    }
}
