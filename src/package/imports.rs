//! Which of a package's modules an import runs.

use foldhash::HashSet;

use super::{ModuleRef, Package, enclosing};
use crate::python::interface::symbols::Definition;
use crate::python::loading::Import;

impl Package {
    /// The module that a statement names, and the submodules that it takes from it.
    pub fn imported_modules(&self, import: &Import) -> Vec<ModuleRef<'_>> {
        let Some(entry) = self.module(&import.module) else { return Vec::new() };
        let mut modules = vec![entry];
        for name in &import.names {
            let bound = entry.binding(name).map(|object| &object.symbol.definition);
            if matches!(bound, None | Some(Definition::Import(_))) {
                modules.extend(self.module(&format!("{}.{name}", entry.name)));
            }
        }
        modules
    }

    /// Whether importing these modules may run that one.
    pub fn may_load<'a>(&'a self, starts: impl IntoIterator<Item = &'a str>, wanted: &str) -> bool {
        let (mut seen, mut pending) = (HashSet::default(), Vec::from_iter(starts));
        while let Some(name) = pending.pop() {
            for module in
                enclosing(name).filter_map(|it| self.module(it)).filter(|it| seen.insert(it.id))
            {
                if module.name == wanted {
                    return true;
                }
                let imports = module.source().into_iter().flat_map(|it| &it.0.loading.imports);
                pending.extend(imports.flat_map(|it| self.imported_modules(it)).map(|it| it.name));
            }
        }
        false
    }
}
