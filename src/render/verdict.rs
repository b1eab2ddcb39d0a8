//! The two or three lines that answer "can I upgrade?". They are sentences as in `outline`.

use std::collections::BTreeSet;

use super::outline::{definitions_sentence, list, needed_python};
use super::summary::{Counts, Rank, Summary, Tone};
use super::{labels, regressions};
use crate::report::{Api, Bump, DependencyStatus, Finding, Metadata, Report, code};

/// The rank of a sentence that only says how a section came out. These keep the order of `sentences`.
const ROUTINE: Rank = Rank::LowRegressions;

type Sentence = (Rank, Tone, String);

pub struct Verdict {
    pub tone: Tone,
    /// The one thing to know.
    pub headline: String,
    /// What follows it on its line, then the other lines.
    pub lines: Vec<String>,
}

/// Returns `None` if the report shows no analysis.
pub fn of(report: &Report) -> Option<Verdict> {
    let summary = Summary::shown(report);
    let mut sentences = sentences(report, &summary).into_iter();
    let mut of_definitions = definitions_sentence(report);
    let (_, tone, headline) = sentences.next().or_else(|| {
        let unchanged = match report.options.objects.is_empty() {
            true => "No definition changed.".to_owned(),
            false => format!(
                "No change in {}.",
                list(report.options.objects.iter().map(|it| code(it)), 3)
            ),
        };
        report.shown_definitions()?;
        Some((ROUTINE, Tone::Plain, of_definitions.take().unwrap_or(unchanged)))
    })?;
    let mut lines = vec![Vec::from_iter(sentences.map(|(.., sentence)| sentence)).join(" ")];
    lines.extend(api_counts(&summary.counts));
    lines.extend(of_definitions);
    if summary.counts.has(Rank::Unreadable) {
        let members = summary.counts.phrase(Rank::Unreadable, "member");
        lines.push(format!("This report is incomplete: {members} could not be read."));
    } else if report.rewrites.is_some() {
        let files = labels::count(report.summary.files_changed, "file");
        if report.summary.additions + report.summary.deletions > 0 {
            lines.push(format!("{files} changed; {}.", labels::folded_total(report)));
        } else if report.summary.files_changed > 0 {
            lines.push(format!("{files} changed."));
        }
    }
    Some(Verdict { tone, headline, lines })
}

