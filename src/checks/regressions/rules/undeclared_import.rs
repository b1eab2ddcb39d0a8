//! An import of a project that is neither standard, in the wheel, nor required.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{Evidence, Regression, Rule, Severity};
use crate::checks::regressions::providers::{Providers, is_named_after, named_after};
use crate::checks::regressions::reach::{Reach, Reaches, needed, sources};
use crate::pair::{Pair, Side};
use crate::python::{stdlib, top_level};
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "undeclared-import",
    severity: Severity::High,
    reason: "An import of a project that isn't required fails in a fresh environment.",
    find,
};

/// The import of a top-level module that hurts most if it fails.
struct Need<'a> {
    reach: Reach,
    importer: &'a str,
    path: &'a str,
    line: u32,
}

fn find(evidence: &Evidence) -> Vec<Regression> {
    // A folder or a source tree without metadata says nothing of what it requires.
    if evidence.declared.new.headers.first("Name").is_none()
        || evidence.declared.new.lacks_requirements
    {
        return Vec::new();
    }
    let providers = evidence.declared.map(Providers::of);
    let reaches = Pair::from_fn(|side| Reaches::of(evidence, side));
    let mut needs = Pair::from_fn(|side| third_party(evidence, side, &reaches[side]));
    // A dropped requirement that is named after no import may have supplied any of them.
    let old_imports = sources(evidence.packages.old).flat_map(|(_, loading, _)| &loading.imports);
    let imported: HashSet<_> = old_imports
        .map(|it| top_level(&it.module))
        .filter(|it| !stdlib::is_module(it) && !evidence.packages.old.has_module(it))
        .collect();
    let dropped_unlike = (providers.old.required_beyond(&providers.new))
        .any(|dropped| !imported.iter().any(|module| is_named_after(dropped, module)));
    for side in Side::BOTH {
        needs[side].retain(|module, _| !providers[side].supplies(module));
    }
    // A package that already leans on what it doesn't require may get more from the same place.
    let was_complete = needs.old.values().all(|need| need.reach < Reach::Package);
    let is_redirected = reaches.new.redirects_imports();
    let requires_more = providers.new.requires_more_than(&providers.old);
    // Any requirement may install the module, or require a project that does.
    let is_sure = providers.new.required.is_empty();

    let mut found = Vec::new();
    for (&module, need) in &needs.new {
        // Only the main package can make an optional project into one that everyone needs.
        let was_unmet = (needs.old.get(module))
            .is_some_and(|old| old.reach >= need.reach || need.reach < Reach::Package);
        let was_required = named_after(&providers.old.required, module).is_some();
        let is_in_extra = named_after(&providers.new.optional, module).is_some();
        let was_here = evidence.packages.old.modules.contains_key(need.importer);
        let severity = match need.reach {
            Reach::Package if was_unmet && dropped_unlike && is_sure => Severity::Medium,
            Reach::Package if was_unmet && dropped_unlike => Severity::Low,
            _ if was_unmet => continue,
            Reach::Package if is_sure && (was_complete || was_required) && !is_redirected => {
                Severity::High
            }
            Reach::Package if requires_more && !is_in_extra => Severity::Low,
            Reach::Package => Severity::Medium,
            Reach::Module if was_required && !is_in_extra && !requires_more => Severity::Medium,
            Reach::Module if was_required || (was_here && !is_in_extra) => Severity::Low,
            _ => continue,
        };
        let status = match (is_in_extra, was_required) {
            (true, _) => "only an extra requires",
            (false, true) => "is no longer required",
            (false, false) => "isn't required",
        };
        let doubt = if is_sure { "" } else { ", unless a requirement brings it (not sure)" };
        let (name, victim) = (code(module), code(reaches.new.victim(need.importer)));
        let gist = format!("{} imports {name}, which {status}", code(need.path));
        let message = format!(
            "imports {name}, which {status}, so importing {victim} fails in a fresh environment{doubt}"
        );
        let regression = Regression::new(module, need.path, gist, message)
            .at(need.line)
            .failing_in([need.importer]);
        found.push(regression.lowered_to(severity).stopping_import(severity == Severity::High));
    }
    found
}

/// The top-level modules that a side imports from outside itself and the standard library.
fn third_party<'a>(
    evidence: &Evidence<'a>,
    side: Side,
    reaches: &Reaches,
) -> BTreeMap<&'a str, Need<'a>> {
    // What only the old wheel had is the rule for the wheel's own imports to report.
    let mut own = HashSet::default();
    for entry in [side, Side::Old].iter().flat_map(|&side| evidence.snapshots[side].installed()) {
        let path = entry.install_path();
        let root = path.split(['/', '.']).next().unwrap_or_default();
        if !own.contains(root) {
            own.insert(root.to_owned());
        }
    }
    // A package that changes the search path can import its vendored modules by their bare names.
    if reaches.redirects_imports() {
        let modules = evidence.packages[side].modules.keys();
        own.extend(modules.filter_map(|name| Some(name.rsplit_once('.')?.1.to_owned())));
    }
    let mut needs: BTreeMap<&str, Need> = BTreeMap::new();
    for (importer, loading, file) in sources(evidence.packages[side]) {
        let reach = reaches.get(importer);
        for import in needed(loading) {
            let module = top_level(&import.module);
            // A private module is the standard library's, or is named unlike its project.
            let is_private = module.is_empty() || module.starts_with('_');
            if is_private || stdlib::is_module(module) || own.contains(module) {
                continue;
            }
            if needs.get(module).is_none_or(|known| known.reach < reach) {
                needs.insert(module, Need { reach, importer, path: &file.path, line: import.line });
            }
        }
    }
    needs
}
