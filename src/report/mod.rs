//! The one model that every format renders. It is plain data, and holds all but the text of hunks.
//!
//! A [`Report`] has a [`FileChange`] for each changed file, and a part for each other section:
//! [`Metadata`], [`Api`], [`Definition`], [`Finding`], [`Use`] and [`Rewrite`]. What went wrong
//! without stopping the comparison is a [`Problem`]. In a series each pair has an [`Outcome`], and perhaps no report.

mod api;
mod definition;
mod file;
mod finding;
mod location;
mod metadata;
mod notes;
mod outcome;
mod outdated;
mod problem;
mod rewrite;
mod structure;
mod uses;
mod withdrawal;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use api::Wording;
pub use api::{Api, ApiChange, Bump};
pub use definition::{Aspect, Definition, DefinitionKind, DefinitionStatus, Usage};
pub(crate) use definition::{Audience, MOST_SUGGESTIONS, UnknownObject};
pub(crate) use file::{Edit, Excerpt};
pub use file::{FileChange, FileKind, RenameReason, Status, Transform};
pub use finding::Finding;
pub(crate) use finding::Gist;
pub(crate) use location::Location;
pub use metadata::{
    Changelog, DependencyChange, DependencyStatus, EntryPointChange, Extras, FieldChange, Metadata,
};
pub(crate) use notes::{Introduction, Notes, Update};
pub(crate) use outcome::{Change, Outcome};
pub(crate) use outdated::{Obstacle, Outdated, Outlook, OutlookStatus, Reason};
pub(crate) use problem::Check;
pub use problem::Problem;
pub(crate) use rewrite::Folds;
pub use rewrite::{Example, Rewrite, RewriteKind};
pub(crate) use structure::{Heading, LineClass, MovedDiff, MovedRow, Structure};
pub(crate) use uses::OwnShare;
pub(crate) use uses::Reached;
pub use uses::{Conflict, Effect, Use, UseSummary};
pub use withdrawal::Withdrawal;

use crate::options::{Options, Section};
use crate::pair::Pair;
use crate::rule::Severity;

/// What changed between two wheels.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Report {
    /// The options that shaped it.
    pub options: Options,
    /// The wheel compared from.
    pub old: WheelInfo,
    /// The wheel compared to.
    pub new: WheelInfo,
    /// Totals over `files`.
    pub summary: Summary,
    /// The changed files in path order, with the dist-info folder last.
    // Text and the page put those with used definitions first.
    pub files: Vec<FileChange>,
    /// With [`Options::fold`]: what explains the folded lines, the most frequent first and noise last.
    pub rewrites: Option<Vec<Rewrite>>,
    /// If they are shown. Changed code comes first, public before private, and tests last.
    pub definitions: Option<Vec<Definition>>,
    /// Those of [`Options::objects`] that lead nowhere.
    pub(crate) unknown_objects: Vec<UnknownObject>,
    /// If it is written as release notes.
    pub(crate) notes: Option<Notes>,
    /// If it is shown or a gate needs it.
    pub metadata: Option<Metadata>,
    /// If it is shown or a gate needs it.
    pub api: Option<Api>,
    /// The most serious first, if they are shown or a gate needs them.
    pub findings: Option<Vec<Finding>>,
    /// What worked in the old wheel and doesn't in the new, in the same order and on the same terms.
    pub regressions: Option<Vec<Finding>>,
    /// The affected places in the user's code, the worst first, if a user was given.
    pub uses: Option<Vec<Use>>,
    /// How much of that code was checked. It is there whenever `uses` is.
    pub use_summary: Option<UseSummary>,
    /// How many changed functions that code reaches.
    pub(crate) used_functions: usize,
    /// One for each of [`Options::fail_on`].
    pub gates: Vec<GateResult>,
    /// Members that the analysis could not read, and that no row reports.
    pub(crate) unread: Vec<Problem>,
    /// Changed modules that could not be parsed.
    pub(crate) unparsed: Vec<Problem>,
    /// How many changed files hold compiled code, which the findings don't read.
    pub(crate) changed_native_files: usize,
    /// Whether the findings checked one side against the source of the same version.
    pub(crate) is_against_source: bool,
    /// Oddities that didn't stop the comparison.
    pub warnings: Vec<Problem>,
}

