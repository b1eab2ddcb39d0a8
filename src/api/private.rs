//! Dotted names that the user says are not API.

use crate::text::wildcard;

#[derive(Clone, Copy, Default)]
pub struct Private<'a>(pub &'a [String]);

impl Private<'_> {
    /// A glob covers the names that it matches, and all that is inside them.
    pub fn covers(self, name: &str) -> bool {
        let matches = |name: &str| self.0.iter().any(|glob| wildcard::matches(glob, name));
        matches(name) || name.match_indices('.').any(|(dot, _)| matches(&name[..dot]))
    }
}
