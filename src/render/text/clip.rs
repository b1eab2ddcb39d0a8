//! Cuts a minified line down to what a terminal can usefully show.

use std::ops::Range;

use super::paint::{Ink, Palette};
use crate::limits;
use crate::render::{marks, put};
use crate::report::{Line, Pair};
use crate::text::words;

/// Unchanged bytes kept on each side of the change.
const MARGIN: usize = 60;
/// The most that is shown of one line.
const SHOWN: usize = 480;

/// For each overlong line, the bytes to show. Empty if the hunk has no such line.
pub fn plan(lines: &[Line]) -> Vec<Option<Range<usize>>> {
    let is_long = |line: &Line| line.text.len() > limits::TERMINAL_LINE;
    if !lines.iter().any(is_long) {
        return Vec::new();
    }
    let window = |(line, partner): (&Line, Option<usize>)| {
        let text = line.text;
        let changed = partner.map_or(0..text.len(), |partner| {
            words::changed_stretch(Pair::new(text, lines[partner].text)).old
        });
        let start = changed.start.saturating_sub(MARGIN);
        let end = (changed.end + MARGIN).min(start + SHOWN).min(text.len());
        is_long(line).then(|| character_start(text, start)..character_start(text, end))
    };
    lines.iter().zip(marks::partners(lines)).map(window).collect()
}

fn character_start(text: &[u8], at: usize) -> usize {
    let continues = |&index: &usize| text.get(index).is_some_and(|byte| byte & 0xC0 == 0x80);
    (at.saturating_sub(3)..=at).rev().find(|index| !continues(index)).unwrap_or(at)
}

pub fn draw(out: &mut Vec<u8>, text: &[u8], shown: &Range<usize>, ink: &Ink, palette: &Palette) {
    let gap = |out: &mut Vec<u8>, bytes: usize| {
        if bytes > 0 {
            put!(out, "{}", palette.faint.paint(format!("[… {bytes} bytes …]")));
        }
    };
    gap(out, shown.start);
    ink.push(out, &text[shown.clone()]);
    gap(out, text.len() - shown.end);
}
