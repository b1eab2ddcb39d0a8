//! A module that didn't read the whole environment before.

use crate::checks::findings::gains::GainKind;
use crate::checks::findings::sighting::{Rule, Sighting};
use crate::rule::Severity;

pub const RULE: Rule = Rule {
    id: "new-environment-read",
    severity: Severity::Low,
    reason: "The whole environment often holds tokens that were meant for other programs.",
    is_only_news_in_update: true,
    look: |facts| Sighting::of_gains(facts, GainKind::Environment),
};
