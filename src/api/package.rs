//! One wheel's modules, and what a name in them leads to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Role, stubs};
use crate::limits;
use crate::python::ModuleName;
use crate::python::symbols::{Definition, Exports, Module, Presence, Reference, Symbol};

pub struct ModuleFile {
    pub path: String,
    pub name: ModuleName,
    pub role: Role,
    /// Or why there are none.
    pub symbols: Result<Arc<Module>, String>,
}

#[derive(Default)]
pub struct Package {
    /// With the folders above them, even those without an `__init__.py`.
    pub(super) modules: BTreeMap<String, Unit>,
}

/// The files of one module.
#[derive(Default)]
pub struct Unit {
    /// A stub comes before the source that it describes.
    pub files: Vec<ModuleFile>,
    /// The module that each name comes from by `import *`.
    starred: BTreeMap<String, String>,
    /// Whether an `import *` reaches a module whose names aren't known.
    has_opaque_star: bool,
}

#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub symbol: &'a Symbol,
    pub path: &'a str,
}

#[derive(Clone)]
pub enum Found<'a> {
    Module(&'a str),
    Object(Object<'a>),
    /// It exists, but is defined outside the wheel's Python source.
    Foreign(String),
    /// It may exist, since this can supply any name.
    Unknown(&'static str),
    Missing,
}

impl Unit {
    pub fn parsed(&self) -> impl Iterator<Item = (&Module, &ModuleFile)> {
        self.files.iter().filter_map(|file| Some((&**file.symbols.as_ref().ok()?, file)))
    }

    pub fn binding(&self, name: &str) -> Option<Object<'_>> {
        self.parsed().find_map(|(module, file)| {
            Some(Object { symbol: module.names.get(name)?, path: &file.path })
        })
    }

    /// A stub gives the types, but the source says which parameters and members there are.
    fn complete_stub(&mut self) {
        if let [
            ModuleFile { role: Role::Stub, symbols: Ok(stub), .. },
            ModuleFile { symbols: Ok(source), .. },
            ..,
        ] = &mut self.files[..]
        {
            stubs::complete(&mut Arc::make_mut(stub).names, &source.names);
        }
    }

    fn exports(&self) -> Option<&Exports> {
        self.parsed().find_map(|(module, _)| module.exports.as_ref())
    }

    /// What could supply a name that no statement binds.
    fn opacity(&self) -> Option<&'static str> {
        let unread = self.files.iter().find(|file| file.symbols.is_err());
        match unread.map(|file| file.role) {
            Some(Role::Native) => Some("a native module"),
            Some(_) => Some("a module that could not be parsed"),
            None if self.parsed().any(|(module, _)| module.is_dynamic) => {
                Some("a module's `__getattr__` or other dynamic code")
            }
            None => self.has_opaque_star.then_some("an `import *` that can't be followed"),
        }
    }

    /// `__all__`, or else the names without an underscore whose bindings pass the test.
    fn listed_or(
        &self,
        is_offered: impl Fn(&Symbol, &ModuleFile) -> bool,
        with_starred: bool,
    ) -> BTreeSet<&str> {
        let mut names: BTreeSet<&str> =
            self.exports().iter().flat_map(|exports| &exports.names).map(String::as_str).collect();
        if self.exports().is_none_or(|exports| exports.is_partial) {
            let offered = self.parsed().flat_map(|(module, file)| {
                module.names.iter().map(move |(name, symbol)| (name, symbol, file))
            });
            let offered = offered
                .filter(|(_, symbol, file)| is_offered(symbol, file))
                .map(|(name, ..)| &**name);
            let starred = self.starred.keys().map(String::as_str).filter(|_| with_starred);
            names.extend(offered.chain(starred).filter(|name| !name.starts_with('_')));
        }
        names
    }
}

impl Package {
    pub fn new(files: Vec<ModuleFile>) -> Self {
        let mut package = Self::default();
        for file in files {
            let dotted = &file.name.dotted;
            for (end, _) in dotted.match_indices('.') {
                package.modules.entry(dotted[..end].to_owned()).or_default();
            }
            let unit = package.modules.entry(dotted.clone()).or_default();
            unit.files.push(file);
            unit.files.sort_by_key(|file| file.role != Role::Stub);
        }
        package.modules.values_mut().for_each(Unit::complete_stub);
        let mut visited = BTreeSet::new();
        for name in package.modules.keys().cloned().collect::<Vec<_>>() {
            package.expand_stars(&name, &mut visited, 0);
        }
        package
    }

    fn expand_stars(&mut self, name: &str, visited: &mut BTreeSet<String>, depth: usize) {
        let Some(unit) = self.modules.get(name).filter(|_| visited.insert(name.to_owned())) else {
            return;
        };
        let sources: Vec<String> =
            unit.parsed().flat_map(|(module, _)| module.stars.clone()).collect();
        let (mut starred, mut is_opaque) = (BTreeMap::new(), depth >= limits::REFERENCE_STEPS);
        for source in sources.iter().filter(|_| depth < limits::REFERENCE_STEPS) {
            self.expand_stars(source, visited, depth + 1);
            let Some(unit) = self.modules.get(source) else {
                is_opaque = true;
                continue;
            };
            is_opaque |=
                unit.exports().is_none_or(|exports| exports.is_partial) && unit.opacity().is_some();
            let names = unit.listed_or(|symbol, _| symbol.presence == Presence::Always, true);
            starred.extend(names.into_iter().map(|name| (name.to_owned(), source.clone())));
        }
        self.modules
            .entry(name.to_owned())
            .and_modify(|unit| (unit.starred, unit.has_opaque_star) = (starred, is_opaque));
    }

