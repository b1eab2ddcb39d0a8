//! Whether code that makes names at run time could make one particular name.

use super::{Callable, ModuleRef, Mro, Package, Resolution, enclosing};
use crate::python::interface::sketch::Term;
use crate::python::interface::symbols::{Module, Patch};
use crate::python::loading::Import;
use crate::python::stdlib;
use crate::python::syntax::skim;
use crate::text::is_among;

impl Package {
    /// The statements, outside tests, that set an attribute of this name on something.
    pub fn patches(&self, name: &str) -> Vec<&Patch> {
        self.patches_outside("", name)
    }

    fn patches_outside(&self, skipped: &str, name: &str) -> Vec<&Patch> {
        let is_test =
            |module: &ModuleRef| module.name.split('.').any(|it| matches!(it, "test" | "tests"));
        let modules = self.wheel().into_iter().chain([self]).flat_map(Self::own_modules);
        let files = modules
            .filter(|it| !is_test(it) && it.name != skipped)
            .filter_map(ModuleRef::source_file);
        let files =
            files.filter(|file| file.symbols.may_mention(|text| skim::has_word(text, name)));
        let patches = files.filter_map(|file| file.symbols.get().ok()).flat_map(|it| &it.patches);
        patches.filter(|patch| *patch.name == *name).collect()
    }

    /// Whether some code may put this name on a class, or on one of its bases.
    pub fn patches_class(&self, mro: &Mro, name: &str) -> bool {
        self.patches(name).iter().any(|patch| match &patch.owner {
            Some(owner) => (self.class_at(owner))
                .is_some_and(|owner| mro.classes.iter().any(|it| it.1.id() == owner.id())),
            None => true,
        })
    }

    /// The same for a module, leaving out what the `reader` of the name does itself.
    pub fn patches_module(&self, module: &str, name: &str, reader: &str) -> bool {
        let mut owners =
            self.patches_outside(reader, name).into_iter().filter_map(|it| it.owner.as_ref());
        owners.any(|owner| matches!(self.resolve(owner), Resolution::Module(it) if it == module))
    }

    /// Whether a class's `__getattr__` could give this name. `None` if it has none.
    pub fn getattr_may_supply<'a>(&'a self, mro: &Mro<'a>, name: &str) -> Option<bool> {
        let mut methods = mro.classes.iter().filter_map(|it| it.1.member("__getattr__")).peekable();
        methods.peek()?;
        Some(methods.any(|method| {
            Callable::of(self, method, None).is_none_or(|it| it.function.body.delegates)
                || self.module_by_id(method.module).parsed().any(|it| spells(it.0, name))
        }))
    }
}

impl ModuleRef<'_> {
    /// Whether its Python code makes names at run time, and nothing else hides what it has.
    pub fn is_only_dynamic(self) -> bool {
        self.opacity().map_or(self.has_getattr(), |it| it == super::DYNAMIC_CODE)
    }

    pub fn has_class_with(self, member: &str) -> bool {
        self.bindings().any(|class| class.member(member).is_some())
    }

    /// Whether such code has anything of this name at hand: a string, a member of a class of the
    /// module, or a name in a module that it imports.
    pub fn may_supply(self, name: &str) -> bool {
        let lists = |module: &Module| {
            let mut tables = module.sketch.globals.values();
            tables.any(|it| matches!(it, Term::Table(table) if table.entries.contains_key(name)))
        };
        let imports = self.source().into_iter().flat_map(|(source, _)| &source.loading.imports);
        let is_standard = |import: &Import| {
            stdlib::starred_names(&import.module).is_some_and(|names| is_among(names, name))
        };
        let is_copied = self.opacity().is_some()
            && name.starts_with(char::is_uppercase)
            && imports.clone().any(is_standard);
        let mut imported = imports.flat_map(|import| self.package.imported_modules(import));
        self.parsed().any(|(module, _)| spells(module, name))
            || is_copied
            || self.has_class_with(name)
            || imported.any(|other| {
                !enclosing(self.name).any(|it| it == other.name)
                    && (other.has_at_run_time(name) || other.parsed().any(|it| lists(it.0)))
            })
    }
}

fn spells(module: &Module, name: &str) -> bool {
    let Some(spelled) = &module.spelled else { return false };
    // Code builds a name from a start such as `get_`, or an end such as `_id`.
    let mut joints =
        name.match_indices('_').map(|(at, _)| at).filter(|&at| at > 0 && at + 1 < name.len());
    spelled.contains(name)
        || joints.any(|at| spelled.contains(&name[..=at]) || spelled.contains(&name[at..]))
}
