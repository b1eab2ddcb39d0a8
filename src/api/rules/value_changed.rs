//! A constant with another value.

use super::difference::{ChangeKind, Difference};
use super::subject::{Subject, differing};
use crate::pair::Side;
use crate::rule::{Declaration, Impact, Level};

pub const RULE: Declaration = Declaration {
    id: "value-changed",
    level: Level::Api(Impact::Caution),
    reason: "Code that stored or repeats the old value no longer agrees with the constant.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let Some(attributes) = subject.attributes else { return Vec::new() };
    let Some(values) = differing(attributes.map(|attribute| &attribute.value)) else {
        return Vec::new();
    };
    let texts = values.map(|value| &*value.text);
    let is_constant = !subject.name.contains(char::is_lowercase);
    let is_version = Side::BOTH
        .iter()
        .all(|&side| texts[side].trim_matches(['"', '\'']) == subject.versions[side]);
    if !is_constant || is_version {
        return Vec::new();
    }
    vec![
        Difference::new(
            ChangeKind::ValueChanged,
            Impact::Caution,
            "Changed the value of {items} in {owners}",
        )
        .showing(texts),
    ]
}
