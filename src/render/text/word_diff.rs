//! `--word-diff`, laid out as git lays it out.

use std::ops::Range;

use super::paint::Palette;
use crate::diff::hunks::{Hunk, Line, LineKind};
use crate::diff::text::diff_tokens;
use crate::limits;
use crate::pair::Pair;
use crate::render::put;
use crate::report::Edit;
use crate::text::is_space;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WordDiff {
    /// `[-old-]{+new+}`
    Plain,
    /// Colour alone.
    Color,
    /// Each stretch on a line of its own, with `~` for a newline.
    Porcelain,
}

pub fn draw(out: &mut Vec<u8>, hunk: &Hunk, mode: WordDiff, palette: &Palette) {
    let mut writer = Writer { out, mode, palette };
    let is_context = |line: &Line| !line.kind.is_change();
    for run in hunk.lines.chunk_by(|a, b| !is_context(a) && !is_context(b)) {
        if is_context(&run[0]) {
            writer.context_line(run[0].text);
            continue;
        }
        let texts = Pair::new(LineKind::Removed, LineKind::Added).map(|kind| {
            let lines = run.iter().filter(|line| line.kind == kind);
            lines.flat_map(|line| [line.text, b"\n"]).collect::<Vec<_>>().concat()
        });
        writer.change(texts.as_ref().map(Vec::as_slice));
    }
}

/// The ranges of the runs between white space.
fn words(text: &[u8]) -> Vec<Range<usize>> {
    let mut words = Vec::new();
    let mut start = 0;
    for run in text.chunk_by(|&a, &b| is_space(a) == is_space(b)) {
        if !is_space(run[0]) {
            words.push(start..start + run.len());
        }
        start += run.len();
    }
    words
}

struct Writer<'a> {
    out: &'a mut Vec<u8>,
    mode: WordDiff,
    palette: &'a Palette,
}

impl Writer<'_> {
    fn context_line(&mut self, text: &[u8]) {
        let is_porcelain = self.mode == WordDiff::Porcelain;
        if is_porcelain {
            self.out.push(b' ');
        }
        self.palette.plain.push(self.out, text);
        put!(self.out, "{}", if is_porcelain { "\n~\n" } else { "\n" });
    }

    /// The new text, with removed words put in where they stood.
    fn change(&mut self, texts: Pair<&[u8]>) {
        if texts.new.is_empty() {
            return self.stretch(texts.old, LineKind::Removed);
        }
        let words = texts.map(words);
        let edits = if words.old.len().max(words.new.len()) > limits::EXACT_DIFF_LINES {
            vec![Edit::new(0..words.old.len() as u32, 0..words.new.len() as u32)]
        } else {
            diff_tokens(Pair::from_fn(|side| {
                words[side].iter().map(move |word| &texts[side][word.clone()])
            }))
        };
        let mut written = 0;
        for edit in edits {
            let (old, new) = (span(&words.old, edit.old), span(&words.new, edit.new));
            self.stretch(&texts.new[written..new.start], LineKind::Context);
            self.stretch(&texts.old[old], LineKind::Removed);
            written = new.end;
            self.stretch(&texts.new[new], LineKind::Added);
        }
        self.stretch(&texts.new[written..], LineKind::Context);
    }

    fn stretch(&mut self, text: &[u8], kind: LineKind) {
        let (ink, brackets) = match kind {
            LineKind::Removed => (&self.palette.removed, ["[-", "-]"]),
            LineKind::Added => (&self.palette.added, ["{+", "+}"]),
            _ => (&self.palette.plain, ["", ""]),
        };
        let is_porcelain = self.mode == WordDiff::Porcelain;
        let sign = [kind.sign()];
        let [open, close]: [&[u8]; 2] = match self.mode {
            WordDiff::Plain => brackets.map(str::as_bytes),
            WordDiff::Color => [b"", b""],
            WordDiff::Porcelain => [&sign, b""],
        };
        for (index, piece) in text.split(|&b| b == b'\n').enumerate() {
            if index > 0 {
                put!(self.out, "{}", if is_porcelain { "~\n" } else { "\n" });
            }
            if !piece.is_empty() {
                ink.push(self.out, &[open, piece, close].concat());
                if is_porcelain {
                    self.out.push(b'\n');
                }
            }
        }
    }
}

/// The bytes of a run of words. An empty run sits at the end of the word before it.
fn span(words: &[Range<usize>], run: Range<u32>) -> Range<usize> {
    let end = run.end.checked_sub(1).map_or(0, |last| words[last as usize].end);
    if run.is_empty() { end..end } else { words[run.start as usize].start..end }
}
