//! The exit code, and the lines on standard error that explain it.

use super::messages;
use crate::engine::Compared;

/// Of two codes, the greater wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Complete = 0,
    GateTripped = 1,
    Failed = 2,
}

/// Says what went wrong or tripped in one pair, and gives its exit code.
pub fn judge(compared: &Compared) -> Exit {
    messages::outcome(&compared.outcome);
    messages::problems(compared);
    messages::remarks_on_notes(compared);
    for gate in &compared.gates {
        for id in &gate.ids {
            messages::tripped(gate.name, id);
        }
    }
    if compared.has_failed() {
        Exit::Failed
    } else if compared.gates.iter().any(|gate| gate.tripped) {
        Exit::GateTripped
    } else {
        messages::unjudged(compared);
        Exit::Complete
    }
}
