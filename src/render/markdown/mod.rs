//! Release notes that fit a pull-request comment.
//!
//! All that comes from a wheel goes in code spans, where nothing becomes a link, mention or tag.

pub mod fit;

use super::outline::{self, Tone};
use super::{Emitter, labels, verdict};
use crate::error::Result;
use crate::options::Section;
use crate::report::{FileChange, Report, code};
use crate::text::escape::{visible, visible_line};
use fit::Block;

/// Names that one line lists: the first of these with which the analysis fits, else the last.
const MOST_NAMES: [usize; 3] = [100, 20, 6];

pub fn write(out: &mut Emitter) -> Result<()> {
    let report = out.report;
    let head = head(report);
    let mut details = details(report);
    if report.options.shows(Section::Hunks) {
        details.push(hunks(out)?);
    }
    // The list of files gives way before any name does.
    let whole = MOST_NAMES
        .into_iter()
        .map(|most| analysis(report, most))
        .find(|blocks| fit::fits(&head, blocks));
    let blocks = whole
        .unwrap_or_else(|| analysis(report, MOST_NAMES[2]))
        .into_iter()
        .map(|block| block.weighted(4));
    out.write(fit::join(&head, &blocks.chain(details).collect::<Vec<_>>()))
}

/// A name or version, bare if it can't be taken for markup or an address.
fn word(text: &str) -> String {
    let is_tame = text.chars().all(|c| c.is_ascii_alphanumeric() || "-.+".contains(c))
        && !text.to_lowercase().contains("www.")
        && text.len() < 100;
    if is_tame { text.to_owned() } else { sentence(&code(&text[..text.floor_char_boundary(100)])) }
}

pub fn sentence(sentence: &str) -> String {
    let sentence = visible(sentence);
    outline::spans(&sentence)
        .map(|(text, is_code)| if is_code { code(text) } else { text.to_owned() })
        .collect()
}

fn head(report: &Report) -> String {
    let Report { old, new, .. } = report;
    let new_name = if old.name == new.name { String::new() } else { word(&new.name) + " " };
    let mut head = format!(
        "## {} {} → {new_name}{}\n",
        word(&old.name),
        word(&old.version),
        word(&new.version)
    );
    if let Some(verdict) = verdict::of(report) {
        let lines: Vec<String> = verdict.lines.iter().map(|line| sentence(line)).collect();
        head += &format!("\n**{}** {}\n", sentence(&verdict.headline), lines.join("\n"));
    }
    head
}

fn bullet(text: &str) -> String {
    format!("- {}\n", sentence(text))
}

fn analysis(report: &Report, most: usize) -> Vec<Block> {
    let block = |part: outline::Part| {
        let lines = part.items.iter().map(|item| bullet(&item.sentence)).collect();
        let block = Block::section(part.title, lines);
        if part.tone == Tone::Danger { block.weighted(8) } else { block }
    };
    let warnings =
        report.errors().chain(&report.warnings).map(|problem| bullet(&code(&problem.message)));
    outline::parts(report, most)
        .into_iter()
        .map(block)
        .chain([Block::section("Warnings", warnings.collect())])
        .collect()
}

fn details(report: &Report) -> Vec<Block> {
    let mut blocks = Vec::new();
    if let Some(rewrites) = &report.rewrites {
        let lines = rewrites.iter().map(|rewrite| {
            bullet(&format!(
                "{} ({})",
                code(&labels::rewrite(rewrite)),
                labels::rewrite_counts(rewrite)
            ))
        });
        blocks.push(Block::collapsed(
            "Rewrites",
            &labels::count(rewrites.len() as u64, "rewrite"),
            lines.collect(),
        ));
    }
    if report.options.shows(Section::Files) {
        let totals = &report.summary;
        let summary = format!(
            "{}, +{} -{}",
            labels::count(totals.files_changed, "file"),
            totals.additions,
            totals.deletions
        );
        blocks.push(Block::collapsed(
            "Files",
            &summary,
            labels::recompressed(report)
                .map(|note| bullet(&note))
                .into_iter()
                .chain(report.files.iter().filter(|file| !file.is_only_recompressed()).map(row))
                .collect(),
        ));
    }
    blocks
}

fn row(file: &FileChange) -> String {
    let counts = if file.is_opaque() {
        labels::binary_sizes(file)
    } else {
        format!("+{} -{}", file.additions, file.deletions)
    };
    let status = file.paths().both().is_none().then(|| labels::badge(file).to_lowercase());
    let notes: Vec<String> = status.into_iter().chain(labels::notes(file)).collect();
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join("; ")) };
    bullet(&format!("{} {counts}{notes}", code(&labels::path(file))))
}

fn hunks(out: &Emitter) -> Result<Block> {
    let mut files = Vec::new();
    let mut size = 0;
    for file in out.report.files.iter().filter(|file| file.lines_left() > 0) {
        let mut body = String::new();
        // What can't fit is only counted.
        if size < fit::LIMIT {
            for hunk in out.source.diff(file)?.unfolded_hunks() {
                body += &(labels::hunk_range(&hunk) + "\n");
                body.extend(hunk.lines.iter().map(|line| {
                    format!("{}{}\n", char::from(line.kind.sign()), visible_line(line.text))
                }));
            }
        }
        size += body.len();
        let longest_run = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        files.push(format!("{}\n{fence}diff\n{body}{fence}\n\n", &row(file)["- ".len()..]));
    }
    Ok(Block::section("Hunks", files))
}
