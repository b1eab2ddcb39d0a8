//! The edits that turn one line into another, each wide enough to mean something on its own.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;
use memchr::memmem;

use crate::diff::text::words::{self, is_word_byte};
use crate::pair::{Pair, Side};
use crate::report::RewriteKind;
use crate::text::without_line_ending;

/// A longer edit is prose or data, not a rename.
pub const LONGEST_EDIT: usize = 120;
const REMEMBERED_PAIRS: usize = 4096;

static COPYRIGHT: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new(b"opyright"));

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LineEdit<'a> {
    pub kind: RewriteKind,
    pub texts: Pair<Option<&'a [u8]>>,
}

type Span = Pair<Range<usize>>;

/// What two lines show without their neighbours.
struct Reading<'a> {
    /// Each with whether it is at an end of the line, where filling a paragraph again moves words.
    edits: Vec<(LineEdit<'a>, bool)>,
    is_blocked: bool,
}

/// Finds the edits in one file. Generated code repeats its lines, so each pair is read once.
pub struct Finder<'a> {
    versions: Pair<&'a str>,
    known: HashMap<(&'a [u8], &'a [u8]), Reading<'a>>,
}

impl<'a> Finder<'a> {
    pub fn new(versions: Pair<&'a str>) -> Self {
        Self { versions, known: HashMap::default() }
    }

    /// The edits between two lines of one change that could fold, and whether others never can.
    pub fn between(
        &mut self,
        block: Pair<&[&'a [u8]]>,
        at: Pair<usize>,
    ) -> (Vec<LineEdit<'a>>, bool) {
        if self.known.len() == REMEMBERED_PAIRS {
            self.known.clear();
        }
        let lines = Pair::from_fn(|side| block[side][at[side]]);
        let reading =
            self.known.entry((lines.old, lines.new)).or_insert_with(|| read(lines, self.versions));
        let kept = reading.edits.iter().filter(|(edit, is_at_edge)| {
            !(*is_at_edge && is_rewrapped(edit.texts.map(Option::unwrap_or_default), block, at))
        });
        let edits: Vec<_> = kept.map(|&(edit, _)| edit).collect();
        let is_blocked = reading.is_blocked || edits.len() < reading.edits.len();
        (edits, is_blocked)
    }
}

fn read<'a>(whole: Pair<&'a [u8]>, versions: Pair<&'a str>) -> Reading<'a> {
    let edit = |kind, texts: Pair<&'a [u8]>| LineEdit { kind, texts: texts.map(Some) };
    let lines = whole.map(without_line_ending);
    let endings = Pair::from_fn(|side| &whole[side][lines[side].len()..]);
    let mut is_blocked = endings.old.is_empty() != endings.new.is_empty();
    let mut edits = Vec::new();
    if endings.old != endings.new && !is_blocked {
        edits.push((edit(RewriteKind::LineEnding, endings), false));
    }
    if lines.old == lines.new {
        return Reading { edits, is_blocked };
    }
    if is_version_bump(lines, versions) {
        edits.push((edit(RewriteKind::Version, versions.map(str::as_bytes)), false));
        return Reading { edits, is_blocked };
    }
    let is_remark = lines
        .into_iter()
        .all(|line| line.trim_ascii_start().starts_with(b"# ") || COPYRIGHT.find(line).is_some());
    for span in spans(lines) {
        let texts = Pair::from_fn(|side| &lines[side][span[side].clone()]);
        let has_word = |text: &[u8]| text.iter().any(u8::is_ascii_alphanumeric);
        let is_at_edge =
            !has_word(&lines.old[..span.old.start]) || !has_word(&lines.old[span.old.end..]);
        if can_fold(texts, span.old.start == 0, is_remark) {
            edits.push((edit(RewriteKind::Token, texts), is_at_edge));
        } else {
            is_blocked = true;
        }
    }
    Reading { edits, is_blocked }
}

fn is_version_bump(lines: Pair<&[u8]>, versions: Pair<&str>) -> bool {
    let fits = lines.old.len() + versions.new.len() == lines.new.len() + versions.old.len();
    if versions.old.is_empty() || !fits {
        return false;
    }
    let Some(at) = memmem::find(lines.old, versions.old.as_bytes()) else { return false };
    let (before, after) = (&lines.old[..at], &lines.old[at + versions.old.len()..]);
    let is_whole = !matches!(before, [.., b'0'..=b'9' | b'.'])
        && !matches!(after, [b'.', b'0'..=b'9', ..])
        && !after.first().is_some_and(u8::is_ascii_alphanumeric);
    // After an operator it is a bound on something, perhaps another project.
    let operator = before
        .iter()
        .rposition(|byte| !b" '\"(".contains(byte))
        .map_or(&[][..], |at| &before[..=at]);
    let is_bound =
        matches!(operator, [.., b'<' | b'>'] | [.., b'<' | b'>' | b'=' | b'!' | b'~', b'=']);
    // 1.5 could be any number, so a version that short must be called one.
    let is_named = versions.old.parse::<f64>().is_err()
        || memmem::find(&before.to_ascii_lowercase(), b"version").is_some();
    is_whole
        && !is_bound
        && is_named
        && lines.new == [before, versions.new.as_bytes(), after].concat()
}

/// The changed spans. Two that belong to one phrase are joined.
fn spans(lines: Pair<&[u8]>) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for change in words::changes(lines) {
        match spans.last_mut() {
            Some(last) if is_one_phrase(lines, last, &change) => extend(last, &change),
            _ => spans.push(change),
        }
    }
    for index in 0..spans.len() {
        let from = index.checked_sub(1).map_or(0, |before| spans[before].old.end);
        let to = spans.get(index + 1).map_or(lines.old.len(), |after| after.old.start);
        anchor(&mut spans[index], lines, from..to);
    }
    spans
}

