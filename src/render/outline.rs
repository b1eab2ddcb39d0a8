//! The analysis as titled lists of sentences, which text, Markdown and HTML each lay out.
//!
//! In a sentence, backticks enclose all that comes from a wheel, and nothing else.

use std::collections::BTreeSet;

use super::labels::count;
use crate::pair::{Pair, Side};
use crate::report::{
    Api, ApiChange, DependencyChange, DependencyStatus, FieldChange, Finding, Metadata, Problem,
    Report, Wording, code,
};
use crate::rule::{Impact, Severity};

/// Characters of one value, such as a whole licence, that a sentence shows.
const LONGEST_VALUE: usize = 120;

pub struct Part<'a> {
    pub title: &'static str,
    pub tone: Tone,
    pub items: Vec<Item<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Danger,
    Warning,
    Good,
    Plain,
}

pub struct Item<'a> {
    pub sentence: String,
    /// The member and line that it is about, or the first of them.
    pub place: Option<(Side, &'a str, u32)>,
}

impl From<String> for Item<'_> {
    fn from(sentence: String) -> Self {
        Self { sentence, place: None }
    }
}

/// A sentence's stretches, each with whether it is code.
pub fn spans(sentence: &str) -> impl Iterator<Item = (&str, bool)> {
    sentence.split('`').zip([false, true].into_iter().cycle()).filter(|(text, _)| !text.is_empty())
}

/// The parts that have anything in them. A list in a sentence stops after `most` names.
pub fn parts(report: &Report, most: usize) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    parts.extend(
        report.shown_metadata().into_iter().flat_map(|metadata| metadata_parts(metadata, most)),
    );
    parts.extend(report.shown_api().into_iter().flat_map(|api| api_parts(api, most)));
    parts.extend(report.shown_findings().into_iter().flat_map(finding_parts));
    parts.retain(|part| !part.items.is_empty());
    parts
}

/// `a`, `a and b`, `a, b and 7 more`.
pub fn list(items: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > most + 1 {
        let more = format!("{} more", items.len() - most);
        items.splice(most.., [more]);
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

fn codes(values: &[String], most: usize) -> String {
    let clip = |value: &String| match value.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) => code(&format!("{}…", &value[..end])),
        None => code(value),
    };
    list(values.iter().map(clip), most)
}

fn metadata_parts(metadata: &Metadata, most: usize) -> [Part<'static>; 2] {
    let mut requirements: Vec<String> = metadata.dependencies.iter().map(dependency).collect();
    for (verb, extras) in [("Added", &metadata.extras.added), ("Removed", &metadata.extras.removed)]
    {
        let noun = if extras.len() == 1 { "extra" } else { "extras" };
        requirements.extend(
            (!extras.is_empty()).then(|| format!("{verb} the {noun} {}", codes(extras, most))),
        );
    }
    let entry_points = metadata.entry_points.iter().map(|point| {
        let targets =
            Pair::new(&point.old, &point.new).map(|target| Vec::from_iter(target.clone()));
        let change = FieldChange { name: String::new(), old: targets.old, new: targets.new };
        format!(
            "Entry point {} in {}: {}",
            code(&point.name),
            code(&point.group),
            values(&change, most)
        )
    });
    let fields = metadata
        .fields
        .iter()
        .map(|field| format!("{}: {}", code(&field.name), values(field, most)));
    let part = |title, sentences: Vec<String>| Part {
        title,
        tone: Tone::Plain,
        items: sentences.into_iter().map(Item::from).collect(),
    };
    [part("Requirements", requirements), part("Metadata", fields.chain(entry_points).collect())]
}

fn values(change: &FieldChange, most: usize) -> String {
    let (old, new) = (codes(&change.old, most), codes(&change.new, most));
    match (change.old.len(), change.new.len()) {
        (0, _) => format!("added {new}"),
        (_, 0) => format!("removed {old}"),
        (1, 1) if change.name != "Classifier" => format!("{old} → {new}"),
        _ => format!("added {new}; removed {old}"),
    }
}

