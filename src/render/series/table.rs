//! One table for the whole series, as text or Markdown.

use super::affected::{self, Answer, Joined};
use super::digest::{Digest, headline};
use crate::render::gating::Lead;
use crate::render::markdown::{self, fit};
use crate::render::summary::{Rank, Tone};
use crate::render::text::paint::Palette;
use crate::render::text::{review, wrap};
use crate::render::{Style, labels, put};
use crate::report::{Report, code};
use crate::text::escape::visible;

const HEADINGS: [&str; 5] = ["Package", "Version", "Uploaded", "Changed", "Notes"];
const DATE_COLUMN: usize = 2;
const EXTENT_COLUMN: usize = 3;
/// A longer cell overflows its column, so that it doesn't widen every row.
const WIDEST_COLUMN: usize = 50;
/// The same beneath an answer, where two columns must leave room for the notes.
const WIDEST_NARROW_COLUMN: usize = (wrap::ANSWER_WIDTH - NARROWEST_NOTES) / 2 - 2;
/// The notes wrap in the room that the other columns leave, but never in less than this.
const NARROWEST_NOTES: usize = 30;

/// A series as every format for people sets it out.
pub struct Table<'a> {
    pub digests: &'a [Digest],
    pub answer: Option<Answer>,
    pub topics: Vec<Joined>,
    pub rows: Vec<&'a Digest>,
    /// The pairs that share one line below the rows, by name.
    pub quiet: Vec<&'a Digest>,
}

impl<'a> Table<'a> {
    pub fn of(digests: &'a [Digest], shares_line: bool) -> Self {
        let (mut quiet, rows): (Vec<_>, _) =
            digests.iter().partition(|digest| shares_line && digest.is_quiet());
        quiet.sort_by_key(|digest| &digest.outcome.package);
        let (answer, topics) = (affected::answer(digests), affected::joined(digests));
        Self { digests, answer, topics, rows, quiet }
    }

    pub fn hides_files(&self) -> bool {
        self.digests.iter().any(|it| it.hides_files)
    }

    pub fn quiet_label(&self) -> String {
        format!("Nothing to fix for {}:", labels::count(self.quiet.len() as u64, "update"))
    }

    fn quiet_line(&self, quote: impl Fn(&str) -> String) -> Option<String> {
        let names =
            Vec::from_iter(self.quiet.iter().map(|it| quote(&it.outcome.package) + &it.aside()));
        (!names.is_empty()).then(|| format!("{} {}", self.quiet_label(), names.join(", ")))
    }
}

/// The cells of the heading and of each row. Dates appear only if there are any, and a narrow
/// table has neither dates nor counts of changed lines.
fn cells(digests: &[&Digest], is_narrow: bool, quote: impl Fn(&str) -> String) -> Vec<Vec<String>> {
    let mut rows = vec![HEADINGS.map(str::to_owned).to_vec()];
    for digest in digests {
        rows.push(vec![
            quote(&digest.outcome.package),
            quote(&digest.versions()),
            quote(digest.date().unwrap_or_default()),
            digest.extent(),
            digest.notes.clone(),
        ]);
    }
    let has_dates = digests.iter().any(|digest| digest.date().is_some());
    for row in &mut rows {
        if is_narrow {
            row.drain(DATE_COLUMN..=EXTENT_COLUMN);
        } else if !has_dates {
            row.remove(DATE_COLUMN);
        }
    }
    rows
}

fn draw_lead(out: &mut Vec<u8>, lead: Lead, palette: &Palette, width: usize) {
    let words = |text: &str| wrap::sentence_words(text, palette);
    review::paragraph(out, "", "", review::bold(&lead.headline, lead.tone, palette), width);
    for reason in &lead.reasons {
        review::paragraph(out, "  - ", "    ", words(reason), width);
    }
    if let Some(way_out) = &lead.way_out {
        review::paragraph(out, "", "", words(way_out), width);
    }
    if let Some(allow) = lead.allow_line {
        put!(out, "  {allow}\n");
    }
}

