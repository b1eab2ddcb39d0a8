//! A signature in which a positional argument would now reach another parameter.

use super::{Draft, Subject};
use crate::rule::Impact;

pub fn check(subject: &Subject) -> Vec<Draft> {
    let positional = subject.kept_parameters().filter(|(parameters, _)| {
        parameters.into_iter().all(|parameter| parameter.kind.is_positional())
    });
    let first_moved = positional.into_iter().find(|(_, places)| places.old != places.new);
    Vec::from_iter(first_moved.map(|(parameters, places)| {
        let texts =
            places.map(|place| format!("{} at position {}", parameters.new.name, place + 1));
        Draft::new(
            "parameter-moved",
            Impact::Caution,
            "Moved positional parameters of {items} in {owners}",
        )
        .between(texts.as_ref().map(String::as_str))
    }))
}
