//! A parameter that is annotated with another type.

use super::{Declaration, Difference, Impact, Level, Subject};
use crate::checks::api::types::{self, TypeChange};
use crate::pair::Side;

pub const RULE: Declaration = Declaration {
    id: "parameter-type-changed",
    level: Level::Api(Impact::Caution),
    reason: "An argument of the old type may no longer be accepted.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let changed = subject.kept_parameters().filter_map(|(parameters, _)| {
        let annotations = parameters.map(|parameter| &parameter.annotation);
        let TypeChange { texts, only_in } = types::change(subject.types, annotations, Side::Old)?;
        let texts = texts.as_ref().map(String::as_str);
        let difference = if only_in.old.is_empty() {
            Difference::new(&RULE, Impact::Added, "Widened the type of {items} in {owners}")
                .between(texts)
        } else {
            Difference::new(&RULE, Impact::Caution, "Changed the type of {items} in {owners}")
                .showing(texts)
        };
        Some(difference.of(&parameters.new.name))
    });
    changed.collect()
}
