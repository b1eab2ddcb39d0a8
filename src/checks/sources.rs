//! The synopses of one side's modules, and where the names in their code lead.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::package::{ModuleRef, Package, Resolution};
use crate::python::interface::symbols::Definition;
use crate::python::interface::synopsis::{Mention, Synopses, Synopsis};
use crate::python::{self, ModuleName};
use crate::sides::snapshot::Snapshot;

/// Where something is defined.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site<'a> {
    pub module: &'a str,
    /// Such as `Class.method`. It is empty for the module itself.
    pub name: &'a str,
}

impl Site<'_> {
    /// The class that it is a member of.
    pub fn class(self) -> Option<Self> {
        Some(Self { name: self.name.rsplit_once('.')?.0, ..self })
    }
}

pub struct Sources<'a> {
    pub package: &'a Package,
    by_path: BTreeMap<&'a str, Synopses>,
}

/// A file that can't be read or parsed gives none. The API has already reported it.
pub fn read_file(snapshot: &Snapshot, path: &str, max_size: u64) -> Option<Synopses> {
    let entry = snapshot.entry(path).filter(|entry| entry.size <= max_size)?;
    python::parse(&snapshot.store.read(entry).ok()?, &ModuleName::NONE, |it| it.synopses()).ok()
}

impl<'a> Sources<'a> {
    pub fn read(snapshot: &Snapshot, package: &'a Package, max_size: u64) -> Self {
        package.parse_all();
        let files = package.own_modules().flat_map(ModuleRef::files);
        let paths = Vec::from_iter(files.filter(|it| it.symbols.get().is_ok()).map(|it| &*it.path));
        let read = |path| Some((path, read_file(snapshot, path, max_size)?));
        Self { package, by_path: paths.into_par_iter().filter_map(read).collect() }
    }

    pub fn file(&self, path: &str) -> Option<&Synopses> {
        self.by_path.get(path)
    }

    fn module(&self, name: &str) -> Option<&Synopses> {
        self.file(&self.package.module(name)?.source_file()?.path)
    }

    pub fn get(&self, site: Site) -> Option<&Synopsis> {
        self.module(site.module)?.get(site.name)
    }

    pub fn is_variable(&self, site: Site) -> bool {
        self.get(site).is_some_and(|it| it.headers.is_empty() && it.value.is_some())
    }

    /// Whether it is a variable, other than an instance of one of the package's classes.
    pub fn is_data(&self, site: Site) -> bool {
        let mut classes = self.get(site).into_iter().flat_map(|it| &it.classes);
        self.is_variable(site) && !classes.any(|class| self.target(site, class).is_some())
    }

    /// Every definition outside stubs.
    pub fn all(&self) -> impl Iterator<Item = (Site<'_>, &Synopsis)> {
        self.package.modules.keys().flat_map(|module| {
            let all = self.module(module).into_iter().flatten();
            all.map(|(name, synopsis)| (Site { module, name }, synopsis))
        })
    }

    /// Where a module's name leads when the code runs, whatever a stub declares.
    pub fn home(&self, module: &str, name: &str) -> Option<Site<'_>> {
        let entry = self.package.module(module)?;
        let bound = entry.source().and_then(|(source, _)| source.names.get_key_value(name));
        let resolution = match bound.map(|(name, symbol)| (name, &symbol.definition)) {
            Some((_, Definition::Import(it) | Definition::Alias(it))) => self.package.resolve(it),
            Some((name, _)) => return Some(Site { module: entry.name, name }),
            None => self.package.find(module, name),
        };
        match resolution {
            Resolution::Module(module) => Some(Site { module, name: "" }),
            Resolution::Object(object) if object.class.is_none() => {
                let module = self.package.module_by_id(object.module).name;
                Some(Site { module, name: object.name })
            }
            _ => None,
        }
    }

    /// What the code at `from` means by a name, or by an attribute of a module, a class or `self`.
    pub fn target<'s>(&'s self, from: Site<'s>, (name, attribute): &Mention) -> Option<Site<'s>> {
        let is_own = matches!(&**name, "self" | "cls");
        let Some(attribute) = attribute else { return self.home(from.module, name) };
        let owner = if is_own { from.class()? } else { self.home(from.module, name)? };
        if owner.name.is_empty() {
            return self.home(owner.module, attribute);
        }
        let member = format!("{}.{attribute}", owner.name);
        Some(Site { name: self.module(owner.module)?.get_key_value(&member)?.0, ..owner })
    }
}
