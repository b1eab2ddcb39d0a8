//! A parameter whose default is another value.

use super::subject::differing;
use super::{Draft, Subject};
use crate::rule::Impact;

pub fn check(subject: &Subject) -> Vec<Draft> {
    let changed = subject.kept_parameters().filter_map(|(parameters, _)| {
        let defaults = differing(parameters.map(|parameter| &parameter.default))?;
        let draft = Draft::new(
            "parameter-default-changed",
            Impact::Caution,
            "Changed the default of {items} in {owners}",
        );
        Some(draft.of(&parameters.new.name).showing(defaults.map(|default| &*default.text)))
    });
    changed.collect()
}
