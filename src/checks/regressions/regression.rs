//! A rule, and what it finds.

use super::evidence::Evidence;
use crate::report::Location;
use crate::rule::Severity;

pub struct Rule {
    pub id: &'static str,
    /// The most serious that its results can be. High means that it surely fails for someone.
    pub severity: Severity,
    /// One sentence on why it matters.
    pub reason: &'static str,
    pub find: fn(&Evidence) -> Vec<Regression>,
}

/// In both texts, backticks enclose all that comes from a wheel. Neither ends in a full stop.
#[derive(Default)]
pub struct Regression {
    /// What its id names. It holds no line or version.
    pub subject: String,
    /// A member of the new wheel, or of the old one if it is gone.
    pub path: String,
    pub line: Option<u32>,
    /// The line of the diff that shows it, if that is not `line`. It is often a removed one.
    pub lead: Option<Location>,
    /// A clause of a few words for the verdict and a table, such as "`demo/a.py` no longer parses".
    pub gist: String,
    /// What is wrong and whom it hurts. It is shown after the path.
    pub message: String,
    /// If it is less serious than its rule.
    pub severity: Option<Severity>,
    pub stops_import: bool,
    /// The modules that fail to load because of it. Empty if it hurts whoever installs the wheel.
    pub failing_modules: Vec<String>,
}

impl Regression {
    pub fn new(
        subject: impl Into<String>,
        path: &str,
        gist: impl Into<String>,
        message: impl Into<String>,
    ) -> Self {
        Self {
            subject: subject.into(),
            path: path.to_owned(),
            gist: gist.into(),
            message: message.into(),
            ..Self::default()
        }
    }

    pub fn at(self, line: u32) -> Self {
        Self { line: Some(line), ..self }
    }

    pub fn shown_at(self, lead: Option<Location>) -> Self {
        Self { lead, ..self }
    }

    pub fn lowered_to(self, severity: Severity) -> Self {
        Self { severity: Some(severity), ..self }
    }

    pub fn failing_in(self, modules: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { failing_modules: modules.into_iter().map(|it| it.to_string()).collect(), ..self }
    }

    /// Says whether the package can't be imported at all, on any Python that it claims.
    pub fn stopping_import(self, stops_import: bool) -> Self {
        Self { stops_import, ..self }
    }
}
