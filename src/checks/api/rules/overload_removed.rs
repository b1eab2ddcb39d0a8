//! A form of call that a function no longer declares.

use super::difference::LONGEST_TEXT;
use super::{Declaration, Difference, Impact, Level, Subject};
use crate::checks::api::types;
use crate::pair::{Pair, Side};
use crate::python::interface::symbols::Parameter;
use crate::report::code;
use crate::text::cut;

pub const RULE: Declaration = Declaration {
    id: "overload-removed",
    level: Level::Api(Impact::Caution),
    reason: "Calls of that form no longer pass a type check, and may fail.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let Some(Pair { old, new }) = subject.functions else { return Vec::new() };
    // A removed parameter has its own rule.
    if new.overloads.len() >= old.overloads.len()
        || subject.parameters_only_in(Side::Old).next().is_some()
    {
        return Vec::new();
    }
    let mut forms: Vec<&[Parameter]> = new.overloads.iter().map(|form| &*form.parameters).collect();
    if forms.is_empty() {
        forms.push(&new.parameters);
    }
    let lost = old
        .overloads
        .iter()
        .map(|form| &form.parameters)
        .find(|old| !forms.iter().any(|new| covers(subject, new, old)));
    let Some(lost) = lost else { return Vec::new() };
    let spell = |parameter: &Parameter| match &parameter.annotation {
        Some(annotation) => format!("{}: {}", parameter.name, annotation.text),
        None => parameter.name.to_string(),
    };
    let form = format!("({})", lost.iter().map(spell).collect::<Vec<_>>().join(", "));
    let form = cut::middle(&form, LONGEST_TEXT);
    let template = format!("Removed an overload of {{items}} in {{owners}}: {}", code(&form));
    let difference = Difference::new(&RULE, Impact::Caution, &template);
    vec![Difference { texts: Pair::only(Side::Old, form), ..difference }]
}

/// Whether the new form has the old one's parameters in their order, with types as wide.
fn covers(subject: &Subject, new: &[Parameter], old: &[Parameter]) -> bool {
    let mut candidates = new.iter();
    old.iter().all(|old| {
        let is_same = |new: &&Parameter| new.name == old.name || !old.kind.is_keyword();
        candidates.find(is_same).is_some_and(|new| {
            let annotations = Pair::new(&old.annotation, &new.annotation);
            types::change(subject.types, annotations, Side::Old)
                .is_none_or(|change| change.only_in.old.is_empty())
        })
    })
}
