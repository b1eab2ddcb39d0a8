//! Turns what the walk found into the report's changes: named, ranked, grouped and in order.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::advice::advising_part;
use super::changes::{Found, PublicName};
use super::moves;
use super::prominence::{Prominence, Rank};
use super::route::Routes;
use super::rules::existence;
use crate::package::{Affected, Package, split_last};
use crate::packaging::normalize_name;
use crate::pair::{Pair, Side};
use crate::python::top_level;
use crate::report::{ApiChange, Wording};
use crate::rule::Impact;

pub fn describe(
    found: Vec<Found>,
    packages: Pair<&Package>,
    affected: &Affected,
    readmes: Pair<&str>,
    project: &str,
) -> Vec<ApiChange> {
    let routes = packages.map(|package| Routes { package });
    let mut changes: Vec<ApiChange> =
        found.into_par_iter().filter_map(|found| change(found, routes.as_ref(), project)).collect();
    moves::join(&mut changes, routes.as_ref(), affected);

    let prominence = Pair::from_fn(|side| Prominence::new(&routes[side], readmes[side]));
    let ranks: Vec<Option<Rank>> =
        changes.par_iter().map(|change| rank(change, &prominence)).collect();
    for (change, rank) in changes.iter_mut().zip(&ranks) {
        change.prominent = rank.is_some();
    }
    assign_groups(&mut changes);

    // A group stays together, where its most prominent change would stand.
    let mut group_ranks = BTreeMap::new();
    for (change, rank) in changes.iter().zip(ranks) {
        let best = group_ranks.entry((change.impact, change.group.clone())).or_insert(rank);
        *best = rank.max(*best);
    }
    changes.sort_by_cached_key(|change| {
        let rank = group_ranks[&(change.impact, change.group.clone())];
        let order = Reverse((change.prominent, rank));
        (change.impact, order, change.group.clone(), change.id.clone())
    });
    changes
}

/// A change matters as much as the old release offered the thing, and news as the new one does.
fn rank<'a>(change: &'a ApiChange, prominence: &Pair<Prominence<'a>>) -> Option<Rank> {
    let (side, is_deprecated) = match change.impact {
        Impact::Added => (Side::New, false),
        Impact::Deprecated => (Side::New, true),
        _ => (Side::Old, change.was_deprecated && change.parameter.is_some()),
    };
    change.names.iter().filter_map(|name| prominence[side].rank(name, is_deprecated)).max()
}

fn change(found: Found, routes: Pair<&Routes>, project: &str) -> Option<ApiChange> {
    let Found { difference, side, place, names, leads } = found;
    let rule = difference.rule;
    let object = written_name(&names, routes[side], project)?.to_owned();
    let id = match &difference.parameter {
        Some(parameter) => format!("{rule}:{object}:{parameter}"),
        None => format!("{rule}:{object}"),
    };
    let shown = object.trim_end_matches(".__init__");
    let (owner, item) = match &difference.parameter {
        Some(parameter) => (shown, parameter.as_str()),
        None => split_last(shown),
    };
    let wording = Wording {
        template: difference.template,
        item: item.to_owned(),
        owner: owner.to_owned(),
        is_dotted: difference.parameter.is_none(),
    };

    let mut was_deprecated = difference.was_deprecated;
    let mut advice = difference.advice;
    if rule == existence::REMOVED.id
        && let Some(route) = routes.old.of(&object)
        && let Some(deprecation) = routes.old.deprecation(&route)
    {
        was_deprecated = true;
        advice = advice.or(deprecation.advice.map(String::from));
    }
    let advice = advice.as_deref().and_then(advising_part);

    let names: BTreeSet<String> = names.into_iter().map(|name| name.text).collect();
    let (path, line) = difference.source.unwrap_or((place.path.to_owned(), place.line));
    Some(ApiChange {
        id,
        rule,
        impact: difference.impact,
        prominent: false,
        was_deprecated,
        advice,
        message: wording.message(),
        object,
        names: names.into_iter().collect(),
        parameter: difference.parameter,
        old: difference.texts.old,
        new: difference.texts.new,
        renamed_to: difference.renamed_to,
        group: String::new(),
        side,
        path,
        line,
        is_implied: difference.is_implied,
        wording,
        leads,
    })
}

/// The shortest name that is no alias, in the package that is named as the project is. A member is
/// named under the class that defines it, unless only a subclass of that class is at the top.
fn written_name<'a>(
    names: &'a BTreeSet<PublicName>,
    routes: &Routes<'a>,
    project: &str,
) -> Option<&'a str> {
    if names.len() == 1 {
        return Some(&names.first()?.text);
    }
    let best = names.iter().min_by_key(|name| {
        let route = routes.of(&name.text);
        let is_top_level = route.as_ref().is_some_and(|route| !route.module.contains('.'));
        let is_alias = route.is_some_and(|route| route.is_alias());
        let is_projects = normalize_name(top_level(&name.text)) == project;
        (!is_top_level, name.is_inherited, !is_projects, name.dots, is_alias)
    });
    Some(&best?.text)
}

/// Items that changed alike in the same owners share a line. So do those left over in one owner.
/// A prominent change shares no line with one that isn't.
fn assign_groups(changes: &mut [ApiChange]) {
    let kind =
        |change: &ApiChange| (change.prominent, change.is_implied, change.wording.template.clone());
    let mut owners: BTreeMap<_, BTreeSet<String>> = BTreeMap::new();
    for change in changes.iter() {
        let Wording { item, owner, .. } = change.wording.clone();
        owners.entry((kind(change), item)).or_default().insert(owner);
    }
    let mut first_items = BTreeMap::new();
    let mut labels = BTreeMap::new();
    for (key @ (kind, item), owners) in &owners {
        let first_item = *first_items.entry((kind, owners)).or_insert(item);
        let wording = Wording { template: kind.2.clone(), ..Wording::default() };
        let first_owner = owners.first().map_or("", String::as_str);
        labels.insert(key, wording.fill("…", first_owner) + ": " + first_item);
    }
    for change in changes {
        change.group.clone_from(&labels[&(kind(change), change.wording.item.clone())]);
    }
}
