//! A process or network call that importing a module makes.

use super::{Rule, Sighting, WheelFacts, acts};
use crate::python::behavior::BehaviorKind;
use crate::python::calls::starts_process;
use crate::report::code;
use crate::rule::Severity;

pub const RULE: Rule =
    Rule { name: "import-time-call", severity: Severity::Medium, read: None, look };

fn look(facts: &WheelFacts) -> Vec<Sighting> {
    acts(facts, BehaviorKind::ReachesOutAtImport, |file, act| {
        file.is_importable.then(|| {
            format!(
                "Importing this module can call {}, which {}",
                code(&act.callee),
                if starts_process(&act.callee) { "starts a process" } else { "uses the network" }
            )
        })
    })
}
