//! Finds where removed objects went, so that one sentence tells of a move or a rename.
//!
//! Both halves stay changes of their own, with their ids. Where two places are as likely, nothing
//! is said.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::route::Routes;
use super::rules::existence;
use crate::package::{Affected, Object, Resolution, split_last};
use crate::pair::Pair;
use crate::python::interface::symbols::{Definition, Function, Symbol};
use crate::report::{ApiChange, Wording, code};

/// A name that is new in more modules than this, such as `Command`, tells of no move.
const MOST_ARRIVALS: usize = 8;

struct Search<'a> {
    routes: Pair<&'a Routes<'a>>,
    /// For each name, the public modules that have it now and didn't before.
    arrivals: BTreeMap<&'a str, Vec<&'a str>>,
    /// The added names, by their owner and the fingerprint of their code.
    additions: BTreeMap<(&'a str, u64), Vec<&'a str>>,
}

/// Rewords each removal whose object is found again, and marks its addition as implied.
pub fn join(changes: &mut [ApiChange], routes: Pair<&Routes>, affected: &Affected) {
    let destinations = destinations(changes, routes, affected);
    let mut travellers: BTreeMap<(&str, &str), usize> = BTreeMap::new();
    for (old, new) in &destinations {
        *travellers.entry((split_last(old).0, split_last(new).0)).or_default() += 1;
    }
    let arrived: BTreeSet<&str> = destinations.values().map(String::as_str).collect();
    for change in changes {
        if change.rule == existence::ADDED.id && !arrived.is_empty() {
            change.is_implied = change.names.iter().any(|name| arrived.contains(name.as_str()))
                || holds_only(routes.new, &change.object, &arrived);
        } else if change.rule == existence::REMOVED.id
            && let Some(destination) = destinations.get(&change.object)
        {
            let names = Pair::new(change.object.as_str(), destination.as_str());
            let owners = names.map(|name| split_last(name).0);
            change.wording = wording(names, travellers[&(owners.old, owners.new)] > 1);
            change.message = change.wording.message();
            change.renamed_to = Some(destination.clone());
        }
    }
}

/// Things that moved together are worded so that they can share a line.
fn wording(names: Pair<&str>, has_company: bool) -> Wording {
    let Pair { old: (old_owner, old_name), new: (new_owner, new_name) } = names.map(split_last);
    let verb = if old_owner == new_owner { "Renamed" } else { "Moved" };
    if has_company && old_name == new_name {
        let template =
            format!("Moved {{items}} from {{owners}} to {}", Wording::owner_label(new_owner));
        return Wording {
            template,
            item: old_name.to_owned(),
            owner: old_owner.to_owned(),
            is_dotted: false,
        };
    }
    let template = format!("{verb} {{items}} to {}", code(names.new));
    Wording { template, item: names.old.to_owned(), ..Wording::default() }
}

/// Whether this is a module with nothing in it but what moved there.
fn holds_only(routes: &Routes, module: &str, arrived: &BTreeSet<&str>) -> bool {
    let names = routes.package.public_names(module);
    !names.is_empty() && names.iter().all(|name| arrived.contains(&*format!("{module}.{name}")))
}

/// The new name for each old one that has one.
fn destinations<'a>(
    changes: &'a [ApiChange],
    routes: Pair<&'a Routes<'a>>,
    affected: &Affected<'a>,
) -> BTreeMap<String, String> {
    let of_rule = |rule| changes.iter().filter(move |change| change.rule == rule);
    let mut destinations = BTreeMap::new();
    if of_rule(existence::REMOVED.id).next().is_none() {
        return destinations;
    }
    let mut search =
        Search { routes, arrivals: arrivals(routes, affected), additions: BTreeMap::new() };
    for name in of_rule(existence::ADDED.id).flat_map(|change| &change.names) {
        if let Some(key) = rename_key(routes.new, name) {
            search.additions.entry(key).or_default().push(name);
        }
    }
    for change in of_rule(existence::REMOVED.id) {
        let name = change.object.as_str();
        let destination = if routes.old.package.has_module(name) {
            search.module(name)
        } else {
            search.moved(name).or_else(|| search.renamed(name))
        };
        if let Some(destination) = destination
            && agrees_with_advice(change, &destination)
        {
            destinations.insert(name.to_owned(), destination);
        }
    }
    destinations
}

/// Where a package says what to use instead, a copy that it keeps elsewhere is not the way to go.
fn agrees_with_advice(change: &ApiChange, destination: &str) -> bool {
    let Some(advice) = &change.advice else { return true };
    let (owner, name) = split_last(destination);
    let is_rename = owner == split_last(&change.object).0;
    let new_part = if is_rename { name } else { split_last(owner).1 };
    advice.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == new_part)
}

