//! A module that didn't run computed code before.

use crate::checks::findings::gains::GainKind;
use crate::checks::findings::sighting::{Rule, Sighting};
use crate::rule::Severity;

pub const RULE: Rule = Rule {
    id: "new-dynamic-code",
    severity: Severity::Low,
    reason: "Code that is put together while the program runs is hard to review.",
    is_only_news_in_update: true,
    look: |facts| Sighting::of_gains(facts, GainKind::DynamicCode),
};
