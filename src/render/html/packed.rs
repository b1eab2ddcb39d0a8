//! A file's hunks in the compact form that templates/review/lines.js reads.
//!
//! A hunk starts with its `@@` line. Each other line is its sign, a digit of flags, and its text.
//! The wheel's controls are spelled out, which frees the bytes from `STYLE` up to switch styles.

use std::io::Write;
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use toml_parser::lexer::TokenKind;

use crate::error::{Error, Result};
use crate::hunks::FileDiff;
use crate::pair::{Pair, Side};
use crate::render::{labels, marks, put};
use crate::report::{FileChange, Transform};
use crate::text::{Color, Colored, escape};
use crate::{limits, python};

const FOLDED: u8 = 1;
/// The nth such removed line of a change became its nth such added line.
const PAIRED: u8 = 2;
const NO_NEWLINE: u8 = 4;
/// Plus twice the colour, plus 1 inside a changed word.
const STYLE: u8 = 0x10;

pub fn pack(bytes: &[u8]) -> Result<String> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(5));
    encoder
        .write_all(bytes)
        .and_then(|()| encoder.finish())
        .map(|packed| STANDARD.encode(packed))
        .map_err(Error::from_writer)
}

pub fn lines(file: &FileChange, diff: &FileDiff) -> Vec<u8> {
    let colors = Pair::from_fn(|side| colors(file, diff.text(side)));
    let mut out = Vec::new();
    for hunk in diff.hunks() {
        put!(&mut out, "{} {}\n", labels::hunk_range(&hunk), escape::visible(hunk.section));
        let partners = marks::partners(&hunk.lines);
        let words = marks::changed_words(&hunk.lines, &partners);
        for (index, line) in hunk.lines.iter().enumerate() {
            let flags = [
                (line.folded, FOLDED),
                (partners[index].is_some(), PAIRED),
                (line.missing_newline, NO_NEWLINE),
            ];
            out.extend([
                line.kind.sign(),
                b'0' + flags.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag).sum::<u8>(),
            ]);
            let (side, number) = line
                .new_number
                .map_or((Side::Old, line.old_number), |number| (Side::New, Some(number)));
            styled(
                &mut out,
                line.text,
                diff.line_start(side, number.unwrap_or(1)),
                &colors[side],
                &words[index],
            );
            out.push(b'\n');
        }
    }
    out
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
            out.extend((std::mem::replace(&mut current, style) != style).then_some(style));
            escape::push_visible(out, run);
            (piece, at) = (rest, at + run.len());
        }
    }
}

fn colors(file: &FileChange, text: &[u8]) -> Vec<Colored> {
    let is_short = text.len() <= limits::COLORED_SIZE
        && text.split(|&byte| byte == b'\n').all(|line| line.len() <= limits::WORD_DIFF_LINE);
    let Some(text) = is_short.then(|| std::str::from_utf8(text).ok()).flatten() else {
        return Vec::new();
    };
    match file.path.trim_end_matches(".gz").rsplit('.').next() {
        _ if matches!(
            file.transform,
            Some(Transform::PrettyJson | Transform::GunzipPrettyJson)
        ) =>
        {
            python::colors(text)
        }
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
