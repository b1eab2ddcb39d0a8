//! A report in, bytes out. Nothing here decides what changed.
//!
//! An [`Output`] is a [`Format`] with its choices of display. [`render`] writes one pair through an
//! `Emitter`, which draws files in parallel and writes them in order; a [`SeriesWriter`] takes
//! many pairs. `summary` ranks and counts what was found, and `answer`, `gating`, `labels`,
//! `outline` and `verdict` hold the wording that formats share.

mod answer;
mod gating;
mod github;
mod html;
mod json;
mod labels;
mod markdown;
mod marks;
mod notes;
mod outline;
mod patch;
mod pythons;
mod recognition;
mod regressions;
mod rules;
mod series;
mod summary;
mod text;
mod verdict;

use std::io::Write;

pub use labels::{count, left_out};
pub use notes::remarks as remarks_on_notes;
pub use recognition::is_report;
pub use rules::list_rules;
pub use series::{RowKind, SeriesWriter, Subject, outdated, rows};
pub use text::{Drafts, Listing, StatSize, Style, WordDiff};

use crate::diff::hunks::{FileDiff, HunkSource};
use crate::error::{Error, Result};
use crate::ordered;
use crate::report::{FileChange, Report};

/// How a report is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A table of files and their hunks, for people.
    Text,
    /// One object, for programs.
    Json,
    /// One self-contained page.
    Html,
    /// For `git apply`.
    Patch,
    /// A review that fits a pull-request comment.
    Markdown,
    /// One line of JSON for each pair.
    Ndjson,
    /// One row for each changed file.
    Csv,
    /// Workflow commands, which GitHub Actions shows as annotations.
    Github,
}

/// One thing that a run writes.
#[derive(Debug, Clone)]
pub struct Output {
    pub format: Format,
    pub style: Style,
    /// For CSV, and for NDJSON that is flat rows.
    pub rows: Option<RowKind>,
}

impl Output {
    /// Without colour, and with the files as the rows of CSV.
    pub fn plain(format: Format) -> Self {
        let rows = (format == Format::Csv).then_some(RowKind::Files);
        Self { format, style: Style::default(), rows }
    }

    /// Whether it gives git's similarity index for each rename.
    pub fn shows_scores(&self) -> bool {
        let is_in_text =
            self.style.listing == Some(Listing::NameStatus) || self.style.shows_patch();
        self.format == Format::Patch || (self.format == Format::Text && is_in_text)
    }

    pub fn is_notes(&self) -> bool {
        self.format == Format::Markdown && self.style.prefers_notes
    }

    /// Whether it is rows alone, with no place for a remark.
    pub fn is_bare(&self) -> bool {
        self.rows.is_some() || (self.format == Format::Text && self.style.listing.is_some())
    }

    /// Whether it has no place for folding or analysis.
    pub fn is_plain_diff(&self) -> bool {
        self.format == Format::Patch
            || (self.format == Format::Text && self.style.listing.is_some())
    }
}

pub fn render(
    report: &Report,
    source: &dyn HunkSource,
    drafts: Option<&Drafts>,
    output: &Output,
    out: &mut dyn Write,
) -> Result<()> {
    let mut out = Emitter { report, source, out };
    match output.format {
        Format::Text => text::write(&mut out, &output.style, drafts)?,
        Format::Markdown if output.is_notes() => out.write(notes::text(report))?,
        Format::Markdown => markdown::write(&mut out)?,
        Format::Github => {
            let annotations = github::annotations(&report.outcome(), &report.gates, Some(report));
            let counts = summary::Summary::shown(report).counts;
            let answer = answer::clauses(&[&counts], answer::Scope::Package(&report.new.name));
            let answer = Vec::from_iter(answer.into_iter().map(|it| it.text)).join(" ");
            out.write(github::text(answer, gating::Ruling::of(report).lead(false), annotations))?;
        }
        Format::Html => html::write(&mut out)?,
        Format::Patch => patch::write(&mut out, output.style.terminal_width.is_some())?,
        Format::Json => {
            json::write(&mut out)?;
            out.write("\n")?;
        }
        Format::Ndjson | Format::Csv => {
            let mut writer =
                SeriesWriter::start(output, Subject::Updates, Box::new(&mut *out.out))?;
            writer.add(&report.outcome(), &report.gates, Some((report, source)))?;
            writer.finish()?;
        }
    }
    out.out.flush().map_err(Error::from_writer)
}

/// The JSON Schema of a report, of a pair among many, or of a row.
pub(crate) fn schema(format: Format, is_series: bool, rows: Option<RowKind>) -> String {
    format!("{:#}\n", rows.map_or_else(|| json::schema(format, is_series), RowKind::schema))
}

/// What every format writes through.
struct Emitter<'a> {
    report: &'a Report,
    source: &'a dyn HunkSource,
    out: &'a mut dyn Write,
}

impl Emitter<'_> {
    /// The bytes of source text whose rendering is held at once.
    const BATCH: u64 = 8 << 20;

    fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.out.write_all(bytes.as_ref()).map_err(Error::from_writer)
    }

    /// Renders the files in parallel, each with its index and its hunks, and writes them in order.
    fn each_file(
        &mut self,
        is_shown: impl Fn(&FileChange) -> bool,
        draw: impl Fn(usize, &FileChange, &FileDiff) -> Result<Vec<u8>> + Sync,
    ) -> Result<()> {
        let source = self.source;
        self.each_drawn(is_shown, |index, file| draw(index, file, &source.diff(file)?))
    }

    fn each_drawn(
        &mut self,
        is_shown: impl Fn(&FileChange) -> bool,
        draw: impl Fn(usize, &FileChange) -> Result<Vec<u8>> + Sync,
    ) -> Result<()> {
        let files: Vec<_> =
            self.report.files.iter().enumerate().filter(|(_, file)| is_shown(file)).collect();
        let weight = |(_, file): &(usize, &FileChange)| {
            if file.edits.is_empty() { 0 } else { file.sizes().into_iter().flatten().sum() }
        };
        let work = |&(index, file): &(usize, &FileChange)| draw(index, file);
        ordered::map(&files, Self::BATCH, weight, work, |drawn| self.write(drawn?))
    }
}

/// `write!` for buffers in memory, where it can't fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        let _ = std::io::Write::write_fmt($out, format_args!($($format)*));
    }};
}
use put;
