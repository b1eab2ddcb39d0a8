//! Differences inside a line.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

use super::bytes::common_ends;
use crate::limits;
use crate::pair::Pair;

/// Bytes outside ASCII count as letters, so a token never splits a character.
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Splits into words, runs of blanks, and single other characters.
pub fn tokens(line: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    let is_blank = |byte| byte == b' ' || byte == b'\t';
    line.chunk_by(move |&a, &b| {
        (is_word_byte(a) && is_word_byte(b)) || (is_blank(a) && is_blank(b))
    })
}

/// The byte ranges of whole tokens that differ between two lines, in order.
pub fn changes(lines: Pair<&[u8]>) -> Vec<Pair<Range<usize>>> {
    if lines.old.len().max(lines.new.len()) > limits::WORD_DIFF_LINE {
        return vec![lines.map(|line| 0..line.len())];
    }
    let tokens = lines.map(|line| tokens(line).collect::<Vec<_>>());
    let bytes = |tokens: &[&[u8]]| tokens.iter().map(|token| token.len()).sum::<usize>();
    let (head, tail) = common_ends(&tokens.old, &tokens.new);
    let start = bytes(&tokens.old[..head]);
    let tokens = tokens.as_ref().map(|tokens| &tokens[head..tokens.len() - tail]);
    if tokens.old.len().max(tokens.new.len()) > limits::WORD_DIFF_TOKENS {
        return vec![tokens.map(|tokens| start..start + bytes(tokens))];
    }
    let mut at = Pair::new(start, start);
    let mut changes = Vec::new();
    for op in similar::capture_diff_slices(Algorithm::Myers, tokens.old, tokens.new) {
        let indices = Pair::new(op.old_range(), op.new_range());
        let ranges = Pair::from_fn(|side| {
            let start = at[side];
            at[side] += bytes(&tokens[side][indices[side].clone()]);
            start..at[side]
        });
        if op.tag() != DiffTag::Equal {
            changes.push(ranges);
        }
    }
    changes
}

/// The one stretch of each line that holds all of their differences.
pub fn changed_stretch(lines: Pair<&[u8]>) -> Pair<Range<usize>> {
    let (head, tail) = common_ends(lines.old, lines.new);
    // Neither end may fall inside a character.
    let continues = |at: usize| lines.old.get(at).is_some_and(|byte| byte & 0xC0 == 0x80);
    let head = (0..=head).rev().find(|&at| !continues(at)).unwrap_or(0);
    let tail = (0..=tail).rev().find(|&tail| !continues(lines.old.len() - tail)).unwrap_or(0);
    lines.map(|line| head..line.len() - tail)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_are_whole_tokens() {
        for (old, new, expected) in [
            ("same", "same", vec![]),
            ("f(old_name, a)", "f(new_name, b)", vec![("old_name", "new_name"), ("a", "b")]),
            ("f(a)", "f(a, b)", vec![("", ", b")]),
            ("café x", "cafè x", vec![("café", "cafè")]),
        ] {
            let ranges = changes(Pair::new(old, new).map(str::as_bytes));
            let texts: Vec<_> = ranges.into_iter().map(|at| (&old[at.old], &new[at.new])).collect();
            assert_eq!(texts, expected);
        }
    }

    #[test]
    fn a_stretch_never_splits_a_character() {
        // The first two share their first byte, and the other two their last.
        for (old, new) in [("aéz", "aèz"), ("aéz", "aĩz")] {
            assert_eq!(
                changed_stretch(Pair::new(old, new).map(str::as_bytes)),
                Pair::new(1..3, 1..3)
            );
        }
    }
}
