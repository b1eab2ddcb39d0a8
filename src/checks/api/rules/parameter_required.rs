//! A parameter that lost its default, or gained one.

use super::{Declaration, Difference, Impact, Level, Subject};

pub const MADE_OPTIONAL: Declaration = Declaration {
    id: "parameter-made-optional",
    level: Level::Api(Impact::Added),
    reason: "Calls may now omit the argument.",
};

pub const MADE_REQUIRED: Declaration = Declaration {
    id: "parameter-made-required",
    level: Level::Api(Impact::Breaking),
    reason: "Calls that omit the argument fail.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let changed = subject.kept_parameters().filter_map(|(parameters, _)| {
        let difference = match (parameters.old.is_required, parameters.new.is_required) {
            (false, true) => Difference::new(
                &MADE_REQUIRED,
                Impact::Breaking,
                "Made {items} required in {owners}",
            ),
            (true, false) => {
                Difference::new(&MADE_OPTIONAL, Impact::Added, "Made {items} optional in {owners}")
            }
            _ => return None,
        };
        Some(difference.of(&parameters.new.name))
    });
    changed.collect()
}
