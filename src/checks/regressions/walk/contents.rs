//! Which modules a wheel has, and which names they bind. In doubt, a name is there.

use std::cell::RefCell;

use foldhash::{HashMap, HashSet};

use crate::checks::regressions::evidence::Evidence;
use crate::checks::regressions::reach::{ancestors, loading};
use crate::limits;
use crate::package::{ModuleRef, Package, Resolution};
use crate::packaging::has_module_extension;
use crate::pair::Side;
use crate::python::interface::symbols::Definition;
use crate::python::loading::Import;
use crate::python::{stdlib, top_level};
use crate::sides::snapshot::Snapshot;
use crate::text::is_among;

/// The names that a module has without a symbol for them.
#[rustfmt::skip]
const MODULE_ATTRIBUTES: &[&str] = &[
    "__all__", "__annotations__", "__builtins__", "__cached__", "__class__", "__dict__", "__dir__", "__doc__", "__file__",
    "__loader__", "__name__", "__package__", "__path__", "__spec__",
];

pub struct Contents<'a> {
    pub package: &'a Package,
    old_package: &'a Package,
    /// All that can be imported, with the tests, bytecode and folders that the API leaves out.
    pub importable: HashSet<String>,
    /// Whether some code sets each name on a module. Finding out reads the whole wheel.
    is_patched: RefCell<HashMap<String, bool>>,
}

fn importable(snapshot: &Snapshot) -> HashSet<String> {
    let mut importable = HashSet::default();
    for entry in snapshot.installed() {
        let path = entry.install_path();
        let (folder, file) = path.rsplit_once('/').unwrap_or(("", &path));
        let folder = folder.replace('/', ".");
        if has_module_extension(file) {
            let module = format!("{folder}.{}", top_level(file));
            importable.insert(module.trim_start_matches('.').to_owned());
        }
        for name in [&*folder].into_iter().chain(ancestors(&folder)).take(limits::NAME_PARTS) {
            if !importable.contains(name) {
                importable.insert(name.to_owned());
            }
        }
    }
    importable
}

impl<'a> Contents<'a> {
    pub fn of(evidence: &Evidence<'a>, side: Side) -> Self {
        let importable = importable(evidence.snapshots[side]);
        Self {
            package: evidence.packages[side],
            old_package: evidence.packages.old,
            importable,
            is_patched: RefCell::default(),
        }
    }

