//! `exec` or `eval` of data that was decoded or downloaded.

use super::{Rule, Severity, Sighting, SnapshotFacts};
use crate::python::flow::BehaviorKind;
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "exec-hidden-code",
    severity: Severity::High,
    reason: "Code that is decoded or downloaded and then run can't be reviewed.",
    is_only_news_in_update: false,
    look,
};

fn look(facts: &SnapshotFacts) -> Vec<Sighting> {
    let mut seen = Vec::new();
    for file in facts.inspected {
        for behavior in file.behaviors_of(BehaviorKind::RunsHiddenCode) {
            let message = format!(
                "Code from {} is run here, so reading the source doesn't show what it does",
                code(&behavior.callee)
            );
            seen.push(Sighting::of_behavior(file, behavior, &message));
        }
    }
    seen
}
