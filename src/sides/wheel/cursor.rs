//! An archive that threads share, and a private position in it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;

use positioned_io::ReadAt;
use sha2::{Digest, Sha256};

use crate::packaging::hex;

const HASHED_AT_ONCE: u64 = 128 << 10;

/// Bytes that any number of threads can read at once, at any offset.
pub struct Archive {
    pub file: Box<dyn ReadAt + Send + Sync>,
    pub size: u64,
    /// Where it is, if it is a file on disk.
    pub path: Option<PathBuf>,
}

/// A file that is open only while it is read.
struct Reopened(PathBuf);

impl ReadAt for Reopened {
    fn read_at(&self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        File::open(&self.0)?.read_at(position, buffer)
    }
}

impl Archive {
    pub fn close_file(&mut self) {
        if let Some(path) = &self.path {
            self.file = Box::new(Reopened(path.clone()));
        }
    }

    pub fn sha256(&self) -> io::Result<String> {
        let mut hasher = Sha256::new();
        let mut cursor = Cursor::new(self, 0);
        for start in (0..self.size).step_by(HASHED_AT_ONCE as usize) {
            hasher.update(cursor.slice(start, (self.size - start).min(HASHED_AT_ONCE) as usize)?);
        }
        Ok(hex(&hasher.finalize()))
    }
}

impl std::fmt::Debug for Archive {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "an archive of {} bytes", self.size)
    }
}

/// Unlike `BufReader`, it keeps its buffer across seeks: the zip crate seeks before every header.
pub struct Cursor<'a> {
    archive: &'a Archive,
    position: u64,
    buffer: Vec<u8>,
    buffer_start: u64,
    read_ahead: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(archive: &'a Archive, read_ahead: usize) -> Self {
        Self { archive, position: 0, buffer: Vec::new(), buffer_start: 0, read_ahead }
    }

    /// The bytes at `start`, or an error if the file ends before `length` of them.
    pub fn slice(&mut self, start: u64, length: usize) -> io::Result<&[u8]> {
        let available = self.archive.size.saturating_sub(start);
        if available < length as u64 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let buffered = self.buffer_start..=self.buffer_start + self.buffer.len() as u64;
        if !buffered.contains(&start) || !buffered.contains(&(start + length as u64)) {
            self.buffer.resize(available.min(length.max(self.read_ahead) as u64) as usize, 0);
            self.buffer_start = start;
            self.archive
                .file
                .read_exact_at(start, &mut self.buffer)
                .inspect_err(|_| self.buffer.clear())?;
        }
        Ok(&self.buffer[(start - self.buffer_start) as usize..][..length])
    }
}

impl Read for Cursor<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.archive.size.saturating_sub(self.position).min(out.len() as u64) as usize;
        out[..length].copy_from_slice(self.slice(self.position, length)?);
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for Cursor<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.archive.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
