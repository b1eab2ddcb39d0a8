//! One table for the whole series, as text or Markdown.

use super::digest::{Digest, headline};
use crate::render::markdown::{self, fit};
use crate::report::code;
use crate::text::escape::visible;

const HEADINGS: [&str; 5] = ["Package", "Version", "Uploaded", "Changed", "Notes"];
const DATE_COLUMN: usize = 2;
/// A longer cell overflows its column, so that it doesn't widen every row.
const WIDEST_COLUMN: usize = 50;

/// The cells of the heading and of each row. Dates appear only if there are any.
fn cells(digests: &[Digest], quote: impl Fn(&str) -> String) -> Vec<Vec<String>> {
    let mut rows = vec![HEADINGS.map(str::to_owned).to_vec()];
    for digest in digests {
        rows.push(vec![
            quote(&digest.outcome.package),
            quote(&digest.versions()),
            quote(digest.date().unwrap_or_default()),
            digest.extent(),
            digest.remarks(),
        ]);
    }
    if digests.iter().all(|digest| digest.date().is_none()) {
        for row in &mut rows {
            row.remove(DATE_COLUMN);
        }
    }
    rows
}

pub fn text(digests: &[Digest]) -> String {
    let mut text = headline(digests) + "\n";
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
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    text.push('\n');
    for row in &rows {
        let line: String =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect();
        text.push_str(line.trim_end());
        text.push('\n');
    }
    text
}

pub fn markdown(digests: &[Digest]) -> String {
    let rows = cells(digests, code);
    // In a table, even a code span ends at a bar.
    let cell = |cell: &String| markdown::sentence(cell).replace('\\', "＼").replace('|', "\\|");
    let line = |row: &Vec<String>| {
        format!("| {} |\n", row.iter().map(cell).collect::<Vec<_>>().join(" | "))
    };
    let heading = format!("\n{}{}|\n", line(&rows[0]), "|---".repeat(rows[0].len()));
    fit::join(
        &format!("## {}\n", headline(digests)),
        &[fit::Block::table("Package", heading, rows[1..].iter().map(line).collect())],
    )
}
