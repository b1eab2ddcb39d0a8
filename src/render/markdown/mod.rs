//! A review that fits a pull-request comment.
//!
//! All that comes from a wheel goes in code spans, where nothing becomes a link, mention or tag.
//! This file writes the head and a [`Block`] of entries for each topic, and [`fit`] cuts the blocks
//! to size.

pub mod fit;

use std::collections::BTreeMap;

use super::gating::{Lead, Ruling};
use super::outline::{self, Bullet, Topic};
use super::summary::{Rank, Tone};
use super::{Emitter, labels, verdict};
use crate::diff::hunks::FileDiff;
use crate::error::Result;
use crate::options::Section;
use crate::pair::Pair;
use crate::report::{FileChange, Report, WheelInfo, code};
use crate::text::cut;
use crate::text::escape::{visible, visible_line};
use fit::Block;

/// How many names one line lists. Each is tried in turn, until the analysis fits.
const MOST_NAMES: [usize; 3] = [100, 20, 6];
/// Bytes of a topic past which the affected lines of a file share one item.
const LONGEST_AIRY_LIST: usize = fit::LIMIT / 4 * 3;

pub fn write(out: &mut Emitter) -> Result<()> {
    let report = out.report;
    let head = head(report, Ruling::of(report).lead(false));
    let mut details = details(report);
    if report.options.shows(Section::Hunks) {
        details.push(hunks(out)?);
    }
    // The list of files gives way before any name does.
    let mut blocks = Vec::new();
    for most in MOST_NAMES {
        blocks = analysis(report, most);
        if fit::fits(&head, &blocks) {
            break;
        }
    }
    let blocks: Vec<Block> =
        blocks.into_iter().map(|block| block.weighted(4)).chain(details).collect();
    out.write(fit::join(&head, &blocks))
}

/// A name or version, bare if it can't be taken for markup or an address.
pub fn word(text: &str) -> String {
    let is_tame = text.chars().all(|c| c.is_ascii_alphanumeric() || "-.+".contains(c))
        && !text.to_lowercase().contains("www.")
        && text.len() < 100;
    if is_tame { text.to_owned() } else { sentence(&code(&cut::middle(text, 100))) }
}

pub fn sentence(sentence: &str) -> String {
    let sentence = visible(sentence);
    outline::spans(&sentence)
        .map(|(text, is_code)| if is_code { code(text) } else { text.to_owned() })
        .collect()
}

pub fn lead(lead: Option<Lead>) -> String {
    let Some(lead) = lead else { return String::new() };
    let mut parts = vec![format!("**{}**\n", sentence(&lead.headline))];
    if !lead.reasons.is_empty() {
        parts.push(lead.reasons.iter().map(|reason| bullet(reason)).collect());
    }
    parts.extend(lead.way_out.map(|way_out| sentence(&way_out) + "\n"));
    parts.extend(lead.allow_line.map(|line| fenced("toml", &(line + "\n"))));
    format!("\n{}", parts.join("\n"))
}

fn head(report: &Report, gates: Option<Lead>) -> String {
    let Report { old, new, .. } = report;
    let release = |side: &WheelInfo| word(labels::version(side)) + labels::kind(side);
    let mut head = format!("## {}\n", labels::heading(Pair::new(old, new), release, word));
    if report.is_of_added() {
        let news = if new.is_first_release { "first release" } else { "added" };
        head = format!("## {} {}, {news}\n", word(&new.name), word(&new.version));
    }
    if report.is_of_removed() {
        head = format!("## {} {}, removed\n", word(&old.name), word(&old.version));
    }
    head += &lead(gates);
    if let Some(verdict) = verdict::of(report) {
        let lines: Vec<String> = verdict.lines.iter().map(|line| sentence(line)).collect();
        head += &format!("\n**{}** {}\n", sentence(&verdict.headline), lines.join("\n"));
    }
    head
}

fn bullet(text: &str) -> String {
    format!("- {}\n", sentence(text))
}

fn summary(topic: &Topic) -> String {
    format!("{}: {}", topic.title, topic.count)
}

fn entry(entry: &Bullet) -> String {
    let text = entry.placed_sentence();
    match &entry.advice {
        Some(advice) => bullet(&format!("{}: {advice}", text.trim_end_matches('.'))),
        None => bullet(&text),
    }
}

/// A bullet, and a nested item for each of its lines, or for each file if `is_dense`. The first of
/// those is part of the bullet's own entry, so that no cut leaves a cause without a place.
fn entries_of(bullet: &Bullet, is_dense: bool) -> Vec<String> {
    let mut cause = entry(bullet);
    let mut entries = Vec::new();
    for lines in bullet.user_lines.chunk_by(|a, b| is_dense && a.file == b.file) {
        let mut item = sentence(&code(&lines[0].place())) + &lines[0].remark;
        item.extend(lines[1..].iter().map(|line| format!(", {}{}", line.number, line.remark)));
        entries.push(format!("{}  - {item}\n", std::mem::take(&mut cause)));
    }
    if entries.is_empty() { vec![cause] } else { entries }
}