    pub(super) fn public_names(&self, module: &str) -> BTreeSet<&str> {
        let Some(unit) = self.modules.get(module) else { return BTreeSet::new() };
        let is_lazy = unit.parsed().any(|(module, _)| module.is_dynamic);
        let is_offered = |symbol: &Symbol, file: &ModuleFile| {
            let exists = symbol.presence == Presence::Always
                || (symbol.presence == Presence::Typing && is_lazy);
            exists
                && match &symbol.definition {
                    Definition::Import(target) => {
                        file.name.is_package && self.modules.contains_key(&target.module)
                    }
                    _ => true,
                }
        };
        let mut names =
            unit.listed_or(is_offered, unit.files.iter().any(|file| file.name.is_package));
        if unit.exports().is_none_or(|exports| exports.is_partial) {
            // An import of the standard library doesn't become API by passing through `import *`.
            names
                .retain(|name| unit.binding(name).is_some() || !self.is_from_outside(module, name));
        }
        names
    }

    fn is_from_outside(&self, module: &str, name: &str) -> bool {
        matches!(self.find(module, name), Found::Foreign(dotted) if !self.modules.contains_key(dotted.split('.').next().unwrap_or_default()))
    }

    pub(super) fn find(&self, module: &str, name: &str) -> Found<'_> {
        let is_unbound = self.modules.get(module).is_some_and(|unit| {
            let is_absent = |object: Object| {
                matches!(object.symbol.presence, Presence::Deleted | Presence::Typing)
                    && !object.path.ends_with(".pyi")
            };
            unit.binding(name).is_some_and(is_absent)
                && unit.opacity().is_none()
                && !unit.starred.contains_key(name)
        });
        match is_unbound {
            true => self.module(&format!("{module}.{name}")).unwrap_or(Found::Missing),
            false => self.attribute(module, name, &mut { limits::REFERENCE_STEPS }),
        }
    }

    pub(super) fn resolve(&self, reference: &Reference) -> Found<'_> {
        self.follow(reference, &mut { limits::REFERENCE_STEPS })
    }

    fn module(&self, name: &str) -> Option<Found<'_>> {
        self.modules.get_key_value(name).map(|(name, _)| Found::Module(name))
    }

    /// Whether a module should be in one of this wheel's own packages, and isn't.
    fn lacks(&self, module: &str) -> bool {
        let parent = module.rsplit_once('.').and_then(|(parent, _)| self.modules.get(parent));
        !self.modules.contains_key(module)
            && parent.is_some_and(|parent| {
                parent.opacity().is_none() && parent.files.iter().any(|file| file.name.is_package)
            })
    }

    /// `steps` bounds the whole search, since names can refer to each other in circles.
    fn attribute(&self, module: &str, name: &str, steps: &mut usize) -> Found<'_> {
        let Some(unit) = self.modules.get(module) else { return Found::Missing };
        let dotted = || format!("{module}.{name}");
        let Some(left) = steps.checked_sub(1) else {
            return self.module(&dotted()).unwrap_or_else(|| Found::Foreign(dotted()));
        };
        *steps = left;
        let found = match (unit.binding(name), unit.starred.get(name)) {
            (Some(object), _) => match &object.symbol.definition {
                // `from . import name`
                Definition::Import(target) if target.module == module && target.path == [name] => {
                    Found::Missing
                }
                Definition::Import(target) | Definition::Alias(target) => {
                    self.follow(target, steps)
                }
                _ => Found::Object(object),
            },
            (None, Some(source)) => self.attribute(source, name, steps),
            (None, None) => {
                return self
                    .module(&dotted())
                    .or(unit.opacity().map(Found::Unknown))
                    .unwrap_or(Found::Missing);
            }
        };
        let import =
            unit.binding(name).map(|object| object.symbol).filter(|symbol| !symbol.is_conditional);
        let is_broken = import.is_some_and(|symbol| match &symbol.definition {
            Definition::Import(target) => {
                (matches!(found, Found::Missing) && unit.opacity().is_none())
                    || self.lacks(&target.module)
            }
            _ => false,
        });
        match found {
            _ if is_broken => self.module(&dotted()).unwrap_or(Found::Missing),
            // The name is bound, even if to something that can't be seen from here.
            Found::Missing | Found::Unknown(_) => {
                self.module(&dotted()).unwrap_or_else(|| Found::Foreign(dotted()))
            }
            found => found,
        }
    }

    fn follow(&self, reference: &Reference, steps: &mut usize) -> Found<'_> {
        let foreign = || Found::Foreign(reference.dotted());
        reference.path.iter().fold(
            self.module(&reference.module).unwrap_or_else(foreign),
            |found, name| match found {
                Found::Module(module) => self.attribute(module, name, steps),
                Found::Object(Object {
                    symbol: Symbol { definition: Definition::Class(class), .. },
                    path,
                }) => {
                    let nested = class
                        .members
                        .get(name.as_str())
                        .filter(|member| matches!(member.definition, Definition::Class(_)));
                    nested.map_or_else(foreign, |symbol| Found::Object(Object { symbol, path }))
                }
                _ => foreign(),
            },
        )
    }
}
