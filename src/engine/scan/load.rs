//! Reads as much of a member as its row needs, and holds only text and small binaries.

use sha2::{Digest, Sha256};

use crate::limits;
use crate::packaging::hex;
use crate::pair::{Pair, Side};
use crate::report::Problem;
use crate::sides::snapshot::{Entry, Snapshot};
use crate::text::is_binary;

/// Up to this size a member is inflated in one go, which is faster, before its kind is known.
pub const HELD_SIZE: u64 = 8 << 20;

pub struct Loaded {
    pub content: Content,
    pub sha256: Option<String>,
}

impl Loaded {
    pub fn is_binary(&self) -> bool {
        matches!(self.content, Content::Binary(_))
    }
}

pub enum Content {
    Text(Vec<u8>),
    /// All of it if it is small, else its start.
    Binary(Vec<u8>),
    /// Text over a limit.
    TooLarge(Problem),
}

impl Content {
    pub fn text(&self) -> Option<&[u8]> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// As much as is held.
    pub fn head(&self) -> &[u8] {
        match self {
            Self::Text(bytes) | Self::Binary(bytes) => bytes,
            Self::TooLarge(_) => &[],
        }
    }
}

/// Both snapshots, and the limit on what is held of them.
#[derive(Clone, Copy)]
pub struct Loader<'a> {
    pub snapshots: Pair<&'a Snapshot>,
    pub max_size: u64,
}

impl<'a> Loader<'a> {
    pub fn new(snapshots: Pair<&'a Snapshot>, max_file_size: u64) -> Self {
        Self { snapshots, max_size: max_file_size.min(limits::TEXT_SIZE_CEILING) }
    }

    /// A side that lacks the file has an empty text.
    pub fn load(&self, side: Side, entry: Option<&Entry>, hash: bool) -> Result<Loaded, Problem> {
        let Some(entry) = entry else {
            return Ok(Loaded { content: Content::Text(Vec::new()), sha256: None });
        };
        if let Some(content) = self.unheld(side, entry)? {
            return Ok(Loaded { content, sha256: self.check_unheld(side, entry, hash)? });
        }

        let bytes = self.snapshots[side].read(entry)?;
        let sha256 = hash.then(|| hex(&Sha256::digest(&bytes)));
        let content = if is_binary(&bytes) {
            Content::Binary(bytes)
        } else if let Some(problem) = self.excess(side, entry, &bytes) {
            Content::TooLarge(problem)
        } else {
            Content::Text(bytes)
        };
        Ok(Loaded { content, sha256 })
    }

    /// A file that describes the side, which is empty if it is missing.
    pub fn bytes(&self, side: Side, entry: Option<&Entry>) -> Result<Vec<u8>, Problem> {
        match self.load(side, entry, false)?.content {
            Content::Text(bytes) | Content::Binary(bytes) => Ok(bytes),
            Content::TooLarge(problem) => Err(problem),
        }
    }

    /// The limit that a text from this entry passes, if any.
    pub fn excess(&self, side: Side, entry: &Entry, text: &[u8]) -> Option<Problem> {
        if text.len() as u64 > self.max_size {
            return Some(self.too_large(side, entry, "more bytes inside", self.max_size));
        }
        let most = limits::text_lines(self.max_size);
        if text.len() as u64 <= most {
            return None;
        }
        let lines = memchr::memchr_iter(b'\n', text).count() as u64;
        (lines > most).then(|| self.too_large(side, entry, &format!("{lines} lines"), most))
    }

    /// What stands for the entry, if it is too large to hold whole.
    fn unheld(&self, side: Side, entry: &Entry) -> Result<Option<Content>, Problem> {
        if entry.size <= HELD_SIZE.min(self.max_size) {
            return Ok(None);
        }
        let head = self.snapshots[side].head(entry)?;
        Ok(if is_binary(&head) {
            Some(Content::Binary(head))
        } else if entry.size > self.max_size {
            let amount = format!("{} bytes", entry.size);
            Some(Content::TooLarge(self.too_large(side, entry, &amount, self.max_size)))
        } else {
            None
        })
    }

    /// Streams an entry past its CRC check, and hashes it if asked to.
    fn check_unheld(
        &self,
        side: Side,
        entry: &Entry,
        hash: bool,
    ) -> Result<Option<String>, Problem> {
        if self.snapshots[side].skims(entry) {
            return Ok(None);
        }
        let mut hasher = hash.then(Sha256::new);
        if hash || entry.size <= limits::CHECKED_BINARY_SIZE {
            self.snapshots[side].stream_all(entry, |chunk| {
                if let Some(hasher) = &mut hasher {
                    hasher.update(chunk);
                }
            })?;
        }
        Ok(hasher.map(|hasher| hex(&hasher.finalize())))
    }

    fn too_large(&self, side: Side, entry: &Entry, amount: &str, limit: u64) -> Problem {
        let message = format!(
            "{} in {} was not diffed: it has {amount}, over the limit of {limit}; raise --max-file-size, or leave it out with --exclude",
            entry.name, self.snapshots[side].info.filename,
        );
        Problem::new("file-too-large", message).at(&entry.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_option_lifts_the_ceiling_on_a_texts_size() {
        let wheel = crate::sides::input::open("testdata/tidewatch-1.0.0-py3-none-any.whl".as_ref())
            .unwrap();
        let loader = Loader::new(Pair::new(&wheel, &wheel), u64::MAX);
        assert!(u32::try_from(loader.max_size).is_ok());
    }
}
