//! A report in, bytes out. Nothing here decides what changed.

mod html;
mod json;
mod labels;
mod markdown;
mod marks;
mod outline;
mod patch;
mod series;
mod text;
mod verdict;

use std::io::Write;

pub use labels::count;
pub use series::{RowKind, SeriesWriter};
pub use text::{Listing, Style, WordDiff, drafter};

use crate::error::{Error, Result};
use crate::hunks::{FileDiff, HunkSource};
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
    /// Release notes that fit a pull-request comment.
    Markdown,
    /// One line of JSON for each pair.
    Ndjson,
    /// One row for each changed file.
    Csv,
}

pub(crate) fn render(
    report: &Report,
    source: &dyn HunkSource,
    format: Format,
    style: &Style,
    out: &mut dyn Write,
) -> Result<()> {
    if matches!(format, Format::Ndjson | Format::Csv) {
        let rows = style.rows.or((format == Format::Csv).then_some(RowKind::Files));
        let mut writer =
            SeriesWriter::start(format, Style { rows, ..style.clone() }, None, Box::new(out))?;
        return writer
            .add(&report.outcome(), Some((report, source)))
            .and_then(|()| writer.finish());
    }
    let mut out = Emitter { report, source, out };
    match format {
        Format::Text => text::write(&mut out, style),

        Format::Markdown => markdown::write(&mut out),
        Format::Html => html::write(&mut out),
        Format::Patch => patch::write(&mut out, style.terminal_width.is_some()),
        Format::Json | Format::Ndjson | Format::Csv => {
            json::write(&mut out).and_then(|()| out.write("\n"))
        }
    }?;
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
        let weight = |(_, file): &(usize, &FileChange)| match file.edits.is_empty() {
            true => 0,
            false => file.sizes().into_iter().flatten().sum(),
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
