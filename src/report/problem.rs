//! What went wrong without stopping the comparison.

use schemars::JsonSchema;
use serde::Serialize;

use super::Location;

/// A warning, or the reason that a member could not be read or diffed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Problem {
    /// A stable name for the kind of problem, such as `corrupt-member`.
    pub code: &'static str,
    /// A sentence for people.
    pub message: String,
    /// The member that it concerns, if it concerns one.
    pub path: Option<String>,
    /// What its id names, if not its path.
    #[serde(skip)]
    pub(crate) subject: Option<String>,
    /// The lines that may show it, the likeliest first.
    #[serde(skip)]
    pub(crate) leads: Vec<Location>,
    /// The checks that are incomplete, if it says that something was not read.
    #[serde(skip)]
    pub(crate) hides: Vec<Check>,
    /// Whether a fetch failed or a file is damaged, which nothing can accept.
    #[serde(skip)]
    pub(crate) is_failure: bool,
}

/// What a gate can ask of a release.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Check {
    Api,
    Findings,
    Regressions,
    Requirements,
    Uses,
    Withdrawal,
}

impl Check {
    pub const ALL: &[Self] = &[
        Self::Withdrawal,
        Self::Api,
        Self::Findings,
        Self::Regressions,
        Self::Requirements,
        Self::Uses,
    ];
    /// Those that read the release's files.
    pub const OF_FILES: &[Self] = Self::ALL.split_at(1).1;
}

impl Problem {
    /// The code of a warning about changed code that could not be read.
    pub(crate) const NOT_CHECKED: &str = "not-checked";
    /// The code of a warning about what a source tree leaves to its build.
    pub(crate) const NOT_STATED: &str = "not-stated";

    pub(crate) fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            path: None,
            subject: None,
            leads: Vec::new(),
            hides: Vec::new(),
            is_failure: false,
        }
    }

    pub(crate) fn at(self, path: &str) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }

    pub(crate) fn about(self, subject: String) -> Self {
        Self { subject: Some(subject), ..self }
    }

    pub(crate) fn hiding(self, checks: &[Check]) -> Self {
        Self { hides: checks.to_vec(), ..self }
    }

    /// For `--allow`.
    pub(crate) fn id(&self) -> String {
        let subject = self.subject.as_ref().or(self.path.as_ref());
        format!("{}:{}", self.code, subject.map_or("", String::as_str))
    }
}
