//! How far each pinned package can be upgraded without breaking the user's code.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Problem, Use};

/// Each pinned package against its later releases. The packages are not resolved together.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Outdated {
    /// The lock or environment that the pins are from.
    pub pins: String,
    /// The Python that a release must support, such as `3.12`, if one is known.
    pub python: Option<String>,
    /// In order of name.
    pub packages: Vec<Outlook>,
    /// A shell command that tries every `highest` release, if there is any.
    pub command: Option<String>,
}

/// One pinned package.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Outlook {
    /// Normalised.
    pub package: String,
    pub status: OutlookStatus,
    /// Null if it is not pinned.
    pub version: Option<String>,
    /// The last release, or `version` if none is later. Null if the releases are unknown.
    pub latest: Option<String>,
    /// The highest later release that was found to break none of the user's lines.
    pub highest: Option<String>,
    /// The lines that `highest` may break.
    pub may_break: Vec<Use>,
    /// The release after `highest`, or else after `version`, with what stops it.
    pub next: Option<Obstacle>,
    /// Why no release was tried, or what failed on the way.
    pub error: Option<Problem>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OutlookStatus {
    /// A later release breaks none of the user's lines.
    Upgradable,
    /// No such release was found.
    Blocked,
    /// Its releases, or the next of them, could not be checked.
    #[default]
    Unchecked,
    /// The user's code doesn't use it, so its later releases were not searched.
    Unused,
    /// There is no later release.
    Current,
}

/// What speaks against one release.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Obstacle {
    pub version: String,
    pub reason: Reason,
    /// A clause that follows the version, with code in backticks.
    pub message: String,
    /// The lines that it breaks.
    pub uses: Vec<Use>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    /// It breaks some of the user's lines.
    Breaks,
    /// It doesn't support the Python.
    Python,
    /// It can't be imported at all.
    Broken,
    /// It, or some of the user's code, could not be read.
    Unchecked,
}

impl Outlook {
    pub fn failure(&self) -> Option<&Problem> {
        self.error.as_ref().filter(|error| error.code != super::Outcome::NOT_COMPARED)
    }
}