pub fn text(table: &Table, lead: Option<Lead>, style: &Style) -> String {
    let (digests, palette) = (table.digests, &Palette::new(style.color));
    // Without an answer, a sentence stays one line, for tools such as grep.
    let width = if table.answer.is_some() { style.prose_width(true) } else { usize::MAX };
    let out = &mut Vec::new();
    if let Some(Answer { tone, headline, details }) = &table.answer {
        review::paragraph(out, "", "", review::bold(headline, *tone, palette), width);
        if !details.is_empty() {
            review::paragraph(out, "", "", wrap::sentence_words(details, palette), width);
        }
    }
    let gap = |out: &mut Vec<u8>| out.extend((!out.is_empty()).then_some(b'\n'));
    if let Some(lead) = lead {
        gap(out);
        draw_lead(out, lead, palette, width);
    }
    for joined in &table.topics {
        review::draw_topic(out, &joined.topic, palette, width);
    }
    let headline = match digests.iter().filter(|it| it.figures.is_some()).count() {
        0 if style.is_of_objects && digests.is_empty() => "No release changed it".to_owned(),
        count if style.is_of_objects && count == digests.len() => {
            format!("{} changed it", labels::count(count as u64, "release"))
        }
        _ => headline(digests),
    };
    gap(out);
    review::paragraph(out, "", "", wrap::words(&headline, str::to_owned), width);
    if !table.rows.is_empty() {
        gap(out);
        draw_rows(out, table, palette, width.min(style.terminal_width.unwrap_or(usize::MAX)));
    }
    if let Some(line) = table.quiet_line(visible) {
        gap(out);
        review::paragraph(out, "", "  ", wrap::words(&line, str::to_owned), width);
    }
    if !style.adds_verdicts && table.rows.iter().any(|it| it.counts.has(Rank::LesserBreaking)) {
        let hint = "hint: --verdict lists the changes behind each count";
        put!(out, "\n{}\n", palette.faint.paint(hint));
    }
    let mut text = String::from_utf8_lossy(out).into_owned();
    text.extend(digests.iter().filter_map(|digest| digest.verdict.as_deref()));
    text
}

fn draw_rows(out: &mut Vec<u8>, table: &Table, palette: &Palette, width: usize) {
    let is_narrow = table.answer.is_some();
    let rows: Vec<Vec<String>> = cells(&table.rows, is_narrow, str::to_owned)
        .iter()
        .map(|row| row.iter().map(|cell| visible(cell)).collect())
        .collect();
    let widest = if is_narrow { WIDEST_NARROW_COLUMN } else { WIDEST_COLUMN };
    let column_width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let notes_column = rows[0].len() - 1;
    let widths = Vec::from_iter((0..notes_column).map(|at| column_width(at).min(widest)));
    let indent: usize = widths.iter().map(|width| width + 2).sum();
    let room = width.saturating_sub(indent).max(NARROWEST_NOTES);
    let next_line = format!("\n{:indent$}", "");
    let tones = std::iter::once(Tone::Plain).chain(table.rows.iter().map(|it| it.tone()));
    for (row, tone) in rows.iter().zip(tones) {
        let mut line: String =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect();
        if is_narrow && line.chars().count() > indent {
            line = line.trim_end().to_owned() + &next_line;
        }
        let notes = wrap::words(&row[notes_column], |word| review::ink(tone, palette).paint(word));
        line += &wrap::lines(notes, room).join(&next_line);
        put!(out, "{}\n", line.trim_end());
    }
}

pub fn text_title(report: &Report, style: &Style) -> String {
    format!(
        "\n{}\n",
        Palette::new(style.color).heading.paint(format!("== {}", labels::title(report)))
    )
}

/// One pair's title, verdict and topics, to follow the table.
pub fn text_verdict(report: &Report, style: &Style) -> String {
    let palette = Palette::new(style.color);
    let mut text = text_title(report, style).into_bytes();
    let width = style.prose_width(report.shown_uses().is_some());
    // The affected lines stand above the table.
    review::draw(&mut text, report, &palette, width, |rank| !rank.is_about_uses());
    String::from_utf8_lossy(&text).into_owned()
}

pub fn markdown(table: &Table, lead: Option<Lead>) -> String {
    let rows = cells(&table.rows, false, code);
    // In a table, even a code span ends at a bar.
    let cell = |cell: &String| markdown::sentence(cell).replace('\\', "＼").replace('|', "\\|");
    let line = |row: &Vec<String>| {
        format!("| {} |\n", row.iter().map(cell).collect::<Vec<_>>().join(" | "))
    };
    let mut heading = format!("\n{}{}|\n", line(&rows[0]), "|---".repeat(rows[0].len()));
    let mut title = headline(table.digests) + "\n";
    if let Some(Answer { headline, details, .. }) = &table.answer {
        heading.insert_str(0, &format!("\n### {title}"));
        title = markdown::sentence(headline.trim_end_matches('.')) + "\n";
        if !details.is_empty() {
            title += &format!("\n{}\n", markdown::sentence(details));
        }
    }
    let quiet = table.quiet_line(code).map(|line| format!("\n{}\n", markdown::sentence(&line)));
    let verdicts = table.rows.iter().filter_map(|digest| digest.verdict.clone()).collect();
    let mut blocks =
        Vec::from_iter(table.topics.iter().map(|it| markdown::block(&it.topic).weighted(8)));
    // No row gives way to a verdict until the table alone fills nearly all the room.
    blocks.extend([
        fit::Block::table("Package", heading, rows[1..].iter().map(line).collect()).weighted(64),
        fit::Block::table("Nothing to fix", String::new(), Vec::from_iter(quiet)).weighted(64),
        fit::Block::table("Verdicts", String::new(), verdicts),
    ]);
    fit::join(&format!("## {title}{}", markdown::lead(lead)), &blocks)
}
