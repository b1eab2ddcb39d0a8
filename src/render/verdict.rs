//! The two or three lines that answer "can I upgrade?". They are sentences as in `outline`.
//!
//! Text and Markdown run them together. A page sets them out as a [`Row`] for each [`Subject`].

use std::collections::{BTreeMap, BTreeSet};

use super::answer::{self, Scope};
use super::outline::{definitions_sentence, list, needed_python};
use super::summary::{Counts, Rank, Summary, Tone};
use super::{labels, regressions};
use crate::report::{Api, Bump, DependencyStatus, Finding, Metadata, Report, code};

/// The rank of a sentence that only says how a section came out. These keep the order of `sentences`.
const ROUTINE: Rank = Rank::LowRegressions;

/// What a sentence is about, in the order of the rows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Release,
    Incomplete,
    YourCode,
    Regressions,
    Api,
    Code,
    Requirements,
    Findings,
    Source,
    Lines,
}

struct Sentence {
    subject: Subject,
    rank: Rank,
    tone: Tone,
    text: String,
    /// How it reads beside its subject's label, if `text` would repeat that.
    labelled: Option<String>,
}

/// All that the verdict says of one subject, apart from the headline.
pub struct Row {
    pub label: &'static str,
    pub tone: Tone,
    pub text: String,
}

pub struct Verdict {
    pub tone: Tone,
    /// The one thing to know.
    pub headline: String,
    /// What follows it on its line, then the other lines.
    pub lines: Vec<String>,
    /// The same as `lines`, by subject.
    pub rows: Vec<Row>,
}

impl Subject {
    fn label(self) -> &'static str {
        match self {
            Self::Release => "Release",
            Self::Incomplete => "Incomplete",
            Self::YourCode => "Your code",
            Self::Regressions => "Regressions",
            Self::Api => "API",
            Self::Code => "Code",
            Self::Requirements => "Requirements",
            Self::Findings => "Findings",
            Self::Source => "Source",
            Self::Lines => "Lines",
        }
    }

    fn says(self, rank: Rank, tone: Tone, text: impl Into<String>) -> Sentence {
        Sentence { subject: self, rank, tone, text: text.into(), labelled: None }
    }

    fn notes(self, text: impl Into<String>) -> Sentence {
        self.says(ROUTINE, Tone::Plain, text)
    }
}

impl Sentence {
    fn labelled(self, text: String) -> Self {
        Self { labelled: Some(text), ..self }
    }
}

/// Returns `None` if the report shows no analysis.
pub fn of(report: &Report) -> Option<Verdict> {
    let summary = Summary::shown(report);
    let mut sentences = sentences(report, &summary).into_iter();
    let mut of_definitions = definitions_sentence(report);
    let Sentence { tone, text: headline, .. } = sentences.next().or_else(|| {
        let unchanged = match report.options.objects.is_empty() {
            true => "No definition changed.".to_owned(),
            false => format!(
                "No change in {}.",
                list(report.options.objects.iter().map(|it| code(it)), 3)
            ),
        };
        report.shown_definitions()?;
        Some(Subject::Code.notes(of_definitions.take().unwrap_or(unchanged)))
    })?;
    let tallies = [
        api_counts(&summary.counts),
        of_definitions.map(|text| Subject::Code.notes(text)),
        extent(report, &summary.counts),
    ];
    let mut lines = vec![Vec::from_iter(sentences.as_slice().iter().map(|it| &*it.text)).join(" ")];
    lines.extend(tallies.iter().flatten().map(|it| it.text.clone()));
    let rows = rows(sentences.chain(tallies.into_iter().flatten()));
    Some(Verdict { tone, headline, lines, rows })
}

/// A row has the tone of its first sentence, which is its most important.
fn rows(sentences: impl Iterator<Item = Sentence>) -> Vec<Row> {
    let mut rows: BTreeMap<Subject, Row> = BTreeMap::new();
    for Sentence { subject, tone, text, labelled, .. } in sentences {
        let text = labelled.unwrap_or(text);
        let first = Row { label: subject.label(), tone, text: text.clone() };
        rows.entry(subject).and_modify(|row| row.text += &format!(" {text}")).or_insert(first);
    }
    rows.into_values().collect()
}

/// How much there is to read, or that not all could be read.
fn extent(report: &Report, counts: &Counts) -> Option<Sentence> {
    if counts.has(Rank::Unreadable) {
        let members = counts.phrase(Rank::Unreadable, "member");
        let text = format!("This report is incomplete: {members} could not be read.");
        return Some(Subject::Incomplete.says(Rank::Unreadable, Tone::Danger, text));
    }
    report.rewrites.as_ref()?;
    let files = labels::count(report.summary.files_changed, "file");
    if report.summary.additions + report.summary.deletions > 0 {
        let folded = labels::folded_total(report);
        let sentence = Subject::Lines.notes(format!("{files} changed; {folded}."));
        return Some(sentence.labelled(format!("{folded}.")));
    }
    (report.summary.files_changed > 0).then(|| Subject::Lines.notes(format!("{files} changed.")))
}

