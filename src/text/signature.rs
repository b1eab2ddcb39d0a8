//! Git's measure of how alike two files are, which decides renames.
//!
//! A file is cut after each newline and each 64 bytes. The score is the bytes in pieces that both
//! files have, over the size of the larger. Pieces are hashed as git hashes them, so that a file
//! right at the threshold falls on the same side of it.

use std::collections::HashMap;

use crate::report::Pair;

const PIECE_BYTES: u32 = 64;
const BUCKETS: u32 = 107_927;

/// Similarity in git's own units.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(u64);

impl Score {
    pub const EQUAL: Self = Self(60_000);

    pub fn from_percent(percent: u8) -> Self {
        Self(u64::from(percent) * Self::EQUAL.0 / 100)
    }

    pub fn percent(self) -> u8 {
        (self.0 * 100 / Self::EQUAL.0) as u8
    }

    pub fn halfway_to_equal(self) -> Self {
        Self(self.0.midpoint(Self::EQUAL.0))
    }

    /// The most that files of these sizes can score.
    pub fn ceiling(sizes: Pair<u64>) -> Self {
        Self::of_shared(sizes.old.min(sizes.new), sizes)
    }

    fn of_shared(bytes: u64, sizes: Pair<u64>) -> Self {
        Self(bytes * Self::EQUAL.0 / sizes.old.max(sizes.new).max(1))
    }
}

#[derive(Debug)]
pub struct Signature {
    size: u64,
    /// The bytes that fell in each bucket, in bucket order.
    buckets: Vec<(u32, u32)>,
}

impl Signature {
    pub fn score(&self, other: &Self) -> Score {
        let (mut ours, mut theirs, mut shared) = (0, 0, 0);
        while let (Some(a), Some(b)) = (self.buckets.get(ours), other.buckets.get(theirs)) {
            shared += if a.0 == b.0 { u64::from(a.1.min(b.1)) } else { 0 };
            ours += usize::from(a.0 <= b.0);
            theirs += usize::from(b.0 <= a.0);
        }
        Score::of_shared(shared, Pair::new(self.size, other.size))
    }
}

/// Takes a file in chunks, so that a large one is never held.
#[derive(Default)]
pub struct SignatureBuilder {
    is_text: bool,
    size: u64,
    buckets: HashMap<u32, u32>,
    hash: u64,
    piece_length: u32,
    /// In text, a CR counts only once the next byte shows that it is no line ending.
    held_cr: bool,
}

impl SignatureBuilder {
    /// The first chunk must be long enough to tell text from binary.
    pub fn update(&mut self, chunk: &[u8]) {
        if self.size == 0 {
            self.is_text = !super::is_binary(chunk);
        }
        self.size += chunk.len() as u64;
        for &byte in chunk {
            if self.held_cr && byte != b'\n' {
                self.push(b'\r');
            }
            self.held_cr = self.is_text && byte == b'\r';
            if !self.held_cr {
                self.push(byte);
            }
        }
    }

    pub fn finish(mut self) -> Signature {
        if self.held_cr {
            self.push(b'\r');
        }
        self.end_piece();
        let mut buckets: Vec<_> = self.buckets.into_iter().collect();
        buckets.sort_unstable();
        Signature { size: self.size, buckets }
    }

    #[inline]
    fn push(&mut self, byte: u8) {
        self.hash = self.hash.rotate_left(7).wrapping_add(u64::from(byte) << 32);
        self.piece_length += 1;
        if byte == b'\n' || self.piece_length == PIECE_BYTES {
            self.end_piece();
        }
    }

    fn end_piece(&mut self) {
        let (high, low) = ((self.hash >> 32) as u32, self.hash as u32);
        let bytes =
            self.buckets.entry(high.wrapping_add(low.wrapping_mul(0x61)) % BUCKETS).or_default();
        *bytes = bytes.saturating_add(self.piece_length);
        (self.hash, self.piece_length) = (0, 0);
    }
}
