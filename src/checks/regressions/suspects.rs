//! Tells from few modules whether an import can have broken, since the rules for imports read all.
//!
//! A module that was fine can only fail now if it changed, if it takes an affected name, if more
//! users now run it, or if the wheel declares less than it did.

use foldhash::HashSet;

use super::evidence::Evidence;
use super::providers::Providers;
use super::reach::{imported_modules, loading, main_package, needed};
use super::rules::{own_import, python_too_new, removed_module, unparsable};
use crate::package::{ModuleRef, enclosing};
use crate::pair::{Pair, Side};
use crate::python::loading::Loading;
use crate::python::{stdlib, top_level};

pub fn imports_may_break(evidence: &Evidence) -> bool {
    if !declares_as_much(evidence)
        || evidence.affected.modules.iter().any(|it| excuses_less(evidence, it))
    {
        return true;
    }
    let package = evidence.packages.new;
    let reached = Pair::from_fn(|side| only_reached_in(evidence, side));
    let mut rerouted = reached.as_ref().into_iter().flatten().filter_map(|&it| loading(it));
    if rerouted.any(|(loading, _)| loading.redirects_imports) {
        return true;
    }
    let affected = evidence.affected.modules.iter().filter_map(|name| package.module(name));
    let mut suspects: Vec<_> =
        affected.map(|it| (it, evidence.packages.old.module(it.name))).collect();
    suspects.extend(reached.new.iter().map(|&module| (module, None)));
    let providers = Providers::of(evidence.declared.new);
    suspects.iter().any(|&(module, before)| needs_more(evidence, &providers, module, before))
        || own_import::may_find(evidence, suspects.iter().map(|&(module, _)| module))
}

/// Whether the new wheel starts from the same modules, for no older Python, with all requirements.
fn declares_as_much(evidence: &Evidence) -> bool {
    let Pair { old, new } = Pair::from_fn(|side| {
        let declared = evidence.declared[side];
        let main = main_package(evidence.packages[side], &evidence.snapshots[side].info.name);
        let targets = Vec::from_iter(declared.entry_points.values().map(|(target, _)| target));
        let required = Providers::of(declared).required.into_iter();
        let required: HashSet<_> = required.map(|requirement| requirement.name).collect();
        ((main, targets), python_too_new::oldest_python(evidence, side), required)
    });
    old.0 == new.0 && (new.1.is_none() || old.1 <= new.1) && old.2.is_subset(&new.2)
}

/// Whether a module stopped doing something that made an import elsewhere work.
fn excuses_less(evidence: &Evidence, name: &str) -> bool {
    let Pair { old, new } = evidence.packages.map(|it| Some(loading(it.module(name)?)?.0));
    let Some(old) = old else { return false };
    let nothing = Loading::default();
    let new = new.unwrap_or(&nothing);
    (old.redirects_imports && !new.redirects_imports)
        || !old.set_attributes.is_subset(&new.set_attributes)
}

/// The modules that run through an import which the other side lacks.
fn only_reached_in<'a>(evidence: &Evidence<'a>, side: Side) -> Vec<ModuleRef<'a>> {
    let imports = |side: Side, name: &str| -> HashSet<&str> {
        let package = evidence.packages[side];
        let imports =
            package.module(name).and_then(loading).into_iter().flat_map(|it| needed(it.0));
        imports.flat_map(|import| imported_modules(package, import)).collect()
    };
    let mut pending = Vec::new();
    for name in &evidence.affected.modules {
        pending.extend(imports(side, name).difference(&imports(side.other(), name)).copied());
        // A module that only this side has may be public, and runs the packages above it.
        if !evidence.packages[side.other()].has_module(name) {
            pending.push(name);
        }
    }
    let (mut seen, mut reached) = (HashSet::default(), Vec::new());
    while let Some(name) = pending.pop() {
        for name in enclosing(name).take_while(|&name| seen.insert(name)) {
            reached.extend(evidence.packages[side].module(name));
            pending.extend(imports(side, name));
        }
    }
    reached
}

/// Whether a module has a syntax error, or needs a project or a Python that it may not get.
/// What it needed `before` is left out.
fn needs_more(
    evidence: &Evidence,
    providers: &Providers,
    module: ModuleRef,
    before: Option<ModuleRef>,
) -> bool {
    if unparsable::syntax_error(module).is_some() {
        return before.and_then(unparsable::syntax_error).is_none();
    }
    if removed_module::uses_more(module, before) {
        return true;
    }
    let Some((now, _)) = loading(module) else { return false };
    let nothing = Loading::default();
    let before = before.and_then(loading).map_or(&nothing, |(loading, _)| loading);
    let known: HashSet<&str> = needed(before).map(|import| top_level(&import.module)).collect();
    let may_lack = |root: &str| {
        let is_standard = stdlib::is_module(root) && stdlib::removed_in(root).is_none();
        !(known.contains(root)
            || is_standard
            || evidence.packages.new.has_module(root)
            || providers.supplies(root))
    };
    let oldest = python_too_new::oldest_python(evidence, Side::New);
    let mut too_new =
        now.novelties.iter().filter(|it| oldest.is_some_and(|oldest| it.since > oldest));
    needed(now).any(|import| may_lack(top_level(&import.module)))
        || too_new.any(|it| {
            !before.novelties.iter().any(|old| (old.since, &old.module) == (it.since, &it.module))
        })
}
