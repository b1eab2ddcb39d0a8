//! A new parameter, which breaks every call if it is required.

use super::difference::{ChangeKind, Difference};
use super::subject::Subject;
use crate::pair::Side;
use crate::python::symbols::{Parameter, ParameterKind};
use crate::rule::{Declaration, Impact, Level};

pub const RULE: Declaration = Declaration {
    id: "parameter-added",
    level: Level::Api(Impact::Breaking),
    reason: "If the new parameter is required, calls that omit it fail.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    // Callers may have been passing it all along.
    let only_variadic = subject.functions.is_some_and(|functions| {
        functions.old.parameters.iter().all(|parameter| parameter.kind.is_variadic())
    });
    let was_open = subject.signature(Side::Old).takes(ParameterKind::VarPositional)
        || (only_variadic && subject.signature(Side::Old).takes(ParameterKind::VarKeyword));
    let difference = |parameter: &Parameter| {
        let (impact, template) = match (parameter.is_required, was_open) {
            (false, _) => (Impact::Added, "Added {items} to {owners}"),
            (true, false) => (Impact::Breaking, "Added the required {items} to {owners}"),
            (true, true) => (
                Impact::Caution,
                "Now requires {items} in {owners}, which took any arguments before",
            ),
        };
        Difference::new(ChangeKind::ParameterAdded, impact, template).of(&parameter.name)
    };
    subject.parameters_only_in(Side::New).map(difference).collect()
}
