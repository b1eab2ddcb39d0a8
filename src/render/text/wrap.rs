//! Breaks prose into lines at its spaces. A word is never cut, so a name can be searched for.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::paint::Palette;
use crate::render::outline;
use crate::text::escape::visible;

/// The width of prose that goes to a pipe or a file.
pub const PIPED_WIDTH: usize = 100;
/// The most for a report that answers for the user's code, which is often read in a log.
pub const ANSWER_WIDTH: usize = 80;
/// Code up to this width, such as a requirement with its marker, stays on one line.
const WIDEST_UNBROKEN_CODE: usize = 40;

#[derive(Default)]
pub struct Word {
    painted: String,
    width: usize,
}

/// The words of a text that is safe to show, each painted alone so that no colour spans two lines.
pub fn words(text: &str, paint: impl Fn(&str) -> String) -> Vec<Word> {
    text.split(' ').map(|word| Word { painted: paint(word), width: word.width() }).collect()
}

/// The words of a sentence of the outline. Colour stands in for backticks where there is any.
pub fn sentence_words(sentence: &str, palette: &Palette) -> Vec<Word> {
    let (mut words, mut word) = (Vec::new(), Word::default());
    for (text, is_code) in outline::spans(&visible(sentence)) {
        let text =
            if is_code && !palette.has_color { format!("`{text}`") } else { text.to_owned() };
        let ink = if is_code { &palette.range } else { &palette.plain };
        let is_unbroken = is_code && text.width() <= WIDEST_UNBROKEN_CODE;
        for (at, piece) in text.split(|c| c == ' ' && !is_unbroken).enumerate() {
            if at > 0 {
                words.push(std::mem::take(&mut word));
            }
            word.painted += &ink.paint(piece);
            word.width += piece.width();
        }
    }
    words.push(word);
    words
}

/// Fills each line with as many words as fit in `width` columns, and with at least one.
pub fn lines(words: Vec<Word>, width: usize) -> Vec<String> {
    let mut lines: Vec<Word> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.width + 1 + word.width <= width => {
                line.painted.push(' ');
                line.painted += &word.painted;
                line.width += 1 + word.width;
            }
            _ => lines.push(word),
        }
    }
    lines.into_iter().map(|line| line.painted).collect()
}

/// The start of a text that is safe to show, with `…` if it is wider than `width` columns.
pub fn start_of(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let mut taken = 1;
    let fits = |c: &char| {
        taken += c.width().unwrap_or(0);
        taken <= width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_and_outside_short_code() {
        let wrapped = |sentence| lines(sentence_words(sentence, &Palette::new(false)), 12);
        assert_eq!(wrapped("Added `a; b == 1`, and so on"), ["Added", "`a; b == 1`,", "and so on"]);
        assert_eq!(wrapped("a `a_very_long_name` b"), ["a", "`a_very_long_name`", "b"]);
        assert_eq!(wrapped("日本語 日本語"), ["日本語", "日本語"]);
    }

    #[test]
    fn colour_takes_no_room() {
        assert_eq!(lines(sentence_words("`abc` `def`", &Palette::new(true)), 7).len(), 1);
    }
}
