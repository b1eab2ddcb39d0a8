//! A name that code reads, and that nothing has bound by then.

use super::python_too_new::oldest_python;
use super::{Evidence, Regression, Rule, Severity};
use crate::checks::regressions::providers::Providers;
use crate::checks::regressions::reach::{Reach, Reaches, is_aside, loading, needs_extra};
use crate::checks::regressions::walk::Contents;
use crate::package::ModuleRef;
use crate::pair::Side;
use crate::python::loading::{Cause, Unbound, When};
use crate::python::stdlib::LAZY_ANNOTATIONS;
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "undefined-name",
    severity: Severity::High,
    reason: "Reading a name that nothing has bound raises `NameError`.",
    find,
};

/// Those of a module, the one that hurts most first.
pub fn unbound<'a>(
    evidence: &Evidence<'a>,
    side: Side,
    contents: &Contents<'a>,
    module: ModuleRef<'a>,
) -> Vec<&'a Unbound> {
    let Some((source, _)) = module.source().filter(|it| {
        it.0.loading.misplaced.is_none() && !it.0.is_dynamic && it.0.sketch.installers.is_empty()
    }) else {
        return Vec::new();
    };
    let is_real = |it: &&Unbound| {
        // Importing a submodule binds its name in its package.
        let is_submodule = || contents.importable.contains(&format!("{}.{}", module.name, it.name));
        (it.when != When::Annotation || oldest_python(evidence, side) < Some(LAZY_ANNOTATIONS))
            && !(it.cause == Cause::Never && module.has_at_run_time(&it.name))
            && (!it.may_be_built_in
                || evidence
                    .packages
                    .old
                    .module(module.name)
                    .is_some_and(|old| old.has_at_run_time(&it.name)))
            && !is_submodule()
            && !contents.is_bound_indirectly(module, &it.name)
    };
    source.loading.unbound.iter().filter(is_real).collect()
}

fn find(evidence: &Evidence) -> Vec<Regression> {
    let [old, new] = Side::BOTH.map(|side| Contents::of(evidence, side));
    let modules =
        evidence.packages.new.own_modules().map(|it| (it, unbound(evidence, Side::New, &new, it)));
    let modules = Vec::from_iter(modules.filter(|it| !it.1.is_empty()));
    if modules.is_empty() {
        return Vec::new();
    }
    let [old_reaches, reaches] = Side::BOTH.map(|side| Reaches::of(evidence, side));
    let providers = Providers::of(evidence.declared.new);
    let mut found = Vec::new();
    for (module, mut names) in modules {
        let (reach, before) = (reaches.get(module.name), old.package.module(module.name));
        let earlier = before.map_or(Vec::new(), |it| unbound(evidence, Side::Old, &old, it));
        let was_as_bad =
            |old: &&Unbound| old.when < When::Later && old_reaches.get(module.name) >= reach;
        names.retain(|new| match new.when {
            When::Later => earlier.iter().all(|old| old.name != new.name),
            _ => !earlier.iter().any(was_as_bad),
        });
        let (Some(first), Some((_, file))) = (names.first(), loading(module)) else { continue };
        let is_optional = || {
            [module.name, reaches.victim(module.name)]
                .iter()
                .any(|it| needs_extra(evidence, &providers, it))
        };
        let severity = match (first.when, reach) {
            (_, Reach::None) if is_aside(module.name) => continue,
            (When::Import | When::Annotation, Reach::Package) => Severity::High,
            (When::Import | When::Annotation, Reach::Module) if !is_optional() => Severity::High,
            (When::Later, Reach::None | Reach::NewModule) if before.is_none() => Severity::Low,
            _ => Severity::Medium,
        };
        let fact = format!(
            "reads {}{}",
            code(&first.name),
            match first.cause {
                Cause::Never => ", which nothing binds",
                Cause::TooEarly => " before it is bound",
                Cause::OnlyTyping => ", which only type checkers see",
            }
        );
        let victim = code(reaches.victim(module.name));
        let mut message = match first.when {
            When::Import => format!("{fact}, so importing {victim} fails"),
            When::Annotation => format!(
                "{fact}, so importing {victim} fails before Python 3.14, which puts annotations off"
            ),
            When::Later => format!("{fact}, so that line fails when it runs"),
        };
        if let [_, second, rest @ ..] = &names[..] {
            let more =
                if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
            message += &format!(". So do reads of {}{more}", code(&second.name));
        }
        let (subject, gist) =
            (format!("{}.{}", module.name, first.name), format!("{} {fact}", code(&file.path)));
        let regression = Regression::new(subject, &file.path, gist, message)
            .at(first.line)
            .failing_in([module.name]);
        found.push(
            regression
                .lowered_to(severity)
                .stopping_import(first.when == When::Import && reach == Reach::Package),
        );
    }
    found
}
