//! A host that a module didn't send requests to before.

use crate::checks::findings::gains::GainKind;
use crate::checks::findings::sighting::{Rule, Sighting};
use crate::rule::Severity;

pub const RULE: Rule = Rule {
    id: "new-host",
    severity: Severity::Low,
    reason: "A new host receives whatever the module sends to it.",
    is_only_news_in_update: true,
    look: |facts| Sighting::of_gains(facts, GainKind::Host),
};
