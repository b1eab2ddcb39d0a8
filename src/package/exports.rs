//! What a package says about a name besides binding it, and which classes its functions hand out.

use std::collections::BTreeSet;

use super::getattr::{Answer, Warning};
use super::module::Object;
use super::resolve::{Package, Resolution};
use crate::python::interface::symbols::{Definition, Reference};

impl Package {
    fn getattr_answer(&self, module: &str, name: &str) -> Option<Answer<'_>> {
        let entry = self.modules.get(module)?;
        (entry.has_getattr() && !entry.has_at_run_time(name)).then(|| self.ask(module, name))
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
        self.modules.get(module).filter(|entry| entry.has_getattr() && entry.served.is_empty())?;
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
        let Some(entry) = self.modules.get(module) else { return false };
        entry.binding(name).is_some_and(|object| object.path.ends_with(".pyi"))
            && !entry.has_at_run_time(name)
            && !matches!(self.getattr_answer(module, name), Some(Answer::Served { .. }))
    }

    /// Whether an `__init__.py` imports the name because its own code needs it.
    pub fn is_for_own_use(&self, module: &str, name: &str) -> bool {
        let Some(entry) = self.modules.get(module) else { return false };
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

    pub fn class_at<'a>(&'a self, reference: &'a Reference) -> Option<Object<'a>> {
        let Resolution::Object(object) = self.resolve(reference) else { return None };
        matches!(object.symbol.definition, Definition::Class(_)).then_some(object)
    }

    pub fn classes_returned_by<'a>(
        &'a self,
        object: Object<'a>,
    ) -> Vec<(&'a Reference, Object<'a>)> {
        let Definition::Function(function) = &object.symbol.definition else { return Vec::new() };
        function.returned.iter().filter_map(|name| Some((name, self.class_at(name)?))).collect()
    }
}
