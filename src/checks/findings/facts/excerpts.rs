//! Lines that are worth a look for their bytes alone.

use memchr::memmem;

use crate::text::escape::is_bidi_control;

/// How far after its opening line a key's first line of base64 can be.
const KEY_REACH: usize = 400;
const SHORTEST_KEY_LINE: usize = 40;

#[derive(Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub line: u32,
    pub text: String,
}

pub fn reordered_lines(name: &str, bytes: &[u8]) -> Vec<Excerpt> {
    let mut found = Vec::new();
    if !(name.ends_with(".py") || name.ends_with(".pyi")) || bytes.is_ascii() {
        return found;
    }
    for (text, line) in encoding_rs::UTF_8.decode_without_bom_handling(bytes).0.lines().zip(1..) {
        if !text.is_ascii() && text.contains(is_bidi_control) {
            found.push(Excerpt { line, text: text.trim().to_owned() });
        }
    }
    found
}

pub fn private_keys(bytes: &[u8]) -> Vec<Excerpt> {
    let mut found = Vec::new();
    let (mut line, mut counted) = (1, 0);
    for at in memmem::find_iter(bytes, b"PRIVATE KEY-----") {
        line += memchr::memchr_iter(b'\n', &bytes[counted..at]).count() as u32;
        counted = at;
        if memmem::find(&bytes[at.saturating_sub(30)..at], b"-----BEGIN ").is_none() {
            continue;
        }
        // Code that only parses keys has the opening line with no key after it.
        let after = &bytes[at..bytes.len().min(at + KEY_REACH)];
        let mut runs = after.split(|byte| !byte.is_ascii_alphanumeric() && !b"+/".contains(byte));
        if let Some(body) =
            runs.find(|run| run.len() >= SHORTEST_KEY_LINE && run.iter().any(u8::is_ascii_digit))
        {
            found.push(Excerpt { line, text: String::from_utf8_lossy(body).into_owned() });
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_needs_its_opening_line_and_a_body() {
        let (opening, body) = ("-----BEGIN RSA PRIVATE KEY-----", "Ab1/".repeat(16));
        let keys = |text: String| private_keys(text.as_bytes());
        assert_eq!(
            keys(format!("\n{opening}\n{body}\n")),
            [Excerpt { line: 2, text: body.clone() }]
        );
        assert_eq!(keys(format!("if line == '{opening}':\n")), []);
        assert_eq!(keys(format!("-----END RSA PRIVATE KEY-----\n{body}\n")), []);
    }

    #[test]
    fn reordering_counts_only_in_python() {
        let text = "a = 'é'\n  b = '\u{202E}'\n".as_bytes();
        assert_eq!(
            reordered_lines("m.py", text),
            [Excerpt { line: 2, text: "b = '\u{202E}'".into() }]
        );
        assert_eq!(reordered_lines("ar.po", text), []);
    }
}
