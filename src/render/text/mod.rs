//! Text for terminals and pipes. A wheel's controls are spelled out in both.
//!
//! [`write()`] draws the head: the verdict, the rewrites and the table. Each `file_section` follows,
//! taken from the [`Drafts`] if it was drawn during the scan.

mod clip;
mod drafts;
mod hunks;
mod listing;
pub(super) mod paint;
pub(super) mod review;
mod rewrites;
mod side_by_side;
mod stat;
mod word_diff;
pub(super) mod wrap;

pub use drafts::Drafts;
pub use listing::Listing;
pub use stat::StatSize;
pub use word_diff::WordDiff;

use super::{Emitter, labels, patch, put};
use crate::diff::hunks::FileDiff;
use crate::error::Result;
use crate::options::Section;
use crate::report::{FileChange, Report, Status};
use crate::text::escape::visible;
use paint::Palette;

/// With more changed lines than this, a reader at a terminal is told of `--review`.
const LONG_DIFF: u64 = 2_000;

/// Choices of display that change nothing in the report.
#[derive(Debug, Clone, Default)]
pub struct Style {
    pub color: bool,
    pub line_numbers: bool,
    /// The terminal's width, if the text is for one.
    pub terminal_width: Option<usize>,
    pub word_diff: Option<WordDiff>,
    /// The width of the two columns together, if old and new stand side by side.
    pub side_by_side: Option<usize>,
    /// One of git's lists of files, in place of the report.
    pub listing: Option<Listing>,
    /// Git's `-p`.
    pub adds_patch: bool,
    /// Git's `-z`.
    pub nul_terminated: bool,
    /// Whether each pair's verdict follows the table of a series.
    pub adds_verdicts: bool,
    /// Whether a series has only the pairs in which certain definitions changed.
    pub is_of_objects: bool,
    /// Whether Markdown is release notes, in place of a review.
    pub prefers_notes: bool,
}

impl Style {
    pub(super) fn prose_width(&self, has_answer: bool) -> usize {
        let width = self.terminal_width.unwrap_or(wrap::PIPED_WIDTH);
        if has_answer { width.min(wrap::ANSWER_WIDTH) } else { width }
    }

    /// As in git, a patch can follow counts, but not a list of names.
    pub(crate) fn shows_patch(&self) -> bool {
        self.adds_patch
            && matches!(
                self.listing,
                Some(Listing::Stat(_) | Listing::Shortstat | Listing::Numstat)
            )
    }
}

pub fn write(out: &mut Emitter, style: &Style, drafts: Option<&Drafts>) -> Result<()> {
    let report = out.report;
    let palette = Palette::new(style.color);
    if let Some(listing) = style.listing {
        out.write(listing::draw(listing, report, style, &palette))?;
        if style.shows_patch() && !report.files.is_empty() {
            out.write(if style.nul_terminated { "\0" } else { "\n" })?;
            patch::write(out, style.terminal_width.is_some())?;
        }
        return Ok(());
    }
    let mut head = Vec::new();
    put!(&mut head, "{}\n", palette.heading.paint(labels::title(report)));
    review::draw(
        &mut head,
        report,
        &palette,
        style.prose_width(report.shown_uses().is_some()),
        |_| true,
    );
    if let Some(list) = &report.rewrites
        && !list.is_empty()
    {
        rewrites::draw(&mut head, report, list, &palette);
    }
    if report.options.shows(Section::Files) {
        table(&mut head, report, &palette);
    }
    out.write(head)?;
    if report.options.shows(Section::Hunks) {
        file_sections(out, style, drafts)?;
    }
    let lines = report.summary.additions + report.summary.deletions;
    if style.terminal_width.is_some()
        && lines > LONG_DIFF
        && report.options.shows(Section::Hunks)
        && !report.options.fold
        && report.options.objects.is_empty()
    {
        let hint = format!(
            "hint: {lines} lines changed; --review gives a verdict and folds the repeated edits"
        );
        out.write(format!("\n{}\n", palette.faint.paint(hint)))?;
    }
    Ok(())
}

