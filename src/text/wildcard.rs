//! Globs for ids and dotted names. Only `*` is special, since an id can hold `?`, `[` and `\`.

/// Whether `pattern` matches all of `text`, where `*` stands for any characters.
pub fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = tail.rsplit_once('*').unwrap_or(("", tail));
    let Some(mut rest) = text.strip_prefix(head).and_then(|rest| rest.strip_suffix(end)) else {
        return false;
    };
    for part in middle.split('*') {
        let Some((_, after)) = rest.split_once(part) else { return false };
        rest = after;
    }
    true
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn only_a_star_is_special() {
        for (pattern, text) in [("*", ""), ("a*", "a.b/c"), ("a*b**c", "abbc"), ("[a]?", "[a]?")] {
            assert!(matches(pattern, text), "{pattern}");
        }
        for (pattern, text) in [("a*a", "a"), ("*b*a*", "ab"), ("[a]", "a"), ("?", "a")] {
            assert!(!matches(pattern, text), "{pattern}");
        }
    }
}
