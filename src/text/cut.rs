//! Shortens text for display. Every cut is marked with `…`.

use crate::pair::Pair;

/// Keeps both ends of a text of more than `most` bytes.
pub fn middle(text: &str, most: usize) -> String {
    if text.len() <= most {
        return text.to_owned();
    }
    let head = text.floor_char_boundary(most * 2 / 3);
    let tail = text.ceil_char_boundary(text.len() - most / 3);
    format!("{}…{}", &text[..head], &text[tail..])
}

/// As [`middle`], but drops whole clauses of a specifier, since `…=3.5` hides what `!=3.5` means.
pub fn clauses(text: &str, most: usize) -> String {
    let cut = middle(text, most);
    let whole_ends = cut.split_once('…').and_then(|(head, tail)| {
        Some(format!("{},…,{}", head.rsplit_once(',')?.0, tail.split_once(',')?.1))
    });
    whole_ends.unwrap_or(cut)
}

/// Keeps the same stretch of both texts, which holds the first place where they differ.
pub fn pair(texts: Pair<&str>, most: usize) -> Pair<String> {
    Pair::from_fn(|side| against(texts[side], texts[side.other()], most))
}

/// One side of [`pair`].
pub fn against(text: &str, other: &str, most: usize) -> String {
    let shared = shared_start(text, other);
    let mut start = 0;
    if text.len().max(other.len()) > most && shared > most * 2 / 3 {
        start = text.floor_char_boundary(shared - most / 3);
    }
    let end = text.floor_char_boundary(start + most);
    let mark = |is_cut| if is_cut { "…" } else { "" };
    [mark(start > 0), &text[start..end], mark(end < text.len())].concat()
}

/// How many bytes two texts start with alike.
pub fn shared_start(a: &str, b: &str) -> usize {
    super::bytes::shared_start(a.as_bytes(), b.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_in_the_middle_keeps_the_end() {
        assert_eq!(middle("!=3.0.*,!=3.1.*,>=2.7", 15), "!=3.0.*,!=…>=2.7");
        assert_eq!(middle("ééééé", 9), "ééé…é");
        assert_eq!(middle("short", 5), "short");
    }

    #[test]
    fn a_specifier_loses_only_whole_clauses() {
        let text = "!=3.0.*,!=3.1.*,!=3.2.*,!=3.3.*,!=3.4.*,!=3.5.*,!=3.6.*,>=2.7";
        assert_eq!(clauses(text, 60), "!=3.0.*,!=3.1.*,!=3.2.*,!=3.3.*,!=3.4.*,…,!=3.6.*,>=2.7");
        assert_eq!(clauses(text, 61), text);
    }

    #[test]
    fn texts_that_differ_still_differ_when_cut() {
        let old = "é".repeat(40);
        for at in 0..=40 {
            let replaced = "é".repeat(at) + "è" + &"é".repeat(40 - at);
            for new in [replaced, "é".repeat(at + 41)] {
                let shown = pair(Pair::new(&old, &new), 30);
                assert_ne!(shown.old, shown.new);
                assert!(shown.old.contains('…') && shown.new.len() <= 36, "{shown:?}");
            }
        }
    }
}