fn dependency(change: &DependencyChange) -> String {
    let sides = Pair::new((&change.old, &change.old_marker), (&change.new, &change.new_marker));
    let Pair { old, new } = sides.map(|(demand, marker)| {
        let marker = marker.as_ref().map(|marker| format!("; {marker}")).unwrap_or_default();
        code(&format!("{}{}{marker}", change.name, demand.as_deref().unwrap_or_default()))
    });
    let extra =
        change.extra.as_ref().map(|extra| format!(" (extra {})", code(extra))).unwrap_or_default();
    match change.change {
        DependencyStatus::Added => format!("Added {new}{extra}"),
        DependencyStatus::Removed => format!("Removed {old}{extra}"),
        DependencyStatus::Changed => format!("Changed {old} → {new}{extra}"),
    }
}

fn api_parts(api: &Api, most: usize) -> Vec<Part<'_>> {
    let headings = [
        (Impact::Breaking, "Breaking", Tone::Danger),
        (Impact::Caution, "Use with care", Tone::Warning),
        (Impact::Deprecated, "Deprecated", Tone::Warning),
        (Impact::Added, "Added", Tone::Good),
    ];
    let groups = || api.changes.chunk_by(|a, b| (a.impact, &a.group) == (b.impact, &b.group));
    let parts = headings.map(|(impact, title, tone)| Part {
        title,
        tone,
        items: groups()
            .filter(|group| group[0].impact == impact)
            .map(|group| api_item(group, most))
            .collect(),
    });
    let unknown = api
        .unknown
        .chunk_by(|a, b| doubt(a).zip(doubt(b)).is_some_and(|(a, b)| (a.0, a.2) == (b.0, b.2)))
        .map(|alike| doubt_item(alike, most))
        .collect();
    parts
        .into_iter()
        .chain([Part { title: "Undecided", tone: Tone::Plain, items: unknown }])
        .collect()
}

/// The owner, name and supplier in a message that a name may be gone.
fn doubt(problem: &Problem) -> Option<(&str, &str, &str)> {
    let (dotted, rest) = problem.message.strip_prefix('`')?.split_once("` is gone, ")?;
    dotted.rsplit_once('.').map(|(owner, name)| (owner, name, rest))
}

fn doubt_item(alike: &[Problem], most: usize) -> Item<'_> {
    let names = alike.iter().filter_map(doubt).map(|(_, name, _)| code(name));
    let sentence = doubt(&alike[0]).map(|(owner, _, rest)| {
        format!("Gone from {}, {rest}: {}", code(owner), list(names, most))
    });
    sentence.unwrap_or_else(|| alike[0].message.clone()).into()
}

fn api_item(group: &[ApiChange], most: usize) -> Item<'_> {
    let first = &group[0];
    let items: BTreeSet<&str> = group.iter().map(|change| &*change.wording.item).collect();
    let owners: BTreeSet<&str> = group.iter().map(|change| &*change.wording.owner).collect();
    let (items, owners) =
        (items.into_iter().map(code), owners.into_iter().map(Wording::owner_label));
    let sentence = first.wording.fill(&list(items, most), &list(owners, most));
    Item { sentence, place: Some((first.side, &first.path, first.line)) }
}

fn finding_parts(findings: &[Finding]) -> [Part<'_>; 3] {
    let headings = [
        (Severity::High, "High-risk findings", Tone::Danger),
        (Severity::Medium, "Medium-risk findings", Tone::Warning),
        (Severity::Low, "Low-risk findings", Tone::Plain),
    ];
    headings.map(|(severity, title, tone)| Part {
        title,
        tone,
        items: findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .map(finding_item)
            .collect(),
    })
}

fn finding_item(finding: &Finding) -> Item<'_> {
    let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
    let sentence = format!(
        "{}: {} ({})",
        code(&format!("{}{line}", finding.path)),
        finding.message,
        code(&finding.id)
    );
    Item { sentence, place: Some((Side::New, &finding.path, finding.line.unwrap_or(0))) }
}

/// How many of something, or nothing for none.
pub fn any(number: usize, noun: &str) -> Option<String> {
    (number > 0).then(|| count(number as u64, noun))
}
