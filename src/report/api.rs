//! Changes to the public Python API.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Location, Problem};
use crate::pair::Side;
use crate::rule::Impact;

/// What changed in the public API, as far as the source tells.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Api {
    /// The most serious first, then the most prominent, with each group together.
    pub changes: Vec<ApiChange>,
    /// What could not be decided without running the code, and why.
    pub unknown: Vec<Problem>,
    /// The least step in version that semantic versioning allows for these changes. From 0.x, a
    /// break needs a minor step and an addition a patch; from 0.0.x, a patch serves for both.
    pub required_bump: Bump,
    /// The step that the version took.
    pub actual_bump: Bump,
    /// The globs of private names that match nothing on either side.
    #[serde(skip)]
    pub(crate) unmatched_private: Vec<String>,
}

impl Api {
    pub(crate) fn with_impact(&self, impact: Impact) -> impl Iterator<Item = &ApiChange> {
        self.changes.iter().filter(move |change| change.impact == impact)
    }
}

/// One change to one object, under all of its public names.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ApiChange {
    /// The same from run to run, for `--allow`.
    pub id: String,
    /// The kind of change, such as `parameter-removed`.
    pub rule: &'static str,
    /// What it means for code that uses the object.
    pub impact: Impact,
    /// Whether the package offered the object to its users, and didn't merely leave it reachable.
    pub prominent: bool,
    /// Whether the old release said that it was deprecated.
    pub was_deprecated: bool,
    /// What the package itself says to use instead.
    pub advice: Option<String>,
    /// Its name as users write it: the shortest public one that is no alias.
    pub object: String,
    /// Every public name that is affected.
    pub names: Vec<String>,
    /// The parameter, if it concerns one.
    pub parameter: Option<String>,
    /// What was there before.
    pub old: Option<String>,
    /// What is there now.
    pub new: Option<String>,
    /// On the removal of something that was renamed or moved: its new name.
    #[serde(default)]
    pub renamed_to: Option<String>,
    /// A sentence for people, with code in backticks.
    pub message: String,
    /// Equal for changes that a reader wants on one line.
    pub group: String,
    /// The wheel that `path` and `line` are in.
    pub side: Side,
    /// The member that defines the object.
    pub path: String,
    /// The line that defines it.
    pub line: u32,
    /// Whether another change's message tells of this one, as a rename tells of the new name.
    #[serde(skip)]
    pub(crate) is_implied: bool,
    #[serde(skip)]
    pub(crate) wording: Wording,
    /// The lines whose edit may have caused it, the likeliest first.
    #[serde(skip)]
    pub(crate) leads: Vec<Location>,
}

/// A message in parts, so that alike changes can share one: "Removed `a` and `b` from `X` and `Y`".
#[derive(Debug, Clone, Default)]
pub struct Wording {
    /// With `{items}` and `{owners}` in it.
    pub template: String,
    pub item: String,
    pub owner: String,
    /// Whether users write `owner.item`, as they don't for a parameter.
    pub is_dotted: bool,
}

impl Wording {
    pub fn owner_label(owner: &str) -> String {
        if owner.is_empty() { "the wheel".to_owned() } else { super::code(owner) }
    }

    /// The text before the items, between them and the owners, and after the owners if it has any.
    pub fn parts(&self) -> (&str, &str, Option<&str>) {
        // Each placeholder comes before any text from a wheel.
        let (start, rest) = self.template.split_once("{items}").unwrap_or((&self.template, ""));
        match rest.split_once("{owners}") {
            Some((middle, end)) => (start, middle, Some(end)),
            None => (start, rest, None),
        }
    }

    /// The text before and after a dotted name that stands for both item and owner, if one can.
    pub fn around_dotted_name(&self) -> Option<(&str, String)> {
        if !self.is_dotted || self.owner.is_empty() {
            return None;
        }
        let (start, middle, end) = self.parts();
        let middle =
            [" in ", " from ", " to "].iter().find_map(|word| middle.strip_suffix(word))?;
        Some((start, [middle, end?].concat()))
    }

    pub fn dotted_name(&self) -> String {
        super::code(&format!("{}.{}", self.owner, self.item))
    }

    /// The sentence for this item alone.
    pub fn message(&self) -> String {
        match self.around_dotted_name() {
            Some((start, end)) => [start, &self.dotted_name(), &end].concat(),
            None => self.fill(&super::code(&self.item), &Self::owner_label(&self.owner)),
        }
    }

    pub fn fill(&self, items: &str, owners: &str) -> String {
        match self.parts() {
            (start, middle, Some(end)) => [start, items, middle, owners, end].concat(),
            (start, end, None) => [start, items, end].concat(),
        }
    }
}

/// A step from one version to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Bump {
    /// The first number rose.
    Major,
    /// The second number rose.
    Minor,
    /// A later number rose, or a post-release followed.
    Patch,
    /// The numbers are equal, and one side is a pre-release.
    Prerelease,
    /// The versions are equal, or can't be compared.
    None,
    /// The new version is the lower.
    Downgrade,
}
