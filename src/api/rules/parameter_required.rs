//! A parameter that lost its default, or gained one.

use super::{Draft, Subject};
use crate::rule::Impact;

pub fn check(subject: &Subject) -> Vec<Draft> {
    let changed = subject.kept_parameters().filter_map(|(parameters, _)| {
        let draft = match (parameters.old.is_required, parameters.new.is_required) {
            (false, true) => Draft::new(
                "parameter-made-required",
                Impact::Breaking,
                "Made {items} required in {owners}",
            ),
            (true, false) => Draft::new(
                "parameter-made-optional",
                Impact::Added,
                "Made {items} optional in {owners}",
            ),
            _ => return None,
        };
        Some(draft.of(&parameters.new.name))
    });
    changed.collect()
}
