//! Where a reader finds what a report tells of.

use crate::pair::Side;

/// A line of one wheel's member.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    pub side: Side,
    pub path: String,
    /// From 1, or 0 for the whole member.
    pub line: u32,
}

impl Location {
    pub fn new(side: Side, path: &str, line: u32) -> Self {
        Self { side, path: path.to_owned(), line }
    }
}
