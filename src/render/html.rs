//! One self-contained page, streamed as a head, a section for each file, and a foot.

use askama::Template;

use super::outline::{self, Part};
use super::verdict::{self, Verdict};
use super::{Emitter, labels, marks};
use crate::error::{Error, Result};
use crate::options::Section;
use crate::report::{FileChange, Hunk, Line, LineKind, Report};
use crate::text::escape;

#[derive(Template)]
#[template(path = "head.html")]
struct Head<'a> {
    report: &'a Report,
    verdict: Option<Verdict>,
    parts: Vec<Part<'a>>,
    shows_files: bool,
    shows_hunks: bool,
}

#[derive(Template)]
#[template(path = "file.html")]
struct FileSection<'a> {
    index: usize,
    file: &'a FileChange,
    hunks: Vec<HunkView<'a>>,
}

#[derive(Template)]
#[template(path = "foot.html")]
struct Foot;

struct HunkView<'a> {
    header: String,
    lines: Vec<LineView<'a>>,
}

struct LineView<'a> {
    line: Line<'a>,
    class: &'static str,
    /// Its stretches, each with whether it is a changed word.
    pieces: Vec<(String, bool)>,
}

pub fn write(out: &mut Emitter) -> Result<()> {
    let report = out.report;
    let shows_hunks = report.options.shows(Section::Hunks);
    out.write(draw(&Head {
        report,
        verdict: verdict::of(report),
        parts: outline::parts(report, 100),
        shows_files: report.options.shows(Section::Files),
        shows_hunks,
    })?)?;
    if shows_hunks {
        out.each_file(
            |_| true,
            |index, file, diff| {
                draw(&FileSection {
                    index,
                    file,
                    hunks: diff.unfolded_hunks().into_iter().map(HunkView::of).collect(),
                })
            },
        )?;
    }
    out.write(draw(&Foot)?)
}

fn draw(template: &impl Template) -> Result<Vec<u8>> {
    template
        .render()
        .map(String::into_bytes)
        .map_err(|error| Error::from_writer(error.into_io_error()))
}

impl<'a> HunkView<'a> {
    fn of(hunk: Hunk<'a>) -> Self {
        let marked = hunk.lines.iter().zip(marks::changed_words(&hunk.lines));
        let lines = marked.map(|(&line, words)| LineView {
            line,
            class: match line.kind {
                LineKind::Context | LineKind::Folded => "context",
                LineKind::Removed => "removed",
                LineKind::Added => "added",
            },
            pieces: marks::split(line.text, &words)
                .map(|(piece, marked)| (escape::visible_line(piece), marked))
                .collect(),
        });
        let header = format!(
            "{} {}",
            labels::hunk_range(&hunk),
            escape::visible_line(hunk.section.as_bytes())
        );
        Self { header, lines: lines.collect() }
    }
}
