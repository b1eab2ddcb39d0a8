//! An attribute that can no longer be assigned to.

use super::{Declaration, Difference, Impact, Level, Subject};
use crate::python::interface::symbols::Storage;

pub const RULE: Declaration = Declaration {
    id: "setter-removed",
    level: Level::Api(Impact::Breaking),
    reason: "Code that assigns to the attribute fails.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let impact =
        match subject.attributes.map(|attributes| (attributes.old.storage, attributes.new.storage))
        {
            Some((Storage::Property, Storage::ReadOnlyProperty)) => Impact::Breaking,
            // A plain variable may never have been meant to be set.
            Some((Storage::Variable, Storage::ReadOnlyProperty)) => Impact::Caution,
            _ => return Vec::new(),
        };
    vec![Difference::new(&RULE, impact, "Made {items} read-only in {owners}")]
}
