//! The parts of a dotted name.

/// A dotted name, and then each name that it is inside.
pub fn enclosing(dotted: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(dotted), |name| Some(name.rsplit_once('.')?.0))
}

/// The owner and the last part of a dotted name. A top-level module's owner is empty.
pub fn split_last(dotted: &str) -> (&str, &str) {
    dotted.rsplit_once('.').unwrap_or(("", dotted))
}
