//! What the walk of imports finds in the new wheel and not in the old, one item for each cause.

use std::collections::{BTreeMap, BTreeSet};

use super::{Evidence, Regression, Rule, Severity};
use crate::checks::regressions::providers::Providers;
use crate::checks::regressions::reach::{Reach, Reaches, is_aside, loading, needs_extra};
use crate::checks::regressions::walk::{Contents, Fault, Kind};
use crate::package::{ModuleRef, split_last};
use crate::packaging::normalize_name;
use crate::pair::{Pair, Side};
use crate::python::loading::Step;
use crate::python::{is_version_module, top_level};
use crate::report::code;
use crate::sides::snapshot::Entry;

pub const BROKEN: Rule = Rule {
    id: "broken-import",
    severity: Severity::High,
    reason: "A module that imports what its own wheel lacks can't be imported.",
    find: |evidence| find(evidence, &[Kind::Module, Kind::Name, Kind::NotLoaded]),
};

pub const CIRCULAR: Rule = Rule {
    id: "circular-import",
    severity: Severity::High,
    reason: "A module that is still being imported lacks the names that come later in it.",
    find: |evidence| find(evidence, &[Kind::Circular]),
};

pub const ENTRY_POINT: Rule = Rule {
    id: "broken-entry-point",
    severity: Severity::High,
    reason: "A command or plugin whose target is gone fails when it is loaded.",
    find: entry_points,
};

/// A new fault, with what may yet mend it.
struct Judged<'f> {
    fault: &'f Fault,
    severity: Severity,
    doubt: Option<&'static str>,
}

fn find(evidence: &Evidence, kinds: &[Kind]) -> Vec<Regression> {
    let faults = evidence.faults(Side::New).iter().filter(|it| kinds.contains(&it.kind));
    let mut faults = faults.peekable();
    if faults.peek().is_none() {
        return Vec::new();
    }
    let judge = Judge::new(evidence);
    let mut causes = BTreeMap::<_, Vec<Judged>>::new();
    for judged in faults.filter_map(|fault| judge.judge(fault)) {
        let Fault { kind, target, .. } = judged.fault;
        // A build that loses one module often loses many.
        let cause = match kind {
            Kind::Module if evidence.packages.old.has_module(target) => "",
            Kind::Name if evidence.packages.old.has_module(target) => "",
            Kind::Module | Kind::NotLoaded => target,
            _ => split_last(target).0,
        };
        causes.entry((cause, judged.doubt)).or_default().push(judged);
    }
    causes.into_values().filter_map(|alike| regression(evidence, alike)).collect()
}

fn regression(evidence: &Evidence, mut alike: Vec<Judged>) -> Option<Regression> {
    alike.sort_by_key(|it| (it.severity, std::cmp::Reverse(it.fault.reach), it.fault.chain.len()));
    let Judged { fault, severity, doubt } = *alike.first()?;
    let path = &loading(evidence.packages.new.module(&fault.importer)?)?.1.path;
    let (name, owner) = (code(&fault.target), split_last(&fault.target).0);
    let others = BTreeSet::from_iter(
        alike.iter().map(|it| &it.fault.target).filter(|it| **it != fault.target),
    );
    let others = match (others.first(), others.len()) {
        (None, _) => String::new(),
        (Some(other), 1) => format!(", like {}", code(other)),
        (Some(other), all) => format!(", like {} and {} more", code(other), all - 1),
    };
    let verb = if fault.is_import { "imports" } else { "reads" };
    let (subject, fact) = match fault.kind {
        Kind::Circular => (owner, format!("needs {name} before a circular import has bound it")),
        Kind::NotLoaded => (&*fault.target, format!("reads {name}, which nothing has imported")),
        _ => (&*fault.target, format!("{verb} {name}, which the wheel lacks{others}")),
    };
    let unless = doubt.map(|doubt| format!(", unless {doubt}")).unwrap_or_default();
    let message = format!("{fact}, so {}{unless}", fault.consequence());
    let regression = Regression::new(subject, path, format!("{} {fact}", code(path)), message)
        .at(fault.line)
        .failing_in(alike.iter().map(|it| &it.fault.importer));
    let stops_import = fault.reach == Reach::Package && severity == Severity::High;
    Some(regression.lowered_to(severity).stopping_import(stops_import))
}

struct Judge<'e, 'a> {
    evidence: &'e Evidence<'a>,
    old: Contents<'a>,
    /// For each target and each importer that failed in the old wheel, how much that hurt.
    old_targets: BTreeMap<&'e str, (bool, Reach)>,
    old_importers: BTreeMap<&'e str, (bool, Reach)>,
    providers: Providers,
    requires_more: bool,
    is_redirected: Pair<bool>,
}

impl<'e, 'a> Judge<'e, 'a> {
    fn new(evidence: &'e Evidence<'a>) -> Self {
        let mut faults = Vec::from_iter(evidence.faults(Side::Old));
        faults.sort_by_key(|it| it.weight());
        let providers = evidence.declared.map(Providers::of);
        Self {
            evidence,
            old: Contents::of(evidence, Side::Old),
            old_targets: faults.iter().map(|it| (&*it.target, it.weight())).collect(),
            old_importers: faults.iter().map(|it| (&*it.importer, it.weight())).collect(),
            requires_more: providers.new.requires_more_than(&providers.old),
            providers: providers.new,
            is_redirected: Pair::from_fn(|side| Reaches::of(evidence, side).redirects_imports()),
        }
    }

