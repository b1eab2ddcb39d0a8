//! Where reports go: standard output, a pager, or files that are written whole or not at all.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use clap::ColorChoice;

use super::args::Args;
use super::pager::Pager;
use super::sink::Sink;
use super::values;
use crate::error::{Error, ErrorKind, Result};
use crate::hunks::HunkSource;
use crate::render::{Format, SeriesWriter, Style, WordDiff};
use crate::report::{Outcome, Report};

/// Takes a pair, and a way to get the comparison that each format shows of it.
type AddPair<'w> = dyn for<'c> FnMut(
        &Outcome,
        &dyn Fn(Format) -> Option<(&'c Report, &'c dyn HunkSource)>,
    ) -> Result<()>
    + 'w;

const BUFFER: usize = 64 << 10;

pub struct Outputs<'a> {
    args: &'a Args,
    stdout: Option<Format>,
    files: Vec<OutputFile<'a>>,
}

struct OutputFile<'a> {
    /// As the user typed it.
    name: &'a Path,
    format: Format,
}

impl<'a> Outputs<'a> {
    /// Checks the outputs before any work is done, so that a bad one fails at once.
    pub fn plan(args: &'a Args, inputs: &[&Path]) -> Result<Self> {
        let mut stdout = (args.output.is_empty() && !args.quiet).then(|| args.default_format());
        let mut files = Vec::new();
        for name in &args.output {
            if name.as_os_str() == "-" {
                stdout = Some(args.default_format());
                continue;
            }
            // One --format can't describe several files, so there each extension speaks first.
            let by_extension = values::format_of(name);
            let format = if args.output.len() > 1 {
                by_extension.or(args.format)
            } else {
                args.format.or(by_extension)
            };
            Sink::check(name, inputs)?;
            files.push(OutputFile { name, format: format.unwrap_or(args.default_format()) });
        }
        let outputs = Self { args, stdout, files };
        if let Some(flag) = args
            .text_only_flag()
            .filter(|_| !args.quiet && !outputs.formats().contains(&Format::Text))
        {
            return Err(Error::new(
                ErrorKind::Usage,
                format!("{flag} applies only to text output"),
                "drop it, or use --format text",
            ));
        }
        let only_plain = |format: &Format| {
            *format == Format::Patch || (*format == Format::Text && args.listing().is_some())
        };
        if let Some(flag) = args
            .review
            .analysis_flag()
            .filter(|_| !args.quiet && outputs.formats().iter().all(only_plain))
        {
            let output = args.text_only_flag().unwrap_or("a patch");
            return Err(Error::new(
                ErrorKind::Usage,
                format!("{output} shows only the plain diff, so it can't take {flag}"),
                "drop one of them",
            ));
        }
        if args.rows.is_some()
            && !outputs.formats().iter().any(|&format| args.rows_of(format).is_some())
            && !args.quiet
        {
            return Err(Error::new(
                ErrorKind::Usage,
                "--rows applies only to NDJSON and CSV",
                "add --format ndjson or --format csv",
            ));
        }
        let single_only = args
            .text_only_flag()
            .or(outputs.formats().contains(&Format::Patch).then_some("a patch"));
        if let Some(output) = single_only.filter(|_| args.series.is_chosen()) {
            return Err(Error::new(
                ErrorKind::Usage,
                format!("{output} is for one pair"),
                "for many, try --rows files",
            ));
        }
        Ok(outputs)
    }

    /// Each format that is written, once.
    pub fn formats(&self) -> Vec<Format> {
        let is_written = |format: &Format| {
            self.stdout == Some(*format) || self.files.iter().any(|file| file.format == *format)
        };
        values::FORMATS.iter().map(|&(_, format)| format).filter(is_written).collect()
    }

