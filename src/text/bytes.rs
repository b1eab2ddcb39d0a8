//! Small questions about bytes, answered as git answers them.

use wide::u8x16;

/// How much of a file git reads to tell binary from text.
pub const BINARY_PROBE: usize = 8000;

pub fn is_binary(head: &[u8]) -> bool {
    memchr::memchr(0, &head[..head.len().min(BINARY_PROBE)]).is_some()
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

/// How many bytes two texts start with alike.
pub fn shared_start(a: &[u8], b: &[u8]) -> usize {
    let mut shared = 0;
    for (&a, &b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        let equal = u8x16::from_array(a).simd_eq(u8x16::from_array(b)).to_bitmask();
        if equal != 0xFFFF {
            return shared + equal.trailing_ones() as usize;
        }
        shared += 16;
    }
    shared + a[shared..].iter().zip(&b[shared..]).take_while(|(a, b)| a == b).count()
}
