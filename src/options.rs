//! What a caller can ask of a comparison.

use std::collections::BTreeSet;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use crate::limits;
use crate::rule::{Effect, Severity};

/// What to compare and how. Start from `Options::default()`, which matches `git diff -M`.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Options {
    /// The parts of the report to work out and show.
    pub sections: BTreeSet<Section>,
    /// Take repeated edits, layout and moved code out of the hunks, and list them once.
    pub fold: bool,
    /// Fold those, and also what changes only comments, docstrings or annotations.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub code_only: bool,
    /// Only these definitions, each whole, by dotted name. A `*` stands for any characters.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub objects: Vec<String>,
    /// Look inside gzip members, one-line JSON, UTF-16 text and native libraries.
    pub deep: bool,
    /// Only files under these paths or globs. Empty means all.
    pub paths: Vec<String>,
    /// Globs of files to leave out.
    pub exclude: Vec<String>,
    /// Git's letters for the statuses to show: `A`, `D`, `M` and `R`. A small letter leaves one out.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub diff_filter: String,
    /// Unchanged lines around each change.
    pub context: u32,
    /// Which differences in white space count.
    pub whitespace: Whitespace,
    /// Ignore changes whose lines all match one of these regular expressions.
    pub ignore_matching_lines: Vec<String>,
    /// The least similarity, in percent, at which a file is followed by content.
    /// With none, no rename of any kind is followed.
    pub rename_threshold: Option<u8>,
    /// How lines are matched.
    pub algorithm: Algorithm,
    /// The size in bytes of the largest text member that is diffed.
    pub max_file_size: u64,
    /// Dotted names that are not API, with all that is inside them. A `*` stands for any characters.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub private: Vec<String>,
    /// Code that uses the package: files, folders and wheels. Any turns on [`Section::Uses`].
    #[serde(skip)]
    pub used_by: Vec<PathBuf>,
    /// The gates to check. What a gate needs is worked out even if its section isn't shown.
    #[serde(skip)]
    pub fail_on: Vec<Gate>,
    /// Ids that trip no gate. A `*` in one stands for any characters.
    #[serde(skip)]
    pub allow: BTreeSet<String>,
    /// What the settings of a compared project allow, which can't be a finding about it.
    #[serde(skip)]
    pub(crate) self_allowed: BTreeSet<String>,
    /// Whether the run compares many projects, so that a finding's id must name its own.
    #[serde(skip)]
    pub(crate) spans_projects: bool,
    /// Work out the SHA-256 of both wheels and of each changed file.
    #[serde(skip)]
    pub hashes: bool,
    /// Show only the high regressions. Gates still judge them all.
    #[serde(skip)]
    pub(crate) hides_lesser_regressions: bool,
    /// Keep only the files that the user's code reaches, and those with something wrong.
    #[serde(skip)]
    pub(crate) hides_unused_files: bool,
    /// Work out what release notes need beyond the sections.
    #[serde(skip)]
    pub(crate) notes: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            sections: [Section::Files, Section::Hunks].into(),
            fold: false,
            code_only: false,
            objects: Vec::new(),
            deep: false,
            paths: Vec::new(),
            exclude: Vec::new(),
            diff_filter: String::new(),
            context: 3,
            whitespace: Whitespace::Exact,
            ignore_matching_lines: Vec::new(),
            rename_threshold: Some(50),
            algorithm: Algorithm::Myers,
            max_file_size: limits::TEXT_SIZE,
            private: Vec::new(),
            used_by: Vec::new(),
            fail_on: Vec::new(),
            allow: BTreeSet::new(),
            self_allowed: BTreeSet::new(),
            spans_projects: false,
            hashes: true,
            hides_lesser_regressions: false,
            hides_unused_files: false,
            notes: false,
        }
    }
}

impl Options {
    /// What the command's `--review` asks for: every section, with `fold` and `deep`.
    pub fn review() -> Self {
        use Section::{Api, Definitions, Files, Findings, Hunks, Metadata, Regressions};
        let sections = [Metadata, Api, Definitions, Findings, Regressions, Files, Hunks].into();
        Self { sections, fold: true, deep: true, ..Self::default() }
    }

    pub(crate) fn shows(&self, section: Section) -> bool {
        self.sections.contains(&section)
    }

