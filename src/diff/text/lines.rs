//! A text with the place of each of its lines.

use wide::u8x16;

use crate::pair::Pair;
use crate::text::bytes::without_line_ending;

/// Split after each `\n` and nowhere else, as git does.
#[derive(Debug)]
pub struct Lines {
    bytes: Vec<u8>,
    /// Where each line starts, and then where the last one ends.
    bounds: Vec<u32>,
}

impl Lines {
    pub fn new(bytes: Vec<u8>) -> Self {
        let mut bounds = Vec::with_capacity(bytes.len() / 32 + 2);
        bounds.push(0);
        // Lines are short, so one search for each would cost more than a mask for each block.
        let (blocks, rest) = bytes.as_chunks::<64>();
        for (block, start) in blocks.iter().zip((0u32..).step_by(64)) {
            let mut newlines = newline_mask(block);
            while newlines != 0 {
                bounds.push(start + newlines.trailing_zeros() + 1);
                newlines &= newlines - 1;
            }
        }
        let rest_start = bytes.len() - rest.len();
        bounds.extend(memchr::memchr_iter(b'\n', rest).map(|at| (rest_start + at + 1) as u32));
        if bytes.last().is_some_and(|&last| last != b'\n') {
            bounds.push(bytes.len() as u32);
        }
        Self { bytes, bounds }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn count(&self) -> u32 {
        self.bounds.len() as u32 - 1
    }

    pub fn start(&self, index: u32) -> usize {
        self.bounds[index as usize] as usize
    }

    /// One line, with its line ending.
    pub fn get(&self, index: u32) -> &[u8] {
        &self.bytes[self.start(index)..self.start(index + 1)]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.bounds.windows(2).map(|line| &self.bytes[line[0] as usize..line[1] as usize])
    }
}

/// Bit `n` is set if byte `n` is a newline.
pub(super) fn newline_mask(block: &[u8; 64]) -> u64 {
    let mut mask = 0;
    for &quarter in block.as_chunks::<16>().0.iter().rev() {
        let newlines = u8x16::from_array(quarter).simd_eq(u8x16::splat(b'\n'));
        mask = mask << 16 | u64::from(newlines.to_bitmask());
    }
    mask
}

/// Whether two texts would be equal if every CRLF were an LF.
pub fn equal_but_for_line_endings(texts: Pair<&Lines>) -> bool {
    let Pair { old, new } = texts
        .map(|text| text.iter().map(|line| (without_line_ending(line), line.ends_with(b"\n"))));
    old.eq(new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_split_alike_inside_and_after_a_block() {
        let text = "a\r\n\nlonger line\rwith a CR\n".repeat(8);
        for end in 0..=text.len() {
            let bytes = &text.as_bytes()[..end];
            let expected = bytes.split_inclusive(|&byte| byte == b'\n');
            assert!(Lines::new(bytes.to_vec()).iter().eq(expected), "{end} bytes");
        }
    }
}