/// The most important first.
fn sentences(report: &Report, summary: &Summary) -> Vec<Sentence> {
    let counts = &summary.counts;
    let mut all = use_sentences(counts, &report.new.name);
    all.extend(report.shown_api().map(|api| api_sentence(api, report, summary)));
    if let Some(metadata) = report.shown_metadata() {
        all.push(if report.unstated().any(|why| why.subject.as_deref() == Some("requirements")) {
            (ROUTINE, Tone::Warning, "Requirements are unknown without a build.".to_owned())
        } else {
            (ROUTINE, Tone::Plain, requirements(metadata))
        });
    }
    all.extend(report.shown_findings().map(|_| findings_sentence(report, counts)));
    for (rank, sentence, _) in regressions::in_brief(summary, report.shown_metadata()) {
        all.push((rank, rank.tone(), sentence));
    }
    if let Some((tone, sentence)) = report.shown_findings().and_then(|it| source_match(report, it))
    {
        // It explains the findings, so it stays beside any that lead.
        let has_high = counts.has(Rank::HighFindings);
        all.push((if has_high { Rank::HighFindings } else { Rank::Deprecated }, tone, sentence));
    }
    if all.is_empty() && report.shown_regressions().is_some() {
        all.push((ROUTINE, Tone::Good, "No regressions found.".to_owned()));
    }
    if let Some(withdrawal) = report.new.withdrawn.as_ref().filter(|_| !all.is_empty()) {
        let sentence = format!("This release is {}.", labels::withdrawal(withdrawal));
        all.push((Rank::Withdrawn, Tone::Danger, sentence));
    }
    all.sort_by_key(|(rank, ..)| *rank);
    all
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

/// The answer about the user's code, and then what it leaves to say.
fn use_sentences(counts: &Counts, project: &str) -> Vec<Sentence> {
    use Rank::*;
    let Some((uses, files)) = counts.checked else { return Vec::new() };
    let seen = format!("{} in {}", labels::count(uses, "use"), labels::count(files, "file"));
    let lines = |rank| counts.phrase(rank, "line");
    let (broken, doubtful) = (counts.of(BrokenUses), counts.of(DoubtfulUses));
    let has_doubt = [Conflicts, UnreadUsers, MediumRegressions].iter().any(|&it| counts.has(it));
    let (tone, answer) = match (broken, doubtful) {
        (1, _) => (Tone::Danger, "1 line of your code breaks.".to_owned()),
        (2.., _) => (Tone::Danger, format!("{} of your code break.", lines(BrokenUses))),
        (0, 1..) => (Tone::Warning, format!("{} of your code may break.", lines(DoubtfulUses))),
        _ if counts.has(Used) => {
            (if has_doubt { Tone::Warning } else { Tone::Good }, format!("No break in {seen}."))
        }
        _ => (Tone::Warning, format!("No use of {} was found in your code.", code(project))),
    };
    let rank = if broken > 0 { BrokenUses } else { DoubtfulUses };
    let outside = counts.phrase(Conflicts, "requirement");
    let sentences = [
        (rank, true, answer),
        (rank, broken > 0 && doubtful > 0, format!("{doubtful} more may.")),
        (rank, broken + doubtful > 0, format!("Checked {seen}.")),
        (Conflicts, counts.has(Conflicts), format!("The new version is outside {outside}.")),
        (
            UnreadUsers,
            counts.has(UnreadUsers),
            format!("Could not read {}.", counts.unread_users()),
        ),
        (
            DeprecatedUses,
            counts.has(DeprecatedUses),
            format!("Newly deprecated: {}.", lines(DeprecatedUses)),
        ),
    ];
    sentences
        .into_iter()
        .filter_map(|(rank, applies, it)| applies.then_some((rank, tone, it)))
        .collect()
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
    let sentence = match (found, list(unchecked, 3).as_str()) {
        (None, "") => "No new hooks, hidden code, processes or network use found.".to_owned(),
        (None, unchecked) => format!("Could not check {unchecked}; nothing found in the rest."),
        (Some(counts), "") => format!("Findings: {counts}."),
        (Some(counts), unchecked) => format!("Findings: {counts}. Could not check {unchecked}."),
    };
    if counts.has(Rank::HighFindings) {
        let sentence = format!("Read the findings before you install. {sentence}");
        return (Rank::HighFindings, Tone::Danger, sentence);
    }
    (ROUTINE, if counts.has(Rank::Unchecked) { Tone::Warning } else { Tone::Plain }, sentence)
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
        return (Rank::Breaking, Tone::Danger, format!("Breaking changes in {release}."));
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
    (ROUTINE, tone, sentence)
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

fn api_counts(counts: &Counts) -> Option<String> {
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
    match (prominent, lesser) {
        (Some(prominent), Some(lesser)) => {
            Some(format!("API: {prominent}. Less prominent: {lesser}."))
        }
        (Some(prominent), None) => Some(format!("API: {prominent}.")),
        (None, Some(lesser)) => Some(format!("API, less prominent: {lesser}.")),
        (None, None) => None,
    }
}

fn requirements(metadata: &Metadata) -> String {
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
    if let Some(counts) = tally(counts) {
        format!("{python}Requirements: {counts}.")
    } else if changed().next().is_none() && extras.added.is_empty() && extras.removed.is_empty() {
        format!("{python}Requirements unchanged.")
    } else {
        format!("{python}Requirements changed only in extras.")
    }
}
