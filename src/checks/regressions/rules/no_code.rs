//! A wheel that has lost every module, as when a build doesn't find the package.

use super::{Evidence, Regression, Rule, Severity};
use crate::checks::regressions::providers::{Providers, is_named_after};
use crate::checks::regressions::reach::is_aside;
use crate::package::{ModuleRef, Role};
use crate::pair::Pair;
use crate::python::top_level;
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "no-code",
    severity: Severity::High,
    reason: "The wheel installs, but there is nothing left to import.",
    find: |evidence| find(evidence).into_iter().collect(),
};

fn find(evidence: &Evidence) -> Option<Regression> {
    let Pair { old, new } = evidence.snapshots;
    let has = |test: fn(&str) -> bool| new.installed().any(|entry| test(&entry.name));
    if new.is_tree()
        || new.core_metadata().is_none()
        || evidence.packages.new.own_modules().any(ModuleRef::has_code)
        || has(|name| name.ends_with(".pth") || name.ends_with(".pyc"))
    {
        return None;
    }
    // An empty `__init__.py` only held a place.
    let (module, file) = evidence.packages.old.own_modules().find_map(|module| {
        let mut files = module.files().iter().filter(|it| it.role != Role::Stub);
        let file = files.find(|it| old.entry(&it.path).is_some_and(|it| it.size > 0))?;
        Some((top_level(module.name), file)).filter(|(root, _)| !is_aside(root))
    })?;
    let providers = evidence.declared.map(Providers::of);
    let gained = Vec::from_iter(providers.new.required_beyond(&providers.old));
    // A metapackage hands its requirements over with its code. A broken build keeps them.
    let keeps_requirements =
        !providers.old.required.is_empty() && !providers.old.requires_more_than(&providers.new);
    if gained.iter().any(|it| !keeps_requirements || is_named_after(it, module)) {
        return None;
    }
    let may_be_supplied = !gained.is_empty() || providers.new.supplies(module);
    let has_other_use = has(|name| name.contains(".data/scripts/") || name.contains("-stubs/"));
    let is_sure = !may_be_supplied && !has_other_use;
    let unless = if may_be_supplied { ", unless a requirement brings it" } else { "" };
    let message = format!(
        "This is gone with every other module, so importing {} fails{unless}",
        code(module)
    );
    let regression = Regression::new(module, &file.path, "it has no code left", message);
    let severity = if is_sure { Severity::High } else { Severity::Medium };
    Some(regression.stopping_import(is_sure).lowered_to(severity))
}