    /// Whether it asks for more than the diff, and so for the wheel that would be installed.
    pub(crate) fn judges(&self) -> bool {
        let is_of_diff = |section: &Section| {
            matches!(section, Section::Files | Section::Hunks | Section::Definitions)
        };
        !self.fail_on.is_empty()
            || !self.used_by.is_empty()
            || !self.sections.iter().all(is_of_diff)
    }

    /// Whether the Python files are compared by their syntax too.
    pub(crate) fn reads_definitions(&self) -> bool {
        self.fold || self.shows(Section::Definitions) || !self.objects.is_empty()
    }

    /// Whether a section must be worked out, to be shown or for a gate.
    pub(crate) fn needs(&self, section: Section) -> bool {
        self.shows(section) || self.fail_on.iter().any(|gate| gate.sections().contains(&section))
    }
}

/// A part of the report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Section {
    /// Requirements and other declarations.
    Metadata,
    /// The public Python API.
    Api,
    /// What is newly risky.
    Findings,
    /// The table of changed files.
    Files,
    /// The changed lines.
    Hunks,
    /// The lines of the user's code that the upgrade affects.
    Uses,
    /// What worked in the old wheel and doesn't in the new.
    Regressions,
    /// The functions, classes and modules that changed.
    Definitions,
}

/// A condition that should fail a check. Each also trips on what it covers and could not read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gate {
    /// Any file differs.
    Changes,
    /// An API change is breaking.
    Breaking,
    /// An API change is breaking, and the step in version doesn't allow that.
    Semver,
    /// A plain install needs a project that it didn't.
    NewDependency,
    /// There is a finding of this severity or above.
    Findings(Severity),
    /// Something was read and can't be told, such as a name that dynamic code may still supply.
    Undecided,
    /// As [`Gate::Breaking`], counting only prominent changes.
    ProminentBreaking,
    /// As [`Gate::Semver`], counting only prominent changes.
    ProminentSemver,
    /// A use in the user's code has this effect or a worse one.
    Uses(Effect),
    /// An index has yanked the new release, or quarantined its project.
    Yanked,
    /// There is a regression of this severity or above.
    Regressions(Severity),
    /// An API change is breaking or needs care.
    Caution,
}

impl Gate {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Changes => "changes",
            Self::Breaking => "breaking",
            Self::ProminentBreaking => "breaking=prominent",
            Self::Caution => "caution",
            Self::Semver => "semver",
            Self::ProminentSemver => "semver=prominent",
            Self::NewDependency => "new-dependency",
            Self::Findings(_) => "findings",
            Self::Regressions(_) => "regressions",
            Self::Undecided => "undecided",
            Self::Yanked => "yanked",
            Self::Uses(Effect::Breaks) => "uses",
            Self::Uses(Effect::MayBreak) => "uses=may-break",
            Self::Uses(Effect::Deprecated) => "uses=deprecated",
            Self::Uses(Effect::Changed) => "uses=changed",
        }
    }

    fn sections(self) -> &'static [Section] {
        match self {
            Self::Changes => &[Section::Files],
            Self::Yanked => &[],
            Self::Caution
            | Self::Breaking
            | Self::ProminentBreaking
            | Self::Semver
            | Self::ProminentSemver => &[Section::Api],
            Self::NewDependency => &[Section::Metadata],
            Self::Findings(_) => &[Section::Findings],
            Self::Regressions(_) => &[Section::Regressions],
            Self::Undecided => &[Section::Api, Section::Findings],
            Self::Uses(_) => &[Section::Uses],
        }
    }
}

/// Which differences in white space count as changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Whitespace {
    /// All of them.
    Exact,
    /// All but a carriage return at the end of a line.
    IgnoreCrAtEol,
    /// Not those in its amount, as with `git diff -b`.
    IgnoreChange,
    /// None, as with `git diff -w`.
    IgnoreAll,
}

/// How lines are matched, as in `git diff --diff-algorithm`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Algorithm {
    /// Git's default.
    Myers,
    /// The smallest diff, at any cost in time.
    Minimal,
    /// Anchored on lines that occur once on each side.
    Patience,
    /// Anchored on the rarest lines.
    Histogram,
}
