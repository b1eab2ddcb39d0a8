//! Where reports go: standard output, a pager, or files that are written whole or not at all.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use clap::ColorChoice;

use super::args::Args;
use super::pager::Pager;
use super::sink::Sink;
use super::values;
use crate::error::{Error, Result};
use crate::render::{Format, TextStyle, WordDiff};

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
        let mut stdout =
            (args.output.is_empty() && !args.quiet).then(|| args.format.unwrap_or(Format::Text));
        let mut files = Vec::new();
        for name in &args.output {
            if name.as_os_str() == "-" {
                stdout = Some(args.format.unwrap_or(Format::Text));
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
            files.push(OutputFile { name, format: format.unwrap_or(Format::Text) });
        }
        let outputs = Self { args, stdout, files };
        if let Some(flag) = args
            .text_only_flag()
            .filter(|_| !args.quiet && !outputs.formats().contains(&Format::Text))
        {
            return Err(Error::new(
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
                format!("{output} shows only the plain diff, so it can't take {flag}"),
                "drop one of them",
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
        render: impl Fn(Format, &TextStyle, &mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let style = self.style(self.color_choice() == ColorChoice::Always, None);
        let mut written = Vec::new();
        for file in &self.files {
            let sink = Sink::open(file.name)?;
            let rendered =
                render(file.format, &style, &mut BufWriter::with_capacity(BUFFER, sink.file()));
            rendered.map_err(|error| error.writing_to(file.name.display()))?;
            written.push(sink);
        }
        written.into_iter().try_for_each(Sink::commit)?;
        let Some(format) = self.stdout else { return Ok(()) };
        finish_stdout(self.write_stdout(format, |style, out| render(format, style, out)))
    }

    fn write_stdout(
        &self,
        format: Format,
        render: impl Fn(&TextStyle, &mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let stdout = io::stdout();
        let is_terminal = stdout.is_terminal();
        let color = match self.color_choice() {
            ColorChoice::Auto => {
                anstream::AutoStream::choice(&stdout) != anstream::ColorChoice::Never
            }
            choice => choice == ColorChoice::Always,
        };
        let width = terminal_size::terminal_size().map_or(80, |(width, _)| width.0.into());
        let style = self.style(color, is_terminal.then_some(width));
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

    fn color_choice(&self) -> ColorChoice {
        match (self.args.no_color, self.args.word_diff.flatten()) {
            (true, _) => ColorChoice::Never,
            (false, Some(WordDiff::Color)) if self.args.color == ColorChoice::Auto => {
                ColorChoice::Always
            }
            (false, _) => self.args.color,
        }
    }

    fn style(&self, color: bool, terminal_width: Option<usize>) -> TextStyle {
        let args = self.args;
        TextStyle {
            color,
            terminal_width,
            line_numbers: args.line_numbers,
            word_diff: args.word_diff.flatten(),
            listing: args.listing(),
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