impl Report {
    pub(crate) fn new(options: Options, old: WheelInfo, new: WheelInfo) -> Self {
        Self {
            options,
            old,
            new,
            summary: Summary::default(),
            files: Vec::new(),
            rewrites: None,
            definitions: None,
            unknown_objects: Vec::new(),
            notes: None,
            metadata: None,
            api: None,
            findings: None,
            regressions: None,
            uses: None,
            use_summary: None,
            used_functions: 0,
            gates: Vec::new(),
            unread: Vec::new(),
            unparsed: Vec::new(),
            changed_native_files: 0,
            is_against_source: false,
            warnings: Vec::new(),
        }
    }

    /// False if a side was fetched only in part, and so taken on trust.
    pub(crate) fn is_verified(&self) -> bool {
        self.old.verified && self.new.verified
    }

    /// Whether every member could be read and diffed.
    pub fn is_complete(&self) -> bool {
        self.errors().next().is_none()
    }

    /// How many functions whose code or signature changed are reached by the user's code, directly
    /// or through a few calls. It needs the uses to be shown, and no filter of files narrows it.
    pub fn changed_functions_reached(&self) -> usize {
        self.used_functions
    }

    /// Why it is incomplete: one problem for each member that could not be read or diffed.
    pub fn errors(&self) -> impl Iterator<Item = &Problem> {
        self.files.iter().filter_map(|file| file.error.as_ref()).chain(&self.unread)
    }

    /// Changed source that the findings could not check.
    pub(crate) fn unchecked(&self) -> impl Iterator<Item = &Problem> {
        self.warnings.iter().filter(|warning| warning.code == Problem::NOT_CHECKED)
    }

    /// What a source tree leaves to its build.
    pub(crate) fn unstated(&self) -> impl Iterator<Item = &Problem> {
        self.warnings.iter().filter(|warning| warning.code == Problem::NOT_STATED)
    }

    /// What was read, and can't be told.
    pub(crate) fn undecided(&self) -> impl Iterator<Item = &Problem> {
        let is_read = |problem: &&Problem| {
            let is_unparsed = || self.unparsed.iter().any(|module| module.path == problem.path);
            problem.hides.is_empty() && !(problem.code == "unreadable-module" && is_unparsed())
        };
        self.api.iter().flat_map(|api| &api.unknown).filter(is_read).chain(self.unstated())
    }

    pub(crate) fn outcome(&self) -> Outcome {
        let mut outcome = Outcome::of(&self.new.name, self.versions().map(Some));
        if self.is_of_added() {
            (outcome.change, outcome.old_version) = (Some(Change::Added), None);
        } else if self.is_of_removed() {
            (outcome.change, outcome.new_version) = (Some(Change::Removed), None);
        }
        outcome.withdrawn.clone_from(&self.new.withdrawn);
        outcome.is_listed = self.new.yanked.is_some();
        outcome.listing_failure.clone_from(&self.new.listing_failure);
        outcome.is_unreleased = self.new.is_unreleased || self.new.kind == SideKind::Folder;
        outcome.is_first_release = self.new.is_first_release;
        outcome
    }

    /// Whether it holds a first release, or a package that a lock adds, against nothing.
    pub(crate) fn is_of_added(&self) -> bool {
        self.old.is_nothing()
    }

    /// Whether it holds a package that a lock removes, against what is left of its modules.
    pub(crate) fn is_of_removed(&self) -> bool {
        self.new.is_nothing()
    }

    pub(crate) fn is_one_sided(&self) -> bool {
        self.is_of_added() || self.is_of_removed()
    }

    pub(crate) fn versions(&self) -> Pair<&str> {
        Pair::new(&self.old.version, &self.new.version)
    }

