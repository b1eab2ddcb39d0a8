//! Shows what changed between two Python wheels.
//!
//! [`compare`] opens both zips, pairs their files and diffs each pair as `git diff` would.
//! The [`Comparison`] that it returns holds the [`Report`], gives any file's hunks, and renders.
//!
//! ```
//! use whldiff::{Format, LineKind, Options};
//!
//! let comparison = whldiff::compare(
//!     "testdata/tidewatch-1.0.0-py3-none-any.whl",
//!     "testdata/tidewatch-1.1.0-py3-none-any.whl",
//!     &Options::default(),
//! )?;
//!
//! let report = comparison.report();
//! assert_eq!(report.new.version, "1.1.0");
//!
//! let diff = comparison.diff(&report.files[0])?;
//! let hunk = diff.hunks().next().unwrap();
//! assert!(hunk.lines.iter().any(|line| line.kind == LineKind::Added));
//!
//! let mut patch = Vec::new();
//! comparison.render(Format::Patch, &mut patch)?;
//! assert!(patch.starts_with(b"diff --git "));
//! # Ok::<(), whldiff::Error>(())
//! ```
//!
//! [`Options::review`] adds the metadata, the API, the definitions, findings and regressions.
//! `compare_published` takes a project's name and two versions in place of paths.
//!
//! Two features are on by default: `index`, for published versions, and `cli`, for the command.
//!
//! Work runs on the current [rayon](https://docs.rs/rayon) pool. The result doesn't depend on
//! its size.

#![forbid(unsafe_code)]
#![warn(missing_docs)]
// Colour, series and several outputs are asked for only by the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod error;
mod limits;
mod options;
mod ordered;
mod pair;
mod progress;
mod report;
mod rule;
mod text;

mod package;
mod packaging;
mod python;

mod diff;
#[cfg(feature = "index")]
mod index;
mod sides;

mod checks;

mod render;

mod engine;

/// The `whldiff` command. It is public only so that the binary can call it.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use diff::hunks::{FileDiff, Hunk, Line, LineKind};
pub use engine::pipeline::Comparison;
#[cfg(all(fuzzing, feature = "index"))]
pub use engine::series::fuzz_locks;
#[cfg(feature = "index")]
pub use engine::{IndexOptions, compare_published};
pub use error::{Error, ErrorKind};
pub use options::{Algorithm, Gate, Options, Section, Whitespace};
pub use pair::Side;
pub use render::Format;
pub use report::{
    Api, ApiChange, Aspect, Bump, Changelog, Conflict, Definition, DefinitionKind,
    DefinitionStatus, DependencyChange, DependencyStatus, Effect, EntryPointChange, Example,
    Extras, FieldChange, FileChange, FileKind, Finding, GateResult, LeftOut, Metadata, Problem,
    RenameReason, Report, Rewrite, RewriteKind, SideKind, Status, Summary, Transform, Usage, Use,
    UseSummary, WheelInfo, Withdrawal,
};
pub use rule::{Impact, Severity};

/// Compares two wheel files.
///
/// A member that can't be read is no error here: its row says so, and so does [`Report::errors`].
pub fn compare(
    old: impl AsRef<std::path::Path>,
    new: impl AsRef<std::path::Path>,
    options: &Options,
) -> Result<Comparison, Error> {
    let paths = pair::Pair::new(old.as_ref(), new.as_ref());
    engine::compare_for_any_format(options, None, || sides::input::open_pair(paths))
}

impl Comparison {
    /// Streams the report to `out`, without colour.
    pub fn render(&self, format: Format, mut out: impl std::io::Write) -> Result<(), Error> {
        render::render(self.report(), self, None, &render::Output::plain(format), &mut out)
    }
}