fn entries(topic: &Topic) -> Vec<String> {
    let all =
        |is_dense| Vec::from_iter(topic.bullets.iter().flat_map(|it| entries_of(it, is_dense)));
    let mut entries = all(false);
    if entries.iter().map(String::len).sum::<usize>() > LONGEST_AIRY_LIST {
        entries = all(true);
    }
    if !topic.quote.is_empty() {
        let lines = topic.quote.iter().map(|line| visible_line(line.as_bytes()) + "\n");
        entries.push(format!("\n{}", fenced("text", &lines.collect::<String>())));
    }
    entries
}

/// What follows a series' table for one pair: its verdict, and each topic as a count that opens.
/// Unless `is_whole`, that is only the breaks, high findings and all but minor regressions,
/// and nothing if it has none.
pub fn pair_in_series(report: &Report, is_whole: bool) -> Option<String> {
    let mut topics = outline::topics(report, MOST_NAMES[1]);
    // The affected lines stand above the table.
    topics.retain(|topic| !topic.rank.is_about_uses());
    if !is_whole {
        topics.retain(|topic| {
            topic.tone == Tone::Danger
                || matches!(
                    topic.rank,
                    Rank::UnreachedRegressions | Rank::MediumRegressions | Rank::LesserBreaking
                )
        });
        if topics.is_empty() {
            return None;
        }
    }
    let mut text = format!("\n#{}", head(report, None));
    for topic in &topics {
        let (summary, entries) = (summary(topic), entries(topic).concat());
        text += &format!("\n<details><summary>{summary}</summary>\n\n{entries}\n</details>\n");
    }
    Some(text)
}

pub fn block(topic: &Topic) -> Block {
    let block = if topic.is_closed() {
        Block::collapsed(topic.title, &summary(topic), entries(topic))
    } else {
        Block::section(topic.title, entries(topic))
    };
    match topic.rank {
        Rank::BrokenUses => block.before_all(),
        // The user's own lines outweigh even a break in a dependent.
        Rank::DoubtfulUses | Rank::DeprecatedUses => block.weighted(16),
        _ if topic.tone == Tone::Danger => block.weighted(8),
        _ => block,
    }
}

fn analysis(report: &Report, most: usize) -> Vec<Block> {
    let warnings =
        report.errors().chain(&report.warnings).map(|problem| bullet(&code(&problem.message)));
    outline::topics(report, most)
        .iter()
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
        let mut lines = Vec::new();
        for note in labels::recompressed(report).into_iter().chain(labels::left_out(report)) {
            lines.push(bullet(&note));
        }
        lines.extend(report.files.iter().filter(|file| !file.is_only_recompressed()).map(row));
        blocks.push(Block::collapsed("Files", &summary, lines));
    }
    blocks
}

fn row(file: &FileChange) -> String {
    let counts = if file.is_opaque() {
        labels::binary_sizes(file)
    } else {
        format!("+{} -{}", file.additions, file.deletions)
    };
    let mut notes = labels::notes(file);
    if file.paths().both().is_none() {
        notes.insert(0, labels::badge(file).to_lowercase());
    }
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join("; ")) };
    bullet(&format!("{} {counts}{notes}", code(&labels::path(file))))
}

/// The smallest files are read first, and the rest are only counted once the room is gone.
fn hunks(out: &Emitter) -> Result<Block> {
    let changed = out.report.files.iter().filter(|file| file.has_lines_to_read());
    let mut files: Vec<(usize, &FileChange)> = changed.enumerate().collect();
    files.sort_by_key(|(_, file)| file.lines_left());
    let mut entries = BTreeMap::new();
    let mut size = 0;
    for &(place, file) in &files {
        // Each line takes at least a sign and a newline.
        if size > 4 * fit::LIMIT || 2 * file.lines_left() > fit::LIMIT as u64 {
            break;
        }
        let entry = file_hunks(file, &out.source.diff(file)?);
        if entry.len() <= fit::LIMIT {
            size += entry.len();
            entries.insert(place, entry);
        }
    }
    let unread = files.len() - entries.len();
    Ok(Block::section("Hunks", entries.into_values().collect()).smallest_first(unread))
}

fn file_hunks(file: &FileChange, diff: &FileDiff) -> String {
    let mut body = String::new();
    for hunk in diff.unfolded_hunks() {
        let section = if file.names_definitions { visible(hunk.section) } else { String::new() };
        body += format!("{} {section}", labels::hunk_range(&hunk)).trim_end();
        body.push('\n');
        for line in &hunk.lines {
            body += &(labels::signed_line(line) + "\n");
        }
    }
    format!("{}\n{}\n", &row(file)["- ".len()..], fenced("diff", &body))
}

/// A code block, whose fence is longer than any that the lines of `body` hold.
fn fenced(language: &str, body: &str) -> String {
    let longest_run = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{body}{fence}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_could_be_markup_is_code() {
        let words = ["demo-1.0+cpu", "WWW.example.com", "@someone", "a`\n"].map(word);
        assert_eq!(words, ["demo-1.0+cpu", "`WWW.example.com`", "`@someone`", "`a'^J`"]);
    }
}
