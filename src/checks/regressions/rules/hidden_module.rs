//! A module beside a package of the same name. Python imports the package, and never the module.

use super::{Evidence, Regression, Rule, Severity};
use crate::checks::regressions::reach::is_aside;
use crate::package::{ModuleRef, Symbols};
use crate::python::interface::symbols::Definition;
use crate::python::{ModuleName, is_private};
use crate::report::code;
use crate::sides::snapshot::{Entry, Snapshot};

pub const RULE: Rule = Rule {
    id: "module-hidden",
    severity: Severity::Medium,
    reason: "Python imports a package before a module of its name, so the module never runs.",
    find,
};

fn find(evidence: &Evidence) -> Vec<Regression> {
    let mut found = Vec::new();
    for package in evidence.packages.new.own_modules().filter(|it| !is_aside(it.name)) {
        let Some((hidden, init)) = hidden_by(package, evidence.snapshots.new) else { continue };
        let old = evidence.packages.old.module(package.name);
        if old.is_some_and(|old| hidden_by(old, evidence.snapshots.old).is_some()) {
            continue;
        }
        // A module that became a package is often left behind in a build folder, and does no harm.
        let is_leftover = old.is_some_and(|old| old.has_code() && !old.is_package())
            && !loses_names(package, hidden, evidence.snapshots.new);
        let gist = format!("{} is hidden by a package of its name", code(&hidden.name));
        let message =
            format!("never runs, since importing {} finds {}", code(package.name), code(init));
        let severity = if is_leftover { Severity::Low } else { Severity::Medium };
        found.push(Regression::new(package.name, &hidden.name, gist, message).lowered_to(severity));
    }
    found
}

/// The module's file that a package hides, and the package's own.
fn hidden_by<'a>(package: ModuleRef<'a>, snapshot: &'a Snapshot) -> Option<(&'a Entry, &'a str)> {
    let init = &package.source_file()?.path;
    let hidden = snapshot.entry(&format!("{}.py", init.strip_suffix("/__init__.py")?))?;
    hidden.installs().then_some((hidden, init))
}

/// Whether the hidden module defines a public name that the package surely lacks.
fn loses_names(package: ModuleRef, hidden: &Entry, snapshot: &Snapshot) -> bool {
    let name = ModuleName { dotted: package.name.to_owned(), is_package: false };
    let module = snapshot.read(hidden).ok().and_then(|bytes| Symbols::parse(&bytes, &name).ok());
    let (Some(module), Some((init, _))) = (module, package.source()) else { return false };
    let is_open =
        !init.stars.is_empty() || init.is_dynamic || init.names.contains_key("__getattr__");
    let mut own =
        module.names.iter().filter(|(_, it)| !matches!(it.definition, Definition::Import(_)));
    !is_open && own.any(|(name, _)| !is_private(name) && !init.names.contains_key(name))
}
