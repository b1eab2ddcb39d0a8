//! One wheel's modules, and what a name in them leads to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;

use super::getattr::Answer;
use super::layout::Role;
use super::member_index::Owners;
use super::module::{DYNAMIC_CODE, ModuleEntry, ModuleFile, Object};
use crate::limits;
use crate::python::interface::symbols::{Definition, Limit, Presence, Reference, Symbol};
use crate::python::{stdlib, top_level};

/// The names with underscores that a package offers even outside `__all__`.
const VERSION_NAMES: &[&str] = &["__version__", "__version_info__", "__version_tuple__"];

/// The model of one wheel's API.
#[derive(Default)]
pub struct Package {
    /// With the folders above them, even those without an `__init__.py`. In order of name.
    pub modules: IndexMap<String, ModuleEntry, foldhash::fast::RandomState>,
    /// Each limit that left something out of the model, with the member where it did.
    pub limits_reached: BTreeSet<(Limit, String)>,
    /// Where the files of a source tree install, by their paths.
    pub places: BTreeMap<String, String>,
    /// Listed when it is first asked for.
    pub(super) owners: OnceLock<Owners>,
}

/// What a name leads to.
#[derive(Clone, Copy)]
pub enum Resolution<'a> {
    Module(&'a str),
    Object(Object<'a>),
    /// It is defined outside the wheel's Python source, under this name.
    Foreign(&'a Reference),
    /// It is bound, but to something that can't be seen.
    Hidden,
    /// It may exist, since this can supply any name.
    Unknown(&'static str),
    /// It is more than [`limits::REFERENCE_STEPS`] away.
    TooFar,
    Missing,
}

/// The state of following one name. Names can refer to each other in circles.
#[derive(Default)]
struct Search {
    steps: usize,
    /// The addresses of the bindings being followed, which show a circle by repeating.
    trail: Vec<usize>,
    is_circular: bool,
    is_cut_short: bool,
    /// Whether a `__getattr__` started it, so that asking another could go round without end.
    skips_getattr: bool,
}

impl Search {
    fn run<'a>(search: impl FnOnce(&mut Self) -> Resolution<'a>) -> Resolution<'a> {
        let mut state = Self::default();
        let resolution = search(&mut state);
        // A circle has no end to find, so cutting it short loses nothing.
        if state.is_cut_short && !state.is_circular { Resolution::TooFar } else { resolution }
    }
}

/// The state of copying names for every `import *` in a wheel.
#[derive(Default)]
pub(super) struct StarExpansion {
    visited: BTreeSet<String>,
    names: usize,
}

impl Package {
    pub fn new(files: Vec<ModuleFile>) -> Self {
        let mut package = Self::default();
        for file in files {
            package.add(file);
        }
        package.modules.sort_unstable_keys();
        for entry in package.modules.values_mut() {
            entry.files.sort_by_key(|file| file.role != Role::Stub);
            entry.complete_stub();
        }
        let mut expansion = StarExpansion::default();
        for name in package.modules.keys().cloned().collect::<Vec<_>>() {
            package.expand_stars(&name, &mut expansion, 0);
        }
        super::stubs::complete_imported(&mut package);
        super::stubs::drop_stale_methods(&mut package);
        package.list_served_names();
        super::deprecations::mark(&mut package);
        package
    }

    /// Where the file of this path installs.
    pub fn install_path<'a>(&'a self, path: &'a str) -> std::borrow::Cow<'a, str> {
        crate::packaging::install_path(self.places.get(path).map_or(path, String::as_str))
    }

    /// The modules in order, from where this name would stand.
    pub fn modules_from(&self, name: &str) -> indexmap::map::Iter<'_, String, ModuleEntry> {
        self.modules[self.modules.partition_point(|other, _| other.as_str() < name)..].iter()
    }

    fn list_served_names(&mut self) {
        let mut steps = 0;
        let dynamic = self.modules.iter().filter(|(_, entry)| entry.has_getattr());
        for name in dynamic.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            let has_room = steps <= limits::GETATTR_TOTAL_STEPS;
            let served =
                if has_room { self.served_names(&name, &mut steps) } else { BTreeSet::new() };
            let Some(entry) = self.modules.get_mut(&name) else { continue };
            entry.served = served;
            if steps > limits::GETATTR_TOTAL_STEPS {
                self.limits_reached.insert((Limit::GetattrSteps, entry.files[0].path.clone()));
            }
        }
    }

    fn add(&mut self, file: ModuleFile) {
        let dotted = &file.name.dotted;
        if dotted.split('.').count() > limits::NAME_PARTS {
            self.limits_reached.insert((Limit::NameParts, file.path));
            return;
        }
        if let Ok(module) = &file.symbols {
            self.limits_reached
                .extend(module.limits_reached.iter().map(|&limit| (limit, file.path.clone())));
        }
        for (end, _) in dotted.match_indices('.') {
            if !self.modules.contains_key(&dotted[..end]) {
                self.modules.insert(dotted[..end].to_owned(), ModuleEntry::default());
            }
        }
        self.modules.entry(dotted.clone()).or_default().files.push(file);
    }

    pub(super) fn expand_stars(&mut self, name: &str, expansion: &mut StarExpansion, depth: usize) {
        let Some(entry) = self.modules.get(name) else { return };
        let has_stars = entry.parsed().any(|(module, _)| !module.stars.is_empty());
        if !has_stars || !expansion.visited.insert(name.to_owned()) {
            return;
        }
        let mut stars: Vec<(Arc<str>, String)> = Vec::new();
        for (module, file) in entry.parsed() {
            stars.extend(
                module.stars.iter().map(|source| (source.as_str().into(), file.path.clone())),
            );
        }
        let mut starred = Vec::new();
        let mut is_opaque = false;
        let mut standard_stars = BTreeSet::new();
        for (source, path) in stars {
            if depth >= limits::REFERENCE_STEPS {
                self.limits_reached.insert((Limit::ReferenceSteps, path));
                is_opaque = true;
                break;
            }
            self.expand_stars(&source, expansion, depth + 1);
            let Some(entry) = self.modules.get(&*source) else {
                match stdlib::starred_names(&source) {
                    Some(names) => standard_stars.extend([names]),
                    None => is_opaque = true,
                }
                continue;
            };
            if !entry.lists_all_exports() {
                standard_stars.extend(&entry.standard_stars);
            }
            if expansion.names > limits::STARRED_NAMES {
                self.limits_reached.insert((Limit::StarredNames, path));
                is_opaque = true;
                break;
            }
            let is_open = entry.opacity().is_some() || entry.has_getattr();
            is_opaque |= !entry.lists_all_exports() && is_open;
            let names = entry.listed_or(|symbol, _| symbol.presence == Presence::Always, true);
            // Private names are not copied, but they are looked at.
            let bound: usize = entry.parsed().map(|(module, _)| module.names.len()).sum();
            expansion.names +=
                if entry.lists_all_exports() { names.len() } else { names.len().max(bound) };
            starred.extend(names.into_iter().map(|name| (name.to_owned(), source.clone())));
        }
        if let Some(entry) = self.modules.get_mut(name) {
            // Built at once, a map leaves no room in its nodes. A later import of a name wins.
            entry.starred = BTreeMap::from_iter(starred);
            entry.standard_stars = standard_stars;
            entry.has_opaque_star = is_opaque;
        }
    }

    pub fn public_names(&self, module: &str) -> BTreeSet<&str> {
        let Some(entry) = self.modules.get(module) else { return BTreeSet::new() };
        let is_dynamic = entry.has_getattr() || entry.parsed().any(|(module, _)| module.is_dynamic);
        let is_offered = |symbol: &Symbol, file: &ModuleFile| {
            let exists = symbol.presence == Presence::Always
                || (symbol.presence == Presence::Typing && is_dynamic);
            exists
                && match &symbol.definition {
                    Definition::Import(target) => {
                        file.name.is_package && self.modules.contains_key(&target.module)
                    }
                    _ => true,
                }
        };
        let mut names =
            entry.listed_or(is_offered, entry.files.iter().any(|file| file.name.is_package));
        if !entry.lists_all_exports() {
            // An import of the standard library doesn't become API by passing through `import *`.
            names.retain(|name| {
                let is_own =
                    entry.binding(name).is_some_and(|object| match &object.symbol.definition {
                        Definition::Import(target) => self.modules.contains_key(&target.module),
                        _ => true,
                    });
                is_own || entry.lists(name) || !self.is_from_outside(module, name)
            });
        }
        names.retain(|&name| {
            entry.lists(name) || !(entry.is_tool(name) || self.leads_to_tool(module, name))
        });
        names.extend(entry.served.iter().map(String::as_str).filter(|name| !name.starts_with('_')));
        if entry.files.iter().any(|file| file.name.is_package) || !module.contains('.') {
            names.extend(
                VERSION_NAMES
                    .iter()
                    .filter(|&&name| entry.binding(name).is_some() || entry.served.contains(name)),
            );
        }
        names
    }

    /// Whether `import *` brought the name from a module where it is a logger or a type variable.
    fn leads_to_tool(&self, module: &str, name: &str) -> bool {
        let entry = &self.modules[module];
        let source = entry.starred.get(name).and_then(|source| self.modules.get(&**source));
        source.is_some_and(|source| !source.lists(name) && source.is_tool(name))
    }

    fn is_from_outside(&self, module: &str, name: &str) -> bool {
        let Resolution::Foreign(reference) = self.find(module, name) else { return false };
        !self.modules.contains_key(top_level(&reference.module))
    }

    /// What a dotted name gives: a module, or what the module before its last dot binds to it.
    pub fn lookup(&self, dotted: &str) -> Resolution<'_> {
        match (self.module(dotted), dotted.rsplit_once('.')) {
            (Some(module), _) => module,
            (None, Some((parent, name))) => self.find(parent, name),
            (None, None) => Resolution::Missing,
        }
    }

    /// As [`Package::lookup`], for `import dotted`, which a `__getattr__` can't answer.
    pub fn lookup_import(&self, dotted: &str) -> Resolution<'_> {
        if let Some((parent, name)) = dotted.rsplit_once('.')
            && self.modules.get(parent).is_some_and(|entry| !entry.has_at_run_time(name))
        {
            return self.module(dotted).unwrap_or(Resolution::Missing);
        }
        self.lookup(dotted)
    }

    /// What `from module import name` gives.
    pub fn find(&self, module: &str, name: &str) -> Resolution<'_> {
        let Some(entry) = self.modules.get(module) else { return Resolution::Missing };
        let declared = || Search::run(|search| self.attribute(module, name, search));
        if entry.has_at_run_time(name) {
            return declared();
        }
        // A stub, an annotation or an import for type checkers says what a lazy name is.
        let is_declared = entry.binding(name).is_some();
        let otherwise = match (self.ask(module, name), entry.supplier(name)) {
            (Answer::Served { target, .. }, _) => {
                return match (is_declared, target) {
                    (true, Resolution::Hidden) => match declared() {
                        Resolution::Missing => Resolution::Hidden,
                        declared => declared,
                    },
                    (true, _) if entry.binding(name).is_some_and(|o| o.path.ends_with(".pyi")) => {
                        declared()
                    }
                    _ => self.submodule(module, name).unwrap_or(target),
                };
            }
            // Nobody writes advice for a name that is still there.
            (Answer::Refused { advice: Some(_) }, _) if !is_declared => Resolution::Missing,
            (Answer::Refused { .. }, None) => Resolution::Missing,
            (Answer::Refused { .. }, _) if entry.is_compiled_without(name) => Resolution::Missing,
            _ if is_declared => return declared(),
            (_, supplier) => Resolution::Unknown(supplier.unwrap_or(DYNAMIC_CODE)),
        };
        self.submodule(module, name).unwrap_or(otherwise)
    }

    /// What the statements that bind a name lead to, whether or not they run.
    pub fn find_bound(&self, module: &str, name: &str) -> Resolution<'_> {
        let mut search = Search { skips_getattr: true, ..Search::default() };
        let resolution = self.attribute(module, name, &mut search);
        if search.is_cut_short && !search.is_circular { Resolution::TooFar } else { resolution }
    }

    /// What a name in the wheel's own code leads to.
    pub fn resolve<'a>(&'a self, reference: &'a Reference) -> Resolution<'a> {
        Search::run(|search| self.follow(reference, search))
    }

    fn submodule(&self, module: &str, name: &str) -> Option<Resolution<'_>> {
        self.module(&[module, name].join("."))
    }

    fn module(&self, name: &str) -> Option<Resolution<'_>> {
        self.modules.get_key_value(name).map(|(name, _)| Resolution::Module(name))
    }

    /// Whether a module should be in one of this wheel's own packages, and isn't.
    pub fn lacks(&self, module: &str) -> bool {
        let parent = module.rsplit_once('.').and_then(|(parent, _)| self.modules.get(parent));
        !self.modules.contains_key(module)
            && parent.is_some_and(|parent| {
                parent.opacity().is_none() && parent.files.iter().any(|file| file.name.is_package)
            })
    }

    fn attribute<'a>(&'a self, module: &str, name: &str, search: &mut Search) -> Resolution<'a> {
        let Some((module, entry)) = self.modules.get_key_value(module) else {
            return Resolution::Missing;
        };
        let submodule_or = |otherwise| self.submodule(module, name).unwrap_or(otherwise);
        if search.steps == limits::REFERENCE_STEPS {
            search.is_cut_short = true;
            search.is_circular |=
                search.trail.iter().collect::<BTreeSet<_>>().len() < search.trail.len();
            return submodule_or(Resolution::Hidden);
        }
        search.steps += 1;
        let binding = entry.binding(name);
        let resolution = match (binding, entry.starred.get_key_value(name)) {
            (Some(object), _) => match &object.symbol.definition {
                // `from . import name` asks for the submodule.
                Definition::Import(target) if target.module == *module && target.path == [name] => {
                    Resolution::Missing
                }
                Definition::Import(target) | Definition::Alias(target) => {
                    search.trail.push(std::ptr::from_ref::<Reference>(target).addr());
                    let resolution = self.follow(target, search);
                    search.trail.pop();
                    resolution
                }
                _ => Resolution::Object(object),
            },
            (None, Some((starred, source))) => {
                search.trail.push(std::ptr::from_ref(starred).addr());
                let resolution = self.attribute(source, name, search);
                search.trail.pop();
                resolution
            }
            (None, None) => {
                let unbound = entry.supplier(name).map_or(Resolution::Missing, Resolution::Unknown);
                return submodule_or(match entry.has_getattr() {
                    false => unbound,
                    true if search.skips_getattr => Resolution::Unknown(DYNAMIC_CODE),
                    true => match self.ask(module, name) {
                        Answer::Served { target, .. } => target,
                        Answer::Refused { .. } => unbound,
                        Answer::Undecided => Resolution::Unknown(DYNAMIC_CODE),
                    },
                });
            }
        };
        if let Some(Object { symbol, .. }) = binding
            && !symbol.is_conditional
            && let Definition::Import(target) = &symbol.definition
        {
            let is_missing = matches!(resolution, Resolution::Missing) && entry.opacity().is_none();
            if is_missing || self.lacks(&target.module) {
                return submodule_or(Resolution::Missing);
            }
        }
        match resolution {
            Resolution::Missing | Resolution::Unknown(_) => submodule_or(Resolution::Hidden),
            _ => resolution,
        }
    }

    fn follow<'a>(&'a self, reference: &'a Reference, search: &mut Search) -> Resolution<'a> {
        let foreign = Resolution::Foreign(reference);
        let Some(mut resolution) = self.module(&reference.module) else { return foreign };
        for name in &reference.path {
            resolution = match resolution {
                Resolution::Module(module) => self.attribute(module, name, search),
                Resolution::Object(owner) => {
                    if let Definition::Class(class) = &owner.symbol.definition
                        && let Some(symbol) = class.members.get(name.as_str())
                        && matches!(symbol.definition, Definition::Class(_))
                    {
                        Resolution::Object(owner.member(symbol))
                    } else if let Some(method) = self.bound_method(owner, name, search) {
                        Resolution::Object(method)
                    } else {
                        return foreign;
                    }
                }
                _ => return foreign,
            };
        }
        resolution
    }

    /// The method of a module's `instance = Class()`, looked for along single inheritance.
    fn bound_method<'a>(
        &'a self,
        instance: Object<'a>,
        name: &str,
        search: &mut Search,
    ) -> Option<Object<'a>> {
        let Definition::Attribute(attribute) = &instance.symbol.definition else { return None };
        let mut next = attribute.made_by.as_deref()?;
        loop {
            search.trail.push(std::ptr::from_ref(next).addr());
            let resolution = self.follow(next, search);
            search.trail.pop();
            let Resolution::Object(owner) = resolution else { return None };
            let Definition::Class(class) = &owner.symbol.definition else { return None };
            if class.members.contains_key("__new__") || class.traits.set_by_methods.contains(name) {
                return None;
            }
            if let Some(member) = class.members.get(name) {
                let is_method = matches!(member.definition, Definition::Function(_));
                return is_method.then(|| owner.member(member));
            }
            let [Some(base)] = &class.bases[..] else { return None };
            // `class A(A)` derives from an earlier definition that wasn't kept.
            if std::ptr::eq(base, next) {
                return None;
            }
            next = base;
        }
    }
}
