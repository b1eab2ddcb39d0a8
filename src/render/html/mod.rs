//! The review page: one file, streamed as a head, a section for each changed file, and a foot.
//!
//! Each of the three is a template in templates/review/. [`Head`] lays out the verdict, the topics
//! and the bars of [`folders`]. A [`section`] holds a file's hunks as [`packed`] text, which the
//! page's script draws when it is needed. [`Assets`] are the style and script, with their policy.

pub mod assets;
mod definitions;
mod folders;
mod folds;
mod links;
mod packed;
mod section;
mod whole_files;

use askama::Template;

use super::gating::{Lead, Ruling};
use super::outline::{self, Topic};
use super::summary::Tone;
use super::verdict::{self, Verdict};
use super::{Emitter, labels};
use crate::error::{Error, Result};
use crate::options::{Options, Section, Whitespace};
use crate::report::{Report, Rewrite, RewriteKind};
use crate::text::escape::visible;
use assets::Assets;
use folders::Folder;
use links::Links;
pub use packed::pack;
use section::Sections;

/// Up to this many changed lines, a report's hunks are also there as plain HTML.
const ORDINARY_LINES: u64 = 20_000;
/// Names that one sentence lists.
const MOST_NAMES: usize = 100;

#[derive(Template)]
#[template(path = "review/head.html")]
struct Head<'a> {
    report: &'a Report,
    assets: Assets,
    lead: Option<Lead>,
    verdict: Option<Verdict>,
    topics: Vec<Topic>,
    folders: Vec<Folder>,
    filters: Vec<String>,
    links: Links<'a>,
    shows_files: bool,
    shows_hunks: bool,
    is_ordinary: bool,
}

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

impl<'a> Head<'a> {
    fn of(report: &'a Report) -> Self {
        let shows_hunks = report.options.shows(Section::Hunks);
        Self {
            report,
            assets: assets::REVIEW,
            lead: Ruling::of(report).lead(false),
            verdict: verdict::of(report),
            topics: outline::topics(report, MOST_NAMES),
            folders: folders::largest(&report.files),
            filters: filters(&report.options),
            links: if shows_hunks { Links::to(&report.files) } else { Links::default() },
            shows_files: report.options.shows(Section::Files),
            shows_hunks,
            is_ordinary: report.summary.additions + report.summary.deletions <= ORDINARY_LINES,
        }
    }
}

/// A page gets passed on, so it says what it leaves out.
fn filters(options: &Options) -> Vec<String> {
    let lists = [
        ("only", &options.paths),
        ("not", &options.exclude),
        ("no lines matching", &options.ignore_matching_lines),
    ];
    let mut filters = Vec::new();
    for (label, values) in lists {
        if !values.is_empty() {
            filters.push(format!("{label} {}", values.join(", ")));
        }
    }
    if !options.diff_filter.is_empty() {
        filters.push(format!("--diff-filter={}", options.diff_filter));
    }
    if options.whitespace != Whitespace::Exact {
        filters.push("some white space ignored".to_owned());
    }
    filters
}

pub fn tone_class(tone: &Tone) -> &'static str {
    match tone {
        Tone::Danger => "danger",
        Tone::Warning => "warning",
        Tone::Good => "good",
        Tone::Plain => "plain",
    }
}

/// A rewrite's stretches, each with whether it is code. Its texts may hold backticks of their own.
fn rewrite_spans(rewrite: &Rewrite) -> Vec<(String, bool)> {
    let words = |text: &str| (text.to_owned(), false);
    let [old, new] = [&rewrite.old, &rewrite.new].map(|text| match text.as_deref() {
        None | Some("") => words("nothing"),
        Some(text) => (visible(text), true),
    });
    match rewrite.kind {
        RewriteKind::Token => vec![old, words(" → "), new],
        RewriteKind::Line if rewrite.old.is_none() => vec![words("line added: "), new],
        RewriteKind::Line => vec![words("line removed: "), old],
        RewriteKind::Version => vec![words("version: "), old, words(" → "), new],
        _ => vec![words(&labels::rewrite(rewrite))],
    }
}