    fn judge<'f>(&self, fault: &'f Fault) -> Option<Judged<'f>> {
        let Fault { kind, target, importer, reach, is_sure, .. } = fault;
        let is_about_order = matches!(kind, Kind::Circular | Kind::NotLoaded);
        let is_old = |weights: &BTreeMap<&str, _>, key: &str| {
            weights.get(key).is_some_and(|&old| old >= fault.weight())
        };
        let was_broken = is_old(&self.old_importers, importer);
        let was_whole = self.old.package.has_module(importer) && !was_broken && !is_about_order;
        if (is_old(&self.old_targets, target) && !was_whole)
            || (*reach == Reach::None && (is_about_order || is_aside(importer)))
            // A branch that may be dead counts only for what the wheel has lost.
            || (!is_sure && (is_about_order || !self.was_there(target)))
        {
            return None;
        }
        let doubt = match kind {
            Kind::NotLoaded if !self.was_read(fault) => Some("a function imports it first"),
            _ if is_about_order => None,
            _ => self.doubt(target)?,
        };
        let is_optional = |module: &String| needs_extra(self.evidence, &self.providers, module);

        let severity = match (reach, doubt) {
            (Reach::Package, Some(_)) => Severity::Medium,
            _ if was_broken => Severity::Low,
            (Reach::Package, None) if *is_sure => Severity::High,
            (Reach::Module, None) if *kind == Kind::Circular && is_deep(&fault.chain[0]) => {
                Severity::Medium
            }
            (Reach::Module, None) if *is_sure && !fault.chain.iter().any(is_optional) => {
                Severity::High
            }
            (_, None) => Severity::Medium,
            (_, Some(_)) => Severity::Low,
        };
        Some(Judged { fault, severity, doubt })
    }

    fn was_there(&self, target: &str) -> bool {
        let (owner, name) = split_last(target);
        let old = self.old.package;
        old.has_module(target) || old.module(owner).is_some_and(|it| it.has_at_run_time(name))
    }

    /// Whether the old importer read the same attribute, which shows that imports alone loaded it.
    fn was_read(&self, fault: &Fault) -> bool {
        let old = self.old.package.module(&fault.importer).and_then(loading);
        old.into_iter().flat_map(|it| &it.0.steps).any(|step| {
            matches!(step, Step::Read(it) if format!("{}.{}", it.module, it.path.join(".")).starts_with(&fault.target))
        })
    }

    /// What else may supply a missing target. The outer `None` says that something does.
    fn doubt(&self, target: &str) -> Option<Option<&'static str>> {
        let (new, package) = (self.evidence.snapshots.new, self.evidence.packages.new);
        // The projects of one family can install into the same package.
        let (root, family) = (top_level(target), normalize_name(top_level(target)));
        let may_be_required = match package.module(root) {
            Some(_) => {
                self.providers.required.iter().any(|it| normalize_name(&it.name).contains(&family))
            }
            None if self.providers.supplies(root) => return None,
            None => self.requires_more,
        };
        let owner = package.module(split_last(target).0).and_then(ModuleRef::source_file);
        let was_name = self.was_there(target) && !self.old.package.has_module(target);
        let is_module = owner.is_none_or(|file| file.name.is_package) && !was_name;
        // A tree is lent the modules that its build makes.
        let is_built = new.is_tree() && package.module(target).is_some_and(ModuleRef::has_code);
        if is_built || new.generated.holds(&format!("{}.py", target.replace('.', "/"))) {
            return None;
        }
        let was_source = self.old.package.module(target).and_then(ModuleRef::source_file).is_some();
        Some(if !is_module {
            None
        } else if new.is_tree() && !was_source {
            if new.entries.iter().any(Entry::is_compiler_input) || is_version_module(target) {
                return None;
            }
            Some("the build makes it")
        } else if may_be_required {
            Some("a requirement installs it")
        } else if self.is_redirected.new && !(self.is_redirected.old && was_source) {
            Some("the package's own changes to the import system supply it")
        } else {
            None
        })
    }
}

/// Users seldom import such a module first, and a cycle that starts elsewhere may not fail.
fn is_deep(module: &str) -> bool {
    module.split('.').count() > 3
}

fn entry_points(evidence: &Evidence) -> Vec<Regression> {
    let of = |side| evidence.faults(side).iter().filter(|it| it.kind == Kind::EntryPoint);
    let mut causes = BTreeMap::<_, Vec<_>>::new();
    for fault in of(Side::New).filter(|new| of(Side::Old).all(|old| old.target != new.target)) {
        causes.entry(&fault.target).or_default().push(fault);
    }
    // A wheel without code has a rule of its own.
    if causes.is_empty() || evidence.packages.new.modules.is_empty() {
        return Vec::new();
    }
    let (judge, path) =
        (Judge::new(evidence), evidence.snapshots.new.declaring_path("entry_points.txt"));
    let regression = |(target, faults): (&String, Vec<&Fault>)| {
        let doubt = judge.doubt(target)?;
        let (group, name) = faults[0].importer.split_once(':')?;
        let is_command = matches!(group, "console_scripts" | "gui_scripts");
        let noun = if is_command { "command" } else { "entry point" };
        let fact =
            format!("{noun} {} leads to {}, which the wheel lacks", code(name), code(target));
        let unless = doubt.map(|doubt| format!(", unless {doubt}")).unwrap_or_default();
        // Some groups hold data that only looks like a name.
        let is_sure = doubt.is_none() && (is_command || judge.was_there(target));
        let regression = Regression::new(
            &faults[0].importer,
            &path,
            format!("the {fact}"),
            format!("The {fact}{unless}"),
        );
        Some(regression.at(faults[0].line).lowered_to(if is_sure {
            Severity::High
        } else {
            Severity::Medium
        }))
    };
    causes.into_iter().filter_map(regression).collect()
}
