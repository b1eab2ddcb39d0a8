//! Release notes: Markdown for a release's users, under the headings that changelogs use.
//!
//! `api`, `updates` and `requirements` each add [`Lines`], and `remarks` holds the release's own
//! changelog against them. A wheel's text is in code spans, but for the plain words that `prose` keeps.

mod api;
mod prose;
mod remarks;
mod requirements;
mod updates;

use std::collections::BTreeMap;

pub use remarks::remarks;

use super::markdown::{sentence, word};
use crate::report::{Outcome, Report};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Heading {
    Breaking,
    Added,
    Changed,
    Deprecated,
    Removed,
    Requirements,
}

impl Heading {
    fn title(self) -> &'static str {
        ["Breaking changes", "Added", "Changed", "Deprecated", "Removed", "Requirements"]
            [self as usize]
    }
}

/// Sentences, with code in backticks.
#[derive(Default)]
struct Lines(BTreeMap<Heading, Vec<String>>);

impl Lines {
    fn add(&mut self, heading: Heading, line: String) {
        self.0.entry(heading).or_default().push(line);
    }
}

pub fn text(report: &Report) -> String {
    let Report { old, new, .. } = report;
    let version = if new.version.is_empty() || (new.version == old.version && new.kind.is_tree()) {
        "(unreleased)".to_owned()
    } else {
        word(&new.version)
    };
    let name = if new.name.is_empty() { &old.name } else { &new.name };
    let mut text = format!("## {}\n\n", format!("{} {version}", word(name)).trim());
    if report.is_of_added() {
        return text + "First release.\n";
    }
    let since = if old.version.is_empty() { &old.filename } else { &old.version };
    text += &format!("Changes since {}.\n", word(since));

    let mut lines = Lines::default();
    api::add(report, &mut lines);
    updates::add(report, &mut lines);
    api::add_type_hints(report, &mut lines);
    if let Some(metadata) = &report.metadata {
        requirements::add(metadata, &mut lines);
    }
    if lines.0.is_empty() {
        text += "\n- No changes to the code or the requirements were found\n";
    }
    for (heading, lines) in &lines.0 {
        text += &format!("\n### {}\n\n", heading.title());
        text.extend(lines.iter().map(|line| format!("- {}\n", sentence(line))));
    }
    text
}

/// One release of a history. It keeps its heading even if it could not be compared.
pub fn section(outcome: &Outcome, report: Option<&Report>) -> String {
    report.map(text).unwrap_or_else(|| {
        let version = word(outcome.new_version.as_deref().unwrap_or_default());
        format!("## {} {version}\n\nThis release could not be compared.\n", word(&outcome.package))
    })
}