    pub(crate) fn shown_metadata(&self) -> Option<&Metadata> {
        if self.options.shows(Section::Metadata) { self.metadata.as_ref() } else { None }
    }

    /// Fails if a name of [`Options::objects`] leads nowhere.
    pub(crate) fn check_objects(&self) -> crate::error::Result<()> {
        self.unknown_objects.first().map_or(Ok(()), |unknown| Err(unknown.error()))
    }

    pub(crate) fn shown_definitions(&self) -> Option<&[Definition]> {
        self.definitions.as_deref()
    }

    pub(crate) fn shown_findings(&self) -> Option<&[Finding]> {
        if self.options.shows(Section::Findings) { self.findings.as_deref() } else { None }
    }

    pub(crate) fn shown_regressions(&self) -> Option<&[Finding]> {
        if !self.options.shows(Section::Regressions) {
            return None;
        }
        let all = self.regressions.as_deref()?;
        if self.options.hides_lesser_regressions {
            return Some(&all[..all.partition_point(|one| one.severity == Severity::High)]);
        }
        Some(all)
    }

    pub(crate) fn shown_uses(&self) -> Option<(&[Use], &UseSummary)> {
        let both = self.uses.as_deref().zip(self.use_summary.as_ref());
        if self.options.shows(Section::Uses) { both } else { None }
    }

    pub(crate) fn shown_api(&self) -> Option<&Api> {
        if self.options.shows(Section::Api) { self.api.as_ref() } else { None }
    }
}

/// What one side of a comparison is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SideKind {
    /// A wheel.
    #[default]
    Wheel,
    /// An sdist, or another archive of a source tree.
    Source,
    /// A source tree in a folder.
    Folder,
    /// A copy that an installer put in an environment.
    Installed,
}

impl SideKind {
    /// Whether its files are named as in a source tree, and not as they install.
    pub(crate) fn is_tree(self) -> bool {
        matches!(self, Self::Source | Self::Folder)
    }
}

/// One side of a comparison.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct WheelInfo {
    /// Whether it is a wheel, a source archive, a folder or an installed copy.
    #[serde(default)]
    pub kind: SideKind,
    /// False if some of its files were taken as unchanged from their size and CRC alone.
    #[serde(default = "verified_unless_stated")]
    pub verified: bool,
    /// The project's name, normalised as in PEP 503.
    pub name: String,
    /// The version, as METADATA gives it.
    pub version: String,
    /// The wheel's file name, without its folder.
    pub filename: String,
    /// Each compatibility tag, such as `py3-none-any`.
    pub tags: Vec<String>,
    /// Bytes in the archive.
    pub size: u64,
    /// Bytes in all its members, as the archive declares them.
    pub unpacked_size: u64,
    /// The archive's SHA-256 in hex.
    pub sha256: Option<String>,
    /// When it was uploaded, if an index said so.
    pub upload_time: Option<String>,
    /// Whether it is yanked, if it came from an index.
    pub yanked: Option<bool>,
    /// Present if its index has yanked it or quarantined its project.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub withdrawn: Option<Withdrawal>,
    /// Whether its index has provenance for it (PEP 740), if an index listed it.
    #[serde(skip)]
    pub(crate) has_provenance: Option<bool>,
    /// The tags of all the wheels of its release, if an index listed them.
    #[serde(skip)]
    pub(crate) release_tags: Vec<String>,
    /// The files in which it differs from the published wheel of its own version.
    #[serde(skip)]
    pub(crate) unlike_published: Vec<String>,
    /// Whether it is compared with nothing because its project has no earlier release.
    #[serde(skip)]
    pub(crate) is_first_release: bool,
    /// Whether it is a checkout or a built wheel, compared with the release before it.
    #[serde(skip)]
    pub(crate) is_unreleased: bool,
    /// Why its index could not be asked about it.
    #[serde(skip)]
    pub(crate) listing_failure: Option<String>,
    /// The tags of the wheels that it was chosen among.
    #[serde(skip)]
    pub(crate) sibling_tags: Vec<String>,
    /// How many of those wheels were not read.
    #[serde(skip)]
    pub(crate) other_wheels: usize,
    /// The build tag, if any, and the tags as a file name spells them.
    #[serde(skip)]
    pub(crate) tag_label: String,
}

