//! A process or network call that importing a module makes.

use super::{Rule, Severity, Sighting, SnapshotFacts};
use crate::python::flow::BehaviorKind;
use crate::python::risky_calls::{Effect, effect};
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "import-time-call",
    severity: Severity::Medium,
    reason: "A process or network call on import happens to everyone who uses the module.",
    is_only_news_in_update: false,
    look,
};

fn look(facts: &SnapshotFacts) -> Vec<Sighting> {
    let mut seen = Vec::new();
    for file in facts.inspected.iter().filter(|file| file.is_importable) {
        for behavior in file.behaviors_of(BehaviorKind::ReachesOutAtImport) {
            let callee = &behavior.callee;
            let effect = if effect(callee) == Some(Effect::Process) {
                "starts a process"
            } else {
                "uses the network"
            };
            let message =
                format!("Importing this module can call {}, which {effect}", code(callee));
            seen.push(Sighting::of_behavior(file, behavior, &message));
        }
    }
    seen
}
