//! A new parameter, which breaks every call if it is required.

use super::{Draft, Subject};
use crate::pair::Side;
use crate::python::symbols::{Parameter, ParameterKind};
use crate::rule::Impact;

pub fn check(subject: &Subject) -> Vec<Draft> {
    // Callers may have been passing it all along.
    let only_variadic = subject.functions.is_some_and(|functions| {
        functions.old.parameters.iter().all(|parameter| parameter.kind.is_variadic())
    });
    let was_open = subject.takes(Side::Old, ParameterKind::VarPositional)
        || (only_variadic && subject.takes(Side::Old, ParameterKind::VarKeyword));
    let draft = |parameter: &Parameter| {
        let (impact, template) = match (parameter.is_required, was_open) {
            (false, _) => (Impact::Added, "Added {items} to {owners}"),
            (true, false) => (Impact::Breaking, "Added the required {items} to {owners}"),
            (true, true) => (
                Impact::Caution,
                "Now requires {items} in {owners}, which took any arguments before",
            ),
        };
        Draft::new("parameter-added", impact, template).of(&parameter.name)
    };
    subject.parameters_only_in(Side::New).map(draft).collect()
}
