//! Reads as much of a member as its row needs, and holds only text and small binaries.

use std::ops::ControlFlow;

use sha2::{Digest, Sha256};

use crate::limits;
use crate::options::Options;
use crate::packaging::hex;
use crate::report::Problem;
use crate::text::is_binary;
use crate::wheel::{Member, Wheel};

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
    wheel: &Wheel,
    member: Option<&Member>,
    options: &Options,
    hash: bool,
) -> Result<Loaded, Problem> {
    let Some(member) = member else {
        return Ok(Loaded { content: Content::Text(Vec::new()), sha256: None });
    };
    if member.size > HELD_SIZE.min(max_size(options)) {
        let mut head = Vec::new();
        wheel.stream(member, |chunk| {
            head = chunk.to_vec();
            ControlFlow::Break(())
        })?;
        if is_binary(&head) || member.size > max_size(options) {
            let over =
                || too_large(wheel, member, &format!("{} bytes", member.size), max_size(options));
            let content =
                if is_binary(&head) { Content::Binary(head) } else { Content::TooLarge(over()) };
            return Ok(Loaded { content, sha256: check_unheld(wheel, member, hash)? });
        }
    }

    let bytes = wheel.read(member)?;
    let sha256 = hash.then(|| hex(&Sha256::digest(&bytes)));
    let content = if is_binary(&bytes) {
        Content::Binary(bytes)
    } else {
        excess(wheel, member, &bytes, options).map_or(Content::Text(bytes), Content::TooLarge)
    };
    Ok(Loaded { content, sha256 })
}

/// The limit that a text from this member passes, if any.
pub fn excess(wheel: &Wheel, member: &Member, text: &[u8], options: &Options) -> Option<Problem> {
    if text.len() as u64 > max_size(options) {
        return Some(too_large(wheel, member, "more bytes inside", max_size(options)));
    }
    let most = limits::text_lines(max_size(options));
    let lines = (text.len() as u64 > most).then(|| memchr::memchr_iter(b'\n', text).count() as u64);
    lines
        .filter(|&lines| lines > most)
        .map(|lines| too_large(wheel, member, &format!("{lines} lines"), most))
}

/// Streams a member past its CRC check, and hashes it if asked to.
fn check_unheld(wheel: &Wheel, member: &Member, hash: bool) -> Result<Option<String>, Problem> {
    let mut hasher = hash.then(Sha256::new);
    if hash || member.size <= limits::CHECKED_BINARY_SIZE {
        wheel.stream(member, |chunk| {
            hasher.iter_mut().for_each(|hasher| hasher.update(chunk));
            ControlFlow::Continue(())
        })?;
    }
    Ok(hasher.map(|hasher| hex(&hasher.finalize())))
}

fn too_large(wheel: &Wheel, member: &Member, amount: &str, limit: u64) -> Problem {
    let message = format!(
        "{} in {} was not diffed: it has {amount}, over the limit of {limit}; raise --max-file-size, or leave it out with --exclude",
        member.name, wheel.info.filename,
    );
    Problem::new("file-too-large", message).at(&member.name)
}