/// The most important first.
fn sentences(report: &Report, summary: &Summary) -> Vec<Sentence> {
    let counts = &summary.counts;
    let clauses = answer::clauses(&[counts], Scope::Package(&report.new.name)).into_iter();
    let mut all =
        Vec::from_iter(clauses.map(|it| Subject::YourCode.says(it.rank, it.tone, it.text)));
    all.extend(report.shown_api().map(|api| api_sentence(api, report, summary)));
    if let Some(metadata) = report.shown_metadata() {
        all.push(if report.unstated().any(|why| why.subject.as_deref() == Some("requirements")) {
            Subject::Requirements
                .says(ROUTINE, Tone::Warning, "Requirements are unknown without a build.")
                .labelled("Unknown without a build.".to_owned())
        } else {
            requirements(metadata)
        });
    }
    all.extend(report.shown_findings().map(|_| findings_sentence(report, counts)));
    for (rank, text, faults) in regressions::in_brief(summary, report.shown_metadata()) {
        let sentence = Subject::Regressions.says(rank, rank.tone(), text);
        all.push(match rank {
            Rank::MediumRegressions => sentence.labelled(format!("{}.", capitalized(faults))),
            Rank::LowRegressions => sentence.labelled(format!("Minor: {faults}.")),
            _ => sentence,
        });
    }
    if let Some((tone, sentence)) = report.shown_findings().and_then(|it| source_match(report, it))
    {
        // It explains the findings, so it stays beside any that lead.
        let has_high = counts.has(Rank::HighFindings);
        let rank = if has_high { Rank::HighFindings } else { Rank::Deprecated };
        all.push(Subject::Source.says(rank, tone, sentence));
    }
    if all.is_empty() && report.shown_regressions().is_some() {
        all.push(Subject::Regressions.says(ROUTINE, Tone::Good, "No regressions found."));
    }
    if let Some(withdrawal) = report.new.withdrawn.as_ref().filter(|_| !all.is_empty()) {
        let sentence = format!("This release is {}.", labels::withdrawal(withdrawal));
        all.push(Subject::Release.says(Rank::Withdrawn, Tone::Danger, sentence));
    }
    all.sort_by_key(|sentence| sentence.rank);
    all
}

fn capitalized(mut clause: String) -> String {
    if let Some(first) = clause.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    clause
}

/// How a built side stands to the source of the same version.
fn source_match(report: &Report, findings: &[Finding]) -> Option<(Tone, String)> {
    if !report.is_against_source {
        return None;
    }
    let is_departure = |it: &&Finding| matches!(it.rule, "differs-from-source" | "not-in-source");
    let departures = findings.iter().filter(is_departure).count() as u64;
    Some(if departures > 0 {
        let files = labels::count(departures, "Python file");
        (Tone::Warning, format!("The source doesn't account for {files}."))
    } else if report.unchecked().chain(report.errors()).next().is_some() {
        (Tone::Warning, "The Python that could be checked matches the source.".to_owned())
    } else {
        (Tone::Good, "The Python matches the source.".to_owned())
    })
}

/// What was found, and what was not looked at.
fn findings_sentence(report: &Report, counts: &Counts) -> Sentence {
    let paths: BTreeSet<&str> =
        report.unchecked().chain(report.errors()).filter_map(|why| why.path.as_deref()).collect();
    let mut unchecked: Vec<String> = paths.into_iter().map(code).collect();
    if report.changed_native_files > 0 {
        let files = labels::count(report.changed_native_files as u64, "changed file");
        unchecked.insert(0, format!("the compiled code of {files}"));
    }
    let severities = [
        (Rank::HighFindings, "high"),
        (Rank::MediumFindings, "medium"),
        (Rank::LowFindings, "low"),
    ];
    let found = tally(severities.map(|(rank, label)| (counts.of(rank), label)));
    let label = if found.is_some() { "Findings: " } else { "" };
    let told = match (found, list(unchecked, 3).as_str()) {
        (None, "") => "No new hooks, hidden code, processes or network use found.".to_owned(),
        (None, unchecked) => format!("Could not check {unchecked}; nothing found in the rest."),
        (Some(counts), "") => format!("{counts}."),
        (Some(counts), unchecked) => format!("{counts}. Could not check {unchecked}."),
    };
    let (rank, tone, advice) = if counts.has(Rank::HighFindings) {
        (Rank::HighFindings, Tone::Danger, "Read the findings before you install. ")
    } else {
        (ROUTINE, if counts.has(Rank::Unchecked) { Tone::Warning } else { Tone::Plain }, "")
    };
    Subject::Findings
        .says(rank, tone, format!("{advice}{label}{told}"))
        .labelled(format!("{advice}{told}"))
}

