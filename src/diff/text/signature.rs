//! Git's measure of how alike two files are, which decides renames.
//!
//! A file is cut after each newline and each 64 bytes. The score is the bytes in pieces that both
//! files have, over the size of the larger. Pieces are hashed as git hashes them, so that a file
//! right at the threshold falls on the same side of it.

use std::borrow::Cow;

use super::lines::newline_mask;
use crate::pair::Pair;
use crate::text::bytes::is_binary;

const PIECE_BYTES: usize = 64;
/// Each step of a hash waits for the last, so this many pieces are hashed side by side.
const LANES: usize = 4;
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
pub struct SignatureBuilder {
    is_text: bool,
    size: u64,
    /// Each piece's bucket and length, or for a large file, each bucket's total at its own place.
    buckets: Vec<(u32, u32)>,
    is_dense: bool,
    /// The start of a piece that the last chunk didn't finish.
    unfinished: Vec<u8>,
}

impl SignatureBuilder {
    pub fn new(expected_size: u64) -> Self {
        let is_dense = expected_size > 4 * u64::from(BUCKETS);
        let buckets =
            if is_dense { (0..BUCKETS).map(|bucket| (bucket, 0)).collect() } else { Vec::new() };
        Self { is_text: false, size: 0, buckets, is_dense, unfinished: Vec::new() }
    }

    /// The first chunk must be long enough to tell text from binary.
    pub fn update(&mut self, chunk: &[u8]) {
        if self.size == 0 {
            self.is_text = !is_binary(chunk);
        }
        self.size += chunk.len() as u64;
        let joined = if self.unfinished.is_empty() {
            Cow::Borrowed(chunk)
        } else {
            [&self.unfinished, chunk].concat().into()
        };
        // One byte to spare, to see whether a CR is followed by a newline.
        self.unfinished = self.cut(&joined, PIECE_BYTES + 1).to_vec();
    }

    pub fn finish(mut self) -> Signature {
        let unfinished = std::mem::take(&mut self.unfinished);
        self.cut(&unfinished, 1);
        self.buckets.retain(|&(_, bytes)| bytes > 0);
        self.buckets.sort_unstable_by_key(|&(bucket, _)| bucket);
        self.buckets.dedup_by(|later, first| {
            let is_same_bucket = later.0 == first.0;
            if is_same_bucket {
                first.1 += later.1;
            }
            is_same_bucket
        });
        self.buckets.shrink_to_fit();
        Signature { size: self.size, buckets: self.buckets }
    }

    /// Takes pieces while `least` bytes are left, and gives the rest.
    fn cut<'a>(&mut self, mut rest: &'a [u8], least: usize) -> &'a [u8] {
        let mut full = Vec::with_capacity(LANES);
        while rest.len() >= least {
            // Most of a binary is full pieces. One that ends in a CR may be part of a CRLF.
            if let Some((piece, later)) = rest.split_first_chunk::<PIECE_BYTES>()
                && newline_mask(piece) == 0
                && piece[PIECE_BYTES - 1] != b'\r'
            {
                full.push(piece);
                if let Some(&pieces) = full.first_chunk() {
                    self.add_full(pieces);
                    full.clear();
                }
                rest = later;
                continue;
            }
            let window = &rest[..rest.len().min(PIECE_BYTES + 1)];
            let (hash, length, taken) = match memchr::memchr(b'\n', window) {
                // In text, the CR of a CRLF doesn't count.
                Some(end @ 1..) if self.is_text && window[end - 1] == b'\r' => {
                    (mix(window[..end - 1].iter().fold(0, mix), &b'\n'), end, end + 1)
                }
                end => {
                    let length = end.map_or(window.len(), |end| end + 1).min(PIECE_BYTES);
                    (window[..length].iter().fold(0, mix), length, length)
                }
            };
            self.add(hash, length);
            rest = &rest[taken..];
        }
        for piece in full {
            self.add(piece.iter().fold(0, mix), PIECE_BYTES);
        }
        rest
    }

    fn add_full(&mut self, pieces: [&[u8; PIECE_BYTES]; LANES]) {
        let mut hashes = [0; LANES];
        for at in 0..PIECE_BYTES {
            for (hash, piece) in hashes.iter_mut().zip(pieces) {
                *hash = mix(*hash, &piece[at]);
            }
        }
        for hash in hashes {
            self.add(hash, PIECE_BYTES);
        }
    }

    fn add(&mut self, hash: u64, length: usize) {
        let bucket = ((hash >> 32) as u32).wrapping_add((hash as u32).wrapping_mul(0x61)) % BUCKETS;
        if self.is_dense {
            let (_, bytes) = &mut self.buckets[bucket as usize];
            *bytes = bytes.saturating_add(length as u32);
        } else {
            self.buckets.push((bucket, length as u32));
        }
    }
}

fn mix(hash: u64, &byte: &u8) -> u64 {
    hash.rotate_left(7).wrapping_add(u64::from(byte) << 32)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn signature(text: &str, chunk_size: usize) -> Signature {
        let mut builder = SignatureBuilder::new(text.len() as u64);
        for chunk in text.as_bytes().chunks(chunk_size) {
            builder.update(chunk);
        }
        builder.finish()
    }

    #[test]
    fn the_score_is_the_shared_bytes_over_the_larger_size() {
        for (old, new, percent) in [
            ("a\nb\n", "b\na\n", 100),
            ("a\nb\n", "a\nb\nc\nd\n", 50),
            ("abc\n", "abc\r\n", 80),
            ("a\n", "b\n", 0),
        ] {
            assert_eq!(signature(old, 99).score(&signature(new, 99)).percent(), percent, "{new:?}");
        }
    }

    #[test]
    fn the_size_of_the_chunks_changes_nothing() {
        let text: String = (0..150).map(|length| "x".repeat(length) + "\r\n").collect();
        assert_eq!(signature(&text, 7).buckets, signature(&text, text.len()).buckets);
    }
}
