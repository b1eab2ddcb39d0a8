//! A parameter that is annotated with another type.

use super::subject::{differing, members_only_in};
use super::{Draft, Subject};
use crate::pair::Side;
use crate::rule::Impact;

pub fn check(subject: &Subject) -> Vec<Draft> {
    const RULE: &str = "parameter-type-changed";
    let changed = subject.kept_parameters().filter_map(|(parameters, _)| {
        let types = differing(parameters.map(|parameter| &parameter.annotation))?;
        let texts = types.map(|annotation| &*annotation.text);
        let draft = if members_only_in(Side::Old, types).is_empty() {
            Draft::new(RULE, Impact::Added, "Widened the type of {items} in {owners}")
                .between(texts)
        } else {
            Draft::new(RULE, Impact::Caution, "Changed the type of {items} in {owners}")
                .showing(texts)
        };
        Some(draft.of(&parameters.new.name))
    });
    changed.collect()
}
