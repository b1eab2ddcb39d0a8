//! Many pairs in one output.
//!
//! A [`SeriesWriter`] streams rows and reports as pairs arrive. For a table or an overview it
//! keeps a small `Digest` of each pair, and draws those after the last.

mod affected;
mod digest;
pub mod outdated;
mod overview;
mod plots;
pub mod rows;
mod table;

use std::io::Write;

pub use rows::RowKind;

use super::gating::Ruling;
use super::github::{self, Annotation};
use super::{Emitter, Format, Output, Style, html, json, markdown, notes, text};
use crate::diff::hunks::HunkSource;
use crate::error::{Error, Result};
use crate::options::Section;
use crate::report::{GateResult, Outcome, Report};
use digest::Digest;
use table::Table;

/// What the pairs of a series are.
#[derive(Clone)]
pub enum Subject {
    Updates,
    BuiltWheels,
    /// The releases of the project with this name, in order.
    History(String),
}

impl Subject {
    fn is_history(&self) -> bool {
        matches!(self, Self::History(_))
    }
}

pub struct SeriesWriter<'a> {
    format: Format,
    rows: Option<RowKind>,
    style: Style,
    subject: Subject,
    out: Box<dyn Write + 'a>,
    digests: Vec<Digest>,
    annotations: Vec<Annotation>,
    /// The notes of each release so far, the newest first.
    notes: Vec<String>,
    ruling: Ruling,
    count: usize,
}

impl<'a> SeriesWriter<'a> {
    pub fn start(output: &Output, subject: Subject, out: Box<dyn Write + 'a>) -> Result<Self> {
        let Output { format, rows, .. } = *output;
        let style = output.style.clone();
        let mut writer = Self {
            format,
            rows,
            style,
            subject,
            out,
            digests: Vec::new(),
            annotations: Vec::new(),
            notes: Vec::new(),
            ruling: Ruling::default(),
            count: 0,
        };
        let opening = match (format, rows) {
            (_, Some(kind)) => rows::header(kind, format)?,
            (Format::Html, _) => overview::head(&writer.subject)?,
            (Format::Json, _) => b"[".into(),
            _ => Vec::new(),
        };
        writer.write(&opening)?;
        Ok(writer)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.out.write_all(bytes).and_then(|()| self.out.flush()).map_err(Error::from_writer)
    }

    pub fn add(
        &mut self,
        outcome: &Outcome,
        gates: &[GateResult],
        compared: Option<(&Report, &dyn HunkSource)>,
    ) -> Result<()> {
        self.count += 1;
        let report = compared.map(|(report, _)| report);
        match (self.format, self.rows) {
            (format, Some(kind)) => {
                self.write(&rows::encode(kind, format, kind.rows(outcome, gates, report))?)
            }
            (Format::Ndjson, None) => json::write_outcome(outcome, gates, compared, &mut self.out)
                .and_then(|()| self.write(b"\n")),
            (Format::Json, _) => {
                self.write(if self.count == 1 { b"\n" } else { b",\n" })?;
                json::write_outcome(outcome, gates, compared, &mut self.out)
            }
            (Format::Github, _) => {
                self.ruling.add(outcome, gates, report);
                self.annotations.extend(github::annotations(outcome, gates, report));
                self.digests.push(Digest::of(self.count, outcome, gates, report));
                Ok(())
            }
            (Format::Markdown, _) if self.style.prefers_notes => {
                self.notes.insert(0, notes::section(outcome, report));
                Ok(())
            }
            (format, _) => {
                let verdict = compared.map(|it| self.verdict(it.0, it.1)).transpose()?.flatten();
                let affected = report.map(affected::topics).unwrap_or_default();
                self.ruling.add(outcome, gates, report);
                let digest = Digest::of(self.count, outcome, gates, report);
                self.digests.push(Digest { affected, verdict, ..digest });
                if format == Format::Html
                    && let Some((report, source)) = compared
                {
                    let mut page = Vec::new();
                    html::write(&mut Emitter { report, source, out: &mut page })?;
                    self.write(&overview::review(self.count, &page)?)?;
                }
                Ok(())
            }
        }
    }

    fn verdict(&self, report: &Report, source: &dyn HunkSource) -> Result<Option<String>> {
        Ok(match self.format {
            Format::Text if self.style.is_of_objects && report.options.shows(Section::Hunks) => {
                let mut out = table::text_title(report, &self.style).into_bytes();
                text::file_sections(
                    &mut Emitter { report, source, out: &mut out },
                    &self.style,
                    None,
                )?;
                Some(String::from_utf8_lossy(&out).into_owned())
            }
            Format::Text if self.style.adds_verdicts => {
                Some(table::text_verdict(report, &self.style))
            }
            Format::Markdown => markdown::pair_in_series(report, self.style.adds_verdicts),
            _ => None,
        })
    }

    pub fn finish(mut self) -> Result<()> {
        if !self.subject.is_history() {
            self.digests.sort_by_cached_key(|digest| std::cmp::Reverse(digest.risk()));
        }
        let lead = self.ruling.lead(true);
        // A history is read in order, and `--verdict` asks for all of each pair.
        let shares_line = !self.subject.is_history()
            && !self.style.adds_verdicts
            && self.digests.iter().any(|digest| digest.counts.checked.is_some());
        let table = Table::of(&self.digests, shares_line);
        let closing = match self.format {
            Format::Json => b"\n]\n".into(),
            Format::Text => table::text(&table, lead, &self.style).into(),
            Format::Markdown if self.style.prefers_notes => self.notes.join("\n").into(),
            Format::Markdown => table::markdown(&table, lead).into(),
            Format::Github => {
                let answer = table.answer.map(|it| it.whole()).unwrap_or_default();
                github::text(answer, lead, std::mem::take(&mut self.annotations)).into()
            }
            Format::Html => overview::foot(&self.subject, &table, lead)?,
            _ => Vec::new(),
        };
        self.write(&closing)
    }
}
