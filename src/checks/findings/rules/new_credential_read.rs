//! A credential file that a module didn't open before.

use crate::checks::findings::gains::GainKind;
use crate::checks::findings::sighting::{Rule, Sighting};
use crate::rule::Severity;

pub const RULE: Rule = Rule {
    id: "new-credential-read",
    severity: Severity::Medium,
    reason: "Few packages have a reason to open the keys and tokens of other tools.",
    is_only_news_in_update: true,
    look: |facts| Sighting::of_gains(facts, GainKind::Credentials),
};
