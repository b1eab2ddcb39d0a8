//! Decides which gates a finished report trips.

use crate::options::Gate;
use crate::packaging::allows_breaking;
use crate::report::{GateResult, Report};
use crate::rule::Impact;

pub fn check(report: &Report) -> Vec<GateResult> {
    report.options.fail_on.iter().map(|&gate| result(gate, report)).collect()
}

fn result(gate: Gate, report: &Report) -> GateResult {
    let breaking = || {
        report
            .api
            .iter()
            .flat_map(|api| api.with_impact(Impact::Breaking))
            .map(|change| &change.id)
            .collect()
    };
    let dependencies = report.metadata.iter().flat_map(|metadata| &metadata.dependencies);
    let mut ids: Vec<&String> = match gate {
        Gate::Changes => Vec::new(),
        Gate::Semver if allows_breaking(report.versions()) => Vec::new(),
        Gate::Breaking | Gate::Semver => breaking(),
        Gate::Findings(least) => report
            .findings
            .iter()
            .flatten()
            .filter(|finding| finding.severity <= least)
            .map(|finding| &finding.id)
            .collect(),
        Gate::NewDependency => dependencies
            .filter(|dependency| dependency.is_newly_required)
            .map(|dependency| &dependency.id)
            .collect(),
    };
    ids.retain(|id| !report.options.allow.contains(*id));
    ids.sort();
    ids.dedup();
    let tripped = if gate == Gate::Changes { !report.files.is_empty() } else { !ids.is_empty() };
    GateResult { name: gate.name(), tripped, ids: ids.into_iter().cloned().collect() }
}
