//! The verdict, metadata, API and findings.

use super::paint::{Ink, Palette};
use crate::render::outline::{self, Tone};
use crate::render::{put, verdict};
use crate::report::Report;
use crate::text::escape::visible;

/// Names that one line lists. JSON has them all.
const MOST_NAMES: usize = 100;

pub fn draw(out: &mut Vec<u8>, report: &Report, palette: &Palette) {
    let Some(verdict) = verdict::of(report) else { return };
    let headline =
        palette.heading.paint(ink(verdict.tone, palette).paint(visible(&verdict.headline)));
    let lines: Vec<String> = verdict.lines.iter().map(|line| sentence(line, palette)).collect();
    put!(out, "\n{headline}{}{}\n", if lines[0].is_empty() { "" } else { " " }, lines.join("\n"));
    for topic in outline::topics(report, MOST_NAMES) {
        put!(out, "\n{}\n", palette.heading.paint(ink(topic.tone, palette).paint(topic.title)));
        for bullet in &topic.bullets {
            put!(out, "  - {}\n", sentence(&bullet.sentence, palette));
        }
    }
}

fn ink(tone: Tone, palette: &Palette) -> &Ink {
    match tone {
        Tone::Danger => &palette.removed,
        Tone::Warning => &palette.note,
        Tone::Good => &palette.added,
        Tone::Plain => &palette.plain,
    }
}

/// Colour stands in for backticks where there is any.
fn sentence(sentence: &str, palette: &Palette) -> String {
    let sentence = visible(sentence);
    if !palette.has_color {
        return sentence;
    }
    outline::spans(&sentence)
        .map(|(text, is_code)| if is_code { palette.range.paint(text) } else { text.to_owned() })
        .collect()
}
