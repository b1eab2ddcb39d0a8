//! Decides which gates a pair trips, with a report or without one.

pub mod allow;

use std::collections::BTreeSet;

use crate::options::{Gate, Options};
use crate::packaging::allows_breaking;
use crate::report::{ApiChange, Finding, GateResult, Outcome, Problem, Report};
use crate::rule::{Impact, Severity};
use allow::Allowed;

pub fn check(report: &Report) -> Vec<GateResult> {
    let allowed = Allowed::in_report(report);
    let has_changes = !report.files.is_empty() || report.is_of_added();
    let judge = |&gate: &Gate| result(gate, ids_in(report, gate), has_changes, &allowed);
    report.options.fail_on.iter().map(judge).collect()
}

/// How many undecided names and modules a gate on the API passed without judging them.
pub fn passed_unjudged(report: &Report) -> usize {
    let fail_on = &report.options.fail_on;
    let judges_api = fail_on.iter().any(|&gate| forbids_breaks(gate, report));
    if !judges_api || fail_on.contains(&Gate::Undecided) {
        return 0;
    }
    let unknown = report.api.iter().flat_map(|api| &api.unknown);
    let allowed = Allowed::in_report(report);
    unknown.filter(|problem| !allowed.accepts(&problem.id())).count()
}

/// Whether a gate on the version passed breaking changes because the version allows them.
pub fn version_excuses_breaks(report: &Report) -> bool {
    let mut gates = report.options.fail_on.iter();
    gates.any(|gate| matches!(gate, Gate::Semver | Gate::ProminentSemver))
        && !report.options.fail_on.iter().any(|&gate| forbids_breaks(gate, report))
        && report.api.iter().any(|api| api.with_impact(Impact::Breaking).next().is_some())
}

/// Whether a gate had nothing to check, since it needs a release to compare with.
pub fn is_idle(gate: Gate, report: &Report) -> bool {
    report.new.is_first_release
        && !matches!(gate, Gate::Changes | Gate::Findings(_) | Gate::Undecided | Gate::Yanked)
}

/// For a row of a series that has no report. It is a change, an added package is a new
/// dependency, and the code of any but a removed one is undecided.
pub fn check_outcome(outcome: &Outcome, options: &Options) -> Vec<GateResult> {
    let judge = |&gate: &Gate| {
        let mut ids = ids_of_row(outcome, gate);
        if gate == Gate::Undecided && outcome.is_uninspected() {
            ids.push(format!("{}:{}", Outcome::NOT_COMPARED, outcome.package));
        }
        result(gate, ids, true, &Allowed::among(&options.allow, &BTreeSet::new()))
    };
    options.fail_on.iter().map(judge).collect()
}

/// Whether a new release installs, and no index said whether it is yanked.
pub fn is_yank_unknown(outcome: &Outcome) -> bool {
    let is_known = outcome.is_listed || outcome.withdrawn.is_some();
    let installs_nothing = outcome.new_version.is_none() && outcome.error.is_none();
    !is_known && !installs_nothing
}

/// What the `yanked` gate must say of a new release that no index spoke for.
pub fn unchecked_yank(outcome: &Outcome, options: &Options) -> Option<Problem> {
    if !is_yank_unknown(outcome) || !options.fail_on.contains(&Gate::Yanked) {
        return None;
    }
    let message = format!(
        "the yanked gate did not check {}, as no index that could be asked lists its new release",
        outcome.package
    );
    Some(Problem::new("yank-not-checked", message))
}

/// What a gate objects to whether or not a wheel was opened.
fn ids_of_row(outcome: &Outcome, gate: Gate) -> Vec<String> {
    match (gate, &outcome.withdrawn) {
        (Gate::NewDependency, _) if outcome.is_added() => {
            vec![format!("dependency-added:{}", outcome.package)]
        }
        (Gate::Yanked, Some(withdrawal)) => vec![withdrawal.id(&outcome.package)],
        _ => Vec::new(),
    }
}

fn result(gate: Gate, mut ids: Vec<String>, has_changes: bool, allowed: &Allowed) -> GateResult {
    ids.sort();
    ids.dedup();
    let (accepted, ids): (Vec<_>, Vec<_>) = ids.into_iter().partition(|id| allowed.accepts(id));
    let tripped = if gate == Gate::Changes { has_changes } else { !ids.is_empty() };
    GateResult { name: gate.name(), tripped, ids, accepted }
}

/// The ids of all that a gate objects to. Some may be allowed.
fn ids_in(report: &Report, gate: Gate) -> Vec<String> {
    match gate {
        Gate::Changes => Vec::new(),
        Gate::Breaking | Gate::Semver => {
            forbidden_breaks(gate, report).map(|change| change.id.clone()).collect()
        }
        Gate::ProminentBreaking | Gate::ProminentSemver => {
            let prominent = forbidden_breaks(gate, report).filter(|change| change.prominent);
            prominent.map(|change| change.id.clone()).collect()
        }
        Gate::Caution => {
            let changes = report.api.iter().flat_map(|api| &api.changes);
            let risky = changes.filter(|change| change.impact <= Impact::Caution);
            risky.map(|change| change.id.clone()).collect()
        }
        Gate::Findings(least) => serious_ids(report.findings.as_deref(), least),
        Gate::Regressions(least) => serious_ids(report.regressions.as_deref(), least),
        Gate::Uses(least) => {
            let affected = report.uses.iter().flatten().filter(|used| used.effect <= least);
            affected.map(|used| used.id.clone()).collect()
        }
        Gate::Undecided => report.undecided().map(Problem::id).collect(),
        Gate::Yanked => ids_of_row(&report.outcome(), gate),
        Gate::NewDependency if report.new.is_first_release => Vec::new(),
        Gate::NewDependency if report.is_of_added() => ids_of_row(&report.outcome(), gate),
        Gate::NewDependency => {
            let dependencies = report.metadata.iter().flat_map(|metadata| &metadata.dependencies);
            let new = dependencies.filter(|dependency| dependency.is_newly_required);
            new.map(|dependency| dependency.id.clone()).collect()
        }
    }
}

fn serious_ids(findings: Option<&[Finding]>, least: Severity) -> Vec<String> {
    let serious = findings.into_iter().flatten().filter(|finding| finding.severity <= least);
    serious.map(|finding| finding.id.clone()).collect()
}

fn forbids_breaks(gate: Gate, report: &Report) -> bool {
    match gate {
        Gate::Breaking | Gate::ProminentBreaking | Gate::Caution => true,
        Gate::Semver | Gate::ProminentSemver => !allows_breaking(report.versions()),
        _ => false,
    }
}

fn forbidden_breaks(gate: Gate, report: &Report) -> impl Iterator<Item = &ApiChange> {
    let api = if forbids_breaks(gate, report) { report.api.as_ref() } else { None };
    api.into_iter().flat_map(|api| api.with_impact(Impact::Breaking))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pair::Pair;
    use crate::report::Change;

    #[test]
    fn an_added_package_is_a_new_dependency_unless_allowed() {
        let outcome = Outcome { change: Some(Change::Added), ..Outcome::of("h2", Pair::default()) };
        let mut options = Options {
            fail_on: vec![Gate::NewDependency, Gate::Breaking, Gate::Changes],
            ..Options::default()
        };
        let tripped = |options: &Options| {
            Vec::from_iter(check_outcome(&outcome, options).iter().map(|gate| gate.tripped))
        };
        assert_eq!(tripped(&options), [true, false, true]);
        options.allow.insert("dependency-added:h2".to_owned());
        assert_eq!(tripped(&options), [false, false, true]);
    }
}
