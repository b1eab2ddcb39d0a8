//! An import of a project that is neither standard, in the wheel, nor required.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{Evidence, Regression, Rule, Severity};
use crate::checks::regressions::providers::{Providers, has_name_of, is_named_after};
use crate::checks::regressions::reach::{Reach, Reaches, needed, sources};
use crate::checks::regressions::supply::{Answer, Supply};
use crate::package::enclosing;
use crate::packaging::{Requirement, normalize_name};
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
    let names = Names::of(evidence);
    let mut supply = Pair::from_fn(|side| Supply::new(evidence, side, &providers[side].required));
    let mut needs = Pair::from_fn(|side| third_party(evidence, side, &reaches[side]));
    for side in Side::BOTH {
        needs[side].retain(|module, _| !supply[side].requires(|it| names.is_own(it, module)));
    }
    let dropped = Vec::from_iter(providers.old.required_beyond(&providers.new));
    // A dropped requirement that is named after no import may have supplied any of them.
    let dropped_unlike = dropped.iter().any(|it| !names.is_like_any(it));
    let is_redirected = reaches.new.redirects_imports();
    let requires_more = providers.new.requires_more_than(&providers.old);

    let mut found = Vec::new();
    for (&module, need) in &needs.new {
        let is_own = |it: &Requirement| names.is_own(it, module);
        let is_like = |it: &Requirement| names.is_like(it, module);
        let is_likely = supply.new.requires(is_like);
        let was_required = supply.old.requires(is_like) && !is_likely;
        // Only the main package can make an optional project into one that everyone needs.
        let mut is_old = !was_required
            && (needs.old.get(module))
                .is_some_and(|old| old.reach >= need.reach || need.reach < Reach::Package);
        let is_in_extra = providers.new.optional.iter().any(is_like);
        let was_here = evidence.packages.old.modules.contains_key(need.importer);
        let matters = match need.reach {
            Reach::Package => !is_old || (!dropped.is_empty() && !is_likely),
            Reach::Module => !is_old && (was_required || (was_here && !is_in_extra)),
            _ => false,
        };
        if !matters {
            continue;
        }
        let answer = supply.new.of(module, is_own);
        let is_sure = matches!(answer, Answer::Missing(_));
        if is_old && is_sure {
            match supply.old.of(module, is_own) {
                Answer::Supplied => is_old = false,
                Answer::Missing(_) => continue,
                Answer::Unknown(_) => {}
            }
        }
        if answer == Answer::Supplied || (is_old && !dropped_unlike) {
            continue;
        }
        // A wheel that already leans on what it doesn't get may get more from the same place.
        let mut was_complete = || {
            let others =
                needs.old.iter().filter(|(it, old)| **it != module && old.reach >= need.reach);
            others.map(|(other, _)| other).all(|other| {
                supply.old.requires(|it| names.is_like(it, other))
                    || (is_sure && supply.old.of(other, |_| false) == Answer::Supplied)
            })
        };
        let severity = match need.reach {
            _ if is_old && is_sure => Severity::Medium,
            _ if is_old || (is_likely && !is_sure) => Severity::Low,
            Reach::Package if is_sure && !is_redirected && (was_required || was_complete()) => {
                Severity::High
            }
            Reach::Package => Severity::Medium,
            _ if is_in_extra => Severity::Low,
            _ if was_complete() => match is_sure && !is_redirected {
                true => Severity::High,
                false => Severity::Medium,
            },
            _ if was_required && (is_sure || !requires_more) => Severity::Medium,
            _ => Severity::Low,
        };
        let status = if providers.new.required.iter().any(is_own) {
            "is required only on some Pythons"
        } else if is_in_extra {
            "only an extra requires"
        } else if was_required {
            "is no longer required"
        } else {
            "isn't required"
        };
        let (name, victim) = (code(module), code(reaches.new.victim(need.importer)));
        let gist = format!("{} imports {name}, which {status}", code(need.path));
        let message = format!(
            "imports {name}, which {status}, so importing {victim} fails in a fresh environment{}",
            condition(&answer, evidence.releases.is_some())
        );
        let regression = Regression::new(module, need.path, gist, message)
            .at(need.line)
            .failing_in([need.importer]);
        let always_fails = need.reach == Reach::Package && answer == Answer::Missing(Vec::new());
        let stops_import = severity == Severity::High && always_fails;
        found.push(regression.lowered_to(severity).stopping_import(stops_import));
    }
    found
}

/// The end of a message: where the import fails, or why that isn't sure.
fn condition(answer: &Answer, has_looked: bool) -> String {
    match answer {
        Answer::Unknown(project) if has_looked => format!(
            ", unless a requirement brings it (not sure: {} could not be looked up)",
            code(project)
        ),
        Answer::Unknown(_) => ", unless a requirement brings it (not sure)".to_owned(),
        Answer::Missing(pythons) if !pythons.is_empty() => {
            let listed = Vec::from_iter(pythons.iter().map(ToString::to_string));
            format!(" on Python {}", listed.join(", "))
        }
        _ => String::new(),
    }
}

/// What the imports of both wheels say of their requirements' names.
struct Names<'a> {
    /// Each imported top-level module, with the dotted names under it that could be a project's.
    imported: BTreeMap<&'a str, HashSet<String>>,
}

impl<'a> Names<'a> {
    fn of(evidence: &Evidence<'a>) -> Self {
        let mut imported: BTreeMap<&str, HashSet<String>> = BTreeMap::new();
        for package in evidence.packages {
            for import in sources(package).flat_map(|(_, loading, _)| &loading.imports) {
                let root = top_level(&import.module);
                if root.is_empty() || stdlib::is_module(root) || package.has_module(root) {
                    continue;
                }
                let inner = import.names.iter().map(|name| format!("{}.{name}", import.module));
                let outer = enclosing(&import.module).map(str::to_owned);
                let dotted = inner.chain(outer).map(|name| normalize_name(&name));
                imported.entry(root).or_default().extend(dotted);
            }
        }
        Self { imported }
    }

    /// Whether the project has the module's name, or one in its namespace, as `zc.lockfile` has.
    fn is_own(&self, requirement: &Requirement, module: &str) -> bool {
        has_name_of(requirement, module)
            || self.imported.get(module).is_some_and(|dotted| dotted.contains(&requirement.name))
    }

    /// A similar name says nothing if the project has the very name of another imported module.
    fn is_like(&self, requirement: &Requirement, module: &str) -> bool {
        let is_inside = |dotted: &HashSet<String>| {
            dotted.contains(&normalize_name(&format!("{module}.{}", requirement.name)))
        };
        self.is_own(requirement, module)
            || ((is_named_after(requirement, module)
                || self.imported.get(module).is_some_and(is_inside))
                && !self.imported.keys().any(|other| has_name_of(requirement, other)))
    }

    fn is_like_any(&self, requirement: &Requirement) -> bool {
        self.imported.keys().any(|module| self.is_like(requirement, module))
    }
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
