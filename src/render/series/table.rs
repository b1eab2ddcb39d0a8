//! One table for the whole series, as text or Markdown.

use super::digest::{Digest, headline};
use crate::render::markdown::{self, fit};
use crate::report::code;
use crate::text::escape::visible;

/// The cells of the heading and of each row. Dates appear only if there are any.
fn cells(digests: &[Digest], quote: impl Fn(&str) -> String) -> Vec<Vec<String>> {
    let has_dates = digests.iter().any(|digest| digest.date().is_some());
    let row = |[package, versions, date, extent, remarks]: [String; 5]| {
        [package, versions]
            .into_iter()
            .chain(has_dates.then_some(date))
            .chain([extent, remarks])
            .collect()
    };
    let rows = digests.iter().map(|digest| {
        row([
            quote(&digest.outcome.package),
            quote(&digest.versions()),
            quote(digest.date().unwrap_or_default()),
            digest.extent(),
            digest.remarks(),
        ])
    });
    [row(["Package", "Version", "Uploaded", "Changed", "Notes"].map(str::to_owned))]
        .into_iter()
        .chain(rows)
        .collect()
}

pub fn text(digests: &[Digest]) -> String {
    let rows: Vec<Vec<String>> = cells(digests, str::to_owned)
        .iter()
        .map(|row| row.iter().map(|cell| visible(cell)).collect())
        .collect();
    let width = |column: usize| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(50)
    };
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let line = |row: &Vec<String>| {
        row.iter()
            .zip(&widths)
            .map(|(cell, &width)| format!("{cell:width$}  "))
            .collect::<String>()
            .trim_end()
            .to_owned()
            + "\n"
    };
    let table = if digests.is_empty() {
        String::new()
    } else {
        rows.iter().fold("\n".to_owned(), |table, row| table + &line(row))
    };
    format!("{}\n{table}", headline(digests))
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
