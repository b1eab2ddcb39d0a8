//! A module that didn't use the network before.

use crate::checks::findings::gains::GainKind;
use crate::checks::findings::sighting::{Rule, Sighting};
use crate::rule::Severity;

pub const RULE: Rule = Rule {
    id: "new-network",
    severity: Severity::Low,
    reason: "A module that uses the network can send data away or bring code in.",
    is_only_news_in_update: true,
    look: |facts| Sighting::of_gains(facts, GainKind::Network),
};
