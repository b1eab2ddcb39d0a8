//! Decides which gates a pair trips, with a report or without one.
//!
//! A gate objects to what it found, and by the rule in `unchecked` to what it could not read.
//! `allow` then says which of those ids are accepted.

pub mod allow;
mod unchecked;

use std::collections::HashSet;

pub use unchecked::Unchecked;

use crate::options::{Gate, Options};
use crate::packaging::allows_breaking;
use crate::report::{ApiChange, Finding, GateResult, Outcome, Problem, Report};
use crate::rule::{Impact, Severity};
use allow::Allowed;

/// One result for each gate of the options.
pub fn check(outcome: &Outcome, report: Option<&Report>, options: &Options) -> Vec<GateResult> {
    if options.fail_on.is_empty() {
        return Vec::new();
    }
    let unchecked = Unchecked::all(outcome, report);
    let allowed = Allowed::new(&options.allow, report, &unchecked);
    let self_allowed = Allowed::new(&options.self_allowed, report, &unchecked);
    let judge = |&gate: &Gate| {
        let mut unread = Vec::from_iter(unchecked.iter().filter(|it| it.concerns(gate, outcome)));
        let mut ids = ids_of_row(outcome, gate);
        ids.extend(report.map(|report| ids_in(report, gate)).unwrap_or_default());
        ids.extend(unread.iter().filter(|it| !it.problem.is_failure).map(|it| it.id.clone()));
        ids.sort();
        ids.dedup();
        let (accepted, ids): (Vec<_>, Vec<_>) = ids.into_iter().partition(|id| {
            allowed.accepts(id) || (!is_about_risk(gate, id) && self_allowed.accepts(id))
        });
        let has_changes = report.is_none_or(|it| !it.files.is_empty() || it.is_one_sided());
        // Of several causes with one id, the first is told.
        let mut told = HashSet::new();
        unread.retain(|it| {
            it.problem.is_failure || (ids.binary_search(&it.id).is_ok() && told.insert(&it.id))
        });
        let unread = Vec::from_iter(unread.iter().map(|it| (it.id.clone(), it.problem.clone())));
        let tripped =
            !unread.is_empty() || !ids.is_empty() || (gate == Gate::Changes && has_changes);
        GateResult { name: gate.name(), tripped, ids, accepted, unread }
    };
    options.fail_on.iter().map(judge).collect()
}

/// Whether accepting the id would let risky code through, which no project may do for itself.
fn is_about_risk(gate: Gate, id: &str) -> bool {
    matches!(gate, Gate::Findings(_))
        || (gate == Gate::Undecided && id.starts_with(unchecked::PREFIX))
}

/// How many undecided names a gate on the API passed without judging them.
pub fn passed_unjudged(report: &Report) -> usize {
    let fail_on = &report.options.fail_on;
    let judges_api = fail_on.iter().any(|&gate| forbids_breaks(gate, report));
    if !judges_api || fail_on.contains(&Gate::Undecided) {
        return 0;
    }
    let Options { allow, self_allowed, .. } = &report.options;
    let lists = [allow, self_allowed].map(|list| Allowed::new(list, Some(report), &[]));
    let unknown = report.undecided().filter(|it| it.code != Problem::NOT_STATED).map(Problem::id);
    unknown.filter(|id| !lists.iter().any(|list| list.accepts(id))).count()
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
    use Gate::{Changes, Findings, Regressions, Undecided, Yanked};
    report.new.is_first_release
        && !matches!(gate, Changes | Findings(_) | Regressions(_) | Undecided | Yanked)
}

/// What a gate objects to whether or not a wheel was opened.
fn ids_of_row(outcome: &Outcome, gate: Gate) -> Vec<String> {
    match (gate, &outcome.withdrawn) {
        (Gate::NewDependency, _) if outcome.is_added() && !outcome.is_first_release => {
            vec![format!("dependency-added:{}", outcome.package)]
        }
        (Gate::Yanked, Some(withdrawal)) => vec![withdrawal.id(&outcome.package)],
        _ => Vec::new(),
    }
}

/// The ids of what a gate found. Some may be allowed.
fn ids_in(report: &Report, gate: Gate) -> Vec<String> {
    match gate {
        Gate::Changes | Gate::Yanked => Vec::new(),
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
        Gate::Findings(least) => serious_ids(report, report.findings.as_deref(), least),
        Gate::Regressions(least) => serious_ids(report, report.regressions.as_deref(), least),
        Gate::Uses(least) => {
            let affected = report.uses.iter().flatten().filter(|used| used.effect <= least);
            affected.map(|used| used.id.clone()).collect()
        }
        Gate::Undecided => report.undecided().map(Problem::id).collect(),
        Gate::NewDependency => {
            let dependencies = report.metadata.iter().flat_map(|metadata| &metadata.dependencies);
            let new = dependencies.filter(|dependency| dependency.is_newly_required);
            new.map(|dependency| dependency.id.clone()).collect()
        }
    }
}

fn serious_ids(report: &Report, findings: Option<&[Finding]>, least: Severity) -> Vec<String> {
    let serious = findings.into_iter().flatten().filter(|finding| finding.severity <= least);
    serious.map(|finding| allow::id_of(report, finding)).collect()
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
            Vec::from_iter(check(&outcome, None, options).iter().map(|gate| gate.tripped))
        };
        assert_eq!(tripped(&options), [true, false, true]);
        options.allow.insert("dependency-added:h2".to_owned());
        assert_eq!(tripped(&options), [false, false, true]);
    }
}
