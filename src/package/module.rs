//! The files that make up one module, and the names that they bind.

use std::sync::{Arc, OnceLock};

use super::file::ModuleFile;
use super::getattr::Served;
use super::layout::Role;
use super::object::Object;
use super::stars::{StarReach, StarSources};
use super::{Package, stubs};
use crate::python::interface::symbols::{Exports, Limit, Module, Presence};

pub const DYNAMIC_CODE: &str = "a module's `__getattr__` or other dynamic code";
const OUTSIDE_STAR: &str = "an `import *` that can't be followed";

/// A module's place in its package.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleId(u32);

impl ModuleId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The files of one module, and what has been worked out about it so far.
#[derive(Default)]
pub struct ModuleEntry {
    /// A stub comes before the source that it describes.
    files: Vec<ModuleFile>,
    /// The first file's symbols as the source corrects them, if it is a stub.
    stub: OnceLock<Arc<Module>>,
    pub(super) star_sources: OnceLock<Box<StarSources>>,
    pub(super) star_reach: OnceLock<StarReach>,
    pub(super) served: OnceLock<Served>,
}

impl ModuleEntry {
    /// Python imports a package before a module of the same name, so that one's files are dropped.
    pub(super) fn add(&mut self, file: ModuleFile) {
        self.files.reserve_exact(1);
        self.files.push(file);
        if self.files.iter().any(|file| file.name.is_package && file.role != Role::Stub) {
            self.files.retain(|file| file.name.is_package);
        }
        self.files.sort_by_key(|file| (file.role != Role::Stub, !file.name.is_package));
    }
}

/// A module, with the package in which its imports are looked up.
#[derive(Clone, Copy)]
pub struct ModuleRef<'a> {
    pub id: ModuleId,
    pub name: &'a str,
    pub(super) package: &'a Package,
    pub(super) entry: &'a ModuleEntry,
}

impl<'a> ModuleRef<'a> {
    pub(super) fn new(package: &'a Package, at: usize) -> Self {
        let (name, entry) = package.modules.get_index(at).expect("ids come from this package");
        Self { id: ModuleId((package.first_id() + at) as u32), name, package, entry }
    }

