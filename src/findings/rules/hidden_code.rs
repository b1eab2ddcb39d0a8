//! `exec` or `eval` of data that was decoded or downloaded.

use super::{Rule, Sighting, WheelFacts, acts};
use crate::python::behavior::BehaviorKind;
use crate::report::code;
use crate::rule::Severity;

pub const RULE: Rule =
    Rule { name: "exec-hidden-code", severity: Severity::High, read: None, look };

fn look(facts: &WheelFacts) -> Vec<Sighting> {
    acts(facts, BehaviorKind::RunsHiddenCode, |_, act| {
        Some(format!(
            "Code from {} is run here, so reading the source doesn't show what it does",
            code(&act.callee)
        ))
    })
}
