//! The review page: one file, streamed as a head, a section for each changed file, and a foot.
//!
//! Each of the three is a template in templates/review/. [`Head`] lays out the verdict, the topics
//! and the bars of [`folders`]. A [`FileSection`] holds a file's hunks as [`packed`] text, which the
//! page's script draws when it is needed. [`Assets`] are the style and script, with their policy.

pub mod assets;
mod folders;
mod head;
mod links;
mod packed;

use askama::Template;

use super::summary::Tone;
use super::{Emitter, labels};
use crate::diff::hunks::{Hunk, LineKind};
use crate::error::{Error, Result};
use crate::report::FileChange;
use crate::text::escape::visible;
use assets::Assets;
use head::Head;
pub use packed::pack;

/// Up to this many changed lines, a report's hunks are also there as plain HTML.
const ORDINARY_LINES: u64 = 20_000;
/// A file whose hunks have more bytes than this never gets plain HTML.
const ORDINARY_FILE: usize = 1 << 20;

#[derive(Template)]
#[template(path = "review/file.html")]
struct FileSection<'a> {
    number: usize,
    file: &'a FileChange,
    packed: String,
    /// For a reader without JavaScript.
    plain: Option<Vec<Hunk<'a>>>,
}

#[derive(Template)]
#[template(path = "review/foot.html")]
struct Foot {
    assets: Assets,
    shows_hunks: bool,
}

pub fn write(out: &mut Emitter) -> Result<()> {
    let head = Head::of(out.report);
    let (shows_hunks, is_ordinary) = (head.shows_hunks, head.is_ordinary);
    out.write(draw(&head)?)?;
    if shows_hunks {
        out.each_file(
            |file| !file.is_only_recompressed(),
            |index, file, diff| {
                let lines = packed::lines(file, diff);
                let has_plain = is_ordinary && lines.len() <= ORDINARY_FILE;
                let plain = if has_plain { Some(diff.hunks().collect()) } else { None };
                draw(&FileSection { number: index + 1, file, packed: packed::pack(&lines)?, plain })
            },
        )?;
    }
    out.write(draw(&Foot { assets: assets::REVIEW, shows_hunks })?)
}

pub fn draw(template: &impl Template) -> Result<Vec<u8>> {
    template
        .render()
        .map(String::into_bytes)
        .map_err(|error| Error::from_writer(error.into_io_error()))
}

pub fn tone_class(tone: &Tone) -> &'static str {
    match tone {
        Tone::Danger => "danger",
        Tone::Warning => "warning",
        Tone::Good => "good",
        Tone::Plain => "plain",
    }
}
