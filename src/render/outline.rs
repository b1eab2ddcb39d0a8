//! The analysis as titled lists of sentences, which text, Markdown and HTML each lay out.
//!
//! In a sentence, backticks enclose all that comes from a wheel, and nothing else.

use std::collections::BTreeMap;

use super::labels;
use crate::pair::{Pair, Side};
use crate::report::{
    Api, ApiChange, DependencyChange, DependencyStatus, FileKind, Finding, Location, Metadata,
    Problem, Report, Wording, code,
};
use crate::rule::{Impact, Severity};
use crate::text::cut;

/// Bytes of one value, such as a whole licence, that a sentence shows.
const LONGEST_VALUE: usize = 120;

/// A titled list, such as the breaking changes.
pub struct Topic {
    pub title: &'static str,
    pub tone: Tone,
    /// How much it tells of, counted as the verdict counts. One bullet can tell of many changes.
    pub count: String,
    pub bullets: Vec<Bullet>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Danger,
    Warning,
    Good,
    Plain,
}

#[derive(Default)]
pub struct Bullet {
    pub sentence: String,
    /// The lines that may show what it is about, or the first such thing. The likeliest is first.
    pub leads: Vec<Location>,
    /// The same for each name that it lists, by where the name starts in the sentence.
    pub names: BTreeMap<usize, Vec<Location>>,
}

/// Code in a sentence, and its leads.
type Name = (String, Vec<Location>);

impl Bullet {
    fn new(sentence: String, leads: Vec<Location>) -> Self {
        Self { sentence, leads, names: BTreeMap::new() }
    }

    fn text(mut self, text: &str) -> Self {
        self.sentence.push_str(text);
        self
    }

    /// Goes on with the names as a [`list`].
    fn list(mut self, names: Vec<Name>, most: usize) -> Self {
        let mut at = self.sentence.len();
        self.sentence.push_str(&list(names.iter().map(|(name, _)| name.clone()), most));
        for (name, leads) in names.into_iter().take(most + 1) {
            let Some(gap) = self.sentence[at..].find(&name) else { break };
            if self.leads.is_empty() {
                self.leads.clone_from(&leads);
            }
            self.names.insert(at + gap, leads);
            at += gap + name.len();
        }
        self
    }
}

/// A sentence's stretches, each with whether it is code.
pub fn spans(sentence: &str) -> impl Iterator<Item = (&str, bool)> {
    sentence.split('`').zip([false, true].into_iter().cycle()).filter(|(text, _)| !text.is_empty())
}

