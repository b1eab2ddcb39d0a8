//! An import of a project that is neither standard, in the wheel, nor required.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::checks::regressions::evidence::Evidence;
use crate::checks::regressions::providers::{Providers, named_after};
use crate::checks::regressions::reach::{Reach, Reaches, needed, sources};
use crate::checks::regressions::regression::{Regression, Rule};
use crate::pair::{Pair, Side};
use crate::python::{stdlib, top_level};
use crate::report::code;
use crate::rule::Severity;

pub const RULE: Rule = Rule {
    id: "undeclared-import",
    severity: Severity::High,
    reason: "An import of a project that isn't required fails in a fresh environment.",
    find,
};

/// Build tools bring these to an author's environment, which hides that they aren't required.
const BUILD_TOOLS: &[&str] = &["packaging", "pkg_resources", "setuptools"];
/// With more requirements than this, one of them may well bring any other project.
const FEW_REQUIREMENTS: usize = 3;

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
    let needs = Pair::from_fn(|side| unmet(evidence, side, &reaches[side], &providers[side]));
    let required = &providers.new.required;
    // A package that already leans on what it doesn't require may get more from the same place.
    let was_complete = needs.old.values().all(|need| need.reach < Reach::Package);
    let is_redirected = reaches.new.redirects_imports();
    let requires_more = providers.new.requires_more_than(&providers.old);
    let has_few =
        required.len() <= FEW_REQUIREMENTS && required.iter().all(|it| it.extras.is_empty());

    let mut found = Vec::new();
    for (&module, need) in &needs.new {
        let old_reach = needs.old.get(module).map(|old| old.reach);
        // Only the main package can make an optional project into one that everyone needs.
        if old_reach.is_some_and(|old| old >= need.reach || need.reach < Reach::Package) {
            continue;
        }
        let was_required = named_after(&providers.old.required, module).is_some();
        let is_in_extra = named_after(&providers.new.optional, module).is_some();
        // An author may drop a requirement just because another one brings it.
        let is_suspect = BUILD_TOOLS.contains(&module) && !was_required;
        let is_sure = required.is_empty() || (is_suspect && has_few && !requires_more);
        let was_here = evidence.packages.old.modules.contains_key(need.importer);
        let severity = match need.reach {
            Reach::Package if is_sure && was_complete && !is_redirected => Severity::High,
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
        let unless = if required.is_empty() { "" } else { ", unless a requirement brings it" };
        let (name, victim) = (code(module), code(reaches.new.victim(need.importer)));
        let gist = format!("{} imports {name}, which {status}", code(need.path));
        let message = format!(
            "imports {name}, which {status}, so importing {victim} fails in a fresh environment{unless}"
        );
        let regression = Regression::new(module, need.path, gist, message).at(need.line);
        found.push(regression.lowered_to(severity).stopping_import(severity == Severity::High));
    }
    found
}

fn unmet<'a>(
    evidence: &Evidence<'a>,
    side: Side,
    reaches: &Reaches,
    providers: &Providers,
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
    needs.retain(|module, _| !providers.supplies(module));
    needs
}
