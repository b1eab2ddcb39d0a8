//! The review page: one file, streamed as a head, a section for each changed file, and a foot.
//!
//! Each of the three is a template in templates/review/. [`Head`] lays out the verdict, the topics
//! and the bars of [`folders`]. A [`section`] holds a file's hunks as [`packed`] text, which the
//! page's script draws when it is needed. [`Assets`] are the style and script, with their policy.

pub mod assets;
mod definitions;
mod folders;
mod folds;
mod head;
mod links;
mod packed;
mod section;
mod whole_files;

use askama::Template;

use super::Emitter;
use super::summary::Tone;
use crate::error::{Error, Result};
use assets::Assets;
use head::Head;
pub use packed::pack;
use section::Sections;

/// Up to this many changed lines, a report's hunks are also there as plain HTML.
const ORDINARY_LINES: u64 = 20_000;

#[derive(Template)]
#[template(path = "review/foot.html")]
struct Foot {
    assets: Assets,
    shows_hunks: bool,
    /// The kinds of fold that are switched on at first.
    folds: &'static str,
}

pub fn write(out: &mut Emitter) -> Result<()> {
    let head = Head::of(out.report);
    let (shows_hunks, is_ordinary) = (head.shows_hunks, head.is_ordinary);
    out.write(draw(&head)?)?;
    if shows_hunks {
        let sections = Sections::new(out.report, out.source, is_ordinary);
        out.each_file(
            |file| !file.is_only_recompressed(),
            |index, file, diff| draw(&sections.of(index, file, diff)?),
        )?;
    }
    let folds = folds::at_first(&out.report.options);
    out.write(draw(&Foot { assets: assets::REVIEW, shows_hunks, folds })?)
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