/// Whether only blanks lie between two spans, or a few words of a sentence that was reworded.
fn is_one_phrase(lines: Pair<&[u8]>, first: &Span, second: &Span) -> bool {
    let gap = &lines.old[first.old.end..second.old.start];
    let is_prose = |span: &Span| {
        Side::BOTH.iter().any(|&side| lines[side][span[side].clone()].trim_ascii().contains(&b' '))
    };
    let is_few_words =
        gap.iter().all(|&b| b == b' ' || is_word_byte(b)) && words_of(gap).count() <= 4;
    gap.trim_ascii().is_empty() || (is_few_words && (is_prose(first) || is_prose(second)))
}

fn extend(span: &mut Span, later: &Span) {
    (span.old.end, span.new.end) = (later.old.end, later.new.end);
}

/// Widens a bare insertion or deletion by the token that it attaches to, within the old line's
/// `room`. `str` → `builtins.str` says where the text goes, and `builtins.` alone does not.
fn anchor(span: &mut Span, lines: Pair<&[u8]>, room: Range<usize>) {
    let text = match (span.old.is_empty(), span.new.is_empty()) {
        (true, false) => &lines.new[span.new.clone()],
        (false, true) => &lines.old[span.old.clone()],
        _ => return,
    };
    let (before, after) =
        (&lines.old[room.start..span.old.start], &lines.old[span.old.end..room.end]);
    if !after.is_empty()
        && (is_word_byte(text[0]) || is_word_byte(after[0]) || before.trim_ascii().is_empty())
    {
        let width = through_first_word(words::tokens(after));
        (span.old.end, span.new.end) = (span.old.end + width, span.new.end + width);
    } else {
        let width = through_first_word(words::tokens(before).rev());
        (span.old.start, span.new.start) = (span.old.start - width, span.new.start - width);
    }
}

/// The bytes up to and with the first token that isn't blank.
fn through_first_word<'a>(mut tokens: impl Iterator<Item = &'a [u8]>) -> usize {
    let first = tokens.next().unwrap_or_default();
    if first.trim_ascii().is_empty() {
        first.len() + tokens.next().map_or(0, <[u8]>::len)
    } else {
        first.len()
    }
}

fn can_fold(texts: Pair<&[u8]>, starts_line: bool, is_remark: bool) -> bool {
    // Otherwise `str` → `Optional[str]` would vanish into two cryptic rewrites.
    let brackets = texts.map(|text| text.iter().filter(|byte| b"()[]{}".contains(byte)));
    // A change of depth moves code into or out of a block. Tabs for spaces does not.
    let indents = texts.map(|text| &text[..text.len() - text.trim_ascii_start().len()]);
    let width =
        |indent: &[u8]| indent.iter().map(|&byte| if byte == b'\t' { 4 } else { 1 }).sum::<usize>();
    let keeps_depth = !starts_line || width(indents.old) == width(indents.new);
    texts.into_iter().all(|text| (1..=LONGEST_EDIT).contains(&text.len()))
        && (is_remark || brackets.old.eq(brackets.new))
        && keeps_depth
        && !changes_a_value(texts, is_remark)
}