    pub fn write(
        self,
        render: impl Fn(Format, &Style, &mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let mut written = Vec::new();
        for file in &self.files {
            let (sink, style) = (Sink::open(file.name)?, self.file_style(file.format));
            let rendered =
                render(file.format, &style, &mut BufWriter::with_capacity(BUFFER, sink.file()));
            rendered.map_err(|error| error.writing_to(file.name.display()))?;
            written.push(sink);
        }
        written.into_iter().try_for_each(Sink::commit)?;
        let Some(format) = self.stdout else { return Ok(()) };
        finish_stdout(self.write_stdout(format, |style, out| render(format, style, out)))
    }

    /// Keeps every output open while `produce` adds pair after pair.
    pub fn write_series(
        self,
        history_of: Option<String>,
        produce: impl FnOnce(&mut AddPair) -> Result<()>,
    ) -> Result<()> {
        let sinks =
            self.files.iter().map(|file| Sink::open(file.name)).collect::<Result<Vec<_>>>()?;
        let files = self.files.iter().zip(&sinks).map(|(file, sink)| {
            (file.format, file.name.display().to_string(), Box::new(sink.file()) as Box<dyn Write>)
        });
        let stdout = self.stdout.map(|format| {
            (format, "to standard output".to_owned(), Box::new(io::stdout()) as Box<dyn Write>)
        });
        let write = || {
            let mut writers = Vec::new();
            for (format, name, out) in files.chain(stdout) {
                let writer = SeriesWriter::start(
                    format,
                    self.style(format, false, None),
                    history_of.clone(),
                    Box::new(BufWriter::with_capacity(BUFFER, out)),
                );
                writers.push((format, writer.map_err(|error| error.writing_to(&name))?, name));
            }
            produce(&mut |outcome, compared| {
                writers.iter_mut().try_for_each(|(format, writer, name)| {
                    writer.add(outcome, compared(*format)).map_err(|error| error.writing_to(name))
                })
            })?;
            writers.into_iter().try_for_each(|(_, writer, name)| {
                writer.finish().map_err(|error| error.writing_to(name))
            })
        };
        match write() {
            // A reader has seen enough, and no file is left unfinished.
            Err(error)
                if error.write_failure() == Some(io::ErrorKind::BrokenPipe) && sinks.is_empty() =>
            {
                Ok(())
            }
            written => written.and_then(|()| sinks.into_iter().try_for_each(Sink::commit)),
        }
    }

    fn write_stdout(
        &self,
        format: Format,
        render: impl Fn(&Style, &mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let (stdout, style) = (io::stdout(), self.stdout_style(format));
        let (is_terminal, color) = (style.terminal_width.is_some(), style.color);
        let buffered =
            |out: &mut dyn Write| render(&style, &mut BufWriter::with_capacity(BUFFER, out));

        let pages = is_terminal
            && !self.args.no_pager
            && matches!(format, Format::Text | Format::Patch | Format::Markdown);
        match pages.then(Pager::start).flatten() {
            Some(pager) => pager.show(buffered),
            // This turns on escape sequences in a Windows console.
            None if color => buffered(&mut anstream::AutoStream::always(stdout.lock())),
            None => buffered(&mut stdout.lock()),
        }
    }

    fn stdout_style(&self, format: Format) -> Style {
        let stdout = io::stdout();
        let is_terminal = stdout.is_terminal();
        let color = match self.color_choice() {
            ColorChoice::Auto => {
                anstream::AutoStream::choice(&stdout) != anstream::ColorChoice::Never
            }
            choice => choice == ColorChoice::Always,
        };
        let width = terminal_size::terminal_size().map_or(80, |(width, _)| width.0.into());
        self.style(format, color, is_terminal.then_some(width))
    }

    fn file_style(&self, format: Format) -> Style {
        self.style(format, self.color_choice() == ColorChoice::Always, None)
    }

    /// How the text report looks, if there is exactly one.
    pub fn sole_text_style(&self) -> Option<Style> {
        let files = self.files.iter().filter(|file| file.format == Format::Text).count();
        match (self.stdout == Some(Format::Text), files) {
            (true, 0) => Some(self.stdout_style(Format::Text)),
            (false, 1) => Some(self.file_style(Format::Text)),
            _ => None,
        }
    }

    fn color_choice(&self) -> ColorChoice {
        match (self.args.no_color, self.args.word_diff.flatten()) {
            (true, _) => ColorChoice::Never,
            (false, Some(WordDiff::Color)) if self.args.color == ColorChoice::Auto => {
                ColorChoice::Always
            }
            (false, _) => self.args.color,
        }
    }

    fn style(&self, format: Format, color: bool, terminal_width: Option<usize>) -> Style {
        let args = self.args;
        Style {
            color,
            terminal_width,
            line_numbers: args.line_numbers,
            word_diff: args.word_diff.flatten(),
            listing: args.listing(),
            rows: args.rows_of(format),
        }
    }
}

/// A reader that has seen enough, such as `head`, is no failure.
pub fn finish_stdout(written: Result<()>) -> Result<()> {
    match written {
        Err(error) if error.write_failure() == Some(io::ErrorKind::BrokenPipe) => Ok(()),
        other => other.map_err(|error| error.writing_to("to standard output")),
    }
}
