//! A class or method that is no longer meant to be derived from or overridden.

use super::{Declaration, Difference, Impact, Level, Subject};
use crate::pair::Pair;

pub const RULE: Declaration = Declaration {
    id: "made-final",
    level: Level::Api(Impact::Caution),
    reason: "Type checkers reject a subclass of the class, or an override of the method.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let Some(Pair { old, new }) = subject.mros else { return Vec::new() };
    let (before, after) = (&old.class().traits, &new.class().traits);
    let difference = || Difference::new(&RULE, Impact::Caution, "Made {items} final in {owners}");
    if before.is_final {
        return Vec::new();
    }
    if after.is_final {
        return vec![difference()];
    }
    let methods = after.final_members.difference(&before.final_members);
    methods
        .filter(|name| old.public_member(name).is_some())
        .map(|name| difference().of(name))
        .collect()
}
