//! A file's hunks in the compact form that templates/review/lines.js reads.
//!
//! A hunk starts with its `@@` line. Each of its lines is a sign, `0` plus its flags, and its text.
//! A last `@@` line, with no closing `@@`, gives the ends of both texts. After `>0` comes a note on
//! where the changed lines that follow moved to or from, which is empty if they didn't.
//!
//! The wheel's controls are spelled out, which frees the bytes from `STYLE` up to switch styles.
//! `SPELLED` comes before each such spelling, so that a copy can hold the character itself.

use std::io::Write;
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use toml_parser::lexer::TokenKind;

use super::folds;
use crate::diff::hunks::{FileDiff, Line};
use crate::error::{Error, Result};
use crate::pair::{Pair, Side};
use crate::render::{labels, marks, put};
use crate::report::{FileChange, Transform};
use crate::text::{Color, Colored, escape};
use crate::{limits, python};

// The other flags come from `folds`.
/// The nth such removed line of a change became its nth such added line.
const PAIRED: u8 = 2;
const NO_NEWLINE: u8 = 4;
/// A style byte is this, plus twice the colour, plus 1 inside a changed word.
const STYLE: u8 = 0x10;
const SPELLED: u8 = 0x01;

pub fn pack(bytes: &[u8]) -> Result<String> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(5));
    encoder
        .write_all(bytes)
        .and_then(|()| encoder.finish())
        .map(|packed| STANDARD.encode(packed))
        .map_err(Error::from_writer)
}

/// Writes the lines of one file.
pub struct Packer<'a> {
    file: &'a FileChange,
    diff: &'a FileDiff<'a>,
    colors: Pair<Vec<Colored>>,
}

impl<'a> Packer<'a> {
    pub fn new(file: &'a FileChange, diff: &'a FileDiff<'a>) -> Self {
        let colors = Pair::from_fn(|side| colors(&file.path, file.transform, diff.text(side)));
        Self { file, diff, colors }
    }

    /// `move_note` says where a changed line's definition moved to or from, if it did.
    pub fn hunks(&self, move_note: impl Fn(Side, u32) -> String) -> Vec<u8> {
        let mut out = Vec::new();
        let mut last_note = String::new();
        for hunk in self.diff.hunks() {
            put!(&mut out, "{} {}\n", labels::hunk_range(&hunk), escape::visible(hunk.section));
            let partners = marks::partners(&hunk.lines);
            let words = marks::changed_words(&hunk.lines, &partners);
            for (at, line) in hunk.lines.iter().enumerate() {
                let mut flags = if partners[at].is_some() { PAIRED } else { 0 };
                if line.kind.is_change() {
                    let (side, index) = line.place();
                    flags |= folds::flags(self.file, side, index);
                    let note = move_note(side, index);
                    if note != last_note {
                        put!(&mut out, ">0{note}\n");
                        last_note = note;
                    }
                }
                self.push_line(&mut out, line, flags, &words[at]);
            }
        }
        // Outside an excerpt, the two sides need not be the same.
        if self.file.excerpt.is_none() {
            let ends = Pair::from_fn(|side| self.diff.line_count(side));
            put!(&mut out, "@@ -{},0 +{},0\n", ends.old, ends.new);
        }
        out
    }

    pub fn lines_outside_hunks(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.diff.lines_outside_hunks().for_each(|line| self.push_line(&mut out, &line, 0, &[]));
        out
    }

    fn push_line(&self, out: &mut Vec<u8>, line: &Line, flags: u8, words: &[Range<usize>]) {
        let ending = if line.missing_newline { NO_NEWLINE } else { 0 };
        out.extend([line.kind.sign(), b'0' + (flags | ending)]);
        let (side, index) = line.place();
        styled(out, line.text, self.diff.line_start(side, index), &self.colors[side], words);
        out.push(b'\n');
    }
}

