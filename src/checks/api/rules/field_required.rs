//! A key of a typed dict, or a field of a pydantic model, that must now be given.

use super::{Declaration, Difference, Impact, Level, Subject};
use crate::pair::Pair;

pub const RULE: Declaration = Declaration {
    id: "field-required",
    level: Level::Api(Impact::Breaking),
    reason: "Data that omits the field is no longer valid.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let Some(Pair { old, new }) = subject.mros else { return Vec::new() };
    let (Some(before), Some(after)) = (old.keys(), new.keys()) else { return Vec::new() };
    let mut differences = Vec::new();
    for (name, is_required) in after {
        let impact = match before.get(name) {
            _ if !is_required => continue,
            Some(true) => continue,
            // It may have come from a base that can't be read.
            None if old.has_unknown_base => Impact::Caution,
            _ => Impact::Breaking,
        };
        let template = "Now requires the field {items} in {owners}";
        differences.push(Difference::new(&RULE, impact, template).of(name));
    }
    differences
}
