//! What the new wheel does that is risky or broken, and that the old one didn't.

use schemars::JsonSchema;
use serde::Serialize;

use super::Location;
use crate::pair::Side;
use crate::rule::Severity;

/// One newly risky or broken thing.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// The same from run to run, for `--allow`.
    pub id: String,
    /// The kind of risk, such as `startup-hook`.
    pub rule: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// The member of the new wheel, or of the old one if it is gone.
    pub path: String,
    /// The line in it, if it concerns one.
    pub line: Option<u32>,
    /// What was found and why it matters, with code in backticks.
    pub message: String,
    /// Only a regression has one.
    #[serde(skip)]
    pub(crate) gist: Option<Gist>,
}

/// What prose needs of a regression, beyond its message.
#[derive(Debug, Clone)]
pub struct Gist {
    /// A short clause that names the fault, with code in backticks.
    pub words: String,
    /// Whether the package can't be imported at all.
    pub stops_import: bool,
    /// Where the diff shows it.
    pub lead: Location,
    /// The modules that fail to load because of it. Empty if it hurts whoever installs the wheel.
    pub failing_modules: Vec<String>,
    /// Whether a user was given, and none of its imports loads one of those modules.
    pub is_unreached: bool,
}

impl Finding {
    pub(crate) fn stops_import(&self) -> bool {
        self.severity == Severity::High && self.gist.as_ref().is_some_and(|gist| gist.stops_import)
    }

    pub(crate) fn is_unreached(&self) -> bool {
        self.gist.as_ref().is_some_and(|gist| gist.is_unreached)
    }

    /// Where the diff shows it.
    pub(crate) fn lead(&self) -> Location {
        match &self.gist {
            Some(gist) => gist.lead.clone(),
            None => Location::new(Side::New, &self.path, self.line.unwrap_or(0)),
        }
    }

    pub(crate) fn in_brief(&self) -> &str {
        self.gist.as_ref().map_or(&self.message, |gist| &gist.words)
    }
}
