//! What every rule says about itself.
//!
//! Each rule of `api`, `findings` and `regressions` has a [`Declaration`]. `--list-rules` prints
//! those, and a test holds the tables in the docs to them.

use schemars::JsonSchema;
use serde::Serialize;

/// A rule's id, its level, and why it matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Declaration {
    /// The `rule` of its results in JSON, and the start of their ids.
    pub id: &'static str,
    /// The most serious level that its results can have.
    pub level: Level,
    /// One sentence for people.
    pub reason: &'static str,
}

/// API changes, findings and regressions are each measured on a scale of their own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Api(Impact),
    Finding(Severity),
    Regression(Severity),
}

impl Level {
    /// The section that reports it, and the level as JSON spells it.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Api(Impact::Breaking) => ("api", "breaking"),
            Self::Api(Impact::Caution) => ("api", "caution"),
            Self::Api(Impact::Deprecated) => ("api", "deprecated"),
            Self::Api(Impact::Added) => ("api", "added"),
            Self::Finding(Severity::High) => ("findings", "high"),
            Self::Finding(Severity::Medium) => ("findings", "medium"),
            Self::Finding(Severity::Low) => ("findings", "low"),
            Self::Regression(Severity::High) => ("regressions", "high"),
            Self::Regression(Severity::Medium) => ("regressions", "medium"),
            Self::Regression(Severity::Low) => ("regressions", "low"),
        }
    }
}

/// What a change means for code that uses the object.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Impact {
    /// Some correct use of it now fails.
    Breaking,
    /// Some use of it may behave differently.
    Caution,
    /// It works, but is to be removed.
    Deprecated,
    /// It allows more than before.
    Added,
}

/// How much a finding or regression matters. The most serious sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Read it before you install.
    High,
    /// Unusual, though often innocent.
    Medium,
    /// Good to know.
    Low,
}

/// What an upgrade does to a use, the worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Effect {
    /// It worked with the old wheel, and can't with the new one.
    Breaks,
    /// Whether it still works depends on something that the source doesn't tell.
    MayBreak,
    /// It still works, and the new wheel warns of it.
    Deprecated,
    /// It still runs, but a default that it relies on has another value.
    Changed,
}
