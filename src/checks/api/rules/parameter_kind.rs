//! A parameter that can no longer be passed by position, or by keyword.

use super::{Declaration, Difference, Impact, Level, Subject};
use crate::pair::Side;
use crate::python::interface::symbols::ParameterKind;

pub const RULE: Declaration = Declaration {
    id: "parameter-kind-changed",
    level: Level::Api(Impact::Breaking),
    reason: "Calls that pass the argument in the way that is now ruled out fail.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let label = |kind| match kind {
        ParameterKind::PositionalOnly => "positional-only",
        ParameterKind::KeywordOnly => "keyword-only",
        _ => "positional or keyword",
    };
    // Overloads each have their own order, so their merged one proves less.
    let is_merged = subject
        .functions
        .is_some_and(|functions| functions.old.is_overloaded || functions.new.is_overloaded);
    let takes_any_positional = subject.signature(Side::New).takes(ParameterKind::VarPositional);
    let narrowed = subject.kept_parameters().filter_map(|(parameters, _)| {
        let kinds = parameters.map(|parameter| parameter.kind);
        let is_narrower = (kinds.old.is_positional() && !kinds.new.is_positional())
            || (kinds.old.is_keyword() && !kinds.new.is_keyword());
        if !is_narrower {
            return None;
        }
        let template = format!("Made {{items}} {} in {{owners}}", label(kinds.new));
        // A `*args` beside it is the usual way to go on taking the old order for a while.
        let has_shim = kinds.new == ParameterKind::KeywordOnly
            && takes_any_positional
            && !parameters.new.is_required;
        let impact = if is_merged || has_shim { Impact::Caution } else { Impact::Breaking };
        Some(
            Difference::new(&RULE, impact, &template)
                .of(&parameters.old.name)
                .between(kinds.map(label)),
        )
    });
    narrowed.collect()
}
