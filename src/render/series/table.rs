//! One table for the whole series, as text or Markdown.

use super::affected;
use super::digest::{Digest, headline};
use crate::render::gating::Lead;
use crate::render::markdown::{self, fit};
use crate::render::summary::{Rank, Tone};
use crate::render::text::paint::Palette;
use crate::render::text::{review, wrap};
use crate::render::{Style, labels};
use crate::report::{Report, code};
use crate::text::escape::visible;

const HEADINGS: [&str; 5] = ["Package", "Version", "Uploaded", "Changed", "Notes"];
const DATE_COLUMN: usize = 2;
/// A longer cell overflows its column, so that it doesn't widen every row.
const WIDEST_COLUMN: usize = 50;
/// The notes wrap in the room that the other columns leave, but never in less than this.
const NARROWEST_NOTES: usize = 30;

/// The cells of the heading and of each row. Dates appear only if there are any.
fn cells(digests: &[Digest], quote: impl Fn(&str) -> String) -> Vec<Vec<String>> {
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
    if digests.iter().all(|digest| digest.date().is_none()) {
        for row in &mut rows {
            row.remove(DATE_COLUMN);
        }
    }
    rows
}

fn text_lead(lead: Option<Lead>, palette: &Palette) -> String {
    let Some(lead) = lead else { return String::new() };
    let line = |text: &str| wrap::lines(wrap::sentence_words(text, palette), usize::MAX).concat();
    let headline = review::ink(lead.tone, palette).paint(lead.headline);
    let mut lines = vec![palette.heading.paint(headline)];
    lines.extend(lead.reasons.iter().map(|reason| format!("  - {}", line(reason))));
    lines.extend(lead.way_out.as_deref().map(line));
    lines.extend(lead.allow_line.map(|allow| format!("  {allow}")));
    lines.join("\n") + "\n\n"
}

pub fn text(digests: &[Digest], lead: Option<Lead>, style: &Style) -> String {
    let palette = Palette::new(style.color);
    let headline = match digests.iter().filter(|it| it.figures.is_some()).count() {
        0 if style.is_of_objects && digests.is_empty() => "No release changed it".to_owned(),
        count if style.is_of_objects && count == digests.len() => {
            format!("{} changed it", labels::count(count as u64, "release"))
        }
        _ => headline(digests),
    };
    let mut text =
        text_lead(lead, &palette) + &affected::text(digests, &palette) + &headline + "\n";
    if digests.is_empty() {
        return text;
    }
    let rows: Vec<Vec<String>> = cells(digests, str::to_owned)
        .iter()
        .map(|row| row.iter().map(|cell| visible(cell)).collect())
        .collect();
    let width = |column: usize| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(WIDEST_COLUMN)
    };
    let notes_column = rows[0].len() - 1;
    let widths: Vec<usize> = (0..notes_column).map(width).collect();
    let indent: usize = widths.iter().map(|width| width + 2).sum();
    // In a pipe a row stays one line, for tools such as grep.
    let width = style.terminal_width.unwrap_or(usize::MAX);
    let room = width.saturating_sub(indent).max(NARROWEST_NOTES);
    let tones = std::iter::once(Tone::Plain).chain(digests.iter().map(Digest::tone));
    text.push('\n');
    for (row, tone) in rows.iter().zip(tones) {
        let mut line: String =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect();
        let notes = wrap::words(&row[notes_column], |word| review::ink(tone, &palette).paint(word));
        line += &wrap::lines(notes, room).join(&format!("\n{:indent$}", ""));
        text.push_str(line.trim_end());
        text.push('\n');
    }
    if !style.adds_verdicts && digests.iter().any(|it| it.counts.has(Rank::LesserBreaking)) {
        let hint = "hint: --verdict lists the changes behind each count";
        text += &format!("\n{}\n", palette.faint.paint(hint));
    }
    text.extend(digests.iter().filter_map(|digest| digest.verdict.as_deref()));
    text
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
    review::draw(&mut text, report, &palette, style.prose_width());
    String::from_utf8_lossy(&text).into_owned()
}

pub fn markdown(digests: &[Digest], lead: Option<Lead>) -> String {
    let rows = cells(digests, code);
    // In a table, even a code span ends at a bar.
    let cell = |cell: &String| markdown::sentence(cell).replace('\\', "＼").replace('|', "\\|");
    let line = |row: &Vec<String>| {
        format!("| {} |\n", row.iter().map(cell).collect::<Vec<_>>().join(" | "))
    };
    let mut heading = format!("\n{}{}|\n", line(&rows[0]), "|---".repeat(rows[0].len()));
    let mut title = headline(digests);
    if let Some((_, answer)) = affected::answer(digests) {
        heading.insert_str(0, &format!("\n### {title}\n"));
        title = markdown::sentence(&answer);
    }
    let verdicts = digests.iter().filter_map(|digest| digest.verdict.clone()).collect();
    // No row gives way to a verdict until the table alone fills nearly all the room.
    let blocks = [
        affected::markdown(digests).weighted(64),
        fit::Block::table("Package", heading, rows[1..].iter().map(line).collect()).weighted(64),
        fit::Block::table("Verdicts", String::new(), verdicts),
    ];
    fit::join(&format!("## {title}\n{}", markdown::lead(lead)), &blocks)
}
