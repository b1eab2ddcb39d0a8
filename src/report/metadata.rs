//! Changes to what a wheel declares about itself.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use crate::pair::Pair;

/// What changed in meaning. A respelling is no change.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Metadata {
    /// Fields other than the version, the description and the requirements. `Tag` is the wheel's tags.
    pub fields: Vec<FieldChange>,
    /// Requirements, those outside any extra first.
    pub dependencies: Vec<DependencyChange>,
    /// The extras that can be asked for.
    pub extras: Extras,
    /// Scripts and plug-ins.
    pub entry_points: Vec<EntryPointChange>,
    /// What the new wheel's own changelog says of the releases since the old one, if it has one.
    pub changelog: Option<Changelog>,
    /// Each side's `Requires-Python`, changed or not.
    #[serde(skip)]
    pub(crate) requires_python: Pair<Option<String>>,
}

/// The new entries of a changelog, as their author wrote them.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Changelog {
    /// The member of the new wheel that holds them.
    pub path: String,
    /// The line that they start on.
    pub line: u32,
    /// The entries, with their headings.
    pub text: String,
    /// How many more lines they have, when `text` was cut.
    pub omitted_lines: u64,
    /// The words of the entries, also of the lines that were cut.
    #[serde(skip)]
    pub(crate) words: BTreeSet<String>,
    /// Versions whose numbers leave room for a release between them, which has no entry.
    #[serde(skip)]
    pub(crate) gaps: Vec<Pair<String>>,
    /// The new version, if only earlier ones have entries.
    #[serde(skip)]
    pub(crate) missing_version: Option<String>,
}

/// The values of one field that only one side has.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FieldChange {
    /// Such as `Requires-Python`.
    pub name: String,
    /// Values that are gone.
    pub old: Vec<String>,
    /// Values that are new.
    pub new: Vec<String>,
    /// Each value's line in METADATA, or for a tag in WHEEL. It is 0 if there is none.
    #[serde(skip)]
    pub(crate) lines: Pair<Vec<u32>>,
    /// The values that the other wheel states in another way, as a licence in a classifier.
    #[serde(skip)]
    pub(crate) restated: Pair<BTreeSet<String>>,
}

/// A requirement that was added, removed or changed.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct DependencyChange {
    /// The same from run to run, for `--allow`.
    pub id: String,
    /// What happened to it.
    pub change: DependencyStatus,
    /// The project that is required, normalised.
    pub name: String,
    /// The extra that requires it, if any.
    pub extra: Option<String>,
    /// What followed its name before: extras, then versions or a URL. Empty for any version.
    pub old: Option<String>,
    /// What follows its name now.
    pub new: Option<String>,
    /// When it applied before, apart from the extra.
    pub old_marker: Option<String>,
    /// When it applies now.
    pub new_marker: Option<String>,
    /// Whether a plain install needs this project now, and never did before.
    #[serde(skip)]
    pub(crate) is_newly_required: bool,
    /// Whether the project's markers, taken together, still ask for the same wherever it installs.
    #[serde(skip)]
    pub(crate) is_restated: bool,
    /// Its line in METADATA.
    #[serde(skip)]
    pub(crate) lines: Pair<Option<u32>>,
}

/// What happened to a requirement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DependencyStatus {
    /// Only the new wheel has it.
    Added,
    /// Only the old wheel has it.
    Removed,
    /// Its versions, extras or marker differ.
    Changed,
}

/// Extras by their normalised names.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Extras {
    /// Only in the new wheel.
    pub added: Vec<String>,
    /// Only in the old wheel.
    pub removed: Vec<String>,
    /// The line in METADATA of each that was removed, and of each that was added.
    #[serde(skip)]
    pub(crate) lines: Pair<Vec<u32>>,
}

/// An entry point that was added, removed or aimed elsewhere.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct EntryPointChange {
    /// Such as `console_scripts`.
    pub group: String,
    /// Its name in that group.
    pub name: String,
    /// The object that it named before.
    pub old: Option<String>,
    /// The object that it names now.
    pub new: Option<String>,
    /// Its line in entry_points.txt.
    #[serde(skip)]
    pub(crate) lines: Pair<Option<u32>>,
}
