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
//! Work runs on the current [rayon](https://docs.rs/rayon) pool. The result doesn't depend on
//! its size.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod error;
mod limits;
mod options;
mod ordered;
mod pair;
mod progress;
mod report;
mod rule;

mod hunks;
mod native;
mod packaging;
mod python;
mod text;

mod index;
mod lockfile;
mod snapshot;
mod wheel;

mod api;
mod findings;
mod fold;
mod gates;
mod metadata;
mod pairing;

mod pipeline;
mod scan;
mod series;

mod render;

/// The `whldiff` command. It is public only so that the binary can call it.
#[doc(hidden)]
pub mod cli;

pub use error::{Error, ErrorKind};
pub use hunks::{FileDiff, Hunk, Line, LineKind};
pub use options::{Algorithm, Gate, Options, Section, Whitespace};
pub use pair::Side;
pub use pipeline::{Comparison, compare};
pub use render::Format;
pub use report::{
    Api, ApiChange, Bump, DependencyChange, DependencyStatus, EntryPointChange, Example, Extras,
    FieldChange, FileChange, FileKind, Finding, GateResult, Metadata, Problem, RenameReason,
    Report, Rewrite, RewriteKind, Status, Summary, Transform, WheelInfo,
};
pub use rule::{Impact, Severity};

impl Comparison {
    /// Streams the report to `out`, without colour.
    pub fn render(&self, format: Format, mut out: impl std::io::Write) -> Result<(), Error> {
        render::render(self.report(), self, format, &render::Style::default(), &mut out)
    }
}
