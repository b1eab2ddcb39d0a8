//! The tokens that differ between two texts whose lines were broken in other places.

use std::ops::Range;

use super::diff_tokens;
use super::words;
use crate::limits;
use crate::pair::{Pair, Side};

#[derive(Clone)]
struct Token<'a> {
    text: &'a [u8],
    line: usize,
    range: Range<usize>,
}

/// For each line, the byte ranges that differ. `None` unless the texts are mostly the same tokens,
/// and a line of one is spread over several of the other.
pub fn changes(lines: Pair<&[&[u8]]>) -> Option<Pair<Vec<Vec<Range<usize>>>>> {
    let tokens = lines.map(tokens).both()?;
    // A formatter's own commas, quotes and brackets are marked only if nothing else differs.
    let mut differing = Pair::default();
    for is_lenient in [true, false] {
        let kept =
            tokens.as_ref().map(|all| if is_lenient { without_style(all) } else { all.clone() });
        let edits = diff_tokens(kept.as_ref().map(|all| all.iter().map(|token| token.text)));
        let mut same = kept.as_ref().map(|all| Vec::from_iter(all.iter().map(Some)));
        differing = Pair::from_fn(|side| {
            let places = edits.iter().flat_map(|edit| edit.on(side).clone());
            Vec::from_iter(places.filter_map(|at| same[side][at as usize].take().cloned()))
        });
        let Pair { old, new } = same.map(|all| all.into_iter().flatten().map(|token| token.line));
        let places = Vec::from_iter(old.zip(new));
        let is_rewrapped = places.windows(2).any(|it| (it[0].0 == it[1].0) != (it[0].1 == it[1].1));
        if !is_rewrapped || 3 * places.len() < kept.old.len() + kept.new.len() {
            return None;
        }
        if !edits.is_empty() {
            break;
        }
    }
    let mut marks = lines.map(|lines| vec![Vec::<Range<usize>>::new(); lines.len()]);
    for side in Side::BOTH {
        for Token { line, range, .. } in std::mem::take(&mut differing[side]) {
            match marks[side][line].last_mut() {
                Some(last) if lines[side][line][last.end..range.start].trim_ascii().is_empty() => {
                    last.end = range.end
                }
                _ => marks[side][line].push(range),
            }
        }
    }
    Some(marks)
}

/// `None` if there are too many.
fn tokens<'a>(lines: &[&'a [u8]]) -> Option<Vec<Token<'a>>> {
    let mut all = Vec::new();
    for (line, text) in lines.iter().enumerate() {
        let mut end = 0;
        for text in words::tokens(text) {
            end += text.len();
            if all.len() == limits::REWRAPPED_TOKENS {
                return None;
            }
            if !text.trim_ascii().is_empty() {
                all.push(Token { text, line, range: end - text.len()..end });
            }
        }
    }
    Some(all)
}

/// With one kind of quote, no trailing commas or backslashes, and no brackets that only wrap lines.
fn without_style<'a>(all: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut is_style = vec![false; all.len()];
    let mut open = Vec::new();
    for (at, token) in all.iter().enumerate() {
        let next = all.get(at + 1);
        let ends_line = next.is_none_or(|next| next.line > token.line);
        is_style[at] = match token.text {
            b"," => ends_line && next.is_none_or(|it| matches!(it.text, b")" | b"]" | b"}")),
            b"\\" => ends_line,
            b"(" => {
                let is_call = at > 0
                    && all[at - 1].line == token.line
                    && all[at - 1].range.end == token.range.start;
                open.push(ends_line && !is_call);
                ends_line && !is_call
            }
            b")" => open.pop().unwrap_or(false),
            _ => false,
        };
    }
    let kept = all.iter().zip(is_style).filter(|(_, is_style)| !is_style);
    kept.map(|(it, _)| Token { text: if it.text == b"'" { b"\"" } else { it.text }, ..it.clone() })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(old: &str, new: &str) -> Option<String> {
        let lines = Pair::new(old, new).map(|text| Vec::from_iter(text.lines().map(str::as_bytes)));
        let marks = changes(lines.as_ref().map(Vec::as_slice))?;
        let Pair { old, new } = Pair::from_fn(|side| {
            let of_lines = lines[side].iter().zip(&marks[side]);
            let texts = of_lines.flat_map(|(line, marks)| marks.iter().map(|it| &line[it.clone()]));
            String::from_utf8(Vec::from_iter(texts).join(&b'|')).unwrap()
        });
        Some(format!("{old} → {new}"))
    }

    #[test]
    fn only_the_tokens_that_differ_are_marked() {
        for (old, new, expected) in [
            ("f('a', b, c=1)", "f(\n  \"a\",\n  b,\n  c=2,\n)", Some("1 → 2")),
            ("if a and \\\n  b > 1:", "if (\n  a\n  and b >= 1\n):", Some(" → =")),
            ("x = f(a, b)", "x = f(\n  a,\n  b,\n  not c,\n)", Some(" → ,|not c")),
            ("x = y[a]", "x = y[\n  a,\n]", Some(" → ,")),
            ("a = 1\nb = 2", "a = 3\nb = 4", None),
            ("one(two)", "three = [\n  four\n]", None),
        ] {
            assert_eq!(marked(old, new).as_deref(), expected, "{old}");
        }
    }
}
