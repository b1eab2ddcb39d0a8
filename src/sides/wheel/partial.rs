//! A wheel that stays on its server, of which only the parts that are read get fetched.
//!
//! Only the directory is checked when it opens. A member's own header is checked when it is read.

use std::fmt::Debug;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use positioned_io::ReadAt;
use zip::ZipReadOptions;

use super::cursor::{Archive, Cursor};
use super::directory::{self, LocalHeaders};
use super::refusal::Refusal;
use super::store::Slot;
use super::{headers, identity};
use crate::error::Result;
use crate::limits;
use crate::report::Problem;
use crate::sides::snapshot::{self, Borrower, Entry, Snapshot, Store};

/// Enough packed bytes for the first chunk of a member, even if it doesn't compress.
const HEAD: u64 = 160 << 10;
/// Holds the end record, and the whole directory of most wheels.
const TAIL: u64 = 64 << 10;
const LONGEST_READ_AHEAD: u64 = 16 << 20;
/// Without a bound, the search for a missing end record would fetch the whole file backwards.
const DIRECTORY_FETCHES: usize = 12;
/// The directory doesn't give the length of the extra field in a member's own header.
const USUAL_EXTRA_FIELD: u64 = 128;

/// A file elsewhere. Only what was fetched can be read.
pub trait RemoteFile: ReadAt + Debug + Send + Sync {
    fn length(&self) -> u64;

    fn holds(&self, position: u64) -> bool;

    /// Fetches whatever it lacks of these ranges. After one failure, all calls fail.
    fn fetch(&self, ranges: &[Range<u64>]) -> Result<()>;

    /// Fails if any fetch did, or if the file has changed, as a change within `telltale` shows.
    /// Gives a warning if the whole file had to be fetched.
    fn confirm(&self, telltale: Range<u64>) -> Result<Option<Problem>>;
}

/// `None` if it is no sound wheel, for which a whole download gives the better error.
pub fn open_remote(file: Arc<dyn RemoteFile>, filename: &str) -> Result<Option<Snapshot>> {
    let tail = file.length().saturating_sub(TAIL)..file.length();
    file.fetch(std::slice::from_ref(&tail))?;
    match snapshot_of(file.clone(), filename) {
        Ok(snapshot) => Ok(Some(snapshot)),
        Err(_) => file.confirm(tail).map(|_| None),
    }
}

fn snapshot_of(file: Arc<dyn RemoteFile>, filename: &str) -> Result<Snapshot, Refusal> {
    let (size, mut warnings) = (file.length(), Vec::new());
    let archive = Reader::archive(&file, Purpose::Directory(AtomicUsize::new(0)));
    let (entries, slots) =
        directory::list(&archive, filename, LocalHeaders::Unread, &mut warnings)?;
    let store = RemoteStore { file, slots };
    let entries = snapshot::tidy(&store, filename, entries, &mut warnings);
    let (mut info, dist_info) =
        identity::identify(&store, size, filename.to_owned(), &entries, &mut warnings)?;
    info.verified = false;
    let store = Box::new(store);
    Ok(Snapshot::new(info, dist_info, entries, warnings, store))
}

#[derive(Debug)]
struct RemoteStore {
    file: Arc<dyn RemoteFile>,
    slots: Vec<Slot>,
}

impl RemoteStore {
    /// About where the member's header and data are.
    fn extent(&self, entry: &Entry) -> Range<u64> {
        let Slot { record, data } = &self.slots[entry.slot];
        let unknown = entry.name.len() as u64 + USUAL_EXTRA_FIELD;
        record.as_ref().header_start()..data.end.saturating_add(unknown)
    }
}

impl Store for RemoteStore {
    fn open(&self, entry: &Entry, read: Borrower) -> io::Result<()> {
        let archive = Reader::archive(&self.file, Purpose::Member(self.extent(entry)));
        let mut cursor = Cursor::new(&archive, 0);
        let record = self.slots[entry.slot].record.as_ref();
        headers::check_local_header(&mut cursor, &record, &entry.name)
            .map_err(|refusal| io::Error::other(refusal.explain(Path::new("the wheel"))))?;
        let reader = record.with_reader(&mut cursor, ZipReadOptions::new());
        read(&mut reader.map_err(io::Error::other)?)
    }

    fn prefetch(&self, entries: &[&Entry]) {
        let wanted = |entry: &&Entry| {
            let Range { start, end } = self.extent(entry);
            let is_large = entry.size > limits::PARTIAL_BINARY_SIZE;
            start..if is_large { end.min(start.saturating_add(HEAD)) } else { end }
        };
        // The file keeps a failure for `confirm`.
        let _ = self.file.fetch(&Vec::from_iter(entries.iter().map(wanted)));
    }

    fn confirm(&self) -> Result<Option<Problem>> {
        let first = self.slots.first().map(|slot| slot.record.as_ref().central_header_start());
        self.file.confirm(first.unwrap_or(0)..self.file.length())
    }
}

/// Fetches what a read lacks, and as much beyond as its purpose is likely to need.
struct Reader {
    file: Arc<dyn RemoteFile>,
    purpose: Purpose,
}

enum Purpose {
    /// With the number of fetches so far.
    Directory(AtomicUsize),
    Member(Range<u64>),
}

impl Reader {
    fn archive(file: &Arc<dyn RemoteFile>, purpose: Purpose) -> Archive {
        Archive {
            size: file.length(),
            path: None,
            file: Box::new(Self { file: file.clone(), purpose }),
        }
    }

    fn read_ahead(&self, position: u64) -> io::Result<u64> {
        match &self.purpose {
            Purpose::Directory(fetches) => {
                if fetches.fetch_add(1, Ordering::Relaxed) >= DIRECTORY_FETCHES {
                    return Err(io::Error::other("its directory is not at its end"));
                }
                Ok(LONGEST_READ_AHEAD)
            }
            // It doubles, so a reader that stops early has wasted no more than it read.
            Purpose::Member(extent) => {
                let ahead = position.saturating_sub(extent.start).clamp(HEAD, LONGEST_READ_AHEAD);
                Ok(ahead.min(extent.end.saturating_sub(position)).max(1))
            }
        }
    }
}

impl ReadAt for Reader {
    fn read_at(&self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.file.holds(position) {
            let wanted = position..position.saturating_add(self.read_ahead(position)?);
            self.file.fetch(&[wanted]).map_err(io::Error::other)?;
        }
        self.file.read_at(position, buffer)
    }
}
