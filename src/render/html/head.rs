//! The top of the review page: the verdict, the summary's lists, and the controls of the diff.

use askama::Template;

use super::assets::{self, Assets};
use super::folders::{self, Folder};
use super::links::Links;
use super::{ORDINARY_LINES, tone_class};
use crate::options::{Options, Section, Whitespace};
use crate::render::gating::{Lead, Ruling};
use crate::render::labels;
use crate::render::outline::{self, Topic};
use crate::render::verdict::{self, Verdict};
use crate::report::{Report, Rewrite, RewriteKind};
use crate::text::escape::visible;

/// Names that one sentence lists.
const MOST_NAMES: usize = 100;
/// Items that a long list opens with.
const FIRST_ITEMS: usize = 8;

#[derive(Template)]
#[template(path = "review/head.html")]
pub struct Head<'a> {
    report: &'a Report,
    assets: Assets,
    lead: Option<Lead>,
    verdict: Option<Verdict>,
    topics: Vec<Topic>,
    folders: Vec<Folder>,
    filters: Vec<String>,
    links: Links<'a>,
    shows_files: bool,
    pub shows_hunks: bool,
    pub is_ordinary: bool,
}

impl<'a> Head<'a> {
    pub fn of(report: &'a Report) -> Self {
        let shows_hunks = report.options.shows(Section::Hunks);
        Self {
            report,
            assets: assets::REVIEW,
            lead: Ruling::of(report).lead(false),
            verdict: verdict::of(report),
            topics: outline::page_topics(report, MOST_NAMES),
            folders: folders::largest(&report.files),
            filters: filters(&report.options),
            links: if shows_hunks { Links::to(&report.files) } else { Links::default() },
            shows_files: report.options.shows(Section::Files),
            shows_hunks,
            is_ordinary: report.summary.additions + report.summary.deletions <= ORDINARY_LINES,
        }
    }
}

/// How many of a list's items show at first. It isn't worth a click to see only a few more.
fn first_items(&all: &usize) -> usize {
    if all > FIRST_ITEMS + FIRST_ITEMS / 2 { FIRST_ITEMS } else { all }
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
