//! The verdict, uses, metadata, API and findings.

use super::paint::{Ink, Palette};
use super::wrap::{self, Word};
use crate::render::outline::{self, Bullet, Topic};
use crate::render::summary::Tone;
use crate::render::{put, verdict};
use crate::report::Report;
use crate::text::escape::{visible, visible_line};

/// Names that one sentence lists. JSON has them all.
const MOST_NAMES: usize = 100;

pub fn draw(out: &mut Vec<u8>, report: &Report, palette: &Palette, width: usize) {
    let Some(verdict) = verdict::of(report) else { return };
    let paint = |word: &str| palette.heading.paint(ink(verdict.tone, palette).paint(word));
    let mut words = wrap::words(&visible(&verdict.headline), paint);
    put!(out, "\n");
    for line in &verdict.lines {
        if !line.is_empty() {
            words.extend(wrap::sentence_words(line, palette));
        }
        paragraph(out, "", "", std::mem::take(&mut words), width);
    }
    for topic in outline::topics(report, MOST_NAMES) {
        draw_topic(out, &topic, palette, width);
    }
}

fn draw_topic(out: &mut Vec<u8>, topic: &Topic, palette: &Palette, width: usize) {
    let title = palette.heading.paint(ink(topic.tone, palette).paint(topic.title));
    if topic.is_closed() {
        put!(out, "\n{title} {}\n", palette.faint.paint(format!("({})", topic.count)));
    } else {
        put!(out, "\n{title}\n");
    }
    for bullet in &topic.bullets {
        if bullet.user_line.is_some() {
            put!(out, "  {}\n", unwrapped(bullet, palette));
            continue;
        }
        let mut words = wrap::sentence_words(&bullet.sentence, palette);
        if let Some(place) = &bullet.place {
            let place = visible(&format!("({place})")).replace('`', "");
            words.extend(wrap::words(&place, |word| palette.faint.paint(word)));
        }
        paragraph(out, "  - ", "    ", words, width);
        if let Some(advice) = &bullet.advice {
            paragraph(out, "    ", "    ", wrap::sentence_words(advice, palette), width);
        }
    }
    // The bar keeps a wheel's lines from passing for the report's own.
    for line in &topic.quote {
        let words = wrap::words(&visible_line(line.as_bytes()), str::to_owned);
        paragraph(out, "    | ", "    |   ", words, width);
    }
}

/// On one line with the user's place first, as editors and grep expect of a diagnostic.
pub fn unwrapped(bullet: &Bullet, palette: &Palette) -> String {
    let mut text = String::new();
    if let Some(line) = &bullet.user_line {
        text += &format!("{}  ", palette.heading.paint(visible(&line.place)));
    }
    text += &wrap::lines(wrap::sentence_words(&bullet.sentence, palette), usize::MAX).concat();
    if let Some(advice) = &bullet.advice {
        let stop = if bullet.sentence.ends_with('.') { "" } else { "." };
        text += &format!("{stop} {}", palette.faint.paint(visible(advice.trim_matches('`'))));
    }
    text
}

/// The first line starts with `first`, and later ones with `later`, which is no narrower.
fn paragraph(out: &mut Vec<u8>, first: &str, later: &str, words: Vec<Word>, width: usize) {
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
