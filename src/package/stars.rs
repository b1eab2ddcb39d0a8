//! The names that a module gets by `import *`.
//!
//! They are looked up in the modules that they come from, since a copy for each importer would
//! take the product of the two counts.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::module::{ModuleId, ModuleRef};
use crate::limits;
use crate::python::interface::symbols::Presence;
use crate::python::stdlib;

/// A module with more star imports than this gets an index, so that a lookup need not try each.
const FEW_SOURCES: usize = 8;
/// Only a source with at most this many names is indexed, which keeps the index small.
const FEW_NAMES: usize = 64;

/// The modules of the package that one module imports `*` from.
#[derive(Default)]
pub struct StarSources {
    /// In order. A later import of a name wins.
    modules: Vec<ModuleId>,
    /// The last place in `modules` that gives each name, among those that are not `unindexed`.
    index: HashMap<Box<str>, usize>,
    unindexed: Vec<usize>,
}

/// What a module's star imports bring, with those that their sources pass on.
#[derive(Default)]
pub struct StarReach {
    /// Whether they reach a module whose names aren't known.
    pub is_opaque: bool,
    pub is_cut_short: bool,
    /// The names of each standard module that they reach, with spaces between them.
    pub standard: BTreeSet<&'static str>,
    /// At least as many as the names that they bring.
    pub size: usize,
}

/// How a name comes by `import *`.
#[derive(Clone, Copy)]
pub struct Starred<'a> {
    /// The module that the statement names.
    pub source: ModuleRef<'a>,
    /// The module that binds or lists the name, which `source` may only pass on.
    pub origin: ModuleRef<'a>,
}

impl<'a> ModuleRef<'a> {
    /// The names of the modules that it imports `*` from.
    pub fn stars(self) -> impl Iterator<Item = &'a str> {
        self.parsed().flat_map(|(module, _)| &module.stars).map(String::as_str)
    }

    fn has_stars(self) -> bool {
        self.stars().next().is_some()
    }

    /// Whether `import *` from it also brings what its own star imports do.
    fn passes_stars_on(self) -> bool {
        self.has_stars() && !self.lists_all_exports()
    }

    /// Whether `import *` from it brings a name that it binds or lists itself.
    fn gives(self, name: &str) -> bool {
        let mut bound = self.parsed().filter_map(|(module, _)| module.names.get(name));
        self.lists(name)
            || (!self.lists_all_exports()
                && !name.starts_with('_')
                && bound.any(|symbol| symbol.presence == Presence::Always))
    }

    fn given_names(self) -> impl Iterator<Item = &'a str> {
        self.own_names().filter(move |name| self.gives(name))
    }

    /// All that it lists, and unless that is all that it offers, all that it binds.
    pub(super) fn own_names(self) -> impl Iterator<Item = &'a str> {
        let listed = self.exports().into_iter().flat_map(|exports| exports.names.keys());
        let bound = (!self.lists_all_exports()).then(|| self.bindings()).into_iter().flatten();
        listed.map(String::as_str).chain(bound.map(|object| object.name))
    }

    fn own_name_count(self) -> usize {
        let files = self.parsed().filter(|_| !self.lists_all_exports());
        let bound: usize = files.map(|(module, _)| module.names.len()).sum();
        bound + self.exports().map_or(0, |exports| exports.names.len())
    }

    fn star_sources(self) -> &'a StarSources {
        self.entry.star_sources.get_or_init(|| {
            let mut sources = StarSources::default();
            let modules: Vec<_> = self.stars().filter_map(|it| self.package.module(it)).collect();
            for (at, module) in modules.iter().enumerate() {
                sources.modules.push(module.id);
                if modules.len() <= FEW_SOURCES
                    || module.id == self.id
                    || module.passes_stars_on()
                    || module.own_name_count() > FEW_NAMES
                {
                    sources.unindexed.push(at);
                } else {
                    sources.index.extend(module.given_names().map(|name| (name.into(), at)));
                }
            }
            Box::new(sources)
        })
    }

    /// The sources that may give a name, the one that wins first.
    fn sources_for(self, name: &str) -> impl Iterator<Item = Self> + use<'a> {
        let StarSources { modules, index, unindexed } = self.star_sources();
        let indexed = index.get(name).copied();
        let later = unindexed.iter().rev().copied().take_while(move |&at| Some(at) > indexed);
        later.chain(indexed).map(move |at| self.package.module_by_id(modules[at]))
    }

    pub fn starred(self, name: &str) -> Option<Starred<'a>> {
        if !self.has_stars() {
            return None;
        }
        let mut seen = HashSet::default();
        for source in self.sources_for(name) {
            let (mut next, mut pending) = (Some(source), Vec::new());
            while let Some(origin) = next {
                if origin.id != self.id {
                    if origin.gives(name) {
                        return Some(Starred { source, origin });
                    }
                    if origin.passes_stars_on()
                        && !name.starts_with('_')
                        && seen.len() < limits::STAR_MODULES
                        && seen.insert(origin.id)
                    {
                        let earlier = pending.len();
                        pending.extend(origin.sources_for(name));
                        pending[earlier..].reverse();
                    }
                }
                next = pending.pop();
            }
        }
        None
    }

    /// Hands over each module that its star imports reach, or the name of one outside the package.
    /// Says whether that was all of them.
    fn visit_stars(self, mut visit: impl FnMut(Result<Self, &'a str>)) -> bool {
        let mut seen = HashSet::from_iter([self.id]);
        let mut pending = vec![self];
        for _ in 0..=limits::STAR_MODULES {
            let Some(importer) = pending.pop() else { break };
            for name in importer.stars() {
                match importer.package.module(name) {
                    Some(source) if seen.insert(source.id) => {
                        visit(Ok(source));
                        pending.extend(source.passes_stars_on().then_some(source));
                    }
                    Some(_) => {}
                    None => visit(Err(name)),
                }
            }
        }
        pending.is_empty()
    }

    pub(super) fn star_reach(self) -> &'a StarReach {
        self.entry.star_reach.get_or_init(|| {
            let mut reach = StarReach::default();
            let is_complete = self.visit_stars(|source| match source {
                Ok(source) => {
                    reach.size += source.own_name_count();
                    reach.is_opaque |= !source.lists_all_exports()
                        && (source.own_opacity().is_some() || source.has_getattr());
                }
                Err(outside) => match stdlib::starred_names(outside) {
                    Some(names) => reach.standard.extend([names]),
                    None => reach.is_opaque = true,
                },
            });
            reach.is_opaque |= !is_complete;
            StarReach { is_cut_short: !is_complete, ..reach }
        })
    }

    /// The names that its star imports may bring.
    pub(super) fn starred_names(self) -> Vec<&'a str> {
        let mut names = Vec::new();
        self.visit_stars(|source| names.extend(source.into_iter().flat_map(Self::own_names)));
        names
    }
}