/// `colors` are ranges of the whole text, in which the line starts at `start`.
fn styled(
    out: &mut Vec<u8>,
    line: &[u8],
    start: usize,
    colors: &[Colored],
    marks: &[Range<usize>],
) {
    let mut colors =
        colors[colors.partition_point(|(range, _)| range.end <= start)..].iter().peekable();
    let (mut at, mut current) = (start, STYLE);
    for (mut piece, is_marked) in marks::split(line, marks) {
        while !piece.is_empty() {
            while colors.next_if(|(range, _)| range.end <= at).is_some() {}
            let (end, color) = match colors.peek() {
                Some((range, color)) if range.start <= at => (range.end, *color as u8),
                next => (next.map_or(usize::MAX, |(range, _)| range.start), 0),
            };
            let (run, rest) = piece.split_at(piece.len().min(end - at));
            let style = STYLE + 2 * color + u8::from(is_marked);
            if style != current {
                out.push(style);
                current = style;
            }
            push_spelled(out, run);
            piece = rest;
            at += run.len();
        }
    }
}

fn push_spelled(out: &mut Vec<u8>, text: &[u8]) {
    let start = out.len();
    escape::push_visible(out, text);
    // A spelling is longer than its character.
    if out.len() - start == text.len() {
        return;
    }
    out.truncate(start);
    for character in escape::utf8(text).chars() {
        let (at, mut buffer) = (out.len(), [0; 4]);
        let bytes = character.encode_utf8(&mut buffer).as_bytes();
        escape::push_visible(out, bytes);
        if out.len() - at != bytes.len() {
            out.insert(at, SPELLED);
        }
    }
}

fn colors(path: &str, transform: Option<Transform>, text: &[u8]) -> Vec<Colored> {
    let is_minified = |line: &[u8]| line.len() > limits::WORD_DIFF_LINE;
    if text.len() > limits::COLORED_SIZE || text.split(|&byte| byte == b'\n').any(is_minified) {
        return Vec::new();
    }
    let Ok(text) = std::str::from_utf8(text) else { return Vec::new() };
    let extension = match transform {
        Some(Transform::PrettyJson | Transform::GunzipPrettyJson) => Some("json"),
        _ => path.trim_end_matches(".gz").rsplit('.').next(),
    };
    match extension {
        Some("py" | "pyi" | "json") => python::colors(text),
        Some("toml") => toml_colors(text),
        _ => Vec::new(),
    }
}

fn toml_colors(text: &str) -> Vec<Colored> {
    let colored = toml_parser::Source::new(text).lex().filter_map(|token| {
        let range = token.span().start()..token.span().end();
        let color = match token.kind() {
            TokenKind::Comment => Color::Comment,
            TokenKind::BasicString
            | TokenKind::LiteralString
            | TokenKind::MlBasicString
            | TokenKind::MlLiteralString => Color::String,
            TokenKind::Atom if matches!(text.as_bytes()[range.clone()], [b'0'..=b'9', ..]) => {
                Color::Constant
            }
            TokenKind::Atom if matches!(&text[range.clone()], "true" | "false") => Color::Constant,
            TokenKind::Atom => Color::Definition,
            _ => return None,
        };
        Some((range, color))
    });
    colored.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_or_minified_file_gets_no_colours() {
        let comment = |bytes: usize| "#".repeat(bytes - 1) + "\n";
        let count = |text: &str| colors("a.toml", None, text.as_bytes()).len();
        let largest = comment(1024).repeat(limits::COLORED_SIZE / 1024);
        assert_eq!(count(&largest), 2048);
        assert_eq!(count(&(largest + "\n")), 0);
        assert_eq!(count(&comment(limits::WORD_DIFF_LINE + 1)), 1);
        assert_eq!(count(&comment(limits::WORD_DIFF_LINE + 2)), 0);
    }

    #[test]
    fn a_style_byte_is_written_at_each_switch_and_cannot_be_forged() {
        let mut out = Vec::new();
        styled(&mut out, b"if a\x10b", 10, &[(10..12, Color::Keyword)], &[1..2, 3..4]);
        assert_eq!(out, b"\x12i\x13f\x10 \x11a\x10\x01^Pb");
    }

    #[test]
    fn a_spelled_character_differs_from_the_same_letters() {
        let mut out = Vec::new();
        push_spelled(&mut out, "^M é\u{202E}\x01\r".as_bytes());
        assert_eq!(out, "^M é\x01<U+202E>\x01^A\x01^M".as_bytes());
    }
}
