//! Makes a wheel's text safe to show: nothing in it can move a cursor, reorder a line or hide.

use std::borrow::Cow;
use std::fmt::Write;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

/// Controls that change the order in which text is shown.
pub fn is_bidi_control(c: char) -> bool {
    matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

fn is_invisible(c: char) -> bool {
    // The two joiners and the two emoji selectors are left alone: ordinary text needs them.
    is_bidi_control(c)
        || matches!(
            c,
            '\u{80}'..='\u{9F}' | '\u{AD}' | '\u{61C}' | '\u{200B}' | '\u{200E}' | '\u{200F}'
        )
        || matches!(c, '\u{2028}' | '\u{2029}' | '\u{2060}'..='\u{2064}' | '\u{FEFF}')
        || matches!(c, '\u{34F}' | '\u{FE00}'..='\u{FE0D}' | '\u{E0000}'..='\u{E01EF}')
}

fn is_plain(text: &[u8]) -> bool {
    all_bytes(text, |b| matches!(b, b' '..=b'~') | (b == b'\t'))
}

/// Whether [`push_visible`] would leave each of these lines as it is.
pub fn are_plain_lines(text: &[u8]) -> bool {
    all_bytes(text, |b| matches!(b, b' '..=b'~') | (b == b'\t') | (b == b'\n'))
}

fn all_bytes(text: &[u8], test: impl Fn(u8) -> bool) -> bool {
    // No early exit, so that the loops are vectorised.
    let all = |bytes: &[u8]| bytes.iter().fold(true, |all, &byte| all & test(byte));
    match text.last_chunk::<16>() {
        // The last block overlaps the others, which leaves no bytes to test one by one.
        Some(last) => all(text.as_chunks::<16>().0.as_flattened()) & all(last),
        None => all(text),
    }
}

/// Appends a line with its controls spelled as `less` spells them, `^M` and `<U+202E>`, and with
/// invalid UTF-8 as `\xNN`. A tab stays.
pub fn push_visible(out: &mut Vec<u8>, line: &[u8]) {
    if is_plain(line) {
        out.extend_from_slice(line);
        return;
    }
    // A minified line can have one odd character in megabytes, so plain blocks are copied whole.
    let text = utf8(line);
    let mut rest = &*text;
    while !rest.is_empty() {
        let (block, later) = rest.split_at(rest.ceil_char_boundary(64));
        if is_plain(block.as_bytes()) {
            out.extend_from_slice(block.as_bytes());
        } else {
            out.extend_from_slice(spell_controls(block, |c| c == '\t').as_bytes());
        }
        rest = later;
    }
}

/// The text that [`push_visible`] would append.
pub fn visible_line(line: &[u8]) -> String {
    spell_controls(&utf8(line), |c| c == '\t')
}

/// A name or message on one line: here a tab is spelled out too.
pub fn visible(text: &str) -> String {
    spell_controls(text, |_| false)
}

fn spell_controls(text: &str, keep: impl Fn(char) -> bool) -> String {
    if all_bytes(text.as_bytes(), |b| matches!(b, b' '..=b'~')) {
        return text.to_owned();
    }
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_ascii_control() && !keep(c) {
            out.extend(['^', char::from(c as u8 ^ 0x40)]);
        } else if !c.is_ascii() && is_invisible(c) {
            let _ = write!(out, "<U+{:04X}>", u32::from(c));
        } else {
            out.push(c);
        }
    }
    out
}

/// The text itself, with `\xNN` for each byte that isn't UTF-8, so different bytes look different.
pub fn utf8(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text.into()
}

/// Where the runner of GitHub Actions starts to read a command's name: after `##[` anywhere, or
/// after `::` at the start of a line, behind any white space. A lone carriage return ends a line.
static WORKFLOW_COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    let markers = r"(?:##\[|((?:\A|[\r\n])[\s\u{FEFF}]*:):)(\p{Letter})";
    Regex::new(markers).expect("the pattern is valid")
});

pub fn has_workflow_command(text: &[u8]) -> bool {
    WORKFLOW_COMMAND.is_match(text)
}

/// The text with `:\:` for each such `::`, and with `bracket` for the bracket of each such `##[`.
pub fn without_workflow_commands<'a>(text: &'a [u8], bracket: &str) -> Cow<'a, [u8]> {
    WORKFLOW_COMMAND.replace_all(text, |found: &Captures| match found.get(1) {
        Some(start) => [start.as_bytes(), br"\:", &found[2]].concat(),
        None => [b"##", bracket.as_bytes(), &found[2]].concat(),
    })
}

/// As [`visible`], for a message that may reach the log of GitHub Actions.
pub fn visible_in_log(text: &str) -> String {
    utf8(&without_workflow_commands(visible(text).as_bytes(), r"\[")).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_could_hide_is_spelled_out() {
        let cases: [(&[u8], &str); 5] = [
            (b"a\tb", "a\tb"),
            (b"\x1b[2J\r\x7f", "^[[2J^M^?"),
            ("a\u{202E}b\u{9B}".as_bytes(), "a<U+202E>b<U+009B>"),
            ("é\u{200D}字".as_bytes(), "é\u{200D}字"),
            (b"caf\xe9", "caf\\xe9"),
        ];
        for (line, expected) in cases {
            assert_eq!(visible_line(line), expected);
            // Repeating the line puts each of its characters at the edge of a block.
            let mut out = Vec::new();
            push_visible(&mut out, &line.repeat(100));
            assert_eq!(out, expected.repeat(100).as_bytes());
        }
        assert_eq!(visible("a\tb\n"), "a^Ib^J");
    }
}