fn words_of(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| !is_word_byte(byte)).filter(|word| !word.is_empty())
}

/// The words that only this side of an edit has.
fn own_words(texts: Pair<&[u8]>, side: Side) -> impl Iterator<Item = &[u8]> {
    words_of(texts[side]).filter(move |word| !has_whole_word(texts[side.other()], word))
}

/// Searching for the word's first byte is much faster than splitting the text into words.
fn has_whole_word(text: &[u8], word: &[u8]) -> bool {
    let is_in_word = |at: usize| text.get(at).copied().is_some_and(is_word_byte);
    memchr::memchr_iter(word[0], text).any(|at| {
        text[at..].starts_with(word)
            && !is_in_word(at.wrapping_sub(1))
            && !is_in_word(at + word.len())
    })
}

/// A new value is news however often it occurs. A copyright year is not.
fn changes_a_value(texts: Pair<&[u8]>, is_remark: bool) -> bool {
    let is_year = |word: &[u8]| is_remark && matches!(word, [b'2', b'0', b'1'..=b'3', b'0'..=b'9']);
    let is_truth =
        |word: &[u8]| word.eq_ignore_ascii_case(b"true") || word.eq_ignore_ascii_case(b"false");
    texts
        .into_iter()
        .flat_map(words_of)
        .any(|word| is_truth(word) || (word[0].is_ascii_digit() && !is_year(word)))
}

/// Whether a word only moved to or from the next line, as when a paragraph is filled again.
fn is_rewrapped(texts: Pair<&[u8]>, block: Pair<&[&[u8]]>, at: Pair<usize>) -> bool {
    Side::BOTH.into_iter().any(|side| {
        let (lines, at) = (block[side.other()], at[side.other()]);
        let neighbours =
            || [at.wrapping_sub(1), at + 1].into_iter().filter_map(|index| lines.get(index));
        own_words(texts, side).any(|word| neighbours().any(|line| has_whole_word(line, word)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The edits that can fold, then `blocked` if any other can't. The release goes from 1.5 to 1.6.
    fn edits(old: &str, new: &str) -> String {
        let block = Pair::new([old.as_bytes()], [new.as_bytes()]);
        let block = block.as_ref().map(|lines| &lines[..]);
        let (edits, is_blocked) =
            Finder::new(Pair::new("1.5", "1.6")).between(block, Pair::new(0, 0));
        let mut parts = Vec::new();
        for edit in edits {
            let Pair { old, new } = edit.texts.map(|text| text.unwrap().escape_ascii());
            parts.push(format!("{:?} {old} → {new}", edit.kind));
        }
        if is_blocked {
            parts.push("blocked".to_owned());
        }
        parts.join(", ")
    }

    #[test]
    fn a_repeated_pair_of_lines_is_judged_among_its_own_neighbours() {
        let mut finder = Finder::new(Pair::default());
        for (neighbour, is_blocked) in
            [("unmoved moved_on", false), ("moved", true), ("other", false)]
        {
            let block = Pair::new(["text moved", "x"], ["text here", neighbour]);
            let block = block.map(|lines| lines.map(str::as_bytes));
            let found = finder.between(block.as_ref().map(|lines| &lines[..]), Pair::new(0, 0));
            assert_eq!((found.0.len(), found.1), (usize::from(!is_blocked), is_blocked));
        }
    }

    #[test]
    fn edits_between_two_lines() {
        for (old, new, expected) in [
            ("x = a(p, b)", "x = c(p, d)", "Token a → c, Token b → d"),
            ("x: str", "x: builtins.str", "Token str → builtins.str"),
            ("a\r\n", "a\n", r"LineEnding \r\n → \n"),
            ("version = '1.5'", "version = '1.6'", "Version 1.5 → 1.6"),
            ("# Copyright 2023", "# Copyright 2024", "Token 2023 → 2024"),
            ("a", "a\n", "blocked"),
            ("ratio = 1.5", "ratio = 1.6", "blocked"),
            ("version >= 1.5", "version >= 1.6", "blocked"),
            ("a(verify=True)", "b(verify=False)", "Token a → b, blocked"),
            ("x: str", "x: Optional[str]", "blocked"),
            ("    run()", "        run()", "blocked"),
        ] {
            assert_eq!(edits(old, new), expected, "{old:?} → {new:?}");
        }
    }
}
