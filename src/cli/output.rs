//! Where reports go: standard output, a pager, or files that are written whole or not at all.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use clap::ColorChoice;

use super::actions_log::{guard, is_stdout_a_file};
use super::args::Args;
use super::pager::Pager;
use super::sink::Sink;
use super::tables::Layout;
use super::values;
use crate::engine::Compared;
use crate::error::{Error, Result};
use crate::render::{Format, Output, SeriesWriter, Style, Subject, WordDiff};

const BUFFER: usize = 64 << 10;
/// The width of `-y` where there is no terminal and no `COLUMNS`.
const PIPED_COLUMNS: usize = 180;
const STDOUT: &str = "to standard output";

/// The files in the order given, then standard output, then the tables of a folder. The engine's
/// outputs are in that order.
pub struct Destinations<'a> {
    /// Each name is as the user typed it.
    files: Vec<(&'a Path, Output)>,
    stdout: Option<Output>,
    pub folder: Option<Layout<'a>>,
    may_page: bool,
}

impl<'a> Destinations<'a> {
    /// Checks the outputs before any work is done, so that a bad one fails at once.
    pub fn plan(args: &'a Args) -> Result<Self> {
        let mut uses_stdout = args.output.is_empty() && !args.quiet;
        let mut files = Vec::new();
        for name in &args.output {
            if name.as_os_str() == "-" {
                uses_stdout = true;
                continue;
            }
            if values::is_folder(name) {
                continue;
            }
            // One --format can't describe several files, so there each extension speaks first.
            let by_extension = values::format_of(name);
            let format = if args.output.len() > 1 {
                by_extension.or(args.format)
            } else {
                args.format.or(by_extension)
            };
            Sink::check(name)?;
            let is_by_default = format.is_none() && args.default_format() == Format::Text;
            if is_by_default && is_named_as_table(name) {
                let name = name.display();
                super::messages::warning(&format!(
                    "{name} will hold plain text; for rows, write a .csv or .ndjson file"
                ));
            }
            files.push((&**name, file_output(args, format.unwrap_or(args.default_format()))));
        }
        let stdout = uses_stdout.then(|| stdout_output(args));
        let others = Vec::from_iter(files.iter().map(|(_, output)| output).chain(&stdout));
        if others.iter().any(|output| output.rows.is_some()) {
            args.check_one_kind()?;
        }
        let folder = Layout::plan(args, others.len())?;
        let destinations = Self { files, stdout, folder, may_page: !args.no_pager };
        check_flags(args, &destinations.outputs())?;
        Ok(destinations)
    }

    /// Fails if an output would replace a file that the run reads.
    pub fn spare(&self, args: &Args, inputs: &[&Path]) -> Result<()> {
        let tables = self.folder.iter().flat_map(Layout::files);
        super::overwriting::check(
            args,
            inputs,
            &Vec::from_iter(self.files.iter().cloned().chain(tables)),
        )
    }

    pub fn outputs(&self) -> Vec<Output> {
        let tables = self.folder.iter().flat_map(Layout::files).map(|(_, output)| output);
        self.files
            .iter()
            .map(|(_, output)| output)
            .chain(&self.stdout)
            .cloned()
            .chain(tables)
            .collect()
    }

    pub fn write(&self, compared: &Compared) -> Result<()> {
        if self.outputs().iter().any(Output::is_bare)
            && let Some(note) = compared.reports().find_map(crate::render::left_out)
        {
            super::messages::note("note", &note);
        }
        let mut sinks = Vec::new();
        for (at, (name, output)) in self.files.iter().enumerate() {
            let sink = Sink::open(name)?;
            let written = compared.write(
                at,
                output,
                &mut buffered(guard(sink.file(), sink.is_file(), output)),
            );
            written.map_err(|error| error.writing_to(name.display()))?;
            sinks.push(sink);
        }
        for sink in sinks {
            sink.commit()?;
        }

        let Some(output) = &self.stdout else { return Ok(()) };
        let write = |out: &mut dyn Write| {
            let mut out = buffered(guard(out, is_stdout_a_file(), output));
            compared.write(self.files.len(), output, &mut out)
        };
        let pages = self.may_page
            && output.style.terminal_width.is_some()
            && matches!(output.format, Format::Text | Format::Patch | Format::Markdown);
        let stdout = io::stdout();
        finish_stdout(if pages && let Some(pager) = Pager::start() {
            pager.show(write)
        } else if output.style.color {
            // This turns on escape sequences in a Windows console.
            write(&mut anstream::AutoStream::always(stdout.lock()))
        } else {
            write(&mut stdout.lock())
        })
    }

