//! The files that make up one module, and the names that they bind.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::layout::Role;
use super::stubs;
use crate::python::ModuleName;
use crate::python::interface::symbols::{Exports, Module, Presence, Symbol};

pub const DYNAMIC_CODE: &str = "a module's `__getattr__` or other dynamic code";
const OUTSIDE_STAR: &str = "an `import *` that can't be followed";

pub struct ModuleFile {
    pub path: String,
    pub name: ModuleName,
    pub role: Role,
    /// Or why there are none.
    pub symbols: Result<Arc<Module>, String>,
}

/// The files of one module.
#[derive(Default)]
pub struct ModuleEntry {
    /// A stub comes before the source that it describes.
    pub files: Vec<ModuleFile>,
    /// The module that each name comes from by `import *`.
    pub starred: BTreeMap<String, Arc<str>>,
    /// Whether an `import *` reaches a module whose names aren't known.
    pub has_opaque_star: bool,
    /// The names of each standard module that an `import *` reaches, with spaces between them.
    pub standard_stars: BTreeSet<&'static str>,
    /// The names that its `__getattr__` spells out and serves.
    pub served: BTreeSet<String>,
}

/// A definition, with the member that it is in.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub symbol: &'a Symbol,
    pub path: &'a str,
}

impl<'a> Object<'a> {
    /// A member of this class, which a stub may have taken from its source.
    pub fn member(self, symbol: &'a Symbol) -> Self {
        Self { symbol, path: symbol.path.as_deref().unwrap_or(self.path) }
    }
}

impl ModuleEntry {
    pub fn parsed(&self) -> impl Iterator<Item = (&Module, &ModuleFile)> {
        self.files.iter().filter_map(|file| Some((&**file.symbols.as_ref().ok()?, file)))
    }

    pub fn binding(&self, name: &str) -> Option<Object<'_>> {
        self.parsed().find_map(|(module, file)| {
            Some(Object { symbol: module.names.get(name)?, path: &file.path })
        })
    }

    /// The Python source that runs, if there is one.
    pub fn source(&self) -> Option<(&Module, &ModuleFile)> {
        self.parsed().find(|(_, file)| file.role == Role::Source)
    }

    /// Whether importing it binds the name. A stub is believed only where there is no source.
    pub fn has_at_run_time(&self, name: &str) -> bool {
        let is_bound = match self.source() {
            Some((source, _)) => source.names.get(name).is_some_and(|symbol| {
                matches!(symbol.presence, Presence::Always | Presence::Incidental)
                    && !source.unassigned.contains(name)
            }),
            None => self.binding(name).is_some(),
        };
        is_bound || self.starred.contains_key(name)
    }

    /// Whether it has a `__getattr__`, or hands its globals to something that may add one.
    pub fn has_getattr(&self) -> bool {
        self.has_at_run_time("__getattr__")
            || self.source().is_some_and(|(source, _)| !source.sketch.installers.is_empty())
    }

    /// Whether the name serves only the module's own code: a logger, a type variable, or what a
    /// stub imports for its annotations.
    pub fn is_tool(&self, name: &str) -> bool {
        self.parsed().any(|(module, file)| {
            module.tools.contains(name)
                || (file.role == Role::Stub
                    && module.used_imports.contains(name)
                    && (self.source().is_none() || !self.has_at_run_time(name)))
        })
    }

    /// Whether a native module was compiled from source that has the name for type checkers only.
    pub fn is_compiled_without(&self, name: &str) -> bool {
        let Some((source, _)) = self.source() else { return false };
        !source.is_dynamic
            && !self.has_opaque_star
            && self.files.iter().any(|file| file.role == Role::Native)
            && source.names.get(name).is_some_and(|symbol| symbol.presence == Presence::Typing)
    }

    /// Whether `__all__` lists the name.
    pub fn lists(&self, name: &str) -> bool {
        self.exports().is_some_and(|exports| exports.names.contains_key(name))
    }

    /// A stub gives the types, but the source says which parameters and members there are.
    pub fn complete_stub(&mut self) {
        if let [
            ModuleFile { role: Role::Stub, symbols: Ok(stub), .. },
            ModuleFile { symbols: Ok(source), path, .. },
            ..,
        ] = &mut self.files[..]
        {
            stubs::complete(&mut Arc::make_mut(stub).names, &source.names, &path.as_str().into());
        }
    }

    /// Each member that binds a name or lists it in `__all__`, with the line.
    pub fn mentions(&self, name: &str) -> impl Iterator<Item = (&str, u32)> {
        self.parsed().flat_map(move |(module, file)| {
            let bound = module.names.get(name).map(|symbol| symbol.line);
            let listed = module.exports.as_ref().and_then(|all| all.names.get(name).copied());
            bound.into_iter().chain(listed).map(|line| (&*file.path, line))
        })
    }

    fn exports(&self) -> Option<&Exports> {
        self.parsed().find_map(|(module, _)| module.exports.as_ref())
    }

    /// Whether `__all__` alone says which names it offers.
    pub fn lists_all_exports(&self) -> bool {
        self.exports().is_some_and(|exports| !exports.is_partial)
    }

    /// What could supply this name if no statement binds it, other than a `__getattr__`.
    pub fn supplier(&self, name: &str) -> Option<&'static str> {
        let mut standard = self.standard_stars.iter().flat_map(|names| names.split(' '));
        self.opacity().or_else(|| standard.any(|known| known == name).then_some(OUTSIDE_STAR))
    }

    /// What could supply any name that no statement binds, other than a `__getattr__`.
    pub fn opacity(&self) -> Option<&'static str> {
        let unread = self.files.iter().find(|file| file.symbols.is_err());
        match unread.map(|file| file.role) {
            Some(Role::Native) => Some("a native module"),
            Some(_) => Some("a module that could not be parsed"),
            None if self.parsed().any(|(module, _)| module.is_dynamic) => Some(DYNAMIC_CODE),
            None if self.has_opaque_star => Some(OUTSIDE_STAR),
            None => None,
        }
    }

    /// `__all__`, or else the names without an underscore whose bindings pass the test.
    pub fn listed_or(
        &self,
        is_offered: impl Fn(&Symbol, &ModuleFile) -> bool,
        with_starred: bool,
    ) -> BTreeSet<&str> {
        let mut names: BTreeSet<&str> = self
            .exports()
            .iter()
            .flat_map(|exports| exports.names.keys())
            .map(String::as_str)
            .collect();
        if !self.lists_all_exports() {
            let offered = self.parsed().flat_map(|(module, file)| {
                module.names.iter().map(move |(name, symbol)| (name, symbol, file))
            });
            let offered = offered
                .filter(|(_, symbol, file)| is_offered(symbol, file))
                .map(|(name, ..)| &**name);
            names.extend(offered.filter(|name| !name.starts_with('_')));
            if with_starred {
                names.extend(
                    self.starred.keys().map(String::as_str).filter(|name| !name.starts_with('_')),
                );
            }
        }
        names
    }
}
