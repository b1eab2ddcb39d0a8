//! A report in, bytes out. Nothing here decides what changed.

mod html;
mod json;
mod labels;
mod markdown;
mod marks;
mod outline;
mod patch;
mod text;
mod verdict;

use std::io::Write;

pub use json::schema;
pub use labels::count;
pub use text::{Listing, TextStyle, WordDiff};

use crate::error::{Error, Result};
use crate::ordered;
use crate::report::{FileChange, FileDiff, HunkSource, Report};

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
}

pub(crate) fn render(
    report: &Report,
    source: &dyn HunkSource,
    format: Format,
    style: &TextStyle,
    out: &mut dyn Write,
) -> Result<()> {
    let mut out = Emitter { report, source, out };
    match format {
        Format::Text => text::write(&mut out, style),
        Format::Json => json::write(&mut out),
        Format::Markdown => markdown::write(&mut out),
        Format::Html => html::write(&mut out),
        Format::Patch => patch::write(&mut out, style.terminal_width.is_some()),
    }?;
    out.out.flush().map_err(Error::from_writer)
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
        let files: Vec<_> =
            self.report.files.iter().enumerate().filter(|(_, file)| is_shown(file)).collect();
        let source = self.source;
        let weight = |(_, file): &(usize, &FileChange)| match file.edits.is_empty() {
            true => 0,
            false => file.sizes().into_iter().flatten().sum(),
        };
        let work = |&(index, file): &(usize, &FileChange)| draw(index, file, &source.diff(file)?);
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
