//! Hashes a file in the one pass that reads it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::link::Checksum;
use crate::packaging::{hasher, hex};

const CHUNK: usize = 128 << 10;

/// A file's hashes, in hex.
pub struct Hashes {
    /// The cache and lock files go by this one.
    pub sha256: String,
    /// By the algorithm of the expected checksum, if that is another.
    other: Option<String>,
}

impl Hashes {
    pub fn of_file(path: &Path, expected: Option<&Checksum>) -> io::Result<Self> {
        Self::of_stream(File::open(path)?, expected, |error| error, |_| Ok(()))
    }

    /// Reads to the end, and hands each chunk to `take`. A failure to read goes through
    /// `unreadable`, so that the caller can tell it from a failure of `take`.
    pub fn of_stream<E>(
        mut reader: impl Read,
        expected: Option<&Checksum>,
        unreadable: impl Fn(io::Error) -> E,
        mut take: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut sha256 = Sha256::new();
        let mut other = match expected {
            Some(checksum) if checksum.algorithm != "sha256" => hasher(&checksum.algorithm),
            _ => None,
        };
        let mut buffer = vec![0; CHUNK];
        loop {
            let length = reader.read(&mut buffer).map_err(&unreadable)?;
            if length == 0 {
                break;
            }
            let chunk = &buffer[..length];
            sha256.update(chunk);
            if let Some(other) = &mut other {
                other.update(chunk);
            }
            take(chunk)?;
        }
        Ok(Self {
            sha256: hex(&sha256.finalize()),
            other: other.map(|other| hex(&other.finalize())),
        })
    }

    /// The hash to compare with the expected checksum.
    pub fn counterpart(&self) -> &str {
        self.other.as_deref().unwrap_or(&self.sha256)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_pass_gives_both_hashes_and_the_bytes() {
        let md5 = Checksum { algorithm: "md5".into(), hex: String::new() };
        let mut copy = Vec::new();
        let take = |chunk: &[u8]| io::Write::write_all(&mut copy, chunk);
        let hashes =
            Hashes::of_stream(b"a".chain(&b"bc"[..]), Some(&md5), |error| error, take).unwrap();
        assert_eq!(hashes.sha256, hex(&Sha256::digest("abc")));
        assert_eq!(hashes.counterpart(), "900150983cd24fb0d6963f7d28e17f72");
        assert_eq!(copy, b"abc");
    }
}