fn api_sentence(api: &Api, report: &Report, summary: &Summary) -> Sentence {
    let release = match api.actual_bump {
        Bump::Major => "a major release",
        Bump::Minor => "a minor release",
        Bump::Patch => "a patch release",
        Bump::Prerelease => "a pre-release",
        Bump::None if report.versions().into_iter().any(str::is_empty) => "an unnumbered version",
        Bump::None if report.old.kind != report.new.kind => "the same version",
        Bump::None => "a rebuild",
        Bump::Downgrade => "a downgrade",
    };
    let has = |rank| summary.items.contains_key(&rank);
    let (tone, sentence) = if has(Rank::Breaking) {
        let text = format!("Breaking changes in {release}.");
        return Subject::Api.says(Rank::Breaking, Tone::Danger, text);
    } else if has(Rank::LesserBreaking) {
        (Tone::Warning, format!("Breaking changes in {release}, but none is prominent."))
    } else if has(Rank::Undecided) {
        (Tone::Warning, "No breaking changes found, but some names are undecided.".to_owned())
    } else if has(Rank::Caution) || has(Rank::LesserCaution) {
        (Tone::Warning, "No breaking changes found, but some need care.".to_owned())
    } else if api.changes.is_empty() {
        (Tone::Good, "No API changes found.".to_owned())
    } else {
        (Tone::Good, "No breaking changes found.".to_owned())
    };
    Subject::Api.says(ROUTINE, tone, sentence)
}

/// `1 high and 2 low`, or `None` if every count is 0.
fn tally(counts: impl IntoIterator<Item = (usize, &'static str)>) -> Option<String> {
    let present: Vec<String> = counts
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, label)| format!("{count} {label}"))
        .collect();
    let all = present.len();
    if all == 0 { None } else { Some(list(present, all)) }
}

fn api_counts(counts: &Counts) -> Option<Sentence> {
    use Rank::*;
    let [prominent, lesser] = [
        ([Breaking, Deprecated, Caution, Added, Undecided], "undecided"),
        (
            [LesserBreaking, LesserDeprecated, LesserCaution, LesserAdded, Annotations],
            "in annotations",
        ),
    ]
    .map(|(ranks, last)| {
        let labels = ["breaking", "deprecated", "to use with care", "added", last];
        tally(ranks.into_iter().map(|rank| counts.of(rank)).zip(labels))
    });
    let (label, told) = match (prominent, lesser) {
        (Some(prominent), Some(lesser)) => {
            ("API:", format!("{prominent}. Less prominent: {lesser}."))
        }
        (Some(prominent), None) => ("API:", format!("{prominent}.")),
        (None, Some(lesser)) => ("API,", format!("less prominent: {lesser}.")),
        (None, None) => return None,
    };
    Some(Subject::Api.notes(format!("{label} {told}")).labelled(capitalized(told)))
}

fn requirements(metadata: &Metadata) -> Sentence {
    let python = needed_python(metadata).map(|sentence| sentence + ". ").unwrap_or_default();
    let statuses = [
        (DependencyStatus::Added, "added"),
        (DependencyStatus::Removed, "removed"),
        (DependencyStatus::Changed, "changed"),
    ];
    let changed = || metadata.dependencies.iter().filter(|dependency| !dependency.is_restated);
    let required = || changed().filter(|dependency| dependency.extra.is_none());
    let counts = statuses.map(|(status, label)| {
        (required().filter(|dependency| dependency.change == status).count(), label)
    });
    let extras = &metadata.extras;
    let (label, told) = if let Some(counts) = tally(counts) {
        ("Requirements:", counts)
    } else if changed().next().is_none() && extras.added.is_empty() && extras.removed.is_empty() {
        ("Requirements", "unchanged".to_owned())
    } else {
        ("Requirements", "changed only in extras".to_owned())
    };
    let sentence = Subject::Requirements.notes(format!("{python}{label} {told}."));
    // After a sentence on Python, the rest needs its own subject.
    let subject = if python.is_empty() {
        String::new()
    } else {
        format!("{python}Packages{} ", &label["Requirements".len()..])
    };
    sentence.labelled(capitalized(subject + &told) + ".")
}
