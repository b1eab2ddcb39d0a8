//! A signature in which a positional argument would now reach another parameter.

use super::{Declaration, Difference, Impact, Level, Subject};
use crate::pair::Side;
use crate::python::interface::symbols::{Parameter, ParameterKind};
use crate::report::code;

pub const RULE: Declaration = Declaration {
    id: "parameter-moved",
    level: Level::Api(Impact::Breaking),
    reason: "An argument passed by position now reaches another parameter.",
};

/// The message names this many, and counts the rest.
const NAMED: usize = 3;

pub fn check(subject: &Subject) -> Vec<Difference> {
    let old = subject.signature(Side::Old);
    let positions = old.0.iter().filter(|it| it.kind.is_positional()).count();
    let moved = subject.kept_parameters().filter(|(parameters, places)| {
        let has_moved = match parameters.old.kind {
            // It now stands where calls put another argument.
            ParameterKind::KeywordOnly => {
                places.new < positions || old.takes(ParameterKind::VarPositional)
            }
            _ => places.old != places.new,
        };
        has_moved && parameters.new.kind.is_positional() && !subject.is_superseded(*places)
    });
    let (intruders, mut moved): (Vec<_>, Vec<_>) =
        moved.partition(|(parameters, _)| parameters.old.kind == ParameterKind::KeywordOnly);
    // The parameters that were pushed along say it better, if there are any.
    if moved.is_empty() {
        moved = intruders;
    }
    let Some((first, places)) = moved.first() else { return Vec::new() };
    let named = moved.iter().take(NAMED).map(|(parameters, places)| {
        let name = code(&parameters.new.name);
        match parameters.old.kind {
            ParameterKind::KeywordOnly => format!("{name} from keyword-only to {}", places.new + 1),
            _ => format!("{name} from {} to {}", places.old + 1, places.new + 1),
        }
    });
    let mut list = named.collect::<Vec<_>>().join(", ");
    if moved.len() > NAMED {
        list += &format!(" and {} more", moved.len() - NAMED);
    }
    // Overloads each have their own order, so their merged one proves less.
    let is_merged =
        subject.functions.is_some_and(|both| both.into_iter().any(|it| it.is_overloaded));
    // Callers name private parameters, and the switches that a class only had from its base.
    let is_unlikely = moved.iter().all(|(parameters, _)| {
        let Parameter { name, is_required, default, .. } = parameters.old;
        let is_switch = default.as_ref().is_some_and(|it| matches!(&*it.text, "True" | "False"));
        (name.starts_with('_') && !is_required) || (is_switch && subject.calling.is_new_override)
    });
    let impact = if is_merged || is_unlikely { Impact::Caution } else { Impact::Breaking };
    let template = format!("Moved positional parameters of {{items}} in {{owners}}: {list}");
    let texts = places.map(|place| format!("{} at position {}", first.new.name, place + 1));
    vec![Difference::new(&RULE, impact, &template).between(texts.as_ref().map(String::as_str))]
}
