//! An object that now says it is deprecated.

use super::difference::{ChangeKind, Difference};
use super::subject::Subject;
use crate::rule::{Declaration, Impact, Level};

pub const RULE: Declaration = Declaration {
    id: "deprecated",
    level: Level::Api(Impact::Deprecated),
    reason: "It still works, but a later release may remove it.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    if let Some(deprecation) = &subject.symbols.new.deprecation
        && subject.symbols.old.deprecation.is_none()
    {
        vec![difference().advising(deprecation)]
    } else {
        Vec::new()
    }
}

pub fn difference() -> Difference {
    Difference::new(ChangeKind::Deprecated, Impact::Deprecated, "Deprecated {items} in {owners}")
}
