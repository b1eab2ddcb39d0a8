//! Cuts a minified line down to what a terminal can usefully show.

use std::ops::Range;

use super::paint::{Ink, Palette};
use crate::diff::hunks::{Line, LineKind};
use crate::diff::text::words;
use crate::limits;
use crate::pair::Pair;
use crate::render::{marks, put};

/// Unchanged bytes kept on each side of the change.
const MARGIN: usize = 60;
/// Changed bytes kept at each end of a long change.
const END: usize = 240;

/// For each overlong line, the stretch that holds its changes. Empty if no line is overlong.
pub fn plan(lines: &[Line]) -> Vec<Option<Range<usize>>> {
    let is_long = |line: &Line| line.text.len() > limits::TERMINAL_LINE;
    if !lines.iter().any(is_long) {
        return Vec::new();
    }
    let changed = |(line, partner): (&Line, Option<usize>)| {
        if !is_long(line) {
            return None;
        }
        Some(match partner {
            Some(partner) => words::changed_stretch(Pair::new(line.text, lines[partner].text)).old,
            None if line.kind == LineKind::Context => 0..0,
            None => 0..line.text.len(),
        })
    };
    lines.iter().zip(marks::partners(lines)).map(changed).collect()
}

pub fn draw(out: &mut Vec<u8>, text: &[u8], changed: &Range<usize>, ink: &Ink, palette: &Palette) {
    let gap = |out: &mut Vec<u8>, bytes: usize, ink: &Ink, kind: &str| {
        if bytes > 0 {
            put!(out, "{}", ink.paint(format!("[… {bytes} {kind} …]")));
        }
    };
    let start = character_start(text, changed.start.saturating_sub(MARGIN));
    let end = character_start(text, (changed.end + MARGIN).min(text.len()));
    gap(out, start, &palette.faint, "unchanged bytes");
    if changed.len() > 3 * END {
        let [from, to] =
            [changed.start + END, changed.end - END].map(|at| character_start(text, at));
        ink.push(out, &text[start..from]);
        gap(out, to - from, &palette.note, "bytes that may hold changes");
        ink.push(out, &text[to..end]);
    } else {
        ink.push(out, &text[start..end]);
    }
    gap(out, text.len() - end, &palette.faint, "unchanged bytes");
}

fn character_start(text: &[u8], at: usize) -> usize {
    let continues = |&index: &usize| text.get(index).is_some_and(|byte| byte & 0xC0 == 0x80);
    (at.saturating_sub(3)..=at).rev().find(|index| !continues(index)).unwrap_or(at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_line_over_the_limit_is_clipped() {
        let text = [b'a'; limits::TERMINAL_LINE + 1];
        let added = |text| Line {
            kind: LineKind::Added,
            old_number: None,
            new_number: Some(1),
            text,
            missing_newline: false,
            folded: false,
        };
        assert_eq!(plan(&[added(&text[1..])]), []);
        assert_eq!(plan(&[added(&text[1..]), added(&text)]), [None, Some(0..2001)]);
    }

    #[test]
    fn a_long_change_keeps_both_ends() {
        let (mut out, palette) = (Vec::new(), Palette::new(false));
        draw(&mut out, &[b'a'; 3000], &(1000..2000), &palette.plain, &palette);
        let expected = format!(
            "{1}{0}[… 520 bytes that may hold changes …]{0}{1}",
            "a".repeat(300),
            "[… 940 unchanged bytes …]"
        );
        assert_eq!(String::from_utf8(out), Ok(expected));
    }
}
