//! Code that needs a newer Python than the wheel says that it does.

use pep440_rs::{Version, VersionSpecifiers};

use super::{Evidence, Regression, Rule, Severity};
use crate::checks::regressions::providers::{Providers, named_after};
use crate::checks::regressions::reach::{
    Reach, Reaches, ancestors, guarded_modules, needed, sources,
};
use crate::package::Package;
use crate::pair::{Pair, Side};
use crate::python::loading::{Loading, Novelty};
use crate::python::{stdlib, top_level};
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "python-too-new",
    severity: Severity::High,
    reason: "Installers give the wheel to a Python that can't import it.",
    find,
};

/// The minor versions of Python 3 whose differences are known.
pub const KNOWN_MINORS: std::ops::RangeInclusive<u8> = 6..=15;
/// It stands for the last patch release of any version.
pub const LATE_PATCH: u64 = 99;

struct Fault<'a> {
    module: &'a str,
    path: &'a str,
    loading: &'a Loading,
    novelty: &'a Novelty,
}

fn find(evidence: &Evidence) -> Vec<Regression> {
    let Some(oldest) = oldest_python(evidence, Side::New) else { return Vec::new() };
    let providers = evidence.declared.map(Providers::of);
    let new_faults = faults(evidence.packages.new, &providers.new, oldest);
    if new_faults.is_empty() {
        return Vec::new();
    }
    // A wheel that names no oldest Python is offered to all of them.
    let old_oldest = oldest_python(evidence, Side::Old).unwrap_or(oldest);
    let old_faults = faults(evidence.packages.old, &providers.old, old_oldest);
    let reaches = Pair::from_fn(|side| Reaches::of(evidence, side));
    let of_package = old_faults.iter().filter(|it| reaches.old.get(it.module) == Reach::Package);
    let package_needed = of_package.map(|it| it.novelty.since).max().unwrap_or(0);
    let guarded = guarded_modules(evidence.packages.new);

    let mut found = Vec::new();
    for Fault { module, path, loading, novelty } in new_faults {
        let (reach, since) = (reaches.new.get(module), novelty.since);
        let old =
            old_faults.binary_search_by_key(&module, |it| it.module).map(|at| &old_faults[at]);
        let was_wrong = old.is_ok_and(|old| {
            old.novelty.since >= since
                && (reach < Reach::Package || reaches.old.get(module) == reach)
        });
        if was_wrong || package_needed >= since {
            continue;
        }
        // An optional module may serve only the Pythons that its guard or its own needs allow.
        let victim = reaches.new.victim(module);
        let is_guarded = |name| guarded.contains(name) && reaches.new.get(name) < Reach::Package;
        let is_optional = [module, victim].into_iter().chain(ancestors(module)).any(is_guarded)
            || needs_more(loading, evidence.packages.new, &providers.new);
        let severity = match reach {
            Reach::Package => Severity::High,
            Reach::None => continue,
            _ if is_optional || old.is_ok() => Severity::Low,
            Reach::Module => Severity::High,
            Reach::NewModule => Severity::Medium,
        };
        let gist =
            format!("{} needs Python 3.{since}, but the wheel allows 3.{oldest}", code(path));
        let message = format!(
            "uses {}, which needs Python 3.{since}, so importing {} fails on 3.{oldest}, which the wheel allows",
            novelty.what,
            code(victim)
        );
        found.push(
            Regression::new(module, path, gist, message)
                .at(novelty.line)
                .failing_in([module])
                .lowered_to(severity),
        );
    }
    found
}

/// The newest need of each module that needs more than the oldest Python, in order of name.
fn faults<'a>(package: &'a Package, providers: &Providers, oldest: u8) -> Vec<Fault<'a>> {
    let is_backported = |module: &str| {
        package.has_module(module) || named_after(&providers.required, module).is_some()
    };
    let mut faults = Vec::new();
    for (module, loading, file) in sources(package) {
        let unmet = loading.novelties.iter().filter(|novelty| {
            novelty.since > oldest && !novelty.module.as_deref().is_some_and(is_backported)
        });
        if let Some(novelty) = unmet.max_by_key(|novelty| novelty.since) {
            faults.push(Fault { module, path: &file.path, loading, novelty });
        }
    }
    faults
}

/// Whether a module imports a project that a plain install doesn't bring.
fn needs_more(loading: &Loading, package: &Package, providers: &Providers) -> bool {
    needed(loading).map(|import| top_level(&import.module)).any(|module| {
        let is_standard = module.starts_with('_') || stdlib::is_module(module);
        !is_standard && !package.has_module(module) && !providers.supplies(module)
    })
}

/// The first minor version that both `Requires-Python` and the tags allow, if either names one.
pub fn oldest_python(evidence: &Evidence, side: Side) -> Option<u8> {
    let tags = &evidence.snapshots[side].info.tags;
    let tagged = tags.iter().map(|tag| tagged_minor(tag)).min().flatten();
    let Some(written) = evidence.declared[side].headers.first("Requires-Python") else {
        return tagged;
    };
    let allowed: VersionSpecifiers = written.parse().ok()?;
    KNOWN_MINORS.filter(|&minor| Some(minor) >= tagged).find(|&minor| {
        let allows = |patch| allowed.contains(&Version::new([3, minor.into(), patch]));
        allows(0) || allows(LATE_PATCH)
    })
}

/// The 9 of `cp39-abi3-win32`.
pub fn tagged_minor(tag: &str) -> Option<u8> {
    tag.split('-').next()?.get(2..)?.strip_prefix('3')?.parse().ok()
}