    pub fn files(self) -> &'a [ModuleFile] {
        &self.entry.files
    }

    pub fn is_package(self) -> bool {
        self.files().iter().any(|file| file.name.is_package)
    }

    /// Whether it has a source or a native file, and not just a stub.
    pub fn has_code(self) -> bool {
        self.files().iter().any(|file| file.role != Role::Stub)
    }

    pub fn parsed(self) -> impl Iterator<Item = (&'a Module, &'a ModuleFile)> {
        self.files().iter().enumerate().filter_map(move |(at, file)| {
            let mut symbols = file.symbols.get().ok()?;
            if at == 0 && file.role == Role::Stub {
                symbols = self.entry.stub.get_or_init(|| stubs::corrected(self, symbols));
            }
            Some((&**symbols, file))
        })
    }

    /// The corrected stub, if there is one.
    pub(super) fn stub(self) -> Option<&'a Arc<Module>> {
        self.parsed().next().and(self.entry.stub.get())
    }

    pub fn source_file(self) -> Option<&'a ModuleFile> {
        self.files().iter().find(|file| file.role == Role::Source)
    }

    /// The Python source that runs, if there is one and it parses.
    pub fn source(self) -> Option<(&'a Module, &'a ModuleFile)> {
        let file = self.source_file()?;
        Some((file.symbols.get().ok()?, file))
    }

    pub fn binding(self, name: &str) -> Option<Object<'a>> {
        self.parsed().find_map(|(module, file)| {
            let (name, symbol) = module.names.get_key_value(name)?;
            Some(Object { symbol, name, module: self.id, path: &file.path, class: None })
        })
    }

    /// What each of its files binds, so a name can come twice.
    pub fn bindings(self) -> impl Iterator<Item = Object<'a>> {
        self.parsed().flat_map(move |(module, file)| {
            module.names.iter().map(move |(name, symbol)| Object {
                symbol,
                name,
                module: self.id,
                path: &file.path,
                class: None,
            })
        })
    }

    /// Whether importing it binds the name. A stub is believed only where there is no source.
    pub fn has_at_run_time(self, name: &str) -> bool {
        let is_bound = match self.source() {
            Some((source, _)) => source.names.get(name).is_some_and(|symbol| {
                matches!(symbol.presence, Presence::Always | Presence::Incidental)
                    && !source.unassigned.contains(name)
            }),
            None => self.binding(name).is_some(),
        };
        is_bound || self.starred(name).is_some()
    }

    /// Whether it has a `__getattr__`, or hands its globals to something that may add one.
    pub fn has_getattr(self) -> bool {
        self.has_at_run_time("__getattr__")
            || self.source().is_some_and(|(source, _)| !source.sketch.installers.is_empty())
    }

    /// Whether the name serves only the module's own code: a logger, a type variable, or what a
    /// stub imports for its annotations.
    pub fn is_tool(self, name: &str) -> bool {
        self.parsed().any(|(module, file)| {
            module.tools.contains(name)
                || (file.role == Role::Stub
                    && module.used_imports.contains(name)
                    && (self.source().is_none() || !self.has_at_run_time(name)))
        })
    }

    /// Whether a native module was compiled from source that has the name for type checkers only.
    pub fn is_compiled_without(self, name: &str) -> bool {
        let Some((source, _)) = self.source() else { return false };
        !source.is_dynamic
            && !self.star_reach().is_opaque
            && self.files().iter().any(|file| file.role == Role::Native)
            && source.names.get(name).is_some_and(|symbol| symbol.presence == Presence::Typing)
    }

    /// Whether `__all__` lists the name.
    pub fn lists(self, name: &str) -> bool {
        self.exports().is_some_and(|exports| exports.names.contains_key(name))
    }

    /// Each member that binds a name or lists it in `__all__`, with the line.
    pub fn mentions(self, name: &str) -> impl Iterator<Item = (&'a str, u32)> {
        self.parsed().flat_map(move |(module, file)| {
            let bound = module.names.get(name).map(|symbol| symbol.line);
            let listed = module.exports.as_ref().and_then(|all| all.names.get(name).copied());
            bound.into_iter().chain(listed).map(|line| (&*file.path, line))
        })
    }

    pub fn exports(self) -> Option<&'a Exports> {
        self.parsed().find_map(|(module, _)| module.exports.as_ref())
    }

    /// Whether `__all__` alone says which names it offers.
    pub fn lists_all_exports(self) -> bool {
        self.exports().is_some_and(|exports| !exports.is_partial)
    }

    /// What could supply this name if no statement binds it, other than a `__getattr__`.
    pub fn supplier(self, name: &str) -> Option<&'static str> {
        let mut standard = self.star_reach().standard.iter().flat_map(|names| names.split(' '));
        self.opacity().or_else(|| standard.any(|known| known == name).then_some(OUTSIDE_STAR))
    }

    /// What could supply any name that no statement binds, other than a `__getattr__`.
    pub fn opacity(self) -> Option<&'static str> {
        self.own_opacity().or_else(|| self.star_reach().is_opaque.then_some(OUTSIDE_STAR))
    }

    /// The same, apart from what it imports.
    pub(super) fn own_opacity(self) -> Option<&'static str> {
        let unread = self.files().iter().find(|file| file.symbols.get().is_err());
        match unread.map(|file| file.role) {
            Some(Role::Native) => Some("a native module"),
            Some(_) => Some("a module that could not be parsed"),
            None => self.parsed().any(|(module, _)| module.is_dynamic).then_some(DYNAMIC_CODE),
        }
    }

    /// Each limit that left some of its names unread, with the member where it did.
    pub fn limits_reached(self) -> impl Iterator<Item = (Limit, &'a str)> {
        self.parsed().flat_map(move |(module, file)| {
            let is_cut_short = !module.stars.is_empty() && self.star_reach().is_cut_short;
            let limits = module.limits_reached.iter().copied();
            limits.chain(is_cut_short.then_some(Limit::StarredNames)).map(|it| (it, &*file.path))
        })
    }
}
