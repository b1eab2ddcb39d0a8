//! An object that now says it is deprecated.

use super::{Draft, Subject};
use crate::rule::Impact;

pub fn check(subject: &Subject) -> Vec<Draft> {
    Vec::from_iter(
        (subject.symbols.new.is_deprecated && !subject.symbols.old.is_deprecated).then(draft),
    )
}

pub fn draft() -> Draft {
    Draft::new("deprecated", Impact::Deprecated, "Deprecated {items} in {owners}")
}