fn arrivals<'a>(
    routes: Pair<&'a Routes<'a>>,
    affected: &Affected<'a>,
) -> BTreeMap<&'a str, Vec<&'a str>> {
    let Pair { old, new } = routes.map(|routes| routes.package);
    let mut arrivals: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    let public =
        affected.modules.iter().filter(|it| !it.split('.').any(|part| part.starts_with('_')));
    let modules: Vec<&str> = public.copied().collect();
    let gains = |module: &&str| {
        let [old, new] = [old, new]
            .map(|it| it.module(module).map(|it| affected.public_names(it)).unwrap_or_default());
        &new - &old
    };
    for (module, names) in modules.iter().zip(modules.par_iter().map(gains).collect::<Vec<_>>()) {
        for name in names {
            arrivals.entry(name).or_default().push(module);
        }
    }
    arrivals.retain(|_, modules| modules.len() <= MOST_ARRIVALS);
    arrivals
}

fn rename_key<'a>(routes: &Routes<'a>, name: &'a str) -> Option<(&'a str, u64)> {
    let route = routes.of(name)?;
    if route.members.is_none() && route.is_alias() {
        return None;
    }
    Some((split_last(name).0, routes.end(&route)?.symbol.writing.fingerprint?))
}

impl<'a> Search<'a> {
    /// The modules in which an old module's object has newly appeared, under the same name.
    fn new_homes(&self, module: &str, name: &str) -> Vec<(&'a str, Object<'a>)> {
        let mut homes = Vec::new();
        if let Some(modules) = self.arrivals.get(name)
            && let Resolution::Object(old) = self.routes.old.package.find(module, name)
        {
            for &home in modules {
                if let Resolution::Object(new) = self.routes.new.package.find(home, name)
                    && are_alike(old.symbol, new.symbol)
                {
                    homes.push((home, new));
                }
            }
        }
        homes
    }

    fn moved(&self, dotted: &str) -> Option<String> {
        let (module, name) = split_last(dotted);
        let homes = self.new_homes(module, name);
        let (home, object) = homes.iter().min_by_key(|(home, _)| home.matches('.').count())?;
        let is_one_object = homes.iter().all(|(_, other)| other.id() == object.id());
        is_one_object.then(|| format!("{home}.{name}"))
    }

    fn renamed(&self, name: &'a str) -> Option<String> {
        match self.additions.get(&rename_key(self.routes.old, name)?)?[..] {
            [only] => Some(only.to_owned()),
            _ => None,
        }
    }

    /// The new module that has most of what an old one and its submodules had.
    fn module(&self, module: &str) -> Option<String> {
        let old = self.routes.old.package;
        let prefix = format!("{module}.");
        let submodules =
            old.modules_from(&prefix).take_while(|inner| inner.name.starts_with(&prefix));
        let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
        let mut count = 0;
        for inner in submodules.map(|inner| inner.name).chain([module]) {
            for name in old.public_names(inner) {
                count += 1;
                for (home, _) in self.new_homes(inner, name) {
                    if let Some(outer) = home.strip_suffix(&inner[module.len()..]) {
                        *votes.entry(outer).or_default() += 1;
                    }
                }
            }
        }
        votes.retain(|home, votes| *votes * 2 > count && !old.has_module(home));
        match Vec::from_iter(votes.into_keys())[..] {
            [only] => Some(only.to_owned()),
            _ => None,
        }
    }
}

/// Whether two definitions of one name have enough in common to be the same thing.
fn are_alike(old: &Symbol, new: &Symbol) -> bool {
    let has_same_code = old.writing.fingerprint == new.writing.fingerprint;
    match (&old.definition, &new.definition) {
        (Definition::Function(old), Definition::Function(new)) => {
            match (old.parameters.is_empty(), new.parameters.is_empty()) {
                (true, true) => has_same_code,
                (false, false) => {
                    parameter_names(old).zip(parameter_names(new)).all(|(a, b)| a == b)
                }
                _ => false,
            }
        }
        (Definition::Class(old), Definition::Class(new)) => {
            let kept = old.members.keys().filter(|name| new.members.contains_key(*name));
            kept.count() * 2 >= old.members.len()
        }
        (Definition::Attribute(old), Definition::Attribute(new)) => {
            match (&old.value, &new.value) {
                (Some(old), Some(new)) => old.meaning == new.meaning,
                _ => false,
            }
        }
        _ => false,
    }
}

fn parameter_names(function: &Function) -> impl Iterator<Item = &str> {
    function.parameters.iter().map(|parameter| &*parameter.name)
}
