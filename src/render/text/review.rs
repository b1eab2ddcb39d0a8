//! The verdict, uses, metadata, API and findings.

use unicode_width::UnicodeWidthStr;

use super::paint::{Ink, Palette};
use super::wrap::{self, Word};
use crate::render::outline::{self, Topic, UserLine};
use crate::render::summary::{Rank, Tone};
use crate::render::{put, verdict};
use crate::report::Report;
use crate::text::escape::{visible, visible_line};

/// Names that one sentence lists. JSON has them all.
const MOST_NAMES: usize = 100;
/// A user's line is not quoted in fewer columns than this.
const NARROWEST_QUOTE: usize = 16;

/// The verdict, and the topics whose rank `is_chosen`.
pub fn draw(
    out: &mut Vec<u8>,
    report: &Report,
    palette: &Palette,
    width: usize,
    is_chosen: fn(Rank) -> bool,
) {
    let Some(verdict) = verdict::of(report) else { return };
    let mut words = bold(&verdict.headline, verdict.tone, palette);
    put!(out, "\n");
    for line in &verdict.lines {
        if !line.is_empty() {
            words.extend(wrap::sentence_words(line, palette));
        }
        paragraph(out, "", "", std::mem::take(&mut words), width);
    }
    for topic in outline::chosen_topics(report, MOST_NAMES, is_chosen) {
        draw_topic(out, &topic, palette, width);
    }
}

pub fn bold(headline: &str, tone: Tone, palette: &Palette) -> Vec<Word> {
    wrap::words(&visible(headline), |word| palette.heading.paint(ink(tone, palette).paint(word)))
}

pub fn draw_topic(out: &mut Vec<u8>, topic: &Topic, palette: &Palette, width: usize) {
    let title = palette.heading.paint(ink(topic.tone, palette).paint(topic.title));
    if topic.is_closed() {
        put!(out, "\n{title} {}\n", palette.faint.paint(format!("({})", topic.count)));
    } else {
        put!(out, "\n{title}\n");
    }
    for bullet in &topic.bullets {
        let mut words = wrap::sentence_words(&bullet.sentence, palette);
        if let Some(place) = &bullet.place {
            let place = visible(&format!("({place})")).replace('`', "");
            words.extend(wrap::words(&place, |word| palette.faint.paint(word)));
        }
        paragraph(out, "  - ", "    ", words, width);
        if let Some(advice) = &bullet.advice {
            paragraph(out, "    ", "    ", wrap::sentence_words(advice, palette), width);
        }
        for line in &bullet.user_lines {
            draw_user_line(out, line, palette, width);
        }
    }
    // The bar keeps a wheel's lines from passing for the report's own.
    for line in &topic.quote {
        let words = wrap::words(&visible_line(line.as_bytes()), str::to_owned);
        paragraph(out, "    | ", "    |   ", words, width);
    }
}

/// The place is never broken, so that an editor can open it. The code gets the room that is left.
fn draw_user_line(out: &mut Vec<u8>, line: &UserLine, palette: &Palette, width: usize) {
    const INDENT: &str = "      ";
    let place = visible(&line.place()) + &line.remark;
    put!(out, "{INDENT}{}", palette.heading.paint(&place));
    let room = width.saturating_sub(INDENT.len() + place.width() + 2);
    let source = visible(&line.source);
    if !source.is_empty() && room >= NARROWEST_QUOTE.min(source.width()) {
        put!(out, "  {}", palette.faint.paint(wrap::start_of(&source, room)));
    }
    put!(out, "\n");
}

/// The first line starts with `first`, and later ones with `later`, which is no narrower.
pub fn paragraph(out: &mut Vec<u8>, first: &str, later: &str, words: Vec<Word>, width: usize) {
    let mut start = first;
    for line in wrap::lines(words, width.saturating_sub(later.len())) {
        put!(out, "{}\n", format!("{start}{line}").trim_end());
        start = later;
    }
}

pub fn ink(tone: Tone, palette: &Palette) -> &Ink {
    match tone {
        Tone::Danger => &palette.removed,
        Tone::Warning => &palette.note,
        Tone::Good => &palette.added,
        Tone::Plain => &palette.plain,
    }
}
