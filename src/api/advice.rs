//! Cuts a package's warning down to the part that says what to do.

/// A clause that starts with one of these is an instruction.
const INSTRUCTIONS: &[&str] =
    &["use", "please", "call", "pass", "import", "prefer", "switch", "try", "consider", "set"];

/// A sentence that holds one of these names a replacement.
const POINTERS: &[&str] =
    &["instead", "replaced", "renamed", "moved", "migrate", "favor", "favour"];

/// The whole message if no part of it advises, and `None` if it only says "deprecated".
pub fn advising_part(message: &str) -> Option<String> {
    let message = message.trim();
    let words: Vec<&str> = message.trim_end_matches('.').split(' ').collect();
    if let [""] | ["deprecated" | "Deprecated"] | [_, "is", "deprecated"] = words[..] {
        return None;
    }
    let mut pointer = None;
    let mut sentence_start = 0;
    let mut start = 0;
    let mut previous = "";
    for word in message.split(' ') {
        if previous.ends_with(['.', '!']) {
            sentence_start = start;
        }
        let starts_clause = start == sentence_start || previous.ends_with([',', ';', ':', '-']);
        let is_one_of = |words: &[&str]| {
            let word = word.trim_end_matches(['.', ',', ':']);
            words.iter().any(|known| known.eq_ignore_ascii_case(word))
        };
        // "Use of `x` is deprecated" and "set is deprecated" are no instructions.
        let next = message[start..].split(' ').nth(1);
        if starts_clause && is_one_of(INSTRUCTIONS) && !matches!(next, Some("of" | "is" | "has")) {
            let (first, rest) = message[start..].split_at(1);
            return Some(first.to_ascii_uppercase() + rest);
        }
        if pointer.is_none() && is_one_of(POINTERS) {
            pointer = Some(sentence_start);
        }
        start += word.len() + 1;
        previous = word;
    }
    Some(message[pointer.unwrap_or(0)..].to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_starts_where_the_message_says_what_to_do() {
        for (message, expected) in [
            ("'f' is deprecated. Use 'a.g' instead.", "Use 'a.g' instead."),
            ("f is deprecated, use g", "Use g"),
            ("Use of f is deprecated; please call g.", "Please call g."),
            ("f goes in 2.0. It was renamed to g.", "It was renamed to g."),
            ("f is deprecated in favour of g.", "f is deprecated in favour of g."),
            ("é is deprecated since 2.0.", "é is deprecated since 2.0."),
        ] {
            assert_eq!(advising_part(message).as_deref(), Some(expected));
        }
        assert_eq!(advising_part("a.f is deprecated."), None);
        assert_eq!(advising_part(""), None);
    }
}