    /// The outermost part of a module's name that should be in this wheel, and isn't.
    pub fn missing_module<'m>(&self, module: &'m str) -> Option<&'m str> {
        let root = top_level(module);
        if self.importable.contains(module) || stdlib::is_module(root) {
            return None;
        }
        let ends = module.match_indices('.').map(|(end, _)| end).chain([module.len()]);
        let mut names = ends.map(|end| &module[..end]);
        let missing = names.find(|name| !self.importable.contains(*name))?;
        let was_here = self.old_package.module(missing).is_some_and(ModuleRef::has_code);
        // Other projects can add to a folder that has no `__init__.py` at or above it.
        let mut above = ancestors(missing).filter_map(|name| self.package.module(name));
        let is_own = was_here || above.any(|entry| entry.source_file().is_some());
        (is_own && !self.may_gain_modules(missing)).then_some(missing)
    }

    /// Whether something above the module can supply it without a file.
    fn may_gain_modules(&self, module: &str) -> bool {
        ancestors(module).filter_map(|name| self.package.module(name)).any(|entry| {
            let is_unread = entry.files().iter().any(|file| file.symbols.get().is_err());
            is_unread || loading(entry).is_some_and(|(loading, _)| loading.redirects_imports)
        })
    }

    /// Whether `from module import name` works once the module has run.
    pub fn has(&self, module: ModuleRef<'a>, name: &str) -> bool {
        self.binds(module, name) || self.importable.contains(&format!("{}.{name}", module.name))
    }

    /// The same, other than as a submodule.
    pub fn binds(&self, module: ModuleRef<'a>, name: &str) -> bool {
        let Some((loading, _)) = loading(module) else { return module.has_code() };
        let was_bound =
            || self.old_package.module(module.name).is_some_and(|it| it.has_at_run_time(name));
        // `from . import name` in a package binds the very name that it asks for.
        let is_own_import = module.binding(name).is_some_and(|object| {
            matches!(&object.symbol.definition, Definition::Import(target)
                if target.module == module.name && target.path == [name])
        });
        if (module.has_at_run_time(name) && !is_own_import)
            || (loading.redirects_imports && !was_bound())
        {
            return true;
        }
        if self.package.has_module(&format!("{}.{name}", module.name)) {
            return module.has_getattr() || module.opacity().is_some();
        }
        !matches!(self.package.find(module.name, name), Resolution::Missing)
            || (is_own_import && (module.has_getattr() || module.starred(name).is_some()))
            || self.is_bound_indirectly(module, name)
    }

    /// Whether a module that has run as far as this position has the name.
    pub fn binds_before(&self, module: ModuleRef<'a>, name: &str, position: u32) -> bool {
        let Some((script, _)) = loading(module) else { return true };
        let is_early = |name: &str| script.early_names.get(name).is_some_and(|&at| at < position);
        is_early(name)
            || is_early("__getattr__")
            || (script.redirects_imports && !module.has_at_run_time(name))
            || module
                .source()
                .is_some_and(|it| it.0.is_dynamic || !it.0.sketch.installers.is_empty())
            || (is_early("*") && self.may_be_starred(module, name))
            || (!self.package.has_module(&format!("{}.{name}", module.name))
                && self.is_set_from_afar(module, name))
    }

    /// Whether something other than a statement of its top level may give a module the name.
    pub fn is_bound_indirectly(&self, module: ModuleRef<'a>, name: &str) -> bool {
        self.may_be_starred(module, name) || self.is_set_from_afar(module, name)
    }

    fn is_set_from_afar(&self, module: ModuleRef<'a>, name: &str) -> bool {
        let is_class = |owner| self.package.class_at(owner).is_some();
        MODULE_ATTRIBUTES.contains(&name)
            || loading(module).is_some_and(|it| it.0.loose_names.contains(name))
            || *self.is_patched.borrow_mut().entry(name.to_owned()).or_insert_with(|| {
                self.package.patches(name).iter().any(|it| !it.owner.as_ref().is_some_and(is_class))
            })
    }

    /// An `import *` takes what `__all__` lists, and fails on a name that nothing binds.
    pub fn taken_names(&self, import: &'a Import, module: ModuleRef<'a>) -> Vec<&'a str> {
        if !import.is_star {
            return import.names.iter().map(|name| &**name).collect();
        }
        let exports = module.source().and_then(|(source, _)| source.exports.as_ref());
        let is_bound = |name: &str| module.source().is_some_and(|it| it.0.names.contains_key(name));
        let listed = exports.filter(|it| !it.is_partial).into_iter().flat_map(|it| it.names.keys());
        listed.map(String::as_str).filter(|name| !is_bound(name)).collect()
    }

    /// Whether an `import *` may bring the name.
    fn may_be_starred(&self, entry: ModuleRef, name: &str) -> bool {
        let mut pending: Vec<&String> = stars(entry).collect();
        let mut seen = HashSet::default();
        while let Some(module) = pending.pop() {
            if !seen.insert(module) {
                continue;
            }
            let Some(source) = self.package.module(module) else {
                match stdlib::starred_names(module) {
                    Some(names) if !is_among(names, name) => continue,
                    _ => return true,
                }
            };
            let is_open = source.supplier(name).is_some() || source.has_getattr();
            let is_bound = source.has_at_run_time(name)
                || loading(source).is_some_and(|(it, _)| it.loose_names.contains(name));
            if is_open || (is_bound && !self.withholds(source, name)) {
                return true;
            }
            pending.extend(stars(source));
        }
        false
    }

    /// Whether `import *` leaves out a name that the module binds. Code can add to `__all__` unseen, so
    /// only a plain definition that the old version listed counts as left out.
    fn withholds(&self, module: ModuleRef, name: &str) -> bool {
        if module.exports().is_none() {
            return name.starts_with('_');
        }
        let is_decorated = module.binding(name).is_some_and(|it| match &it.symbol.definition {
            Definition::Function(function) => function.body.is_wrapped,
            Definition::Class(class) => !class.traits.decorators.is_empty(),
            _ => false,
        });
        let was_listed = self.old_package.module(module.name).is_some_and(|it| it.lists(name));
        was_listed && module.lists_all_exports() && !module.lists(name) && !is_decorated
    }
}

fn stars(entry: ModuleRef<'_>) -> impl Iterator<Item = &String> {
    entry.source().into_iter().flat_map(|(source, _)| &source.stars)
}
