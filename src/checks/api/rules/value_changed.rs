//! A constant with another value.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::subject::differing;
use super::{Declaration, Difference, Impact, Level, Subject};
use crate::checks::api::types;
use crate::package::Mro;
use crate::pair::{Pair, Side};
use crate::python::interface::symbols::{Attribute, Definition, Expression};

pub const RULE: Declaration = Declaration {
    id: "value-changed",
    level: Level::Api(Impact::Caution),
    reason: "Code that stored or repeats the old value no longer agrees with the constant.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    if let Some(mros) = subject.mros {
        return Vec::from_iter(enum_difference(mros));
    }
    let Some(attributes) = subject.attributes else { return Vec::new() };
    if let Some(aliases) = attributes.map(Attribute::aliased_type).both() {
        return Vec::from_iter(narrowed_alias(subject, aliases));
    }
    let Some(values) = differing(attributes.map(|attribute| &attribute.value)) else {
        return Vec::new();
    };
    let texts = values.map(|value| &*value.text);
    let is_constant = !subject.name.contains(char::is_lowercase);
    let is_version = Side::BOTH
        .iter()
        .all(|&side| texts[side].trim_matches(['"', '\'']) == subject.versions[side]);
    if !is_constant || is_version {
        return Vec::new();
    }
    vec![
        Difference::new(&RULE, Impact::Caution, "Changed the value of {items} in {owners}")
            .showing(texts),
    ]
}

/// One line for an enum, since a member put before an `auto()` renumbers all that follow.
fn enum_difference(mros: &Pair<Mro>) -> Option<Difference> {
    let has_own_line = |name: &str| {
        !name.contains(char::is_lowercase)
            && Side::BOTH.iter().all(|&side| {
                let member = mros[side].class().members.get(name);
                matches!(member.map(|member| &member.definition),
                    Some(Definition::Attribute(attribute)) if attribute.value.is_some())
            })
    };
    let after: BTreeMap<_, _> = mros.new.enum_values().into_iter().collect();
    for (name, old) in mros.old.enum_values() {
        if let Some(new) = after.get(name)
            && *new != old
            && !has_own_line(name)
        {
            let texts = Pair::new(&old, new).map(|value| format!("{name} = {value}"));
            let template = "Changed the values of the members of {items} in {owners}";
            let difference = Difference::new(&RULE, Impact::Caution, template);
            return Some(difference.showing(texts.as_ref().map(String::as_str)));
        }
    }
    None
}

/// An alias that only lost members. Any other change shows where the alias is used.
fn narrowed_alias(subject: &Subject, aliases: Pair<&Arc<Expression>>) -> Option<Difference> {
    let change = types::between(subject.types, aliases)?;
    if aliases.old.meaning == aliases.new.meaning || !change.only_in.new.is_empty() {
        return None;
    }
    let template = "Narrowed the type {items} in {owners}";
    Some(
        Difference::new(&RULE, Impact::Caution, template)
            .showing(change.texts.as_ref().map(String::as_str)),
    )
}
