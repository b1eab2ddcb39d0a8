//! Tells from few modules whether an import can have broken, since the rules for imports read all.
//!
//! A module that was fine can only fail now if it changed, if it takes an affected name, if more
//! users now run it, or if the wheel declares less than it did.

use foldhash::HashSet;

use super::evidence::Evidence;
use super::providers::Providers;
use super::reach::{imported_modules, loading, main_package, needed};
use super::rules::{python_too_new, removed_module, undefined_name, unparsable};
use super::walk::{Contents, Walk};
use crate::package::{ModuleRef, enclosing};
use crate::pair::{Pair, Side};
use crate::python::interface::symbols::{Definition, Module, Reference, Symbol};
use crate::python::loading::Loading;
use crate::python::syntax::skim;
use crate::python::{last_part, stdlib, top_level};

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
        || may_fail_in_order(evidence, &suspects)
}

fn target(symbol: &Symbol) -> Option<&Reference> {
    let (Definition::Import(target) | Definition::Alias(target)) = &symbol.definition else {
        return None;
    };
    Some(target)
}

/// Each suspect comes with its old self, if that was as much in use.
fn may_fail_in_order<'a>(
    evidence: &Evidence<'a>,
    suspects: &[(ModuleRef<'a>, Option<ModuleRef<'a>>)],
) -> bool {
    let Pair { old, new } = Pair::from_fn(|side| Contents::of(evidence, side));
    let has_new_unbound = |&(module, before): &(ModuleRef<'a>, Option<ModuleRef<'a>>)| {
        let earlier =
            before.map_or(Vec::new(), |it| undefined_name::unbound(evidence, Side::Old, &old, it));
        let mut now = undefined_name::unbound(evidence, Side::New, &new, module).into_iter();
        now.any(|new| earlier.iter().all(|old| (&old.name, old.when) != (&new.name, new.when)))
    };
    // No import can name a folder such as `demo-1.0.dist-info`.
    if old.importable.difference(&new.importable).any(|name| !name.contains('-'))
        || suspects.iter().any(has_new_unbound)
    {
        return true;
    }
    let changed = Vec::from_iter(
        suspects.iter().filter_map(|&(now, before)| Some((now.source()?.0, before?.source()?.0))),
    );
    let has_lost = |(now, before): &(&Module, &Module)| {
        let is_kept = |name: &str, symbol: &Symbol| {
            now.names
                .get(name)
                .is_some_and(|it| it.presence == symbol.presence && target(it) == target(symbol))
        };
        !before.names.iter().all(|(name, symbol)| is_kept(name, symbol))
            || (&now.stars, now.is_dynamic, &now.unassigned)
                != (&before.stars, before.is_dynamic, &before.unassigned)
            || now.exports.is_some()
                && !now
                    .exports
                    .iter()
                    .flat_map(|it| it.names.keys())
                    .eq(before.exports.iter().flat_map(|it| it.names.keys()))
            || now.names.contains_key("__getattr__")
    };
    let any_lost = changed.iter().any(has_lost);
    let order = |module: Option<ModuleRef>| module.and_then(loading).map(|it| it.0.order);
    let starts =
        suspects.iter().filter(|(now, before)| any_lost || order(Some(*now)) != order(*before));
    let mut starts = Vec::from_iter(starts.map(|it| it.0.name));
    // A module that is no longer imported may be one that another reads as an attribute.
    let dropped =
        HashSet::from_iter(one_sided_imports(evidence, Side::Old).into_iter().map(last_part));
    let reads_one = |it: &ModuleRef| {
        let search = |text: &[u8]| dropped.iter().any(|name| skim::has_word(text, name));
        it.source_file().is_some_and(|file| file.symbols.may_mention(search))
    };
    if !dropped.is_empty() {
        starts.extend(new.package.own_modules().filter(reads_one).map(|it| it.name));
    }
    Walk::new(evidence, Side::New).meets_fault(starts.into_iter())
}

/// Whether the new wheel starts from the same modules, for no older Python, with all requirements.
fn declares_as_much(evidence: &Evidence) -> bool {
    let Pair { old, new } = Pair::from_fn(|side| {
        let declared = evidence.declared[side];
        let main = main_package(evidence.packages[side], &evidence.snapshots[side].info.name);
        let targets = Vec::from_iter(declared.entry_points.values().map(|(target, _)| target));
        let required = Providers::of(declared).required.into_iter();
        let required: HashSet<_> =
            required.map(|it| (it.name, it.extras, it.marker.key())).collect();
        ((main, targets), python_too_new::oldest_python(evidence, side), required)
    });
    let pythons = Pair::from_fn(|side| evidence.pythons(side));
    pythons.new.iter().all(|python| pythons.old.contains(python))
        && old.0 == new.0
        && (new.1.is_none() || old.1 <= new.1)
        && old.2.is_subset(&new.2)
}

/// Whether a module stopped doing something that made an import elsewhere work.
fn excuses_less(evidence: &Evidence, name: &str) -> bool {
    let Pair { old, new } = evidence.packages.map(|it| Some(it.module(name)?.source()?.0));
    let Some(old) = old else { return false };
    let nothing = Module::default();
    let new = new.unwrap_or(&nothing);
    let patched = HashSet::from_iter(new.patches.iter().map(|it| &it.name));
    (old.loading.redirects_imports && !new.loading.redirects_imports)
        || !old.loading.loose_names.is_subset(&new.loading.loose_names)
        || old.patches.iter().any(|it| !patched.contains(&it.name))
}

fn imports<'a>(evidence: &Evidence<'a>, side: Side, name: &str) -> HashSet<&'a str> {
    let package = evidence.packages[side];
    let imports = package.module(name).and_then(loading).into_iter().flat_map(|it| needed(it.0));
    imports.flat_map(|import| imported_modules(package, import)).collect()
}

/// The modules that a changed one imports on this side only.
fn one_sided_imports<'a>(evidence: &Evidence<'a>, side: Side) -> Vec<&'a str> {
    let only =
        |name: &&str| &imports(evidence, side, name) - &imports(evidence, side.other(), name);
    evidence.affected.modules.iter().flat_map(only).collect()
}

/// The modules that run through an import which the other side lacks.
fn only_reached_in<'a>(evidence: &Evidence<'a>, side: Side) -> Vec<ModuleRef<'a>> {
    let mut pending = one_sided_imports(evidence, side);
    // A module that only this side has may be public, and runs the packages above it.
    let is_own = |name: &&&str| !evidence.packages[side.other()].has_module(name);
    pending.extend(evidence.affected.modules.iter().filter(is_own));
    let (mut seen, mut reached) = (HashSet::default(), Vec::new());
    while let Some(name) = pending.pop() {
        for name in enclosing(name).take_while(|&name| seen.insert(name)) {
            reached.extend(evidence.packages[side].module(name));
            pending.extend(imports(evidence, side, name));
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
            || providers.always_supplies(root))
    };
    let oldest = python_too_new::oldest_python(evidence, Side::New);
    let mut too_new =
        now.novelties.iter().filter(|it| oldest.is_some_and(|oldest| it.since > oldest));
    needed(now).any(|import| may_lack(top_level(&import.module)))
        || too_new.any(|it| {
            !before.novelties.iter().any(|old| (old.since, &old.module) == (it.since, &it.module))
        })
}
