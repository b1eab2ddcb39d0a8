//! A wheel's own sentence, made safe to stand in Markdown outside a code span.

use std::sync::LazyLock;

use regex::Regex;

use crate::render::outline::spans;
use crate::report::code;

/// A longer sentence ends with `…` after this many words.
const MOST_WORDS: usize = 40;

/// The start of a Sphinx role, such as ":class:`~".
static ROLE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?::[a-z]+)+:`[~.!]?|`+"));
/// A word between the punctuation that can surround one.
static WORD: LazyLock<Regex> = LazyLock::new(|| regex(r#"^([("']*)(.*?)([)"'.,;:!?]*)$"#));
static PLAIN: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^(?:[\p{L}\p{N}…]+(?:[-'’/]\p{L}+)*|\d+(?:\.\d+)+|[-–—]|e\.g|i\.e|)$")
});
/// GitHub makes a link of what may be a commit's hash.
static HASH: LazyLock<Regex> = LazyLock::new(|| regex(r"(?i)\b[0-9a-f]{7,}\b"));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// Plain words stay as they are. Any other, which might be a link, a mention or a tag, becomes code.
pub fn prose(text: &str) -> String {
    let mut words = Vec::from_iter(text.split_whitespace());
    if words.len() > MOST_WORDS {
        words.splice(MOST_WORDS.., ["…"]);
    }
    let text = words.join(" ");
    let span = |(text, is_code): (&str, bool)| {
        if is_code { code(text) } else { Vec::from_iter(text.split(' ').map(word)).join(" ") }
    };
    spans(&ROLE.replace_all(&text, "`")).map(span).collect()
}

fn word(text: &str) -> String {
    let Some(parts) = WORD.captures(text) else { return code(text) };
    let (_, [before, word, after]) = parts.extract();
    if PLAIN.is_match(word) && !HASH.is_match(word) {
        return text.to_owned();
    }
    // The brackets of a call are part of it, and Sphinx's *emphasis* marks a parameter.
    let closing = after.find(')').filter(|_| word.contains('(')).map_or(0, |at| at + 1);
    let emphasised = word.strip_prefix('*').and_then(|it| it.strip_suffix('*'));
    let word = emphasised.filter(|it| !it.is_empty()).unwrap_or(word);
    let (word, after) = (code(&format!("{word}{}", &after[..closing])), &after[closing..]);
    match (before.strip_suffix('\''), after.strip_prefix('\'')) {
        (Some(before), Some(after)) => format!("{before}{word}{after}"),
        _ => format!("{before}{word}{after}"),
    }
}
