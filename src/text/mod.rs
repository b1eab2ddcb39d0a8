//! Diffs of lines and words, similarity, and safe display. Bytes in, facts out.

pub mod align;
pub mod escape;
mod grouping;
pub mod json_layout;
mod line_diff;
mod lines;
mod patience;
pub mod redact;
mod signature;
pub mod words;

pub use line_diff::{LineDiffer, diff_tokens};
pub use lines::Lines;
pub use signature::{Score, Signature, SignatureBuilder};

use crate::pair::Pair;

/// How much of a file git reads to tell binary from text.
pub const BINARY_PROBE: usize = 8000;

pub fn is_binary(head: &[u8]) -> bool {
    memchr::memchr(0, &head[..head.len().min(BINARY_PROBE)]).is_some()
}

/// Whether two texts would be equal if every CRLF were an LF.
pub fn equal_but_for_line_endings(texts: Pair<&Lines>) -> bool {
    let Pair { old, new } = texts
        .map(|text| text.iter().map(|line| (without_line_ending(line), line.ends_with(b"\n"))));
    old.eq(new)
}

pub fn without_line_ending(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line)
}

/// White space as git defines it, which leaves out the form feed.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

/// How many items two sequences share at the start, and then how many more at the end.
pub fn common_ends<T: PartialEq>(old: &[T], new: &[T]) -> (usize, usize) {
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let from_end = old[head..].iter().rev().zip(new[head..].iter().rev());
    (head, from_end.take_while(|(a, b)| a == b).count())
}

/// A stretch of source and its syntax colour.
pub type Colored = (std::ops::Range<usize>, Color);

/// The numbers are those of `COLORS` in templates/review/draw.js.
#[derive(Debug, Clone, Copy)]
pub enum Color {
    Keyword = 1,
    String,
    Comment,
    Constant,
    Definition,
}
