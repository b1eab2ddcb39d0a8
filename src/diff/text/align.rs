//! Which removed line became which added line, inside one change.

use std::rc::Rc;

use foldhash::HashMap;

use super::words::is_word_byte;
use crate::limits;
use crate::pair::Pair;

/// Lines of each side that are weighed against each other at once. This keeps a huge change linear.
const WINDOW: usize = 128;
/// A likeness of 1, in the fixed point that keeps sums exact.
const IDENTICAL: u32 = 1000;
const REMEMBERED_LINES: usize = 4096;

/// Aligns the changes of one file. Generated code repeats its lines, so each is split only once.
#[derive(Default)]
pub struct Aligner<'a> {
    known: HashMap<&'a [u8], Rc<TokenBag>>,
}

impl<'a> Aligner<'a> {
    /// Pairs alike lines, keeping the order of both sides. One line for one line is always a pair.
    pub fn align(&mut self, lines: Pair<&[&'a [u8]]>) -> Vec<Pair<usize>> {
        match (lines.old.len(), lines.new.len()) {
            (0, _) | (_, 0) => Vec::new(),
            (1, 1) => vec![Pair::new(0, 0)],
            _ => by_windows(lines.map(|lines| lines.iter().map(|line| self.bag(line)).collect())),
        }
    }

    fn bag(&mut self, line: &'a [u8]) -> Rc<TokenBag> {
        if self.known.len() == REMEMBERED_LINES {
            self.known.clear();
        }
        let line = line[..line.len().min(limits::WORD_DIFF_LINE)].trim_ascii();
        self.known.entry(line).or_insert_with(|| Rc::new(TokenBag::new(line))).clone()
    }
}

fn by_windows(bags: Pair<Vec<Rc<TokenBag>>>) -> Vec<Pair<usize>> {
    let mut pairs = Vec::new();
    let mut start = Pair::new(0, 0);
    loop {
        let rest = Pair::from_fn(|side| &bags[side][start[side]..]);
        let mut found = best_pairs(rest.map(|bags| &bags[..bags.len().min(WINDOW)]));
        let is_last = rest.old.len().max(rest.new.len()) <= WINDOW;
        if !is_last {
            // Pairs near the far edge were chosen without seeing what follows.
            found.retain(|pair| pair.old.min(pair.new) < WINDOW / 2);
        }
        pairs.extend(found.iter().map(|pair| Pair::from_fn(|side| start[side] + pair[side])));
        if is_last {
            return pairs;
        }
        let mut step = found.last().map_or(Pair::new(0, 0), |pair| pair.map(|index| index + 1));
        if step.old.max(step.new) < WINDOW / 2 {
            // Little matched here, so the side with more lines left gives some up.
            if rest.old.len() > rest.new.len() {
                step.old = WINDOW / 2;
            } else {
                step.new = WINDOW / 2;
            }
        }
        start = Pair::from_fn(|side| start[side] + step[side]);
    }
}

/// The ordered pairs with the greatest total likeness.
fn best_pairs(bags: Pair<&[Rc<TokenBag>]>) -> Vec<Pair<usize>> {
    // Pairing the lines as they come is one answer. A pair that leaves too few others to reach
    // its total can't be in the best answer, so only those near the diagonal are weighed.
    let diagonal = Vec::from_iter(bags.old.iter().zip(bags.new).map(|(a, b)| a.likeness(b)));
    let fewest_pairs = diagonal.iter().sum::<u32>().div_ceil(IDENTICAL) as usize;
    let likeness = |old: usize, new: usize| {
        let most_pairs = old.min(new) + (bags.old.len() - old).min(bags.new.len() - new);
        if old == new {
            diagonal[old]
        } else if most_pairs < fewest_pairs {
            0
        } else {
            bags.old[old].likeness(&bags.new[new])
        }
    };
    let width = bags.new.len() + 1;
    // The best total for the lines from `old` and `new` onwards.
    let mut best = vec![0; (bags.old.len() + 1) * width];
    for old in (0..bags.old.len()).rev() {
        for new in (0..bags.new.len()).rev() {
            let at = old * width + new;
            let paired = best[at + width + 1] + likeness(old, new);
            best[at] = paired.max(best[at + 1]).max(best[at + width]);
        }
    }
    let mut pairs = Vec::new();
    let (mut old, mut new) = (0, 0);
    while old < bags.old.len() && new < bags.new.len() {
        let at = old * width + new;
        let likeness = likeness(old, new);
        if likeness > 0 && best[at] == best[at + width + 1] + likeness {
            pairs.push(Pair::new(old, new));
            (old, new) = (old + 1, new + 1);
        } else if best[at] == best[at + width] {
            old += 1;
        } else {
            new += 1;
        }
    }
    pairs
}

/// The sorted hashes of a line's tokens, without its blanks.
struct TokenBag {
    hashes: Vec<u32>,
    /// One bit for each hash. A bit that another bag lacks stands for a token that it lacks.
    bits: u128,
}

impl TokenBag {
    fn new(line: &[u8]) -> Self {
        let mut hashes = Vec::with_capacity(line.len().min(32));
        let mut bytes = line.iter().copied().peekable();
        while let Some(first) = bytes.next() {
            let mut hash = u32::from(first);
            if is_word_byte(first) {
                while let Some(byte) = bytes.next_if(|&byte| is_word_byte(byte)) {
                    hash = hash.wrapping_mul(257).wrapping_add(byte.into());
                }
            }
            if !first.is_ascii_whitespace() {
                hashes.push(hash);
            }
        }
        hashes.sort_unstable();
        let bits = hashes.iter().fold(0, |bits, hash| bits | 1 << (hash % 127));
        Self { hashes, bits }
    }

