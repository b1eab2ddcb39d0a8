//! A signature in which a positional argument would now reach another parameter.

use super::difference::{ChangeKind, Difference};
use super::subject::Subject;
use crate::rule::{Declaration, Impact, Level};

pub const RULE: Declaration = Declaration {
    id: "parameter-moved",
    level: Level::Api(Impact::Caution),
    reason: "An argument passed by position now reaches another parameter.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let mut positional = subject.kept_parameters().filter(|(parameters, _)| {
        parameters.into_iter().all(|parameter| parameter.kind.is_positional())
    });
    let Some((parameters, places)) = positional.find(|(_, places)| places.old != places.new) else {
        return Vec::new();
    };
    let texts = places.map(|place| format!("{} at position {}", parameters.new.name, place + 1));
    vec![
        Difference::new(
            ChangeKind::ParameterMoved,
            Impact::Caution,
            "Moved positional parameters of {items} in {owners}",
        )
        .between(texts.as_ref().map(String::as_str)),
    ]
}
