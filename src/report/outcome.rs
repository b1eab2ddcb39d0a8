//! One pair out of many.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Problem, Withdrawal};
use crate::error::{Error, ErrorKind};
use crate::pair::Pair;

/// What became of one package, whether or not it could be compared.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Outcome {
    /// Normalised. For a line of a batch that could not be read, that line.
    pub package: String,
    /// Null if the versions aren't known.
    pub change: Option<Change>,
    pub old_version: Option<String>,
    pub new_version: Option<String>,
    /// Why there is no report, unless the package was removed, relocked, or added and not asked for.
    pub error: Option<Problem>,
    /// What else two locks differ in, such as the package's source or its set of wheels.
    pub lock_change: Option<String>,
    /// Present if an index has yanked the new release or quarantined its project.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub withdrawn: Option<Withdrawal>,
    /// Whether an index listed the new release, and so would have said that it is withdrawn.
    #[serde(skip)]
    pub is_listed: bool,
    /// Why its index could not be asked.
    #[serde(skip)]
    pub listing_failure: Option<String>,
    /// Whether it is the user's own and on no index yet, so that it can't be withdrawn.
    #[serde(skip)]
    pub is_unreleased: bool,
    #[serde(skip)]
    pub is_first_release: bool,
    /// Of a row without a report: whether nothing of it is left for a gate to read.
    #[serde(skip)]
    pub is_cleared: bool,
    /// The file and line of its entry in the new lock.
    #[serde(skip)]
    pub lock_line: Option<(String, u32)>,
    /// The tags of its wheel, where they tell its row from the others of its release.
    #[serde(skip)]
    pub built_for: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Upgraded,
    Downgraded,
    Added,
    Removed,
    Rebuilt,
    /// Only the lock's entry changed, and there are no two wheels to compare.
    Relocked,
}

impl Change {
    pub fn between(versions: Pair<&str>) -> Self {
        let parsed = versions.map(|version| version.parse::<pep440_rs::Version>().ok()).both();
        match parsed.map_or(versions.old.cmp(versions.new), |parsed| parsed.old.cmp(&parsed.new)) {
            std::cmp::Ordering::Less => Self::Upgraded,
            std::cmp::Ordering::Equal => Self::Rebuilt,
            std::cmp::Ordering::Greater => Self::Downgraded,
        }
    }
}

impl Outcome {
    /// The code of a problem that is no failure: the entry is no published release.
    pub const NOT_COMPARED: &str = "not-compared";

    pub fn of(package: &str, versions: Pair<Option<&str>>) -> Self {
        let Pair { old, new } = versions.map(|version| version.map(str::to_owned));
        Self {
            package: package.to_owned(),
            change: versions.both().map(Change::between),
            old_version: old,
            new_version: new,
            ..Self::default()
        }
    }

    /// The same pair, which could not be compared.
    pub fn failed(self, error: &Error) -> Self {
        // A package often leaves a lock because it has left its index.
        let is_gone = self.change == Some(Change::Removed) && !error.is_failed_fetch();
        let is_withdrawn = self.is_added() && self.withdrawn.is_some() && !error.is_failed_fetch();
        let is_excused = error.kind() == ErrorKind::SourceOnly || is_gone || is_withdrawn;
        let code = if is_excused { Self::NOT_COMPARED } else { "failed" };
        Self { error: Some(Problem::new(code, error.with_hint())), ..self }
    }

    pub fn versions(&self) -> Pair<Option<&str>> {
        Pair::new(self.old_version.as_deref(), self.new_version.as_deref())
    }

    /// Of a lock's row: whether it is one of the project's own packages.
    pub fn is_own(&self) -> bool {
        self.is_unreleased && self.is_cleared
    }

    pub fn is_added(&self) -> bool {
        self.change == Some(Change::Added)
    }

    /// Of a row without a report: whether the new lock may install files that nothing covers.
    pub fn is_uninspected(&self) -> bool {
        !self.is_cleared && self.change != Some(Change::Removed)
    }

    /// Of a row without a report: whether code that used the old package may break unseen.
    pub fn may_hide_breaks(&self) -> bool {
        !self.is_cleared && !self.is_added()
    }

    pub fn has_failed(&self) -> bool {
        self.error.as_ref().is_some_and(|error| error.code != Self::NOT_COMPARED)
    }
}
