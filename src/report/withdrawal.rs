//! A release that its index has taken back.

use schemars::JsonSchema;
use serde::Serialize;

/// Why an index says that a release should not be installed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Withdrawal {
    /// `yanked` for the release (PEP 592), or `quarantined` for its whole project (PEP 792).
    pub status: &'static str,
    /// The index's own words, if it gives any.
    pub reason: Option<String>,
}

impl Withdrawal {
    pub(crate) fn yanked(reason: Option<&str>) -> Self {
        Self::new("yanked", reason)
    }

    pub(crate) fn quarantined(reason: Option<&str>) -> Self {
        Self::new("quarantined", reason)
    }

    fn new(status: &'static str, reason: Option<&str>) -> Self {
        let reason = reason.map(str::trim).filter(|reason| !reason.is_empty());
        Self { status, reason: reason.map(str::to_owned) }
    }

    /// For `--allow`.
    pub(crate) fn id(&self, package: &str) -> String {
        format!("{}:{package}", self.status)
    }
}
