//! The analysis as titled lists of sentences, which text, Markdown and HTML each lay out.
//!
//! In a sentence, backticks enclose all that comes from a wheel, and nothing else.

use std::collections::BTreeSet;

use crate::pair::{Pair, Side};
use crate::report::{
    Api, ApiChange, DependencyChange, DependencyStatus, Finding, Metadata, Problem, Report,
    Wording, code,
};
use crate::rule::{Impact, Severity};
use crate::text::cut;

/// Bytes of one value, such as a whole licence, that a sentence shows.
const LONGEST_VALUE: usize = 120;

/// A titled list, such as the breaking changes.
pub struct Topic<'a> {
    pub title: &'static str,
    pub tone: Tone,
    pub bullets: Vec<Bullet<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Danger,
    Warning,
    Good,
    Plain,
}

pub struct Bullet<'a> {
    pub sentence: String,
    /// The member and line that it is about, or the first of them.
    pub place: Option<(Side, &'a str, u32)>,
}

impl From<String> for Bullet<'_> {
    fn from(sentence: String) -> Self {
        Self { sentence, place: None }
    }
}

/// A sentence's stretches, each with whether it is code.
pub fn spans(sentence: &str) -> impl Iterator<Item = (&str, bool)> {
    sentence.split('`').zip([false, true].into_iter().cycle()).filter(|(text, _)| !text.is_empty())
}

/// The topics that have anything in them. A list in a sentence stops after `most` names.
pub fn topics(report: &Report, most: usize) -> Vec<Topic<'_>> {
    let mut topics = Vec::new();
    if let Some(metadata) = report.shown_metadata() {
        topics.extend(metadata_topics(metadata, most));
    }
    if let Some(api) = report.shown_api() {
        topics.extend(api_topics(api, most));
    }
    if let Some(findings) = report.shown_findings() {
        topics.extend(finding_topics(findings));
    }
    topics.retain(|topic| !topic.bullets.is_empty());
    topics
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

/// A long value shows where it differs from the most alike of `others`.
fn codes(values: &[String], others: &[String], most: usize) -> String {
    let mut shown = vec![String::new(); values.len()];
    for (shown, value) in shown.iter_mut().zip(values).take(most + 1) {
        *shown = code(&match others.iter().max_by_key(|other| cut::shared_start(value, other)) {
            Some(other) => cut::against(value, other, LONGEST_VALUE),
            None => cut::middle(value, LONGEST_VALUE),
        });
    }
    list(shown, most)
}

fn metadata_topics(metadata: &Metadata, most: usize) -> [Topic<'static>; 2] {
    let mut requirements: Vec<String> = metadata.dependencies.iter().map(dependency).collect();
    for (verb, extras) in [("Added", &metadata.extras.added), ("Removed", &metadata.extras.removed)]
    {
        let noun = if extras.len() == 1 { "extra" } else { "extras" };
        if !extras.is_empty() {
            requirements.push(format!("{verb} the {noun} {}", codes(extras, &[], most)));
        }
    }
    let mut others = Vec::new();
    for field in &metadata.fields {
        // Classifiers are independent of each other, so one never becomes another.
        let can_replace = field.name != "Classifier";
        let change = values(Pair::new(&field.old, &field.new), can_replace, most);
        others.push(format!("{}: {change}", code(&field.name)));
    }
    for point in &metadata.entry_points {
        let change = values(Pair::new(point.old.as_slice(), point.new.as_slice()), true, most);
        others.push(format!(
            "Entry point {} in {}: {change}",
            code(&point.name),
            code(&point.group)
        ));
    }
    let topic = |title, sentences: Vec<String>| Topic {
        title,
        tone: Tone::Plain,
        bullets: sentences.into_iter().map(Bullet::from).collect(),
    };
    [topic("Requirements", requirements), topic("Metadata", others)]
}

