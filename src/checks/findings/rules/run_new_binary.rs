//! A new native file that importing starts or loads.

use crate::checks::findings::gains::GainKind;
use crate::checks::findings::sighting::{Rule, Sighting};
use crate::rule::Severity;

pub const RULE: Rule = Rule {
    id: "run-new-binary",
    severity: Severity::High,
    reason: "A new binary that runs on import can't be reviewed, and reaches everyone who uses the module.",
    is_only_news_in_update: true,
    look: |facts| Sighting::of_gains(facts, GainKind::StartsNewBinary),
};
