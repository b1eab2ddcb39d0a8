//! Reads members. Whatever is read to its end is checked against its declared size and CRC.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, Read};
use std::ops::ControlFlow;

use libdeflater::Decompressor;
use positioned_io::ReadAt;
use sha2::{Digest, Sha256};
use zip::{CompressionMethod, ZipReadOptions};

use super::cursor::Cursor;
use super::refusal::Refusal;
use super::{Archive, Member, Wheel};
use crate::error::Result;
use crate::packaging::hex;
use crate::pair::Pair;
use crate::report::Problem;

const CHUNK: usize = 128 << 10;

thread_local! {
    static INFLATER: RefCell<Decompressor> = RefCell::new(Decompressor::new());
}

impl Wheel {
    /// The whole member. The caller has checked that its declared size is fit to hold.
    pub fn read(&self, member: &Member) -> Result<Vec<u8>, Problem> {
        self.archive.read(member)
    }

    /// Hands over the member in large chunks, until its end or until `take` breaks off.
    pub fn stream(
        &self,
        member: &Member,
        take: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<(), Problem> {
        self.archive.stream(member, take)
    }

    /// Whether two members unpack to the same bytes.
    pub fn same_content(members: Pair<(&Wheel, &Member)>) -> Result<bool, Problem> {
        Archive::same_content(members.map(|(wheel, member)| (&wheel.archive, member)))
    }

    /// The SHA-256 of the archive itself.
    pub fn sha256(&self) -> Result<String> {
        let mut hasher = Sha256::new();
        let mut cursor = Cursor::new(&self.archive, 0);
        for start in (0..self.archive.size).step_by(CHUNK) {
            let chunk = cursor.slice(start, (self.archive.size - start).min(CHUNK as u64) as usize);
            hasher.update(
                chunk.map_err(|error| Refusal::from(error).explain(&self.archive.known_as))?,
            );
        }
        Ok(hex(&hasher.finalize()))
    }
}

impl Member {
    fn method(&self) -> CompressionMethod {
        self.entry.as_ref().compression()
    }

    fn compressed_size(&self) -> u64 {
        self.data.end - self.data.start
    }
}

impl Archive {
    pub(super) fn read(&self, member: &Member) -> Result<Vec<u8>, Problem> {
        if let Some(bytes) = self.inflate_at_once(member) {
            return Ok(bytes);
        }
        let mut bytes = Vec::new();
        self.stream(member, |chunk| {
            bytes.extend_from_slice(chunk);
            ControlFlow::Continue(())
        })?;
        Ok(bytes)
    }

    /// The fast way for the usual member. Anything else, faults included, is left to `stream`.
    fn inflate_at_once(&self, member: &Member) -> Option<Vec<u8>> {
        if member.method() != CompressionMethod::DEFLATE
            || member.compressed_size() > 2 * member.size + 64
        {
            return None;
        }
        let mut compressed = vec![0; member.compressed_size() as usize];
        self.file.read_exact_at(member.data.start, &mut compressed).ok()?;
        let mut bytes = vec![0; member.size as usize];
        let length = INFLATER
            .with_borrow_mut(|inflater| inflater.deflate_decompress(&compressed, &mut bytes));
        (length.ok()? == bytes.len() && crc32fast::hash(&bytes) == member.crc).then_some(bytes)
    }

    fn stream(
        &self,
        member: &Member,
        mut take: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<(), Problem> {
        let mut cursor = Cursor::new(self, 0);
        let mut chunks = Chunks::open(self, member, &mut cursor)?;
        while let Some(chunk) = chunks.next()? {
            if take(chunk).is_break() {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn same_content(sides: Pair<(&Archive, &Member)>) -> Result<bool, Problem> {
        let Pair { old, new } = sides.map(|(_, member)| member);
        if (old.size, old.crc) != (new.size, new.crc) {
            return Ok(false);
        }
        // A CRC can be forged, so only equal bytes count as unchanged.
        if old.method() == new.method() && Self::same_compressed_bytes(sides).unwrap_or(false) {
            return Ok(true);
        }
        let mut cursors = sides.map(|(archive, _)| Cursor::new(archive, 0));
        let mut old = Chunks::open(sides.old.0, old, &mut cursors.old)?;
        let mut new = Chunks::open(sides.new.0, new, &mut cursors.new)?;
        loop {
            match (old.next()?, new.next()?) {
                (None, None) => return Ok(true),
                (old, new) if old != new => return Ok(false),
                _ => {}
            }
        }
    }

    fn same_compressed_bytes(sides: Pair<(&Archive, &Member)>) -> io::Result<bool> {
        let size = sides.old.1.compressed_size();
        if size != sides.new.1.compressed_size() {
            return Ok(false);
        }
        let mut cursors = sides.map(|(archive, _)| Cursor::new(archive, 0));
        for offset in (0..size).step_by(CHUNK) {
            let length = (size - offset).min(CHUNK as u64) as usize;
            let old = cursors.old.slice(sides.old.1.data.start + offset, length)?;
            if old != cursors.new.slice(sides.new.1.data.start + offset, length)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn corrupt(&self, member: &Member, cause: impl Display) -> Problem {
        let message = format!(
            "{} in {} cannot be read: {cause}; if a fresh download is the same, tell its publisher, and pass over it with --exclude",
            member.name,
            self.filename(),
        );
        Problem::new("corrupt-member", message).at(&member.name)
    }
}

/// A member being unpacked. Every chunk but the last is full, so two members' chunks line up.
struct Chunks<'a> {
    archive: &'a Archive,
    member: &'a Member,
    reader: Box<dyn Read + 'a>,
    chunk: Vec<u8>,
    unpacked: u64,
}

impl<'a> Chunks<'a> {
    fn open(
        archive: &'a Archive,
        member: &'a Member,
        cursor: &'a mut Cursor,
    ) -> Result<Self, Problem> {
        let reader = member.entry.as_ref().with_reader(cursor, ZipReadOptions::new());
        let reader = Box::new(reader.map_err(|error| archive.corrupt(member, error))?);
        let chunk = Vec::with_capacity(member.size.min(CHUNK as u64) as usize);
        Ok(Self { archive, member, reader, chunk, unpacked: 0 })
    }

    fn next(&mut self) -> Result<Option<&[u8]>, Problem> {
        let corrupt = |cause: &dyn Display| self.archive.corrupt(self.member, cause);
        self.chunk.clear();
        let mut limited = (&mut self.reader).take(CHUNK as u64);
        let length = limited.read_to_end(&mut self.chunk).map_err(|error| corrupt(&error))?;
        self.unpacked += length as u64;
        if self.unpacked > self.member.size || (length < CHUNK && self.unpacked < self.member.size)
        {
            return Err(corrupt(&format!(
                "it doesn't unpack to its declared {} bytes",
                self.member.size
            )));
        }
        Ok((length > 0).then_some(&self.chunk))
    }
}
