//! An object or parameter that now says it is deprecated.

use super::{Declaration, Difference, Impact, Level, Subject};
use crate::pair::Side;

pub const RULE: Declaration = Declaration {
    id: "deprecated",
    level: Level::Api(Impact::Deprecated),
    reason: "It still works, but a later release may remove it.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let whole = subject.symbols.map(|symbol| symbol.deprecation.as_ref());
    match (whole.old, whole.new) {
        (None, Some(deprecation)) => return vec![difference().advising(deprecation)],
        (Some(_), Some(_)) => return Vec::new(),
        (_, None) => {}
    }
    let Some(functions) = subject.functions else { return Vec::new() };
    let kept = subject.kept_parameters().map(|(both, _)| (both.old, both.new.deprecation.as_ref()));
    let unnamed = subject.parameters_only_in(Side::Old);
    let unnamed = unnamed.map(|old| (old, functions.new.deprecated_keywords.get(&old.name)));
    let mut differences = Vec::new();
    for (old, deprecation) in kept.chain(unnamed) {
        let Some(deprecation) = deprecation.filter(|_| old.deprecation.is_none()) else { continue };
        let mut difference = difference().of(&old.name).advising(deprecation);
        if deprecation.is_partial {
            "Deprecated some uses of {items} in {owners}".clone_into(&mut difference.template);
        }
        differences.push(difference);
    }
    differences
}

pub fn difference() -> Difference {
    Difference::new(&RULE, Impact::Deprecated, "Deprecated {items} in {owners}")
}
