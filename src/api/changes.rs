//! Collects changes under all of their names, words them, and groups the alike.

use std::collections::{BTreeMap, BTreeSet};

use super::package::Object;
use super::rules::{Draft, code};
use crate::pair::Side;
use crate::report::{ApiChange, Problem, Wording};

/// Where something is defined, which is what tells that two names are one object.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place<'a> {
    pub path: &'a str,
    pub line: u32,
    /// For the line that defines several things.
    pub name: &'a str,
}

impl<'a> Place<'a> {
    pub fn of(object: Object<'a>, name: &'a str) -> Self {
        Self { path: object.path, line: object.symbol.line, name }
    }
}

/// A public name. The best name for an object sorts first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    is_inherited: bool,
    dots: usize,
    pub text: String,
}

impl Name {
    pub fn own(text: &str) -> Self {
        Self { is_inherited: false, dots: text.matches('.').count(), text: text.to_owned() }
    }

    pub fn member(&self, member: &str, is_inherited: bool) -> Self {
        Self {
            is_inherited: self.is_inherited || is_inherited,
            dots: self.dots + 1,
            text: [&self.text, ".", member].concat(),
        }
    }

    pub fn last_part(&self) -> &str {
        self.text.rsplit('.').next().unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Changes<'a> {
    found: BTreeMap<(Side, Place<'a>, Draft), BTreeSet<Name>>,
    doubts: BTreeMap<(Place<'a>, &'static str), BTreeSet<Name>>,
    pub unknown: Vec<Problem>,
}

impl<'a> Changes<'a> {
    pub fn add(&mut self, draft: Draft, side: Side, place: Place<'a>, names: &[Name]) {
        self.found.entry((side, place, draft)).or_default().extend(names.iter().cloned());
    }

    /// A name that is gone from the source, but that `supplier` may still give.
    pub fn add_doubt(&mut self, supplier: &'static str, place: Place<'a>, names: &[Name]) {
        self.doubts.entry((place, supplier)).or_default().extend(names.iter().cloned());
    }

    pub fn finish(mut self) -> (Vec<ApiChange>, Vec<Problem>) {
        for ((place, supplier), names) in self.doubts {
            let name = code(names.first().map_or("", |name| &name.text));
            self.unknown.push(
                Problem::new(
                    "maybe-removed",
                    format!("{name} is gone, unless {supplier} supplies it"),
                )
                .at(place.path),
            );
        }
        self.unknown.sort_by(|a, b| (b.code, &a.message).cmp(&(a.code, &b.message)));
        self.unknown.dedup();

        let mut changes: Vec<ApiChange> = self
            .found
            .into_iter()
            .filter_map(|((side, place, draft), names)| change(draft, side, place, names))
            .collect();
        drop_modules_known_by_their_exports(&mut changes);
        assign_groups(&mut changes);
        changes.sort_by(|a, b| (a.impact, &a.group, &a.id).cmp(&(b.impact, &b.group, &b.id)));
        (changes, self.unknown)
    }
}

fn change(draft: Draft, side: Side, place: Place, names: BTreeSet<Name>) -> Option<ApiChange> {
    let object = names.first()?.text.clone();
    let shown = object.trim_end_matches(".__init__");
    let (item, owner) = match (&draft.parameter, shown.rsplit_once('.')) {
        (Some(parameter), _) => (parameter.as_str(), shown),
        (None, Some((owner, item))) => (item, owner),
        (None, None) => (shown, ""),
    };
    // The package's name is in the title already.
    let owner = owner.split_once('.').map_or(owner, |(_, inside)| inside);
    let wording =
        Wording { template: draft.template, item: item.to_owned(), owner: owner.to_owned() };
    Some(ApiChange {
        id: [draft.rule, &object]
            .into_iter()
            .chain(draft.parameter.as_deref())
            .collect::<Vec<_>>()
            .join(":"),
        rule: draft.rule,
        impact: draft.impact,
        message: wording.fill(&code(item), &Wording::owner_label(owner)),
        object,
        names: names
            .into_iter()
            .map(|name| name.text)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect(),
        parameter: draft.parameter,
        old: draft.texts.old,
        new: draft.texts.new,
        group: String::new(),
        side,
        path: place.path.to_owned(),
        line: place.line,
        wording,
    })
}

/// A new module whose objects are announced under shorter names is no further news.
fn drop_modules_known_by_their_exports(changes: &mut Vec<ApiChange>) {
    let is_added = |change: &ApiChange| change.rule == "object-added";
    let is_module = |change: &ApiChange| change.new.as_deref() == Some("module");
    let announced: BTreeSet<String> = changes
        .iter()
        .filter(|change| is_added(change) && !is_module(change))
        .map(|change| change.path.clone())
        .collect();
    changes.retain(|change| {
        !(is_added(change) && is_module(change) && announced.contains(&change.path))
    });
}

/// Items that changed alike in the same owners share a line. So do those left over in one owner.
fn assign_groups(changes: &mut [ApiChange]) {
    let mut owners: BTreeMap<(&str, &str), BTreeSet<&str>> = BTreeMap::new();
    for Wording { template, item, owner } in changes.iter().map(|change| &change.wording) {
        owners.entry((template, item)).or_default().insert(owner);
    }
    let mut first_items = BTreeMap::new();
    let mut labels = BTreeMap::new();
    for (&(template, item), owners) in &owners {
        let first_item = *first_items.entry((template, owners)).or_insert(item);
        let wording = Wording { template: template.to_owned(), ..Wording::default() };
        labels.insert(
            (template.to_owned(), item.to_owned()),
            wording.fill("…", owners.first().unwrap_or(&"")) + ": " + first_item,
        );
    }
    for change in changes {
        change
            .group
            .clone_from(&labels[&(change.wording.template.clone(), change.wording.item.clone())]);
    }
}
