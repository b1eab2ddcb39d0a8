//! The whole environment or a credential file, put into a request.

use crate::checks::findings::gains::GainKind;
use crate::checks::findings::sighting::{Rule, Sighting};
use crate::rule::Severity;

pub const RULE: Rule = Rule {
    id: "send-secrets",
    severity: Severity::High,
    reason: "Sending the whole environment or a credential file gives away the user's secrets.",
    is_only_news_in_update: false,
    look: |facts| Sighting::of_gains(facts, GainKind::SendsSecrets),
};
