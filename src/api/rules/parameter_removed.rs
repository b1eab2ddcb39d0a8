//! A parameter that is gone.

use super::difference::{ChangeKind, Difference, LONGEST_TEXT};
use super::subject::Subject;
use crate::api::signature::{Call, Mismatch};
use crate::pair::{Pair, Side};
use crate::python::symbols::{Parameter, ParameterKind};
use crate::rule::{Declaration, Impact, Level};
use crate::text::cut;

pub const RULE: Declaration = Declaration {
    id: "parameter-removed",
    level: Level::Api(Impact::Breaking),
    reason: "Calls that pass the argument fail, unless `*args` or `**kwargs` takes it.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let removed: Vec<&Parameter> = subject.parameters_only_in(Side::Old).collect();
    if removed.is_empty() {
        return Vec::new();
    }
    // One call tries every removed name, and a position that no named parameter has.
    let signature = subject.signature(Side::New);
    let keywords = removed.iter().map(|parameter| &*parameter.name).collect();
    let mismatches = signature.bind(&Call { positional: signature.0.len() + 1, keywords });
    let has_new_parameters = subject.parameters_only_in(Side::New).next().is_some();
    let difference = |parameter: &Parameter| {
        let binds_by_position = !mismatches.contains(&Mismatch::TooManyPositional);
        let may_still_be_taken = match parameter.kind {
            ParameterKind::PositionalOnly => binds_by_position,
            ParameterKind::Either if parameter.is_required => binds_by_position,
            ParameterKind::Either | ParameterKind::KeywordOnly => {
                !mismatches.contains(&Mismatch::UnknownKeyword(&parameter.name))
            }
            // Often it is replaced by the parameters that it stood for.
            ParameterKind::VarPositional | ParameterKind::VarKeyword => has_new_parameters,
        };
        let (impact, template) = if may_still_be_taken {
            (Impact::Caution, "Removed {items} from {owners}, though other parameters may stand in")
        } else {
            (Impact::Breaking, "Removed {items} from {owners}")
        };
        let default = parameter
            .default
            .as_ref()
            .map(|default| format!("={}", cut::middle(&default.text, LONGEST_TEXT)))
            .unwrap_or_default();
        let texts = Pair::only(Side::Old, format!("{}{default}", parameter.name));
        Difference {
            texts,
            ..Difference::new(ChangeKind::ParameterRemoved, impact, template).of(&parameter.name)
        }
    };
    removed.into_iter().map(difference).collect()
}
