//! Something that could be done with a class or its instances, and that no one member stands for.

use super::{Declaration, Difference, Impact, Level, Subject};
use crate::pair::Pair;

pub const RULE: Declaration = Declaration {
    id: "ability-removed",
    level: Level::Api(Impact::Breaking),
    reason: "Code that hashes, compares, assigns to, unpacks or derives from the class fails.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let Some(Pair { old, new }) = subject.mros else { return Vec::new() };
    let mut differences = Vec::new();
    let mut lost = |ability: &str, impact, template| {
        differences.push(Difference::new(&RULE, impact, template).of(ability));
    };
    let is_protocol = new.protocol_members().is_some();
    if old.is_hashable() == Some(true) && new.is_hashable() == Some(false) && !is_protocol {
        lost("hash()", Impact::Breaking, "{items} no longer works on {owners}");
    }
    if old.has_generated_order() && !new.has_generated_order() && new.surely_lacks("__lt__") {
        lost("sorted()", Impact::Breaking, "{items} no longer works on {owners}");
    }
    if old.has_generated_equality() && !new.has_generated_equality() && new.surely_lacks("__eq__") {
        lost("==", Impact::Breaking, "{items} now compares {owners} by identity");
    }
    if is_protocol && old.is_runtime_checkable() && !new.is_runtime_checkable() {
        lost("isinstance()", Impact::Breaking, "{items} no longer works on {owners}");
    }
    if new.is_frozen() {
        if !old.is_frozen() && !old.has_unknown_base {
            // Only a class of plain data is sure to have been meant for assignment.
            let was_data = old.class().record.is_some() || old.keys().is_some();
            let impact = if was_data { Impact::Breaking } else { Impact::Caution };
            lost("setattr()", impact, "Assignment and {items} now fail on the frozen {owners}");
        }
    } else if new.is_closed() && !old.is_closed() && new.class().record.is_some() {
        lost("__dict__", Impact::Caution, "Replaced the {items} of {owners} with slots");
    }
    if let (Some(before), Some(after)) = (old.tuple_length(), new.tuple_length())
        && after > before
    {
        lost("len()", Impact::Breaking, "The {items} of {owners} grew, which breaks unpacking");
    }
    differences
}
