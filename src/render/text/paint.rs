//! Colours, which are git's where git has one.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::diff::hunks::LineKind;
use crate::text::escape;

pub struct Palette {
    pub has_color: bool,
    pub plain: Ink,
    pub heading: Ink,
    pub faint: Ink,
    pub note: Ink,
    pub range: Ink,
    pub added: Ink,
    pub removed: Ink,
    pub added_word: Ink,
    pub removed_word: Ink,
}

impl Palette {
    pub fn new(color: bool) -> Self {
        let ink = |style: Style| {
            let style = if color { style } else { Style::new() };
            Ink { start: format!("{style}"), end: format!("{style:#}") }
        };
        let (green, red) = (AnsiColor::Green.on_default(), AnsiColor::Red.on_default());
        Self {
            has_color: color,
            plain: ink(Style::new()),
            heading: ink(Style::new().bold()),
            faint: ink(Style::new().dimmed()),
            note: ink(AnsiColor::Yellow.on_default()),
            range: ink(AnsiColor::Cyan.on_default()),
            added: ink(green),
            removed: ink(red),
            added_word: ink(green.invert()),
            removed_word: ink(red.invert()),
        }
    }

    /// For a line of a hunk, and for its changed words.
    pub fn of_line(&self, kind: LineKind) -> (&Ink, &Ink) {
        match kind {
            LineKind::Context => (&self.plain, &self.plain),
            LineKind::Folded => (&self.faint, &self.faint),
            LineKind::Removed => (&self.removed, &self.removed_word),
            LineKind::Added => (&self.added, &self.added_word),
        }
    }
}

/// A style's escape sequences, which are empty when colour is off.
pub struct Ink {
    start: String,
    end: String,
}

impl Ink {
    /// For text that is already safe to show.
    pub fn paint(&self, text: impl Display) -> String {
        format!("{}{text}{}", self.start, self.end)
    }

    /// For a wheel's own bytes.
    pub fn push(&self, out: &mut Vec<u8>, text: &[u8]) {
        out.extend_from_slice(self.start.as_bytes());
        escape::push_visible(out, text);
        out.extend_from_slice(self.end.as_bytes());
    }
}
