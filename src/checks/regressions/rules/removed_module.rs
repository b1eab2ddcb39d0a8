//! A standard module or name, needed on import, that a Python which the wheel allows no longer has.

use std::collections::BTreeMap;

use foldhash::HashSet;
use pep440_rs::{Version, VersionSpecifiers};

use super::python_too_new::{KNOWN_MINORS, LATE_PATCH, tagged_minor};
use super::{Evidence, Regression, Rule, Severity};
use crate::checks::regressions::providers::Providers;
use crate::checks::regressions::reach::{Reach, Reaches, needed, sources};
use crate::package::ModuleRef;
use crate::pair::Side;
use crate::python::removed_names::RemovedName;
use crate::python::{last_part, stdlib, top_level};
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "removed-stdlib-module",
    severity: Severity::High,
    reason: "Installers give the wheel to a Python that no longer has a module or name that it needs.",
    find,
};

struct Fault<'a> {
    /// The minor version of Python 3 that removed it.
    since: u8,
    path: &'a str,
    line: u32,
}

fn find(evidence: &Evidence) -> Vec<Regression> {
    let new_faults = faults(evidence, Side::New);
    if new_faults.is_empty() {
        return Vec::new();
    }
    let failed_since = faults(evidence, Side::Old).values().map(|it| it.since).min();
    let is_sure = Providers::of(evidence.declared.new).required.is_empty();
    let mut found = Vec::new();
    for (module, Fault { since, path, line }) in new_faults {
        let is_allowed = (since..=*KNOWN_MINORS.end()).any(|minor| allows(evidence, minor));
        if failed_since.is_some_and(|old| old <= since) || !is_allowed {
            continue;
        }
        // A backport can stand in for a whole module, but not for a part of one.
        let is_part = module.contains('.');
        let (severity, unless) = if is_sure || is_part {
            (Severity::High, "")
        } else {
            (Severity::Medium, ", unless a requirement brings it")
        };
        let verb = if is_part { "uses" } else { "imports" };
        let fact = format!("{verb} {}, which Python 3.{since} removed", code(module));
        let gist = format!("{} {fact}", code(path));
        let message = format!("{fact}, so importing the package fails there{unless}");
        let regression = Regression::new(module, path, gist, message).at(line);
        found.push(regression.failing_in(evidence.roots()).lowered_to(severity));
    }
    found
}

/// Whether a module uses a removed name that it didn't use `before`.
pub fn uses_more(module: ModuleRef, before: Option<ModuleRef>) -> bool {
    let known: HashSet<_> =
        before.into_iter().flat_map(removed_names).map(|it| &it.dotted).collect();
    removed_names(module).iter().any(|it| !known.contains(&it.dotted))
}

fn removed_names(module: ModuleRef<'_>) -> &[RemovedName] {
    module.source().map_or(&[], |(source, _)| &source.removed_names)
}

/// The removed modules and names that the main package needs, and that nothing supplies.
fn faults<'a>(evidence: &Evidence<'a>, side: Side) -> BTreeMap<&'a str, Fault<'a>> {
    let package = evidence.packages[side];
    let mut candidates = Vec::new();
    for (importer, loading, file) in sources(package) {
        for import in needed(loading) {
            let module = top_level(&import.module);
            if let Some(since) = stdlib::removed_in(module) {
                let fault = Fault { since, path: &file.path, line: import.line };
                candidates.push((importer, module, fault));
            }
        }
        for name in package.module(importer).into_iter().flat_map(removed_names) {
            let fault = Fault { since: name.since, path: &file.path, line: name.line };
            candidates.push((importer, &name.dotted, fault));
        }
    }
    let mut faults = BTreeMap::new();
    if candidates.is_empty() {
        return faults;
    }
    let (reaches, providers) =
        (Reaches::of(evidence, side), Providers::of(evidence.declared[side]));
    let is_redirected = reaches.redirects_imports();
    let set = package
        .own_modules()
        .filter_map(ModuleRef::source)
        .flat_map(|it| &it.0.patches)
        .map(|it| &it.name);
    let patched: HashSet<&str> = set.map(|name| &**name).collect();
    for (importer, module, fault) in candidates {
        let is_supplied = if module.contains('.') {
            patched.contains(last_part(module))
        } else {
            package.has_module(module) || providers.supplies(module)
        };
        if reaches.get(importer) == Reach::Package && !is_supplied && !is_redirected {
            faults.entry(module).or_insert(fault);
        }
    }
    faults
}

/// Whether both the tags and `Requires-Python` let this minor version install the new wheel.
fn allows(evidence: &Evidence, minor: u8) -> bool {
    let is_tagged = evidence.snapshots.new.info.tags.iter().any(|tag| {
        tag.starts_with("py3") || tag.contains("-abi3-") || tagged_minor(tag) >= Some(minor)
    });
    let written = evidence.declared.new.headers.first("Requires-Python");
    let version = Version::new([3, minor.into(), LATE_PATCH]);
    (is_tagged || evidence.snapshots.new.is_tree())
        && written
            .is_none_or(|it| it.parse::<VersionSpecifiers>().is_ok_and(|it| it.contains(&version)))
}