    /// For a report that is one short text.
    pub fn write_each(&self, text: impl Fn(&Output) -> Result<String>) -> Result<()> {
        let sinks = self.files.iter().map(|(name, _)| Sink::open(name));
        self.end_with(sinks.collect::<Result<_>>()?, text)
    }

    /// Writes each output's last text, and commits the files.
    fn end_with(&self, sinks: Vec<Sink>, text: impl Fn(&Output) -> Result<String>) -> Result<()> {
        let write = |out: &mut dyn Write, output| {
            let written = out.write_all(text(output)?.as_bytes());
            written.and_then(|()| out.flush()).map_err(Error::from_writer)
        };
        for ((name, output), sink) in self.files.iter().zip(&sinks) {
            let written = write(&mut guard(sink.file(), sink.is_file(), output), output);
            written.map_err(|error| error.writing_to(name.display()))?;
        }
        sinks.into_iter().try_for_each(Sink::commit)?;
        let Some(output) = &self.stdout else { return Ok(()) };
        finish_stdout(write(&mut guard(io::stdout(), is_stdout_a_file(), output), output))
    }

    /// Keeps every output open while `produce` adds pair after pair. With gates, every pair must be
    /// judged, even when no reader is left. `closing` gives the text that follows the last pair.
    pub fn write_series(
        &self,
        subject: Subject,
        has_gates: bool,
        closing: impl Fn(&Output) -> String,
        produce: impl FnOnce(&mut SeriesWriters) -> Result<()>,
    ) -> Result<()> {
        let sinks =
            self.files.iter().map(|(name, _)| Sink::open(name)).collect::<Result<Vec<_>>>()?;
        let write = || {
            let must_finish = has_gates || !sinks.is_empty() || self.folder.is_some();
            let mut writers = SeriesWriters { subject, must_finish, named: Vec::new() };
            for ((name, output), sink) in self.files.iter().zip(&sinks) {
                writers.start(
                    name.display().to_string(),
                    output,
                    guard(sink.file(), sink.is_file(), output),
                )?;
            }
            if let Some(output) = &self.stdout {
                writers.start(
                    STDOUT.to_owned(),
                    output,
                    guard(io::stdout(), is_stdout_a_file(), output),
                )?;
            }
            produce(&mut writers)?;
            writers.finish()
        };
        match write() {
            Ok(()) => self.end_with(sinks, |output| Ok(closing(output))),
            // The only reader has seen enough.
            Err(error) if is_closed_pipe(&error) => Ok(()),
            Err(error) => Err(error),
        }
    }
}

/// A writer for each destination, with the name that its errors give.
pub struct SeriesWriters<'a> {
    subject: Subject,
    /// Whether the run goes on when a reader closes its pipe. That reader's writer is then `None`.
    must_finish: bool,
    named: Vec<(String, Option<SeriesWriter<'a>>)>,
}

impl<'a> SeriesWriters<'a> {
    fn start(&mut self, name: String, output: &Output, out: impl Write + 'a) -> Result<()> {
        let writer = SeriesWriter::start(output, self.subject.clone(), Box::new(buffered(out)));
        let writer = unless_closed(writer, &name, self.must_finish)?;
        self.named.push((name, writer));
        Ok(())
    }

    pub fn add(&mut self, compared: &Compared) -> Result<()> {
        for (at, (name, slot)) in self.named.iter_mut().enumerate() {
            let Some(writer) = slot else { continue };
            let added = writer.add(&compared.outcome, &compared.gates, compared.view(at));
            if unless_closed(added, name, self.must_finish)?.is_none() {
                *slot = None;
            }
        }
        Ok(())
    }

    fn finish(self) -> Result<()> {
        for (name, writer) in self.named {
            if let Some(writer) = writer {
                unless_closed(writer.finish(), &name, self.must_finish)?;
            }
        }
        Ok(())
    }
}

