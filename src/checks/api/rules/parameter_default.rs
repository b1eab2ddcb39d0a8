//! A parameter whose default is another value.

use super::subject::differing;
use super::{Declaration, Difference, Impact, Level, Subject};

pub const RULE: Declaration = Declaration {
    id: "parameter-default-changed",
    level: Level::Api(Impact::Caution),
    reason: "Calls that omit the argument may behave differently.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let changed = subject.kept_parameters().filter_map(|(parameters, places)| {
        let defaults = differing(parameters.map(|parameter| &parameter.default))
            .filter(|_| !subject.is_superseded(places))?;
        let difference =
            Difference::new(&RULE, Impact::Caution, "Changed the default of {items} in {owners}");
        Some(difference.of(&parameters.new.name).showing(defaults.map(|default| &*default.text)))
    });
    changed.collect()
}
