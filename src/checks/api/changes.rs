//! Collects changes under all of their names, and words what is undecided.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::private::Private;
use super::rules::Difference;
use crate::limits;
use crate::package::{Object, describe_limit};
use crate::pair::Side;
use crate::python::interface::symbols::{Definition, Limit};
use crate::python::last_part;
use crate::report::{Check, Location, Problem, code};

/// A change with this many leads takes no more from its further names.
const ENOUGH_LEADS: usize = 16;

/// Where something is defined, which is what tells that two names are one object.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place<'a> {
    pub path: &'a str,
    pub line: u32,
    /// For the line that defines several things.
    pub name: &'a str,
    /// A method is one thing in its class, and another where a module binds it to a name.
    pub is_method: bool,
}

impl<'a> Place<'a> {
    pub fn of(object: Object<'a>, name: &'a str) -> Self {
        Self { path: object.path, line: object.symbol.line, name, is_method: false }
    }

    pub fn of_member(member: Object<'a>, name: &'a str) -> Self {
        let is_method = matches!(member.symbol.definition, Definition::Function(_));
        Self { is_method, ..Self::of(member, name) }
    }
}

/// A public name. An object's own and shortest names sort first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct PublicName {
    pub is_inherited: bool,
    pub dots: usize,
    pub text: String,
}

impl PublicName {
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
}

/// The names of an object. Those of a member are spelled out only if it turns out to have changed.
#[derive(Clone, Default)]
pub struct Names<'a> {
    owners: Arc<[PublicName]>,
    /// With whether it is inherited.
    member: Option<(&'a str, bool)>,
}

impl From<Vec<PublicName>> for Names<'_> {
    fn from(names: Vec<PublicName>) -> Self {
        Self { owners: names.into(), member: None }
    }
}

impl<'a> Names<'a> {
    pub fn one(name: &str) -> Self {
        vec![PublicName::own(name)].into()
    }

    pub fn member(&self, name: &'a str, is_inherited: bool) -> Self {
        let owners =
            if self.member.is_some() { self.iter().collect() } else { self.owners.clone() };
        Self { owners, member: Some((name, is_inherited)) }
    }

    /// For a member, the names of its class.
    pub fn owners(&self) -> &[PublicName] {
        &self.owners
    }

    pub fn last_part(&self) -> &str {
        let own = || self.owners.first().map_or("", |name| last_part(&name.text));
        self.member.map_or_else(own, |(name, _)| name)
    }

    fn iter(&self) -> impl Iterator<Item = PublicName> {
        self.owners.iter().map(|owner| match self.member {
            Some((name, is_inherited)) => owner.member(name, is_inherited),
            None => owner.clone(),
        })
    }
}

/// A change or a doubt, as the walk meets it.
pub struct Sighting<'a> {
    pub what: What,
    pub place: Place<'a>,
    pub names: Names<'a>,
    pub leads: Vec<Location>,
}

pub enum What {
    Change(Side, Difference),
    /// The name is gone from the source, but this may still supply it.
    Doubt(&'static str),
}

/// The names under which a change was seen, and the lines that may have caused it.
#[derive(Default)]
struct Sightings {
    names: BTreeSet<PublicName>,
    leads: Vec<Location>,
}

/// A change under all of its names, before it is worded.
pub struct Found<'a> {
    pub difference: Difference,
    pub side: Side,
    pub place: Place<'a>,
    pub names: BTreeSet<PublicName>,
    pub leads: Vec<Location>,
}

#[derive(Default)]
pub struct Changes<'a> {
    found: BTreeMap<(Side, Place<'a>, Difference), Sightings>,
    doubts: BTreeMap<(Place<'a>, &'static str), Sightings>,
    /// How many names the changes and doubts have, beyond the first of each.
    aliases: usize,
    /// The members in which each limit was reached.
    limits_reached: BTreeMap<Limit, BTreeSet<&'a str>>,
    pub unknown: Vec<Problem>,
}

impl<'a> Changes<'a> {
    pub fn add(&mut self, Sighting { what, place, names, leads }: Sighting<'a>) {
        let known = match what {
            What::Change(side, difference) => {
                self.found.entry((side, place, difference)).or_default()
            }
            What::Doubt(supplier) => self.doubts.entry((place, supplier)).or_default(),
        };
        if known.leads.len() < ENOUGH_LEADS {
            known.leads.extend(leads);
        }
        if !add_names(&mut known.names, names.iter(), &mut self.aliases) {
            self.add_limit(Limit::ChangeAliases, place.path);
        }
    }

    pub fn add_limit(&mut self, limit: Limit, path: &'a str) {
        self.limits_reached.entry(limit).or_default().insert(path);
    }

    /// Every name under which something changed or may have.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let sightings = self.found.values().chain(self.doubts.values());
        sightings.flat_map(|seen| &seen.names).map(|name| &*name.text)
    }

    pub fn finish(mut self, private: Private) -> (Vec<Found<'a>>, Vec<Problem>) {
        for (limit, paths) in &self.limits_reached {
            self.unknown.push(limit_problem(*limit, paths));
        }
        // What is also offered under a name that isn't private is still API.
        let keep_public = |seen: &mut Sightings| {
            seen.names.retain(|name| !private.covers(&name.text));
            !seen.names.is_empty()
        };
        self.found.retain(|_, seen| keep_public(seen));
        self.doubts.retain(|_, seen| keep_public(seen));
        for ((place, supplier), Sightings { names, leads }) in self.doubts {
            let name = names.first().map_or("", |name| &name.text);
            let message = format!("{} is gone, unless {supplier} supplies it", code(name));
            let problem = Problem::new("maybe-removed", message).at(place.path);
            self.unknown.push(Problem { leads, ..problem.about(name.to_owned()) });
        }
        self.unknown.sort_by(|a, b| (b.code, &a.message).cmp(&(a.code, &b.message)));
        self.unknown.dedup_by(|a, b| (&a.message, &a.path) == (&b.message, &b.path));

        let mut changes = Vec::new();
        for ((side, place, difference), Sightings { names, leads }) in self.found {
            changes.push(Found { difference, side, place, names, leads });
        }
        (changes, self.unknown)
    }
}

/// Says whether there was room for all of the names. There is always room for a first one.
fn add_names(
    known: &mut BTreeSet<PublicName>,
    names: impl IntoIterator<Item = PublicName>,
    aliases: &mut usize,
) -> bool {
    for name in names {
        if !known.is_empty() {
            if *aliases >= limits::CHANGE_ALIASES {
                return false;
            }
            *aliases += 1;
        }
        known.insert(name);
    }
    true
}

fn limit_problem(limit: Limit, paths: &BTreeSet<&str>) -> Problem {
    let first = paths.first().copied().unwrap_or_default();
    let place = match paths.len() {
        0 | 1 => code(first),
        count => format!("{} and {} more", code(first), count - 1),
    };
    let message = format!(
        "Part of the API in {place} was not compared: it is past {}",
        describe_limit(limit)
    );
    Problem::new("limit-reached", message).at(first).hiding(&[Check::Api])
}
