//! A module that didn't start processes before.

use crate::checks::findings::gains::GainKind;
use crate::checks::findings::sighting::{Rule, Sighting};
use crate::rule::Severity;

pub const RULE: Rule = Rule {
    id: "new-process",
    severity: Severity::Low,
    reason: "A module that starts a process can do whatever its user can.",
    is_only_news_in_update: true,
    look: |facts| Sighting::of_gains(facts, GainKind::Process),
};
