//! A PEM private key, in a file of its own or in source.

use memchr::memmem;

use super::{Rule, Sighting};
use crate::rule::Severity;

pub const RULE: Rule = Rule {
    name: NAME,
    severity: Severity::Medium,
    read: Some(read),
    look: |facts| facts.read_by(NAME),
};
const NAME: &str = "private-key";

/// How far after its opening line a key's first line of base64 can be, and how short.
const REACH: usize = 400;
const SHORTEST_LINE: usize = 40;

fn read(name: &str, bytes: &[u8]) -> Vec<Sighting> {
    let (mut line, mut counted) = (1, 0);
    let key = |at: usize| {
        line += memchr::memchr_iter(b'\n', &bytes[std::mem::replace(&mut counted, at)..at]).count();
        memmem::find(&bytes[at.saturating_sub(30)..at], b"-----BEGIN ")?;
        // Code that only parses keys has the opening line with no key after it.
        let mut runs = bytes[at..bytes.len().min(at + REACH)]
            .split(|byte| !byte.is_ascii_alphanumeric() && !b"+/".contains(byte));
        let body =
            runs.find(|run| run.len() >= SHORTEST_LINE && run.iter().any(u8::is_ascii_digit))?;
        Some(
            Sighting::new(
                name,
                String::from_utf8_lossy(body),
                "A private key is published here, so anyone can use it",
            )
            .at(line),
        )
    };
    memmem::find_iter(bytes, b"PRIVATE KEY-----").filter_map(key).collect()
}
