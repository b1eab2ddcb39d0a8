//! Reads as much of a member as its row needs, and holds only text.

use std::ops::ControlFlow;

use sha2::{Digest, Sha256};

use crate::limits;
use crate::options::Options;
use crate::report::Problem;
use crate::text::is_binary;
use crate::wheel::{Member, Wheel, hex};

/// Up to this size a member is inflated in one go, which is faster, before its kind is known.
pub const HELD_SIZE: u64 = 8 << 20;

pub struct Loaded {
    pub content: Content,
    pub sha256: Option<String>,
}

pub enum Content {
    Text(Vec<u8>),
    Binary,
    /// Text over a limit.
    TooLarge(Problem),
}

pub fn load(wheel: &Wheel, member: &Member, options: &Options) -> Result<Loaded, Problem> {
    let max_size = options.max_file_size.min(limits::TEXT_SIZE_CEILING);
    if member.size > HELD_SIZE.min(max_size) {
        let mut binary = false;
        wheel.stream(member, |head| {
            binary = is_binary(head);
            ControlFlow::Break(())
        })?;
        if binary || member.size > max_size {
            let over = || too_large(wheel, member, &format!("{} bytes", member.size), max_size);
            let content = if binary { Content::Binary } else { Content::TooLarge(over()) };
            return Ok(Loaded { content, sha256: check_unheld(wheel, member, options.hashes)? });
        }
    }

    let bytes = wheel.read(member)?;
    let sha256 = options.hashes.then(|| hex(&Sha256::digest(&bytes)));
    let max_lines = limits::text_lines(max_size);
    let lines = || memchr::memchr_iter(b'\n', &bytes).count() as u64;
    let content = if is_binary(&bytes) {
        Content::Binary
    } else if member.size > max_lines && lines() > max_lines {
        Content::TooLarge(too_large(wheel, member, &format!("{} lines", lines()), max_lines))
    } else {
        Content::Text(bytes)
    };
    Ok(Loaded { content, sha256 })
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
