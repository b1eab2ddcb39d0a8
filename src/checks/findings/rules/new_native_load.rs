//! A module that didn't load native libraries before.

use crate::checks::findings::gains::GainKind;
use crate::checks::findings::sighting::{Rule, Sighting};
use crate::rule::Severity;

pub const RULE: Rule = Rule {
    id: "new-native-load",
    severity: Severity::Low,
    reason: "What a native library does can't be read in the source.",
    is_only_news_in_update: true,
    look: |facts| Sighting::of_gains(facts, GainKind::NativeLoad),
};