fn values(values: Pair<&[String]>, can_replace: bool, most: usize) -> String {
    let Pair { old, new } = Pair::from_fn(|side| codes(values[side], values[side.other()], most));
    match (values.old.len(), values.new.len()) {
        (0, _) => format!("added {new}"),
        (_, 0) => format!("removed {old}"),
        (1, 1) if can_replace => format!("{old} → {new}"),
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

fn api_topics(api: &Api, most: usize) -> Vec<Topic<'_>> {
    let headings = [
        (Impact::Breaking, "Breaking", Tone::Danger),
        (Impact::Caution, "Use with care", Tone::Warning),
        (Impact::Deprecated, "Deprecated", Tone::Warning),
        (Impact::Added, "Added", Tone::Good),
    ];
    let mut topics = Vec::new();
    for (impact, title, tone) in headings {
        let groups = api.changes.chunk_by(|a, b| (a.impact, &a.group) == (b.impact, &b.group));
        let bullets = groups
            .filter(|group| group[0].impact == impact)
            .map(|group| api_bullet(group, most))
            .collect();
        topics.push(Topic { title, tone, bullets });
    }
    let bullets = api
        .unknown
        .chunk_by(MissingName::are_alike)
        .map(|alike| undecided_bullet(alike, most))
        .collect();
    topics.push(Topic { title: "Undecided", tone: Tone::Plain, bullets });
    topics
}

/// The pieces of a message that says a name may be gone.
struct MissingName<'a> {
    owner: &'a str,
    name: &'a str,
    /// Why the name could still exist.
    doubt: &'a str,
}

impl<'a> MissingName<'a> {
    fn of(problem: &'a Problem) -> Option<Self> {
        let (dotted, doubt) = problem.message.strip_prefix('`')?.split_once("` is gone, ")?;
        let (owner, name) = dotted.rsplit_once('.')?;
        Some(Self { owner, name, doubt })
    }

    /// Whether one sentence can tell of both problems.
    fn are_alike(a: &Problem, b: &Problem) -> bool {
        match (MissingName::of(a), MissingName::of(b)) {
            (Some(a), Some(b)) => a.owner == b.owner && a.doubt == b.doubt,
            _ => false,
        }
    }
}

fn undecided_bullet(alike: &[Problem], most: usize) -> Bullet<'_> {
    let Some(MissingName { owner, doubt, .. }) = MissingName::of(&alike[0]) else {
        return alike[0].message.clone().into();
    };
    let names = alike.iter().filter_map(MissingName::of).map(|missing| code(missing.name));
    format!("Gone from {}, {doubt}: {}", code(owner), list(names, most)).into()
}

fn api_bullet(group: &[ApiChange], most: usize) -> Bullet<'_> {
    let first = &group[0];
    let items: BTreeSet<&str> = group.iter().map(|change| &*change.wording.item).collect();
    let owners: BTreeSet<&str> = group.iter().map(|change| &*change.wording.owner).collect();
    let (items, owners) =
        (items.into_iter().map(code), owners.into_iter().map(Wording::owner_label));
    let sentence = first.wording.fill(&list(items, most), &list(owners, most));
    Bullet { sentence, place: Some((first.side, &first.path, first.line)) }
}

fn finding_topics(findings: &[Finding]) -> [Topic<'_>; 3] {
    let headings = [
        (Severity::High, "High-risk findings", Tone::Danger),
        (Severity::Medium, "Medium-risk findings", Tone::Warning),
        (Severity::Low, "Low-risk findings", Tone::Plain),
    ];
    headings.map(|(severity, title, tone)| Topic {
        title,
        tone,
        bullets: findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .map(finding_bullet)
            .collect(),
    })
}

fn finding_bullet(finding: &Finding) -> Bullet<'_> {
    let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
    let sentence = format!(
        "{}: {} ({})",
        code(&format!("{}{line}", finding.path)),
        finding.message,
        code(&finding.id)
    );
    Bullet { sentence, place: Some((Side::New, &finding.path, finding.line.unwrap_or(0))) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_never_hides_a_single_name() {
        for (names, expected) in [
            ("", ""),
            ("a", "a"),
            ("ab", "a and b"),
            ("abc", "a, b and c"),
            ("abcd", "a, b and 2 more"),
        ] {
            assert_eq!(list(names.chars().map(String::from), 2), expected);
        }
    }

    #[test]
    fn backticks_enclose_code() {
        let found: Vec<_> = spans("`a` and `b`").collect();
        assert_eq!(found, [("a", true), (" and ", false), ("b", true)]);
    }
}
