//! A parameter that is gone.

use super::{Draft, Subject};
use crate::pair::{Pair, Side};
use crate::python::symbols::{Parameter, ParameterKind};
use crate::rule::Impact;

pub fn check(subject: &Subject) -> Vec<Draft> {
    let draft = |parameter: &Parameter| {
        let may_still_be_taken = match parameter.kind {
            ParameterKind::PositionalOnly => subject.takes(Side::New, ParameterKind::VarPositional),
            ParameterKind::Either if parameter.is_required => {
                subject.takes(Side::New, ParameterKind::VarPositional)
            }
            ParameterKind::Either | ParameterKind::KeywordOnly => {
                subject.takes(Side::New, ParameterKind::VarKeyword)
            }
            // Often it is replaced by the parameters that it stood for.
            _ => subject.parameters_only_in(Side::New).next().is_some(),
        };
        let (impact, template) = match may_still_be_taken {
            true => (
                Impact::Caution,
                "Removed {items} from {owners}, though other parameters may stand in",
            ),
            false => (Impact::Breaking, "Removed {items} from {owners}"),
        };
        let default = parameter
            .default
            .as_ref()
            .map(|default| format!("={}", default.text))
            .unwrap_or_default();
        let texts = Pair::only(Side::Old, format!("{}{default}", parameter.name));
        Draft { texts, ..Draft::new("parameter-removed", impact, template).of(&parameter.name) }
    };
    subject.parameters_only_in(Side::Old).map(draft).collect()
}
