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
    pub(crate) subject: Option<Box<str>>,
    /// The lines that may show it, the likeliest first.
    #[serde(skip)]
    pub(crate) leads: Vec<Location>,
    /// The checks that are incomplete, if it says that something was not read.
    #[serde(skip)]
    pub(crate) hides: Checks,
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

/// A set of them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Checks(u8);

impl Checks {
    pub fn contains(self, check: Check) -> bool {
        self.0 & (1 << check as u8) != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn keep_if(&mut self, check: Check, stays: bool) {
        self.0 &= !(u8::from(!stays) << check as u8);
    }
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
            hides: Checks::default(),
            is_failure: false,
        }
    }

    pub(crate) fn at(self, path: &str) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }

    pub(crate) fn about(self, subject: String) -> Self {
        Self { subject: Some(subject.into()), ..self }
    }

    pub(crate) fn hiding(self, checks: &[Check]) -> Self {
        Self {
            hides: Checks(checks.iter().fold(0, |all, &check| all | (1 << check as u8))),
            ..self
        }
    }

    /// For `--allow`.
    pub(crate) fn id(&self) -> String {
        let subject = self.subject.as_deref().or(self.path.as_deref());
        format!("{}:{}", self.code, subject.unwrap_or_default())
    }
}