/// The topics that have anything in them. A list in a sentence stops after `most` names.
pub fn topics(report: &Report, most: usize) -> Vec<Topic> {
    let mut topics = Vec::new();
    if let Some(metadata) = report.shown_metadata() {
        topics.extend(metadata_topics(report, metadata, most));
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
fn codes(values: &[String], others: &[String], most: usize) -> Vec<String> {
    let mut shown = vec![String::new(); values.len()];
    for (shown, value) in shown.iter_mut().zip(values).take(most + 1) {
        *shown = code(&match others.iter().max_by_key(|other| cut::shared_start(value, other)) {
            Some(other) => cut::against(value, other, LONGEST_VALUE),
            None => cut::middle(value, LONGEST_VALUE),
        });
    }
    shown
}

/// A file of the dist-info folder, by its path on each side where the report shows it.
struct InfoFile<'a>(Pair<Option<&'a str>>);

impl<'a> InfoFile<'a> {
    fn named(report: &'a Report, name: &str) -> Self {
        let is_it =
            |path: &&str| path.split_once(['/', '\\']).is_some_and(|(_, rest)| rest == name);
        Self(Pair::from_fn(|side| {
            let files = report.files.iter().filter(|file| file.kind == FileKind::Metadata);
            files.filter_map(|file| file.paths()[side]).find(is_it)
        }))
    }

    fn at(&self, side: Side, line: Option<u32>) -> Option<Location> {
        Some(Location::new(side, self.0[side]?, line?))
    }

    fn names(&self, side: Side, codes: Vec<String>, lines: &[u32]) -> Vec<Name> {
        let leads = lines.iter().map(|&line| Vec::from_iter(self.at(side, Some(line))));
        codes.into_iter().zip(leads).collect()
    }

    /// Each side's values, as they differ from the other's.
    fn values(&self, values: Pair<&[String]>, lines: Pair<&[u32]>, most: usize) -> Pair<Vec<Name>> {
        Pair::from_fn(|side| {
            self.names(side, codes(values[side], values[side.other()], most), lines[side])
        })
    }
}

fn metadata_topics(report: &Report, metadata: &Metadata, most: usize) -> [Topic; 2] {
    let [file, wheel, entry_points] =
        ["METADATA", "WHEEL", "entry_points.txt"].map(|name| InfoFile::named(report, name));
    let mut bullets = Vec::new();
    for field in &metadata.fields {
        let file = if field.name == "Tag" { &wheel } else { &file };
        let lines = field.lines.as_ref().map(Vec::as_slice);
        let names = file.values(Pair::new(&field.old, &field.new), lines, most);
        // Classifiers are independent of each other, so one never becomes another.
        let can_replace = field.name != "Classifier";
        bullets.push(values(&code(&field.name), names, can_replace, most));
    }
    for point in &metadata.entry_points {
        let targets = Pair::new(point.old.as_slice(), point.new.as_slice());
        let names = entry_points.values(targets, point.lines.as_ref().map(Option::as_slice), most);
        let subject = format!("Entry point {} in {}", code(&point.name), code(&point.group));
        bullets.push(values(&subject, names, true, most));
    }
    let count = labels::count(bullets.len() as u64, "change");
    [
        requirements_topic(metadata, &file, most),
        Topic { title: "Metadata", tone: Tone::Plain, count, bullets },
    ]
}

fn requirements_topic(metadata: &Metadata, file: &InfoFile, most: usize) -> Topic {
    let Metadata { dependencies, extras, .. } = metadata;
    let mut bullets = Vec::new();
    for change in dependencies {
        let leads = [Side::New, Side::Old].map(|side| file.at(side, change.lines[side]));
        bullets.push(Bullet::new(dependency(change), leads.into_iter().flatten().collect()));
    }
    for (side, verb, names) in
        [(Side::New, "Added", &extras.added), (Side::Old, "Removed", &extras.removed)]
    {
        let noun = if names.len() == 1 { "extra" } else { "extras" };
        if !names.is_empty() {
            let names = file.names(side, codes(names, &[], most), &extras.lines[side]);
            bullets.push(Bullet::default().text(&format!("{verb} the {noun} ")).list(names, most));
        }
    }
    let plain = dependencies.iter().filter(|change| change.extra.is_none()).count() as u64;
    let all = (dependencies.len() + extras.added.len() + extras.removed.len()) as u64;
    let count = match (plain, all - plain) {
        (_, 0) => labels::count(plain, "change"),
        (0, rest) => format!("{} in extras", labels::count(rest, "change")),
        (_, rest) => format!("{}, and {rest} in extras", labels::count(plain, "change")),
    };
    Topic { title: "Requirements", tone: Tone::Plain, count, bullets }
}

fn values(subject: &str, names: Pair<Vec<Name>>, can_replace: bool, most: usize) -> Bullet {
    let Pair { old, new } = names;
    let leads = new.first().map(|(_, leads)| leads.clone()).unwrap_or_default();
    let start = Bullet::new(format!("{subject}: "), leads);
    match (old.len(), new.len()) {
        (0, _) => start.text("added ").list(new, most),
        (_, 0) => start.text("removed ").list(old, most),
        (1, 1) if can_replace => start.list(old, most).text(" → ").list(new, most),
        _ => start.text("added ").list(new, most).text("; removed ").list(old, most),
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

fn api_topics(api: &Api, most: usize) -> Vec<Topic> {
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
            .filter(|group| group[0].impact == impact && !group[0].is_implied)
            .map(|group| api_bullet(group, most))
            .collect();
        let count = labels::count(api.with_impact(impact).count() as u64, "change");
        topics.push(Topic { title, tone, count, bullets });
    }
    let bullets = api
        .unknown
        .chunk_by(MissingName::are_alike)
        .map(|alike| undecided_bullet(alike, most))
        .collect();
    let count = labels::count(api.unknown.len() as u64, "item");
    topics.push(Topic { title: "Undecided", tone: Tone::Plain, count, bullets });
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

fn undecided_bullet(alike: &[Problem], most: usize) -> Bullet {
    let leads = |problem: &Problem| {
        let file = problem
            .path
            .iter()
            .flat_map(|path| [Side::New, Side::Old].map(|side| Location::new(side, path, 0)));
        problem.leads.iter().cloned().chain(file).collect()
    };
    let Some(MissingName { owner, doubt, .. }) = MissingName::of(&alike[0]) else {
        return Bullet::new(alike[0].message.clone(), leads(&alike[0]));
    };
    let names = alike
        .iter()
        .filter_map(|problem| Some((code(MissingName::of(problem)?.name), leads(problem))));
    let start = format!("Gone from {}, {doubt}: ", code(owner));
    Bullet::default().text(&start).list(names.collect(), most)
}

/// An item leads to its change in the first owner, and one of several owners to its first item's.
fn api_bullet(group: &[ApiChange], most: usize) -> Bullet {
    let mut changes: Vec<&ApiChange> = group.iter().collect();
    changes.sort_by_key(|change| (&change.wording.owner, &change.wording.item));
    let (mut items, mut owners) = (BTreeMap::new(), BTreeMap::new());
    for change in changes {
        items.entry(&*change.wording.item).or_insert(&change.leads);
        owners.entry(&*change.wording.owner).or_insert(&change.leads);
    }
    let has_several_owners = owners.len() > 1;
    let items = items.into_iter().map(|(item, leads)| (code(item), leads.clone()));
    let owners = owners.into_iter().map(|(owner, leads)| {
        (Wording::owner_label(owner), if has_several_owners { leads.clone() } else { Vec::new() })
    });
    let (start, middle, end) = group[0].wording.parts();
    let bullet = Bullet::default().text(start).list(items.collect(), most).text(middle);
    match end {
        Some(end) => bullet.list(owners.collect(), most).text(end),
        None => bullet,
    }
}

fn finding_topics(findings: &[Finding]) -> [Topic; 3] {
    let headings = [
        (Severity::High, "High-risk findings", Tone::Danger),
        (Severity::Medium, "Medium-risk findings", Tone::Warning),
        (Severity::Low, "Low-risk findings", Tone::Plain),
    ];
    headings.map(|(severity, title, tone)| {
        let alike = findings.iter().filter(|finding| finding.severity == severity);
        let bullets: Vec<Bullet> = alike.map(finding_bullet).collect();
        Topic { title, tone, count: labels::count(bullets.len() as u64, "finding"), bullets }
    })
}

fn finding_bullet(finding: &Finding) -> Bullet {
    let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
    let sentence = format!(
        "{}: {} ({})",
        code(&format!("{}{line}", finding.path)),
        finding.message,
        code(&finding.id)
    );
    Bullet::new(sentence, vec![Location::new(Side::New, &finding.path, finding.line.unwrap_or(0))])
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