    fn most_shared_with(&self, other: &Self) -> usize {
        self.hashes.len() - (self.bits & !other.bits).count_ones() as usize
    }

    /// The Dice coefficient, or 0 if that is under a half.
    fn likeness(&self, other: &Self) -> u32 {
        let total = self.hashes.len() + other.hashes.len();
        if total == 0 {
            return IDENTICAL;
        }
        if 4 * self.most_shared_with(other).min(other.most_shared_with(self)) < total {
            return 0;
        }
        let (mut ours, mut theirs, mut shared) = (0, 0, 0);
        while let (Some(a), Some(b)) = (self.hashes.get(ours), other.hashes.get(theirs)) {
            shared += usize::from(a == b);
            ours += usize::from(a <= b);
            theirs += usize::from(b <= a);
        }
        if 4 * shared < total { 0 } else { IDENTICAL * 2 * shared as u32 / total as u32 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(old: &str, new: &str) -> Vec<(usize, usize)> {
        let lines =
            Pair::new(old, new).map(|text| text.lines().map(str::as_bytes).collect::<Vec<_>>());
        let pairs = Aligner::default().align(lines.as_ref().map(Vec::as_slice));
        pairs.iter().map(|pair| (pair.old, pair.new)).collect()
    }

    #[test]
    fn alike_lines_pair_in_order() {
        assert_eq!(pairs("one", "other"), [(0, 0)]);
        assert_eq!(
            pairs("x = f(a)\nreturn x", "import os\nx = f(b)\nreturn x + 1"),
            [(0, 1), (1, 2)]
        );
        assert_eq!(pairs("a b\nc d", "e f\ng h"), []);
    }

    #[test]
    fn a_shift_wins_only_if_it_beats_the_diagonal() {
        assert_eq!(pairs("a b c d\na b c e", "a b c e\na b c d"), [(0, 0), (1, 1)]);
        assert_eq!(pairs("a b\na c\na d\na e", "a c\na d\na e\na f"), [(1, 0), (2, 1), (3, 2)]);
    }

    #[test]
    fn pairs_carry_on_across_windows() {
        let text =
            |word| (0..3 * WINDOW).map(|n| format!("a{n} b{n} {word}\n")).collect::<String>();
        let expected: Vec<_> = (0..3 * WINDOW).map(|n| (n, n + 1)).collect();
        assert_eq!(pairs(&text("old"), &format!("first\n{}", text("new"))), expected);
    }
}
