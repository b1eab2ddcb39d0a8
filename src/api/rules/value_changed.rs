//! A constant with another value.

use super::subject::differing;
use super::{Draft, Subject};
use crate::pair::Side;
use crate::rule::Impact;

pub fn check(subject: &Subject) -> Vec<Draft> {
    let is_constant = !subject.name.contains(char::is_lowercase);
    let values = subject
        .attributes
        .filter(|_| is_constant)
        .and_then(|attributes| differing(attributes.map(|attribute| &attribute.value)));
    let texts = values.map(|values| values.map(|value| &*value.text));
    let news = texts.filter(|texts| {
        !Side::BOTH
            .iter()
            .all(|&side| texts[side].trim_matches(['"', '\'']) == subject.versions[side])
    });
    Vec::from_iter(news.map(|texts| {
        Draft::new("value-changed", Impact::Caution, "Changed the value of {items} in {owners}")
            .showing(texts)
    }))
}
