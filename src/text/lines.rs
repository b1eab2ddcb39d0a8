//! A text with the place of each of its lines.

use wide::u8x16;

/// Split after each `\n` and nowhere else, as git does.
#[derive(Debug)]
pub struct Lines {
    bytes: Vec<u8>,
    /// Where each line starts, and then where the last one ends.
    bounds: Vec<u32>,
}

impl Default for Lines {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl Lines {
    pub fn new(bytes: Vec<u8>) -> Self {
        let mut bounds = Vec::with_capacity(bytes.len() / 32 + 2);
        bounds.push(0);
        // Lines are short, so one search for each would cost more than a mask for each block.
        let (blocks, rest) = bytes.as_chunks::<64>();
        for (block, start) in blocks.iter().zip((0u32..).step_by(64)) {
            let quarters = block.as_chunks::<16>().0.iter().rev();
            let mut newlines = quarters.fold(0, |mask, &quarter| {
                mask << 16
                    | u64::from(
                        u8x16::from_array(quarter).simd_eq(u8x16::splat(b'\n')).to_bitmask(),
                    )
            });
            while newlines != 0 {
                bounds.push(start + newlines.trailing_zeros() + 1);
                newlines &= newlines - 1;
            }
        }
        let rest_start = bytes.len() - rest.len();
        bounds.extend(memchr::memchr_iter(b'\n', rest).map(|at| (rest_start + at + 1) as u32));
        bounds.extend(bytes.last().filter(|&&last| last != b'\n').map(|_| bytes.len() as u32));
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

    /// With its line ending.
    pub fn get(&self, index: u32) -> &[u8] {
        &self.bytes[self.start(index)..self.start(index + 1)]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.bounds.windows(2).map(|line| &self.bytes[line[0] as usize..line[1] as usize])
    }
}
