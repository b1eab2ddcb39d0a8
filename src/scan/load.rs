//! Reads as much of a member as its row needs, and holds only text and small binaries.

use std::ops::ControlFlow;

use sha2::{Digest, Sha256};

use crate::limits;
use crate::options::Options;
use crate::packaging::hex;
use crate::report::Problem;
use crate::snapshot::{Entry, Snapshot};
use crate::text::is_binary;

/// Up to this size a member is inflated in one go, which is faster, before its kind is known.
pub const HELD_SIZE: u64 = 8 << 20;

pub struct Loaded {
    pub content: Content,
    pub sha256: Option<String>,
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

pub fn max_size(options: &Options) -> u64 {
    options.max_file_size.min(limits::TEXT_SIZE_CEILING)
}

/// A side that lacks the file has an empty text.
pub fn load(
    snapshot: &Snapshot,
    entry: Option<&Entry>,
    options: &Options,
    hash: bool,
) -> Result<Loaded, Problem> {
    let Some(entry) = entry else {
        return Ok(Loaded { content: Content::Text(Vec::new()), sha256: None });
    };
    if entry.size > HELD_SIZE.min(max_size(options)) {
        let mut head = Vec::new();
        snapshot.stream(entry, |chunk| {
            head = chunk.to_vec();
            ControlFlow::Break(())
        })?;
        if is_binary(&head) || entry.size > max_size(options) {
            let over =
                || too_large(snapshot, entry, &format!("{} bytes", entry.size), max_size(options));
            let content =
                if is_binary(&head) { Content::Binary(head) } else { Content::TooLarge(over()) };
            return Ok(Loaded { content, sha256: check_unheld(snapshot, entry, hash)? });
        }
    }

    let bytes = snapshot.read(entry)?;
    let sha256 = hash.then(|| hex(&Sha256::digest(&bytes)));
    let content = if is_binary(&bytes) {
        Content::Binary(bytes)
    } else {
        excess(snapshot, entry, &bytes, options).map_or(Content::Text(bytes), Content::TooLarge)
    };
    Ok(Loaded { content, sha256 })
}

/// The limit that a text from this member passes, if any.
pub fn excess(
    snapshot: &Snapshot,
    entry: &Entry,
    text: &[u8],
    options: &Options,
) -> Option<Problem> {
    if text.len() as u64 > max_size(options) {
        return Some(too_large(snapshot, entry, "more bytes inside", max_size(options)));
    }
    let most = limits::text_lines(max_size(options));
    let lines = (text.len() as u64 > most).then(|| memchr::memchr_iter(b'\n', text).count() as u64);
    lines
        .filter(|&lines| lines > most)
        .map(|lines| too_large(snapshot, entry, &format!("{lines} lines"), most))
}

/// Streams a member past its CRC check, and hashes it if asked to.
fn check_unheld(snapshot: &Snapshot, entry: &Entry, hash: bool) -> Result<Option<String>, Problem> {
    let mut hasher = hash.then(Sha256::new);
    if hash || entry.size <= limits::CHECKED_BINARY_SIZE {
        snapshot.stream(entry, |chunk| {
            hasher.iter_mut().for_each(|hasher| hasher.update(chunk));
            ControlFlow::Continue(())
        })?;
    }
    Ok(hasher.map(|hasher| hex(&hasher.finalize())))
}

fn too_large(snapshot: &Snapshot, entry: &Entry, amount: &str, limit: u64) -> Problem {
    let message = format!(
        "{} in {} was not diffed: it has {amount}, over the limit of {limit}; raise --max-file-size, or leave it out with --exclude",
        entry.name, snapshot.info.filename,
    );
    Problem::new("file-too-large", message).at(&entry.name)
}
