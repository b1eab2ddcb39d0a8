//! The one rule for what was not read: a gate passes only what it read.
//!
//! Whoever fails to read something says in its [`Problem`] which checks that hides. A gate that
//! makes one of those checks then trips, with an `unchecked:` id. A failure, such as a wrong hash,
//! has no id, so nothing accepts it.

use crate::options::Gate;
use crate::packaging::allows_breaking;
use crate::report::{Change, Check, Outcome, Problem, Report};

pub const PREFIX: &str = "unchecked:";

/// A package or a file that was not read.
pub struct Unchecked {
    pub id: String,
    pub problem: Problem,
}

impl Unchecked {
    /// All that a pair left unread, whichever gates there are.
    pub fn all(outcome: &Outcome, report: Option<&Report>) -> Vec<Self> {
        let mut problems = Vec::from_iter(unlisted(outcome));
        match report {
            Some(report) => problems.extend(of_report(report)),
            None => problems.extend(of_row(outcome)),
        }
        let project = report.map_or(outcome.package.clone(), super::allow::project_of);
        let named = |problem: Problem| {
            let file =
                problem.path.as_deref().map(|path| problem.subject.as_deref().unwrap_or(path));
            let file = file.map(|file| format!(":{file}")).unwrap_or_default();
            Self { id: format!("{PREFIX}{project}{file}"), problem }
        };
        let mut all: Vec<Self> = problems.into_iter().map(named).collect();
        let users = report.and_then(|report| report.use_summary.as_ref());
        all.extend(users.iter().flat_map(|summary| &summary.unread).map(Self::of_user));
        all
    }

    /// A dependent's problem has its project and file as its subject. The user's project is `.`.
    fn of_user(problem: &Problem) -> Self {
        let id = match (&problem.subject, &problem.path) {
            (Some(subject), _) => format!("{PREFIX}{subject}"),
            (None, Some(path)) => format!("{PREFIX}.:{path}"),
            (None, None) => format!("{PREFIX}."),
        };
        Self { id, problem: problem.clone().hiding(&[Check::Uses]) }
    }

    pub fn concerns(&self, gate: Gate, outcome: &Outcome) -> bool {
        checks(gate, outcome).iter().any(|&check| self.problem.hides.contains(check))
    }
}

fn checks(gate: Gate, outcome: &Outcome) -> &'static [Check] {
    match gate {
        // Any row trips it already.
        Gate::Changes => &[],
        Gate::Semver | Gate::ProminentSemver
            if outcome.versions().both().is_some_and(allows_breaking) =>
        {
            &[]
        }
        Gate::Semver | Gate::ProminentSemver => &[Check::Api],
        Gate::Breaking | Gate::ProminentBreaking | Gate::Caution => &[Check::Api],
        Gate::NewDependency => &[Check::Requirements],
        Gate::Findings(_) => &[Check::Findings],
        Gate::Regressions(_) => &[Check::Regressions],
        Gate::Uses(_) => &[Check::Uses],
        Gate::Undecided => &[Check::Api, Check::Findings, Check::Uses],
        Gate::Yanked => &[Check::Withdrawal],
    }
}

fn of_report(report: &Report) -> Vec<Problem> {
    let unknown = || report.api.iter().flat_map(|api| &api.unknown);
    let said = report.warnings.iter().chain(unknown());
    let mut problems: Vec<Problem> = said.filter(|it| !it.hides.is_empty()).cloned().collect();

    let is_used = report.use_summary.as_ref().is_some_and(|summary| summary.uses > 0);
    for module in &report.unparsed {
        let is_api = unknown().any(|problem| problem.path == module.path);
        let mut module = module.clone();
        module.hides.keep_if(Check::Api, is_api);
        module.hides.keep_if(Check::Uses, is_used);
        problems.push(module);
    }

    // An added package may be for another platform or be huge, which `allow` can then accept.
    let is_failure = !report.is_of_added() || report.new.is_first_release;
    let unread = |error: &Problem| Problem { is_failure, ..error.clone().hiding(Check::OF_FILES) };
    problems.extend(report.errors().map(unread));
    problems
}

/// A row without a report hides all that its package could do, unless the series cleared it.
fn of_row(outcome: &Outcome) -> Option<Problem> {
    let hides = match outcome.change {
        _ if outcome.has_failed() => Check::ALL,
        _ if outcome.is_cleared => return None,
        Some(Change::Added) => &[Check::Findings],
        Some(Change::Removed) => &[Check::Uses],
        _ => Check::OF_FILES,
    };
    let unsaid =
        || Problem::new(Outcome::NOT_COMPARED, format!("{} was not read", outcome.package));
    let problem = outcome.error.clone().unwrap_or_else(unsaid).about(outcome.package.clone());
    Some(Problem { is_failure: outcome.has_failed(), ..problem.hiding(hides) })
}

/// Only an index can say that a release is yanked.
fn unlisted(outcome: &Outcome) -> Option<Problem> {
    let is_known = outcome.is_listed || outcome.withdrawn.is_some();
    if is_known || outcome.is_unreleased || outcome.change == Some(Change::Removed) {
        return None;
    }
    let package = &outcome.package;
    let cause = match &outcome.listing_failure {
        Some(failure) => failure,
        None => "no index that could be asked lists its new release",
    };
    let message = format!("{package} was not checked for a yank: {cause}");
    let problem = Problem::new("yank-not-checked", message).hiding(&[Check::Withdrawal]);
    Some(Problem { is_failure: outcome.listing_failure.is_some(), ..problem })
}
