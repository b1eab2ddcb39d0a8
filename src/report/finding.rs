//! What the new wheel does that is risky, and that the old one didn't.

use schemars::JsonSchema;
use serde::Serialize;

use crate::rule::Severity;

/// One newly risky thing.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// The same from run to run, for `--allow`.
    pub id: String,
    /// The kind of risk, such as `startup-hook`.
    pub rule: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// The member of the new wheel.
    pub path: String,
    /// The line in it, if it concerns one.
    pub line: Option<u32>,
    /// What was found and why it matters, with code in backticks.
    pub message: String,
}
