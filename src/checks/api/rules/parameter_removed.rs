//! A parameter that is gone, or has another name.

use std::collections::BTreeSet;

use super::difference::LONGEST_TEXT;
use super::{Declaration, Difference, Impact, Level, Subject};
use crate::package::{Call, Mismatch};
use crate::pair::{Pair, Side};
use crate::python::interface::symbols::{Parameter, ParameterKind};
use crate::report::code;
use crate::text::cut;

pub const RULE: Declaration = Declaration {
    id: "parameter-removed",
    level: Level::Api(Impact::Breaking),
    reason: "Calls that pass the argument fail, unless `*args` or `**kwargs` takes it.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let removed: Vec<&Parameter> = subject.parameters_only_in(Side::Old).collect();
    let Some(Pair { old, new }) = subject.functions.filter(|_| !removed.is_empty()) else {
        return Vec::new();
    };
    let signature = subject.signature(Side::New);
    let keywords = removed.iter().map(|parameter| &*parameter.name).collect();
    let mismatches = signature.bind(&Call { positional: 0, keywords });
    let takes_any_position = signature.takes(ParameterKind::VarPositional);
    let positions = new.parameters.iter().filter(|it| it.kind.is_positional()).count();
    let old_positional = old.parameters.iter().filter(|it| it.kind.is_positional());
    let past_the_end: BTreeSet<&str> = old_positional.skip(positions).map(|it| &*it.name).collect();
    let gained = |test: fn(ParameterKind) -> bool| {
        !subject.calling.took_anything
            && subject.parameters_only_in(Side::New).any(|it| test(it.kind))
    };

    // A keyword that lands in `**kwargs` leaves unfilled a new required parameter in its place.
    let added: BTreeSet<&str> = subject.parameters_only_in(Side::New).map(|it| &*it.name).collect();
    let displaced = old.parameters.iter().zip(&new.parameters).filter(|(_, new)| {
        new.is_required && new.kind.is_positional() && added.contains(&*new.name)
    });
    let displaced: BTreeSet<&str> = displaced.map(|(old, _)| &*old.name).collect();

    let mut differences = Vec::new();
    for parameter in removed {
        let name = &*parameter.name;
        let new_name = subject.renames.get(name);
        let still_warns = new.deprecated_keywords.contains_key(name);
        let binds_by_position = takes_any_position || !past_the_end.contains(name);
        // A function that renamed a parameter means its `**kwargs` for others, unless it looks there.
        let binds_by_keyword = still_warns
            || (!mismatches.contains(&Mismatch::UnknownKeyword(name))
                && !displaced.contains(name)
                && (new_name.is_none() || new.body.keywords_read.contains(name)));
        let may_still_be_taken = match parameter.kind {
            ParameterKind::PositionalOnly => takes_any_position,
            ParameterKind::Either => binds_by_position && binds_by_keyword,
            ParameterKind::KeywordOnly => binds_by_keyword,
            // Often it is replaced by the parameters that it stood for.
            ParameterKind::VarPositional => gained(ParameterKind::is_positional),
            ParameterKind::VarKeyword => gained(ParameterKind::is_keyword),
        };
        if may_still_be_taken && still_warns {
            continue;
        }
        let template = match (new_name, may_still_be_taken) {
            (Some(new_name), _) => renamed(new_name),
            (None, true) => {
                "Removed {items} from {owners}, though other parameters may stand in".to_owned()
            }
            (None, false) => "Removed {items} from {owners}".to_owned(),
        };
        let impact = if may_still_be_taken { Impact::Caution } else { Impact::Breaking };
        let default = parameter
            .default
            .as_ref()
            .map(|default| format!("={}", cut::middle(&default.text, LONGEST_TEXT)))
            .unwrap_or_default();
        let difference = Difference {
            texts: Pair::only(Side::Old, format!("{name}{default}")),
            renamed_to: new_name.map(|&name| name.to_owned()),
            ..Difference::new(&RULE, impact, &template).of(name)
        };
        differences.push(match &parameter.deprecation {
            Some(warning) => {
                Difference { was_deprecated: !warning.is_partial, ..difference.advising(warning) }
            }
            None => difference,
        });
    }
    differences
}

fn renamed(new_name: &str) -> String {
    format!("Renamed {{items}} to {} in {{owners}}", code(new_name))
}
