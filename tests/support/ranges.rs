//! The server's half of a range request.

use std::ops::Range;

/// The range that a request's head asks for. Any but one bounded range is a fault of the client.
pub fn asked_range(head: &str) -> Option<Range<usize>> {
    let head = head.to_lowercase();
    let range = head.lines().find_map(|line| line.strip_prefix("range: bytes="))?;
    let (first, last) = range.split_once('-').unwrap();
    Some(first.parse().unwrap()..last.parse::<usize>().unwrap() + 1)
}

pub fn content_range(range: &Range<usize>, length: usize) -> String {
    format!("bytes {}-{}/{length}", range.start, range.end - 1)
}
