//! Numbers the lines of two texts, so that equal lines share a number.

use gix_imara_diff::{Interner, Token};

use super::lines::Lines;
use crate::pair::Pair;
use crate::text::bytes::shared_start;

/// A shorter line could be any of many, so it doesn't say where in the old text we are.
const TELLING_LENGTH: usize = 25;

/// As [`intern`](super::engine::intern), but most new lines are known without hashing: they follow
/// on in the old text.
pub fn intern_lines(lines: Pair<&Lines>) -> (Pair<Vec<Token>>, u32) {
    let mut interner = Interner::new(lines.old.count() as usize);
    // For each token, the old line after its first occurrence.
    let mut followers = Vec::with_capacity(lines.old.count() as usize);
    let mut old = Vec::with_capacity(lines.old.count() as usize);
    for (line, follower) in lines.old.iter().zip(1..) {
        let token = interner.intern(line);
        if token.0 as usize == followers.len() {
            followers.push(follower);
        }
        old.push(token);
    }

    let mut new = Vec::with_capacity(lines.new.count() as usize);
    let mut next = 0;
    loop {
        let equal = equal_lines(lines, Pair::new(next, new.len() as u32));
        new.extend_from_slice(&old[next as usize..][..equal as usize]);
        if new.len() as u32 == lines.new.count() {
            return (Pair::new(old, new), interner.num_tokens());
        }
        let line = lines.new.get(new.len() as u32);
        let token = interner.intern(line);
        new.push(token);
        next = match followers.get(token.0 as usize) {
            Some(&follower) if line.len() >= TELLING_LENGTH => follower,
            _ => lines.old.count().min(next + equal + 1),
        };
    }
}

/// How many lines in a row, from these on, are equal and end in a newline.
fn equal_lines(lines: Pair<&Lines>, from: Pair<u32>) -> u32 {
    let rest = Pair::from_fn(|side| &lines[side].bytes()[lines[side].start(from[side])..]);
    let shared_end = lines.old.start(from.old) + shared_start(rest.old, rest.new);
    // A last line with no newline may be only the start of the other side's.
    let ended =
        lines.old.count() - u32::from(lines.old.bytes().last().is_some_and(|&b| b != b'\n'));
    (from.old..ended).take_while(|&line| lines.old.start(line + 1) <= shared_end).count() as u32
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::diff::text::engine::intern;

    const TEXT: &str = "(a|\n|b\n|a line that is long enough to tell\n){0,30}";

    proptest! {
        #[test]
        fn the_numbers_are_those_of_hashing_every_line(old in TEXT, new in TEXT) {
            let lines = Pair::new(old, new).map(|text| Lines::new(text.into()));
            prop_assert_eq!(intern_lines(lines.as_ref()), intern(lines.as_ref().map(Lines::iter)));
        }
    }
}
