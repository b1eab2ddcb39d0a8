//! Differences inside a line.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

use crate::limits;
use crate::pair::Pair;
use crate::text::bytes::common_ends;

/// Bytes outside ASCII count as letters, so a token never splits a character.
pub fn is_word_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// Splits into words, runs of blanks, and single other characters.
pub fn tokens(line: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    line.chunk_by(|&a, &b| are_one_token(a, b))
}

fn are_one_token(first: u8, second: u8) -> bool {
    let is_blank = |byte| byte == b' ' || byte == b'\t';
    (is_word_byte(first) && is_word_byte(second)) || (is_blank(first) && is_blank(second))
}

/// How many bytes of whole tokens two lines share at their start, and then at their end.
fn common_tokens(lines: Pair<&[u8]>) -> (usize, usize) {
    let splits = |line: &[u8], at: usize| {
        at > 0 && line.get(at).is_some_and(|&next| are_one_token(line[at - 1], next))
    };
    let mut head = lines.old.iter().zip(lines.new).take_while(|(a, b)| a == b).count();
    while splits(lines.old, head) || splits(lines.new, head) {
        head -= 1;
    }
    let Pair { old, new } = lines.map(|line| &line[head..]);
    let mut tail = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    while splits(old, old.len() - tail) || splits(new, new.len() - tail) {
        tail -= 1;
    }
    (head, tail)
}

/// The byte ranges of whole tokens that differ between two lines, in order.
pub fn changes(lines: Pair<&[u8]>) -> Vec<Pair<Range<usize>>> {
    if lines.old.len().max(lines.new.len()) > limits::WORD_DIFF_LINE {
        return vec![lines.map(|line| 0..line.len())];
    }
    let (start, tail) = common_tokens(lines);
    let middles = lines.map(|line| &line[start..line.len() - tail]);
    let whole = || vec![middles.map(|middle| start..start + middle.len())];
    match (middles.old, middles.new) {
        ([], []) => return Vec::new(),
        ([], _) | (_, []) => return whole(),
        _ => {}
    }
    let tokens = middles.map(|middle| tokens(middle).collect::<Vec<_>>());
    if tokens.old.len().max(tokens.new.len()) > limits::WORD_DIFF_TOKENS
        || !tokens.old.iter().any(|token| tokens.new.contains(token))
    {
        return whole();
    }
    let tokens = tokens.as_ref().map(Vec::as_slice);
    let bytes = |tokens: &[&[u8]]| tokens.iter().map(|token| token.len()).sum::<usize>();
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
    fn common_ends_in_bytes_are_those_of_the_tokens() {
        let line = |number: usize| -> Vec<u8> {
            (0..4)
                .filter_map(|place| b"ab (".get(number / 5usize.pow(place) % 5))
                .copied()
                .collect()
        };
        for (old, new) in (0..625 * 625).step_by(7).map(|at| (line(at / 625), line(at % 625))) {
            let lines = Pair::new(&old[..], &new[..]);
            let split = lines.map(|line| tokens(line).collect::<Vec<_>>());
            let (head, tail) = common_ends(&split.old, &split.new);
            let ends = [&split.old[..head], &split.old[split.old.len() - tail..]];
            assert_eq!(common_tokens(lines), ends.map(|end| end.concat().len()).into());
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
