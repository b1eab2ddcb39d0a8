//! Data that is downloaded or decoded, and then run as code, a program or a library.

use crate::checks::findings::gains::GainKind;
use crate::checks::findings::sighting::{Rule, Sighting};
use crate::rule::Severity;

pub const RULE: Rule = Rule {
    id: "run-hidden-data",
    severity: Severity::High,
    reason: "What is downloaded or decoded and then run can't be reviewed.",
    is_only_news_in_update: false,
    look: |facts| Sighting::of_gains(facts, GainKind::RunsHiddenData),
};
