//! One side's modules, and what a name in them leads to.
//!
//! [`Layout`] says which members are modules. Their [`ModuleFile`]s make a [`Package`], which never
//! changes afterwards. A [`ModuleRef`] says what one module binds, and the package says what a name
//! leads to, as a [`Resolution`]. An [`Mro`] adds what a class inherits, a [`Callable`] what a
//! function passes its arguments on to, and a [`Signature`] says whether a call binds.
//!
//! A file that both sides share is parsed when a question first leads to it. [`Affected`] says which
//! modules and names can differ between two packages, so that nobody asks about the others.
//!
//! Answers are remembered in `OnceLock`s. The code that fills one must not start parallel work: a
//! thread that waits for such work takes other jobs meanwhile, and one may need that same answer.

mod affected;
mod callable;
mod class_traits;
mod deprecations;
mod dotted;
mod dynamic;
mod equality;
mod exports;
mod file;
mod getattr;
mod imports;
mod layout;
mod limit;
mod member_index;
mod module;
mod mro;
mod object;
mod references;
mod resolve;
mod signature;
mod stars;
mod stubs;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rayon::prelude::*;

pub use affected::Affected;
pub use callable::Callable;
pub use dotted::{enclosing, split_last};
pub use file::{ModuleFile, Symbols};
pub use getattr::Warning;
pub use layout::{Layout, Role};
pub use limit::describe_limit;
pub use module::{DYNAMIC_CODE, ModuleId, ModuleRef};
pub use mro::{ClassMember, Mro, is_marker_base};
pub use object::{DefinitionId, Object};
pub use resolve::Resolution;
pub use signature::{Call, Mismatch, Signature};

use crate::limits;
use crate::python::top_level;
use module::ModuleEntry;

/// The modules of one wheel, or those of a user on top of a wheel's.
#[derive(Default)]
pub struct Package {
    /// Its own, with the folders above them, even those without an `__init__.py`. In order of name.
    pub modules: IndexMap<String, ModuleEntry, foldhash::fast::RandomState>,
    /// The files that are left out, since their names are past [`limits::NAME_PARTS`].
    pub too_deep: Vec<ModuleFile>,
    /// Where the files of a source tree install, by their paths.
    pub places: BTreeMap<String, String>,
    /// For a user's code: the wheel, and its top-level names that the user's own modules hide.
    wheel: Option<(Arc<Package>, Vec<String>)>,
    /// The same modules with uncorrected stubs. Corrections ask these, so none waits for another.
    uncorrected: Option<Box<Package>>,
    member_index: OnceLock<member_index::MemberIndex>,
    getattr_count: OnceLock<usize>,
}

impl Package {
    pub fn new(files: Vec<ModuleFile>) -> Self {
        let has_stubs = files.iter().any(|file| file.role == Role::Stub);
        let uncorrected = has_stubs.then(|| Box::new(Self::of_files(files.clone())));
        Self { uncorrected, ..Self::of_files(files) }
    }

    /// A user's modules, from which the wheel's can be reached.
    pub fn overlay(wheel: &Arc<Self>, files: Vec<ModuleFile>, shadowed: &[String]) -> Self {
        Self { wheel: Some((wheel.clone(), shadowed.to_vec())), ..Self::of_files(files) }
    }

    fn of_files(files: Vec<ModuleFile>) -> Self {
        let mut package = Self::default();
        for file in files {
            let dotted = &file.name.dotted;
            if dotted.split('.').count() > limits::NAME_PARTS {
                package.too_deep.push(file);
                continue;
            }
            for name in enclosing(dotted) {
                if package.modules.contains_key(name) {
                    break;
                }
                package.modules.insert(name.to_owned(), ModuleEntry::default());
            }
            package.modules[dotted].add(file);
        }
        package.modules.sort_unstable_keys();
        package
    }

    fn wheel(&self) -> Option<&Self> {
        self.wheel.as_ref().map(|(wheel, _)| &**wheel)
    }

    /// The ids of a user's modules follow those of the wheel.
    fn first_id(&self) -> usize {
        self.wheel().map_or(0, |wheel| wheel.modules.len())
    }

    pub fn module(&self, name: &str) -> Option<ModuleRef<'_>> {
        if let Some((wheel, shadowed)) = &self.wheel
            && !shadowed.iter().any(|root| root == top_level(name))
            && let Some(module) = wheel.module(name)
        {
            return Some(module);
        }
        Some(ModuleRef::new(self, self.modules.get_index_of(name)?))
    }

    pub fn module_by_id(&self, id: ModuleId) -> ModuleRef<'_> {
        match self.wheel() {
            Some(wheel) if id.index() < self.first_id() => wheel.module_by_id(id),
            _ => ModuleRef::new(self, id.index() - self.first_id()),
        }
    }

    /// The dotted name of something at the top of its module.
    pub fn defined_name(&self, object: Object) -> String {
        format!("{}.{}", self.module_by_id(object.module).name, object.name)
    }

    pub fn has_module(&self, name: &str) -> bool {
        self.module(name).is_some()
    }

    /// Whether a file is this module, which a mere folder is not.
    pub fn has_module_file(&self, name: &str) -> bool {
        self.module(name).is_some_and(|module| !module.files().is_empty())
    }

    /// In order of name. For a user's code, without those of the wheel.
    pub fn own_modules(&self) -> impl Iterator<Item = ModuleRef<'_>> {
        self.modules_from("")
    }

    /// The same, from where this name would stand.
    pub fn modules_from(&self, name: &str) -> impl Iterator<Item = ModuleRef<'_>> + use<'_> {
        let start = self.modules.partition_point(|other, _| other.as_str() < name);
        (start..self.modules.len()).map(|at| ModuleRef::new(self, at))
    }

    pub fn top_level_names(&self) -> impl Iterator<Item = &String> {
        self.modules.keys().filter(|name| !name.contains('.'))
    }

    /// Parses every file on all threads, ahead of a question about all of them.
    pub fn parse_all(&self) {
        let files: Vec<_> = self.own_modules().flat_map(ModuleRef::files).collect();
        files.par_iter().for_each(|file| _ = file.symbols.get());
    }

    /// Where the file of this path installs.
    pub fn install_path<'a>(&'a self, path: &'a str) -> Cow<'a, str> {
        let places = &self.wheel().unwrap_or(self).places;
        crate::packaging::install_path(places.get(path).map_or(path, String::as_str))
    }
}
