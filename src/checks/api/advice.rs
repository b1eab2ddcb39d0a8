//! Cuts a package's warning down to the part that says what to do.

/// A clause that starts with one of these is an instruction.
const INSTRUCTIONS: &[&str] =
    &["use", "please", "call", "pass", "import", "prefer", "switch", "try", "consider", "set"];

/// A sentence that holds one of these names a replacement, or the uses that are affected.
#[rustfmt::skip]
const POINTERS: &[&str] = &[
    "alternative", "available", "calling", "equivalent", "favor", "favour", "instead", "migrate",
    "moved", "must", "needed", "passing", "recommended", "renamed", "replace", "replaced",
    "replacement", "see", "setting", "should", "superseded", "using",
];

/// Text with one of these and no advice only repeats what the change itself says.
const NOTICES: &[&str] = &["deprecated", "removal", "removed"];

/// The advice without its markup, and `None` if the message only gives notice.
pub fn advising_part(message: &str) -> Option<String> {
    let message = without_markup(message.trim());
    let advice = match start_of_advice(&message) {
        Some((start, true)) => message[start..=start].to_uppercase() + &message[start + 1..],
        Some((start, false)) => message[start..].to_owned(),
        None if message.is_empty() || holds(&message, NOTICES) => return None,
        None => message,
    };
    let advises = |sentence: &str| !holds(sentence, NOTICES) || start_of_advice(sentence).is_some();
    let mut sentences = advice.split_inclusive(". ");
    let first = sentences.next();
    let kept: String = first.into_iter().chain(sentences.filter(|it| advises(it))).collect();
    Some(kept.trim_end().to_owned())
}

fn holds(text: &str, words: &[&str]) -> bool {
    let mut found = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    found.any(|word| words.iter().any(|known| known.eq_ignore_ascii_case(word)))
}

/// Leaves each of reStructuredText's literals and cross-references as a name in single backticks.
fn without_markup(message: &str) -> String {
    let message = message.replace("``", "`");
    let mut plain = String::new();
    let mut rest = message.as_str();
    while let Some((before, opened)) = rest.split_once('`')
        && let Some((mut name, after)) = opened.split_once('`')
    {
        let prose = before.trim_end_matches(|c: char| c == ':' || c.is_ascii_lowercase());
        let role = &before[prose.len()..];
        let is_role = role.len() > 2 && role.starts_with(':') && role.ends_with(':');
        if is_role {
            name = name.trim_start_matches(['~', '!', '.']);
        }
        // In `title <target>`, only an address adds to the title.
        if let Some((title, target)) = name.split_once(" <")
            && let Some(target) = target.strip_suffix('>')
            && (is_role || target.ends_with(title))
        {
            name = title;
        }
        plain.extend([if is_role { prose } else { before }, "`", name, "`"]);
        rest = after;
    }
    plain + rest
}

/// Where the first instruction starts, with `true`, or else the first sentence with a pointer.
fn start_of_advice(message: &str) -> Option<(usize, bool)> {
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
            return Some((start, true));
        }
        if pointer.is_none() && is_one_of(POINTERS) {
            pointer = Some(sentence_start);
        }
        start += word.len() + 1;
        previous = word;
    }
    pointer.map(|start| (start, false))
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
            ("f has moved to g. See the guide.", "f has moved to g. See the guide."),
            ("é does nothing.", "é does nothing."),
            ("Passing a str is deprecated.", "Passing a str is deprecated."),
            ("Renamed to :py:func:`~a.g`. Will be removed in 2.1.", "Renamed to `a.g`."),
            ("Use ``g`` or `h <a.B.h>`. It is faster.", "Use `g` or `h`. It is faster."),
            ("Use `verify=<context>` or a ` mark.", "Use `verify=<context>` or a ` mark."),
        ] {
            assert_eq!(advising_part(message).as_deref(), Some(expected));
        }
        for notice in [
            "",
            "a.f is deprecated.",
            "Will be removed in v2.1.0",
            "m is deprecated. If you are a user of it please comment.",
        ] {
            assert_eq!(advising_part(notice), None, "{notice}");
        }
    }
}
