//! Keeps a wheel's text from being a command in the log of GitHub Actions.
//!
//! The runner reads a step's output through a pipe, and so do `jq` and `git apply`. Nothing tells
//! them apart, so each format is made harmless in a way that its other readers can live with.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};

use crate::render::{Format, Output};
use crate::text::escape::{has_workflow_command, without_workflow_commands};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Remedy {
    /// A backslash breaks up the command's marker.
    Backslash,
    /// The marker is spelled with an escape that gives the same string.
    JsonEscape,
    /// The runner is told to take no commands until a file's diff is over. `git apply` passes over
    /// lines between diffs.
    PauseForDiff,
    /// The same for a whole page, in comments.
    PauseForPage,
}

/// Holds back what it can't judge yet, until it is flushed.
struct Guard<W: Write> {
    out: W,
    remedy: Remedy,
    /// Whether a patch is to come, as it does after `--stat` with `-p`.
    has_patch: bool,
    /// Whole lines, and then the start of the next.
    held: Vec<u8>,
    line_start: usize,
}

/// `out` itself, unless it may lead to the log. A regular file never does.
pub fn guard<'a>(out: impl Write + 'a, is_file: bool, output: &Output) -> Box<dyn Write + 'a> {
    if is_file || std::env::var_os("GITHUB_ACTIONS").is_none_or(|value| value != "true") {
        return Box::new(out);
    }
    let remedy = match output.format {
        Format::Github => return Box::new(out),
        Format::Json | Format::Ndjson => Remedy::JsonEscape,
        Format::Html => Remedy::PauseForPage,
        Format::Text | Format::Markdown | Format::Csv | Format::Patch => Remedy::Backslash,
    };
    let has_patch = output.format == Format::Patch
        || (output.format == Format::Text && output.style.shows_patch());
    Box::new(Guard { out, remedy, has_patch, held: Vec::new(), line_start: 0 })
}

impl<W: Write> Guard<W> {
    /// Writes this many of the held bytes.
    fn release(&mut self, size: usize) -> io::Result<()> {
        let rest = self.held.split_off(size);
        let text = std::mem::replace(&mut self.held, rest);
        if !has_workflow_command(&text) {
            return self.out.write_all(&text);
        }
        let (open, close) = match self.remedy {
            Remedy::Backslash => {
                return self.out.write_all(&without_workflow_commands(&text, r"\["));
            }
            Remedy::JsonEscape => {
                return self.out.write_all(&without_workflow_commands(&text, r"\u005b"));
            }
            Remedy::PauseForDiff => ("", ""),
            Remedy::PauseForPage => ("<!--\n", "-->\n"),
        };
        // The token ends the pause, so a wheel must not be able to guess it.
        let token = format!("whldiff-{:016x}", RandomState::new().hash_one(size));
        write!(self.out, "{open}::stop-commands::{token}\n{close}")?;
        self.out.write_all(&text)?;
        let line_end = if text.ends_with(b"\n") { "" } else { "\n" };
        write!(self.out, "{line_end}{open}::{token}::\n{close}")
    }
}

impl<W: Write> Write for Guard<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.held.extend_from_slice(piece);
            if !piece.ends_with(b"\n") {
                break;
            }
            if self.has_patch && self.held[self.line_start..].starts_with(b"diff --git ") {
                self.release(self.line_start)?;
                self.remedy = Remedy::PauseForDiff;
            }
            self.line_start = self.held.len();
        }
        if matches!(self.remedy, Remedy::Backslash | Remedy::JsonEscape) && self.line_start > 0 {
            let size = std::mem::take(&mut self.line_start);
            self.release(size)?;
        }
        Ok(bytes.len())
    }

    /// Reports are flushed only at their end, or between the pairs of a series.
    fn flush(&mut self) -> io::Result<()> {
        self.line_start = 0;
        self.release(self.held.len())?;
        self.out.flush()
    }
}

/// On Windows a pipe can pass for a file, so there standard output is always guarded.
pub fn is_stdout_a_file() -> bool {
    cfg!(unix) && std::fs::metadata("/dev/fd/1").is_ok_and(|metadata| metadata.is_file())
}
