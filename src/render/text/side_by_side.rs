//! A hunk in two columns: the old lines at the left, and the new at the right.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use super::paint::Palette;
use super::{Style, clip};
use crate::diff::hunks::{Hunk, Line, LineKind};
use crate::pair::{Pair, Side};
use crate::render::{labels, marks, put};
use crate::text::escape::visible_line;

const TAB_STOP: usize = 4;
/// A column's text never gets less room than this, however narrow the terminal.
const NARROWEST: usize = 10;

/// One screen line of a column.
#[derive(Default)]
struct Cell {
    painted: String,
    width: usize,
}

/// A long line goes on in the rows below. Says whether any was too long even for that.
pub fn draw(
    out: &mut Vec<u8>,
    hunk: &Hunk,
    width: usize,
    style: &Style,
    palette: &Palette,
) -> bool {
    let lines = &hunk.lines[..];
    let partners = marks::partners(lines);
    let words = marks::changed_words(lines, &partners);
    let clips = if style.terminal_width.is_some() { clip::plan(lines) } else { Vec::new() };
    let last = (hunk.old_start + hunk.old_lines).max(hunk.new_start + hunk.new_lines);
    let digits = last.to_string().len().max(3);
    // Each column has its number, a space and a sign before its text, and a bar is between them.
    let room = (width.saturating_sub(1) / 2).saturating_sub(digits + 2).max(NARROWEST);

    for row in rows(lines, &partners) {
        let cells = row.map(|at| match at.map(|at| (at, clips.get(at))) {
            Some((at, Some(Some(shown)))) => {
                let (mut text, plain) = (Vec::new(), Palette::new(false));
                clip::draw(&mut text, lines[at].text, shown, &plain.plain, &plain);
                wrap(&Line { text: &text, ..lines[at] }, &[], room, palette)
            }
            Some((at, _)) => wrap(&lines[at], &words[at], room, palette),
            None => Vec::new(),
        });
        for depth in 0..cells.old.len().max(cells.new.len()) {
            let [left, right] = Side::BOTH.map(|side| {
                let Some((at, cell)) = row[side].zip(cells[side].get(depth)) else {
                    return (String::new(), 0);
                };
                let number = lines[at].numbers()[side].filter(|_| depth == 0);
                let number = palette.faint.paint(format!(
                    "{:>digits$}",
                    number.map_or(String::new(), |it| it.to_string())
                ));
                let sign = if depth == 0 { char::from(lines[at].kind.sign()) } else { '…' };
                let sign = palette.of_line(lines[at].kind).0.paint(sign);
                (format!("{number} {sign}{}", cell.painted), digits + 2 + cell.width)
            });
            let gap = (digits + 2 + room).saturating_sub(left.1);
            let text = format!("{}{:gap$}{}{}", left.0, "", palette.faint.paint('│'), right.0);
            put!(out, "{text}\n");
        }
    }
    !clips.is_empty()
}

/// The places of the lines that stand beside each other.
fn rows(lines: &[Line], partners: &[Option<usize>]) -> Vec<Pair<Option<usize>>> {
    let mut rows = Vec::new();
    let mut start = 0;
    for run in lines.chunk_by(|a, b| a.kind.is_change() && b.kind.is_change()) {
        let all = start..start + run.len();
        start = all.end;
        match run[0].kind {
            LineKind::Context | LineKind::Folded => {
                rows.push(run[0].numbers().map(|number| number.and(Some(all.start))));
            }
            LineKind::Removed | LineKind::Added => {
                let of = |kind| all.clone().filter(move |&at| lines[at].kind == kind).peekable();
                let (mut old, mut new) = (of(LineKind::Removed), of(LineKind::Added));
                while old.peek().or(new.peek()).is_some() {
                    let lone =
                        [&mut old, &mut new].map(|it| it.next_if(|&at| partners[at].is_none()));
                    rows.push(match lone {
                        [None, None] => Pair::new(old.next(), new.next()),
                        [old, new] => Pair::new(old, new),
                    });
                }
            }
        }
    }
    rows
}

fn wrap(line: &Line, words: &[Range<usize>], room: usize, palette: &Palette) -> Vec<Cell> {
    let (ink, word_ink) = palette.of_line(line.kind);
    let mut cells = vec![Cell::default()];
    let mut add = |text: &str, ink: &super::paint::Ink| {
        let mut stretch = String::new();
        let mut cell = cells.pop().unwrap_or_default();
        for character in text.chars() {
            let (character, times) = match character {
                '\t' => (' ', TAB_STOP - cell.width % TAB_STOP),
                other => (other, 1),
            };
            for width in std::iter::repeat_n(character.width().unwrap_or(0), times) {
                if cell.width + width > room {
                    cell.painted += &ink.paint(std::mem::take(&mut stretch));
                    cells.push(std::mem::take(&mut cell));
                }
                stretch.push(character);
                cell.width += width;
            }
        }
        cell.painted += &ink.paint(stretch);
        cells.push(cell);
    };
    for (piece, is_marked) in marks::split(line.text, words) {
        add(&visible_line(piece), if is_marked { word_ink } else { ink });
    }
    if line.missing_newline {
        add(&format!(" {}", labels::NO_NEWLINE), &palette.faint);
    }
    cells
}
