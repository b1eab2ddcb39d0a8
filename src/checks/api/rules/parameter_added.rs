//! A new parameter, which breaks every call if it is required.

use std::collections::BTreeSet;

use super::{Declaration, Difference, Impact, Level, Subject};
use crate::pair::Side;
use crate::python::interface::symbols::{Parameter, ParameterKind};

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
    let takes = |kind| subject.signature(Side::Old).takes(kind);
    let was_open = !subject.calling.took_anything
        && (takes(ParameterKind::VarPositional)
            || (only_variadic && takes(ParameterKind::VarKeyword)));
    // The old name's change tells of the new one, unless that name is only deprecated.
    let is_told = |old: &str| {
        subject.functions.is_some_and(|it| !it.new.deprecated_keywords.contains_key(old))
    };
    let renames = subject.renames.iter().filter(|(old, _)| is_told(old));
    let new_names: BTreeSet<&str> = renames.map(|(_, new)| *new).collect();
    let renames = subject.renames.iter().filter(|(old, _)| !is_told(old));
    let given_by_old_names: BTreeSet<&str> = renames.map(|(_, new)| *new).collect();
    let difference = |parameter: &Parameter| {
        let is_missing = parameter.is_required && !given_by_old_names.contains(&*parameter.name);
        let (impact, template) = match (is_missing, was_open) {
            (false, _) => (Impact::Added, "Added {items} to {owners}"),
            (true, false) => (Impact::Breaking, "Added the required {items} to {owners}"),
            (true, true) => (
                Impact::Caution,
                "Now requires {items} in {owners}, which took any arguments before",
            ),
        };
        let difference = Difference::new(&RULE, impact, template);
        Difference {
            is_implied: new_names.contains(&*parameter.name),
            ..difference.of(&parameter.name)
        }
    };
    subject.parameters_only_in(Side::New).map(difference).collect()
}
