//! Where a snapshot's bytes come from. Whatever is read to its end is checked against its size.

use std::fmt::Debug;
use std::io::{self, Read};
use std::ops::{ControlFlow, Range};

use positioned_io::ReadAt;

use super::entry::Entry;
use crate::error::Result;
use crate::pair::Pair;
use crate::report::Problem;

const CHUNK: usize = 128 << 10;

/// What a store lends the reader of an entry to.
pub type Borrower<'a> = &'a mut dyn FnMut(&mut dyn Read) -> io::Result<()>;

/// Gives the bytes of entries to any number of threads at once.
pub trait Store: Debug + Send + Sync {
    /// Lends `read` a reader of the entry's content.
    fn open(&self, entry: &Entry, read: Borrower) -> io::Result<()>;

    /// The SHA-256 of the archive itself, in hex. It is empty if there is no archive.
    fn sha256(&self) -> Result<String> {
        Ok(String::new())
    }

    /// What a user can do about an entry that can't be read.
    fn remedy(&self) -> &'static str {
        "if a fresh download is the same, tell its publisher, and pass over it with --exclude"
    }

    /// A faster way to the whole content, if there is one. Faults are left for `open` to report.
    fn read_at_once(&self, _entry: &Entry) -> Option<Vec<u8>> {
        None
    }

    /// The entry as it is stored, so that two can be found equal without unpacking either.
    fn packed(&self, _entry: &Entry) -> Option<Packed<'_>> {
        None
    }

    /// Hears that these entries will be read, or the heads of the large ones.
    fn prefetch(&self, _entries: &[&Entry]) {}

    /// From now on holds no file open between reads, as there may be hundreds of stores like it.
    fn close_file(&mut self) {}

    /// After a scan, fails if what was read can't be relied on. It can also give a warning.
    fn confirm(&self) -> Result<Option<Problem>> {
        Ok(None)
    }
}

/// Stored bytes. Equal bytes under one method unpack to equal content.
pub struct Packed<'a> {
    /// Zip's number for the method of compression.
    pub method: u16,
    pub file: &'a dyn ReadAt,
    pub range: Range<u64>,
}

impl dyn Store + '_ {
    pub fn read(&self, entry: &Entry) -> io::Result<Vec<u8>> {
        if let Some(bytes) = self.read_at_once(entry) {
            return Ok(bytes);
        }
        let mut bytes = Vec::new();
        self.stream(entry, |chunk| {
            bytes.extend_from_slice(chunk);
            ControlFlow::Continue(())
        })?;
        Ok(bytes)
    }

    pub fn stream(
        &self,
        entry: &Entry,
        mut take: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> io::Result<()> {
        self.open(entry, &mut |reader| {
            let mut chunks = Chunks::new(reader, entry.size);
            while let Some(chunk) = chunks.next()? {
                if take(chunk).is_break() {
                    break;
                }
            }
            Ok(())
        })
    }
}

/// Only equal bytes count as the same, since a fingerprint can be forged.
pub fn same_content(stores: Pair<&dyn Store>, entries: Pair<&Entry>) -> bool {
    if entries.old.surely_differs(entries.new) {
        return false;
    }
    if let Some(packed) = Pair::from_fn(|side| stores[side].packed(entries[side])).both()
        && same_packed(&packed).unwrap_or(false)
    {
        return true;
    }
    same_unpacked(stores, entries).unwrap_or(false)
}

fn same_packed(packed: &Pair<Packed>) -> io::Result<bool> {
    let sizes = packed.as_ref().map(|packed| packed.range.end - packed.range.start);
    if packed.old.method != packed.new.method || sizes.old != sizes.new {
        return Ok(false);
    }
    let (mut old, mut new) = (Vec::new(), Vec::new());
    for offset in (0..sizes.old).step_by(CHUNK) {
        let length = (sizes.old - offset).min(CHUNK as u64) as usize;
        for (packed, buffer) in [(&packed.old, &mut old), (&packed.new, &mut new)] {
            buffer.resize(length, 0);
            packed.file.read_exact_at(packed.range.start + offset, buffer)?;
        }
        if old != new {
            return Ok(false);
        }
    }
    Ok(true)
}

fn same_unpacked(stores: Pair<&dyn Store>, entries: Pair<&Entry>) -> io::Result<bool> {
    let mut is_same = false;
    stores.old.open(entries.old, &mut |old| {
        stores.new.open(entries.new, &mut |new| {
            let mut old = Chunks::new(old, entries.old.size);
            let mut new = Chunks::new(new, entries.new.size);
            loop {
                let (old, new) = (old.next()?, new.next()?);
                is_same = old == new;
                if !is_same || old.is_none() {
                    return Ok(());
                }
            }
        })
    })?;
    Ok(is_same)
}

/// An entry being read. Every chunk but the last is full, so two entries' chunks line up.
struct Chunks<'a> {
    reader: &'a mut dyn Read,
    chunk: Vec<u8>,
    declared: u64,
    seen: u64,
}

impl<'a> Chunks<'a> {
    fn new(reader: &'a mut dyn Read, declared: u64) -> Self {
        let chunk = Vec::with_capacity(declared.min(CHUNK as u64) as usize);
        Self { reader, chunk, declared, seen: 0 }
    }

    fn next(&mut self) -> io::Result<Option<&[u8]>> {
        self.chunk.clear();
        let length = self.reader.take(CHUNK as u64).read_to_end(&mut self.chunk)?;
        self.seen += length as u64;
        if self.seen > self.declared || (length < CHUNK && self.seen < self.declared) {
            let cause = format!("it doesn't unpack to its declared {} bytes", self.declared);
            return Err(io::Error::other(cause));
        }
        Ok((length > 0).then_some(&self.chunk))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The least that a store can be: no fingerprints and no shortcuts.
    #[derive(Debug)]
    struct Memory(Vec<u8>);

    impl Store for Memory {
        fn open(&self, _: &Entry, read: Borrower) -> io::Result<()> {
            read(&mut &self.0[..])
        }
    }

    fn entry(size: usize) -> Entry {
        Entry::new("a".to_owned(), size as u64, 0)
    }

    #[test]
    fn content_decides_where_there_is_no_fingerprint() {
        let ending_in = |last: u8| Memory([vec![0; 2 * CHUNK], vec![last]].concat());
        let entry = entry(2 * CHUNK + 1);
        let same = |old, new| {
            same_content(Pair::new(&ending_in(old), &ending_in(new)), Pair::new(&entry, &entry))
        };
        assert!(same(1, 1));
        assert!(!same(1, 2));
    }

    #[test]
    fn a_wrong_size_is_an_error_and_equals_nothing() {
        let store: &dyn Store = &Memory(vec![7; 10]);
        assert_eq!(store.read(&entry(10)).unwrap(), [7; 10]);
        for entry in [entry(9), entry(11)] {
            assert!(store.read(&entry).is_err());
            assert!(!same_content(Pair::new(store, store), Pair::new(&entry, &entry)));
        }
    }
}