/// Gives `None` for a closed pipe that must not end the run.
fn unless_closed<T>(written: Result<T>, name: &str, must_finish: bool) -> Result<Option<T>> {
    match written {
        Ok(value) => Ok(Some(value)),
        Err(error) if must_finish && is_closed_pipe(&error) => Ok(None),
        Err(error) => Err(error.writing_to(name)),
    }
}

fn buffered<W: Write>(out: W) -> BufWriter<W> {
    BufWriter::with_capacity(BUFFER, out)
}

fn is_closed_pipe(error: &Error) -> bool {
    error.write_failure() == Some(io::ErrorKind::BrokenPipe)
}

/// A reader that has seen enough, such as `head`, is no failure.
pub fn finish_stdout(written: Result<()>) -> Result<()> {
    match written {
        Err(error) if is_closed_pipe(&error) => Ok(()),
        other => other.map_err(|error| error.writing_to(STDOUT)),
    }
}

/// Whether its name promises rows in a format that whldiff doesn't write.
fn is_named_as_table(name: &Path) -> bool {
    const ENDS: [&str; 7] = ["db", "duckdb", "parquet", "sqlite", "sqlite3", "tsv", "xlsx"];
    name.extension().is_some_and(|end| ENDS.iter().any(|known| end.eq_ignore_ascii_case(known)))
}

/// Refuses a flag that none of the outputs could honour.
fn check_flags(args: &Args, outputs: &[Output]) -> Result<()> {
    let refuse = |message: String, hint: &str| Err(Error::usage(message, hint));
    let has = |format| outputs.iter().any(|output| output.format == format);
    let plain_diff = args.text_only_flag().unwrap_or("a patch");
    if !args.quiet {
        if let Some(flag) = args.text_only_flag()
            && !has(Format::Text)
        {
            return refuse(
                format!("{flag} applies only to text output"),
                "drop it, or use --format text",
            );
        }
        if args.review.notes && !has(Format::Markdown) {
            return refuse("--notes writes only Markdown".to_owned(), "write it with -o notes.md");
        }
        if let Some(flag) = args.review.analysis_flag()
            && outputs.iter().all(Output::is_plain_diff)
        {
            let message =
                format!("{plain_diff} shows only the plain diff, so it can't take {flag}");
            return refuse(message, "drop one of them");
        }
        if !args.rows.is_empty() && outputs.iter().all(|output| output.rows.is_none()) {
            let message = "--rows applies only to NDJSON and CSV".to_owned();
            return refuse(message, "add --format ndjson or --format csv");
        }
    }
    // Only the history of an object has hunks in its text.
    let flag =
        if args.review.object.is_empty() { args.text_only_flag() } else { args.one_pair_flag() };
    if args.series.is_chosen() && (flag.is_some() || has(Format::Patch)) {
        return refuse(format!("{plain_diff} is for one pair"), "for many, try --rows files");
    }
    Ok(())
}

fn file_output(args: &Args, format: Format) -> Output {
    let style = Style {
        color: color_choice(args) == ColorChoice::Always,
        terminal_width: None,
        line_numbers: args.line_numbers,
        word_diff: args.word_diff(),
        side_by_side: args.side_by_side.then(|| {
            std::env::var("COLUMNS").ok().and_then(|it| it.parse().ok()).unwrap_or(PIPED_COLUMNS)
        }),
        listing: args.listing(),
        adds_patch: args.patch,
        nul_terminated: args.nul_terminated,
        adds_verdicts: args.review.verdict,
        is_of_objects: !args.review.object.is_empty(),
        prefers_notes: args.review.notes,
    };
    Output { format, style, rows: args.choices().rows_of(format) }
}

fn stdout_output(args: &Args) -> Output {
    let (stdout, mut output) = (io::stdout(), file_output(args, args.default_format()));
    if color_choice(args) == ColorChoice::Auto {
        output.style.color = anstream::AutoStream::choice(&stdout) != anstream::ColorChoice::Never;
    }
    if stdout.is_terminal() {
        let width = terminal_size::terminal_size().map_or(80, |(width, _)| width.0.into());
        output.style.terminal_width = Some(width);
        output.style.side_by_side = args.side_by_side.then_some(width);
    }
    output
}

fn color_choice(args: &Args) -> ColorChoice {
    if args.no_color {
        ColorChoice::Never
    } else if args.color == ColorChoice::Auto && args.word_diff() == Some(WordDiff::Color) {
        ColorChoice::Always
    } else {
        args.color
    }
}
