//! The lines about the public API.

use std::collections::{BTreeMap, BTreeSet};

use super::prose::prose;
use super::{Heading, Lines};
use crate::python::is_private;
use crate::render::outline::{self, UNCUT, list};
use crate::report::{ApiChange, Introduction, Report, code};
use crate::rule::Impact;

/// A name with its signature is shown if it has no more bytes than this.
const LONGEST_CALL: usize = 100;
/// More new attributes or changed hints than this, in one class or module, are told of together.
const MOST_APART: usize = 3;
const TYPE_RULES: [&str; 3] =
    ["attribute-type-changed", "parameter-type-changed", "return-type-changed"];

/// The changes that get a line, each with its heading.
pub fn listed(report: &Report) -> impl Iterator<Item = (Heading, &ApiChange)> {
    let parameters = changes(report).filter_map(|change| {
        Some((
            change.impact,
            change.object.trim_end_matches(".__init__"),
            change.parameter.as_deref()?,
        ))
    });
    let parameters = BTreeSet::from_iter(parameters);
    let is_repeated = move |change: &ApiChange| {
        let (owner, item) = (&*change.wording.owner, &*change.wording.item);
        match change.rule {
            "parameter-default-changed" => parameters.contains(&(Impact::Deprecated, owner, item)),
            // An attribute that only holds the constructor's parameter of its name.
            "object-added" => {
                change.new.as_deref() == Some("attribute")
                    && parameters.contains(&(Impact::Added, owner, item))
            }
            _ => false,
        }
    };
    changes(report).filter(move |it| !is_repeated(it)).filter_map(|it| Some((heading(it)?, it)))
}

fn changes(report: &Report) -> impl Iterator<Item = &ApiChange> {
    report.api.iter().flat_map(|api| &api.changes).filter(|change| !change.is_implied)
}

fn heading(change: &ApiChange) -> Option<Heading> {
    // These rules also tell of a move or a rename, which is no removal.
    let is_removal = matches!(change.rule, "object-removed" | "parameter-removed")
        && change.wording.template.starts_with("Removed");
    match change.impact {
        _ if TYPE_RULES.contains(&change.rule) => None,
        // Users were warned of it, or were never offered it.
        _ if is_removal && (change.was_deprecated || !change.prominent) => Some(Heading::Removed),
        Impact::Breaking => Some(Heading::Breaking),
        Impact::Deprecated => Some(Heading::Deprecated),
        Impact::Added if change.rule == "parameter-made-optional" => Some(Heading::Changed),
        Impact::Added => Some(Heading::Added),
        _ => Some(Heading::Changed),
    }
}

pub fn add(report: &Report, lines: &mut Lines) {
    let introduction = |it: &ApiChange| report.notes.as_ref()?.introductions.get(&it.id);
    let is_called = |it: &ApiChange| {
        matches!(it.new.as_deref(), Some("function" | "method" | "class" | "module"))
    };
    let mut attributes = BTreeMap::<&str, usize>::new();
    for change in changes(report).filter(|it| it.rule == "object-added" && !is_called(it)) {
        *attributes.entry(&change.wording.owner).or_default() += 1;
    }
    let mut shared = BTreeMap::<_, Vec<_>>::new();
    for (heading, change) in listed(report) {
        let is_one_of_many = !is_called(change)
            && attributes.get(&*change.wording.owner).is_some_and(|count| *count > MOST_APART);
        match introduction(change).filter(|_| !is_one_of_many).and_then(|it| addition(change, it)) {
            Some(line) => lines.add(heading, line),
            None => shared.entry((heading, !change.prominent)).or_default().push(change),
        }
    }
    for ((heading, _), changes) in shared {
        let advice = BTreeMap::from_iter(changes.iter().map(|it| (&it.id, it.advice.as_deref())));
        for bullet in outline::api_bullets(&changes, UNCUT) {
            let sentence = bullet.sentence.replace(outline::WAS_DEPRECATED, " (was deprecated)");
            let line = match bullet.ids.first().and_then(|id| *advice.get(id)?) {
                Some(advice) => format!("{sentence}: {}", prose(advice)),
                None => sentence,
            };
            lines.add(heading, line);
        }
    }
}

/// `None` if there is no more to say than its name.
fn addition(change: &ApiChange, introduction: &Introduction) -> Option<String> {
    let call = introduction.signature.as_ref().map(|it| format!("{}{it}", change.object));
    let call = call.filter(|it| it.len() <= LONGEST_CALL && !it.contains('\n'));
    let start = format!("Added {}", code(call.as_ref().unwrap_or(&change.object)));
    match &introduction.summary {
        Some(summary) => Some(format!("{start}: {}", prose(summary))),
        None => (call.is_some() && change.prominent).then_some(start),
    }
}

/// One line for all of them, since they change nothing that runs.
pub fn add_type_hints(report: &Report, lines: &mut Lines) {
    let mut by_owner = BTreeMap::<&str, BTreeSet<&str>>::new();
    for change in changes(report)
        .filter(|it| it.prominent && TYPE_RULES.contains(&it.rule) && !is_private(&it.object))
    {
        let name = change.object.trim_end_matches(".__init__");
        by_owner.entry(name.rsplit_once('.').map_or(name, |it| it.0)).or_default().insert(name);
    }
    let is_long = by_owner.values().flatten().count() > 2 * MOST_APART;
    let names = by_owner.into_iter().flat_map(|(owner, names)| {
        if is_long || names.len() > MOST_APART { [owner].into() } else { names }
    });
    let names = list(BTreeSet::from_iter(names).into_iter().map(code), UNCUT);
    if !names.is_empty() {
        lines.add(Heading::Changed, format!("Changed type hints in {names}"));
    }
}