fn verified_unless_stated() -> bool {
    true
}

impl Default for WheelInfo {
    fn default() -> Self {
        Self {
            kind: SideKind::Wheel,
            verified: verified_unless_stated(),
            name: String::new(),
            version: String::new(),
            filename: String::new(),
            tags: Vec::new(),
            size: 0,
            unpacked_size: 0,
            sha256: None,
            upload_time: None,
            yanked: None,
            withdrawn: None,
            has_provenance: None,
            release_tags: Vec::new(),
            unlike_published: Vec::new(),
            is_first_release: false,
            is_unreleased: false,
            listing_failure: None,
            sibling_tags: Vec::new(),
            other_wheels: 0,
            tag_label: String::new(),
        }
    }
}

impl WheelInfo {
    /// Whether it stands for the side that an added or removed package lacks.
    pub(crate) fn is_nothing(&self) -> bool {
        self.filename.is_empty() && self.size == 0
    }
}

/// Totals over the changed files.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Summary {
    /// Rows in the table.
    pub files_changed: u64,
    /// Lines added.
    pub additions: u64,
    /// Lines removed.
    pub deletions: u64,
    /// Files only in the new wheel.
    pub added: u64,
    /// Files only in the old wheel.
    pub removed: u64,
    /// Files that changed and kept their path.
    pub modified: u64,
    /// Files whose path changed.
    pub renamed: u64,
    /// Present if just one side is a source tree: the files that are counted and not compared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub left_out: Option<LeftOut>,
}

/// Files that one kind of side holds and the other never does.
#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LeftOut {
    /// Files of the source tree that no wheel would hold.
    pub source_files: u64,
    /// Files of the other side's dist-info folder.
    pub dist_info_files: u64,
}

impl Summary {
    pub(crate) fn of(files: &[FileChange]) -> Self {
        let count = |status| files.iter().filter(|file| file.status == status).count() as u64;
        Self {
            files_changed: files.len() as u64,
            additions: files.iter().map(|file| file.additions).sum(),
            deletions: files.iter().map(|file| file.deletions).sum(),
            added: count(Status::Added),
            removed: count(Status::Removed),
            modified: count(Status::Modified),
            renamed: count(Status::Renamed),
            left_out: None,
        }
    }
}

/// Whether one gate tripped.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct GateResult {
    /// As `--fail-on` spells it.
    pub name: &'static str,
    /// Whether it fails the check.
    pub tripped: bool,
    /// The ids that trip it, which `--allow` takes.
    pub ids: Vec<String>,
    /// The ids that would trip it, but are allowed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<String>,
    /// What it trips on because that was not read, each with its id.
    #[serde(skip)]
    pub(crate) unread: Vec<(String, Problem)>,
}

impl GateResult {
    /// Whether something that it covers could not be fetched, or is damaged.
    pub(crate) fn has_failed(&self) -> bool {
        self.unread.iter().any(|(_, problem)| problem.is_failure)
    }

    /// The ids that would have tripped any of one pair's gates, without their project.
    pub(crate) fn all_accepted(gates: &[Self]) -> HashSet<&str> {
        gates.iter().flat_map(|gate| &gate.accepted).map(|id| Self::unscoped(id)).collect()
    }

    /// The `ID` of `PROJECT/ID`.
    pub(crate) fn unscoped(id: &str) -> &str {
        id.split_once('/').filter(|(project, _)| !project.contains(':')).map_or(id, |(_, id)| id)
    }
}

/// A wheel's text as part of a message. Renderers treat what stands in backticks as untrusted, so
/// the text itself can hold none.
pub(crate) fn code(text: &str) -> String {
    format!("`{}`", text.replace('`', "'"))
}
