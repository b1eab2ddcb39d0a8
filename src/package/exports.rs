//! Which names a module offers to its users, and what it says about a name besides binding it.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::getattr::{Answer, Warning};
use super::{ModuleRef, Package, Resolution};
use crate::python::interface::symbols::{Definition, Presence};
use crate::python::top_level;

/// The names with underscores that a package offers even outside `__all__`.
const VERSION_NAMES: &[&str] = &["__version__", "__version_info__", "__version_tuple__"];

impl<'a> ModuleRef<'a> {
    /// All of them, or only those in a set.
    pub fn public_names_among(self, among: Option<&HashSet<&'a str>>) -> BTreeSet<&'a str> {
        let mut names: Vec<&str> = self.own_names().chain(VERSION_NAMES.iter().copied()).collect();
        names.extend(self.served().names.iter().map(String::as_str));
        if self.is_package() && !self.lists_all_exports() {
            match among {
                Some(few) if few.len() < self.star_reach().size => names.extend(few),
                _ => names.extend(self.starred_names()),
            }
        }
        names.retain(|name| among.is_none_or(|among| among.contains(name)));
        let mut names = BTreeSet::from_iter(names);
        names.retain(|name| self.is_public(name));
        names
    }

    fn is_public(self, name: &str) -> bool {
        let is_served = self.served().names.contains(name);
        if self.lists(name) {
            true
        } else if name.starts_with('_') {
            VERSION_NAMES.contains(&name)
                && (self.is_package() || !self.name.contains('.'))
                && (is_served || self.binding(name).is_some())
        } else {
            is_served || (!self.lists_all_exports() && self.offers_unlisted(name))
        }
    }

    fn offers_unlisted(self, name: &str) -> bool {
        let is_own = |definition: &Definition| match definition {
            Definition::Import(target) => self.package.has_module(&target.module),
            _ => true,
        };
        let is_dynamic = || self.has_getattr() || self.parsed().any(|(it, _)| it.is_dynamic);
        let is_bound = self.parsed().any(|(module, file)| {
            module.names.get(name).is_some_and(|symbol| {
                let is_import = matches!(symbol.definition, Definition::Import(_));
                (symbol.presence == Presence::Always
                    || (symbol.presence == Presence::Typing && is_dynamic()))
                    && (!is_import || (file.name.is_package && is_own(&symbol.definition)))
            })
        });
        let source = self.starred(name).map(|starred| starred.source);
        // An import of the standard library doesn't become API by passing through `import *`.
        let is_from_outside = || {
            !self.binding(name).is_some_and(|object| is_own(&object.symbol.definition))
                && matches!(self.package.find(self.name, name), Resolution::Foreign(target)
                    if !self.package.has_module(top_level(&target.module)))
        };
        (is_bound || (self.is_package() && source.is_some()))
            && !self.is_tool(name)
            && !source.is_some_and(|source| !source.lists(name) && source.is_tool(name))
            && !is_from_outside()
    }
}

impl Package {
    pub fn public_names(&self, module: &str) -> BTreeSet<&str> {
        self.module(module).map(|module| module.public_names_among(None)).unwrap_or_default()
    }

    fn getattr_answer(&self, module: &str, name: &str) -> Option<Answer<'_>> {
        let entry = self.module(module)?;
        (entry.has_getattr() && !entry.has_at_run_time(name)).then(|| self.ask(module, name))
    }

    /// Whether telling what a module's `__getattr__` gives for the name takes too many steps.
    pub fn is_past_getattr_limit(&self, module: &str, name: &str) -> bool {
        matches!(self.getattr_answer(module, name), Some(Answer::Undecided { is_cut_short: true }))
    }

    /// The message that a module's `__getattr__` raises for this very name.
    pub fn refusal(&self, module: &str, name: &str) -> Option<String> {
        let Answer::Refused { advice } = self.getattr_answer(module, name)? else { return None };
        advice
    }

    /// The warning with which a module's `__getattr__` serves a name.
    pub fn getattr_warning(&self, module: &str, name: &str) -> Option<Warning<'_>> {
        let Answer::Served { warning, .. } = self.getattr_answer(module, name)? else {
            return None;
        };
        warning
    }

    /// The warning of a module that only forwards, if it gives one for each of these names that it
    /// has. The message is kept if it is the same for all.
    pub fn blanket_warning(&self, module: &str, names: &BTreeSet<&str>) -> Option<Warning<'_>> {
        self.module(module)
            .filter(|entry| entry.has_getattr() && entry.served().names.is_empty())?;
        let mut warnings = Vec::new();
        for name in names {
            match (self.getattr_warning(module, name), self.find(module, name)) {
                (Some(warning), _) => warnings.push(warning),
                (None, Resolution::Missing | Resolution::Unknown(_) | Resolution::Module(_)) => {}
                (None, _) => return None,
            }
        }
        let mut last = warnings.pop().filter(|_| !warnings.is_empty())?;
        last.message.take_if(|ours| warnings.iter().any(|it| it.message.as_ref() != Some(ours)));
        Some(last)
    }

    /// Whether a stub declares the name, and the source beside it isn't seen to give it.
    pub fn is_only_in_stub(&self, module: &str, name: &str) -> bool {
        let Some(entry) = self.module(module) else { return false };
        entry.binding(name).is_some_and(|object| object.path.ends_with(".pyi"))
            && !entry.has_at_run_time(name)
            && !matches!(self.getattr_answer(module, name), Some(Answer::Served { .. }))
    }

    /// Whether an `__init__.py` imports the name because its own code needs it.
    pub fn is_for_own_use(&self, module: &str, name: &str) -> bool {
        let Some(entry) = self.module(module) else { return false };
        let Some((source, _)) = entry.source() else { return false };
        let Some(Definition::Import(origin)) = source.names.get(name).map(|s| &s.definition) else {
            return false;
        };
        if entry.lists(name) || !source.used_imports.contains(name) {
            return false;
        }
        // A package often offers a class of its own and uses it too.
        let is_inside = origin.module.strip_prefix(module).is_some_and(|r| r.starts_with('.'));
        !(is_inside && self.class_at(origin).is_some())
    }
}
