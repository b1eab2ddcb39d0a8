//! Unified hunks.

use super::paint::Palette;
use super::{Style, clip, side_by_side, word_diff};
use crate::diff::hunks::{FileDiff, Hunk};
use crate::render::{labels, marks, put};
use crate::report::FileChange;
use crate::text::escape;

pub fn draw(
    out: &mut Vec<u8>,
    file: &FileChange,
    diff: &FileDiff,
    style: &Style,
    palette: &Palette,
) {
    let is_decorated = style.color
        || style.line_numbers
        || style.terminal_width.is_some()
        || style.side_by_side.is_some()
        || style.word_diff.is_some();
    if !is_decorated && file.folded_lines == 0 && file.structure.is_none() {
        return draw_bare(out, diff, palette);
    }
    let last_change = file.edits.last().map_or(0, |edit| edit.old.end.max(edit.new.end));
    // One digit to spare for the context after the last change.
    let number_width = (last_change.to_string().len() + 1).max(4);
    let mut clipped = false;
    let mut hunks: Box<dyn Iterator<Item = Hunk>> = match file.has_folds() {
        false => Box::new(diff.hunks()),
        true => Box::new(diff.unfolded_hunks().into_iter()),
    };
    let Some(first) = hunks.next() else {
        return put!(
            out,
            "{}\n",
            palette.faint.paint("(its changed code is shown where it moved to)")
        );
    };
    // A file that one side lacks needs only one column, unless code has moved into it.
    let columns = style
        .side_by_side
        .filter(|_| file.paths().both().is_some() || !file.moved_diffs().is_empty());
    for hunk in std::iter::once(first).chain(hunks) {
        header(out, &hunk, palette);
        if let Some(mode) = style.word_diff {
            word_diff::draw(out, &hunk, mode, palette);
            continue;
        }
        if let Some(width) = columns {
            clipped |= side_by_side::draw(out, &hunk, width, style, palette);
            continue;
        }
        let words = if style.color {
            marks::changed_words(&hunk.lines, &marks::partners(&hunk.lines))
        } else {
            Vec::new()
        };
        let clips =
            if style.terminal_width.is_some() { clip::plan(&hunk.lines) } else { Vec::new() };
        clipped |= !clips.is_empty();
        for (index, line) in hunk.lines.iter().enumerate() {
            if style.line_numbers {
                palette.faint.push(out, labels::line_numbers(line, number_width).as_bytes());
            }
            let (ink, word_ink) = palette.of_line(line.kind);
            if let Some(Some(shown)) = clips.get(index) {
                ink.push(out, &[line.kind.sign()]);
                clip::draw(out, line.text, shown, ink, palette);
            } else if let Some(words) = words.get(index) {
                ink.push(out, &[line.kind.sign()]);
                for (piece, marked) in marks::split(line.text, words) {
                    let ink = if marked { word_ink } else { ink };
                    ink.push(out, piece);
                }
            } else {
                out.push(line.kind.sign());
                escape::push_visible(out, line.text);
            }
            out.push(b'\n');
            if line.missing_newline {
                put!(out, "{}\n", palette.faint.paint(labels::NO_NEWLINE));
            }
        }
    }
    if clipped {
        let note = "(long lines are clipped to their changed part; pipe the output or use -o to get them whole)";
        put!(out, "{}\n", palette.faint.paint(note));
    }
}

/// Only signs and text, as a pipe gets them. Most runs of lines can then be copied as they are.
fn draw_bare(out: &mut Vec<u8>, diff: &FileDiff, palette: &Palette) {
    for (hunk, runs) in diff.hunks_as_runs() {
        header(out, &hunk, palette);
        runs.for_each(|run| {
            let is_plain = escape::are_plain_lines(run.bytes());
            for line in run.lines() {
                out.push(run.kind.sign());
                let text = line.strip_suffix(b"\n");
                if is_plain && text.is_some() {
                    out.extend_from_slice(line);
                    continue;
                }
                escape::push_visible(out, text.unwrap_or(line));
                out.push(b'\n');
                if text.is_none() {
                    put!(out, "{}\n", labels::NO_NEWLINE);
                }
            }
        });
    }
}

fn header(out: &mut Vec<u8>, hunk: &Hunk, palette: &Palette) {
    palette.range.push(out, labels::hunk_range(hunk).as_bytes());
    if !hunk.section.is_empty() {
        out.push(b' ');
        escape::push_visible(out, hunk.section.as_bytes());
    }
    out.push(b'\n');
}
