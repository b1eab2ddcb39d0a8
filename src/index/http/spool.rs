//! The blocks of a remote file that have arrived, kept in a file that has no name.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use positioned_io::{RandomAccessFile, ReadAt, WriteAt};

const BLOCK: u64 = 8 << 10;
/// A shorter gap between two ranges costs less than another request.
const JOINED_GAP: u64 = 64 << 10;
/// This bounds what is held in memory, and what a reply that is cut short wastes.
const LONGEST_REQUEST: u64 = 4 << 20;

#[derive(Debug)]
pub struct Spool {
    file: RandomAccessFile,
    /// Where each block is in `file`, by its number. Not every file system has sparse files.
    places: Mutex<HashMap<u64, u64>>,
    /// Of the remote file.
    pub length: u64,
}

impl Spool {
    pub fn new(file: File, length: u64) -> io::Result<Self> {
        Ok(Self { file: RandomAccessFile::try_new(file)?, places: Mutex::default(), length })
    }

    pub fn holds(&self, position: u64) -> bool {
        self.places().contains_key(&(position / BLOCK))
    }

    /// The requests that would bring what it lacks of these ranges.
    pub fn requests_for(&self, ranges: &[Range<u64>]) -> Vec<Range<u64>> {
        let places = self.places();
        let blocks =
            |range: &Range<u64>| range.start / BLOCK..range.end.min(self.length).div_ceil(BLOCK);
        let missing: BTreeSet<u64> =
            ranges.iter().flat_map(blocks).filter(|block| !places.contains_key(block)).collect();
        let mut requests: Vec<Range<u64>> = Vec::new();
        for start in missing.into_iter().map(|block| block * BLOCK) {
            let end = (start + BLOCK).min(self.length);
            match requests.last_mut() {
                Some(last)
                    if start - last.end <= JOINED_GAP && end - last.start <= LONGEST_REQUEST =>
                {
                    last.end = end;
                }
                _ => requests.push(start..end),
            }
        }
        requests
    }

    /// Keeps the reply to a request, and says whether it agrees with what was already here.
    pub fn keep(&self, start: u64, bytes: &[u8]) -> io::Result<bool> {
        let mut places = self.places();
        for (number, block) in (start / BLOCK..).zip(bytes.chunks(BLOCK as usize)) {
            if let Some(&place) = places.get(&number) {
                let mut held = vec![0; block.len()];
                self.file.read_exact_at(place, &mut held)?;
                if held != block {
                    return Ok(false);
                }
            } else {
                let place = places.len() as u64 * BLOCK;
                (&self.file).write_all_at(place, block)?;
                places.insert(number, place);
            }
        }
        Ok(true)
    }

    /// Requests that bring all of a range again.
    pub fn requests_over(&self, range: Range<u64>) -> Vec<Range<u64>> {
        let starts = (range.start / BLOCK * BLOCK..range.end).step_by(LONGEST_REQUEST as usize);
        starts.map(|start| start..(start + LONGEST_REQUEST).min(self.length)).collect()
    }

    fn places(&self) -> MutexGuard<'_, HashMap<u64, u64>> {
        self.places.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ReadAt for Spool {
    fn read_at(&self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let place = self.places().get(&(position / BLOCK)).copied();
        let place = place.ok_or(io::ErrorKind::UnexpectedEof)?;
        let left = (BLOCK - position % BLOCK).min(self.length.saturating_sub(position));
        let length = buffer.len().min(left as usize);
        self.file.read_at(place + position % BLOCK, &mut buffer[..length])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_ranges_are_joined_long_ones_are_split_and_nothing_is_asked_for_twice() {
        const MIB: u64 = 1 << 20;
        let spool = Spool::new(tempfile::tempfile().unwrap(), 6 * MIB + 5).unwrap();
        let wanted = [MIB..u64::MAX, 3 * BLOCK..3 * BLOCK + 1, 1..2];
        let far = [MIB..5 * MIB, 5 * MIB..6 * MIB + 5];
        let requests = spool.requests_for(&wanted);
        assert_eq!((&requests[0], &requests[1..]), (&(0..4 * BLOCK), &far[..]));
        assert!(spool.keep(0, &[7; 4 * BLOCK as usize]).unwrap());
        assert_eq!(spool.requests_for(&wanted), far);
        assert!(!spool.keep(BLOCK, &[8; BLOCK as usize]).unwrap());
    }
}