pub fn file_sections(out: &mut Emitter, style: &Style, drafts: Option<&Drafts>) -> Result<()> {
    let palette = &Palette::new(style.color);
    let (report, source) = (out.report, out.source);
    let is_shown = |file: &FileChange| {
        (file.has_lines_to_read() || !file.is_all_folded()) && !file.is_only_recompressed()
    };
    let section = |file: &FileChange| match drafts.and_then(|drafts| drafts.take(file)) {
        Some(draft) => Ok(draft),
        None => Ok(file_section(file, &source.diff(file)?, style, palette)),
    };
    if drafts.is_some_and(Drafts::are_complete) {
        // Nothing is left that would repay waking the other threads.
        let mut shown = report.files.iter().filter(|file| is_shown(file));
        return shown.try_for_each(|file| out.write(section(file)?));
    }
    out.each_drawn(is_shown, |_, file| section(file))
}

fn counts(additions: u64, deletions: u64, palette: &Palette) -> String {
    format!(
        "{} {}",
        palette.added.paint(format!("+{additions}")),
        palette.removed.paint(format!("-{deletions}"))
    )
}

fn bracketed(notes: &[String], palette: &Palette) -> String {
    if notes.is_empty() {
        String::new()
    } else {
        format!(" {}", palette.note.paint(format!("({})", notes.join("; "))))
    }
}

fn table(out: &mut Vec<u8>, report: &Report, palette: &Palette) {
    let summary = &report.summary;
    let heading = palette.heading.paint(format!("Files changed ({})", summary.files_changed));
    put!(out, "\n{heading}  {}\n", counts(summary.additions, summary.deletions, palette));
    let width = report.files.len().to_string().len().max(4);
    for (number, file) in (1..).zip(report.files.iter().filter(|file| !file.is_only_recompressed()))
    {
        put!(out, "{number:>width$}. {}", labels::path(file));
        if file.is_opaque() {
            put!(out, " {}", labels::binary_sizes(file));
        } else if file.error.is_none() {
            put!(out, " {}", counts(file.additions, file.deletions, palette));
        }
        let mut notes = labels::notes(file);
        // The table has no badges, and here the counts don't stand in for one.
        if file.additions + file.deletions == 0 && file.paths().both().is_none() {
            notes.insert(0, labels::badge(file).to_lowercase());
        }
        put!(out, "{}\n", bracketed(&notes, palette));
    }
    for note in labels::recompressed(report).into_iter().chain(labels::left_out(report)) {
        put!(out, "{:width$}  {}\n", "", palette.note.paint(note));
    }
}

fn file_section(file: &FileChange, diff: &FileDiff, style: &Style, palette: &Palette) -> Vec<u8> {
    let mut out = Vec::with_capacity(256 + 160 * file.lines_left().min(1 << 16) as usize);
    let ink = match file.excerpt_status() {
        Status::Added => &palette.added,
        Status::Removed => &palette.removed,
        Status::Modified | Status::Renamed => &palette.note,
    };
    let (mut name, mut notes) = (labels::path(file), labels::notes(file));
    if let Some(excerpt) = &file.excerpt {
        notes.insert(0, std::mem::replace(&mut name, visible(&excerpt.name)));
    }
    let (name, badge) = (palette.heading.paint(name), ink.paint(labels::badge(file)));
    put!(&mut out, "\n{name} {badge}{}\n", bracketed(&notes, palette));
    match labels::instead_of_hunks(file) {
        Some(reason) => put!(&mut out, "{}\n", palette.faint.paint(format!("({reason})"))),
        None => hunks::draw(&mut out, file, diff, style, palette),
    }
    // It may be kept for a while, and the room that it grew through can serve the next file.
    out.as_slice().to_vec()
}
