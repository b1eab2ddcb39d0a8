//! An attribute that can no longer be assigned to.

use super::{Draft, Subject};
use crate::python::symbols::Storage;
use crate::rule::Impact;

pub fn check(subject: &Subject) -> Vec<Draft> {
    let impact =
        match subject.attributes.map(|attributes| (attributes.old.storage, attributes.new.storage))
        {
            Some((Storage::Property, Storage::ReadOnlyProperty)) => Impact::Breaking,
            // Nothing said that it was meant to be set.
            Some((Storage::Variable, Storage::ReadOnlyProperty)) => Impact::Caution,
            _ => return Vec::new(),
        };
    vec![Draft::new("setter-removed", impact, "Made {items} read-only in {owners}")]
}
