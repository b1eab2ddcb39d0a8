//! The two or three lines that answer "can I upgrade?". They are sentences as in `outline`.

use super::labels;
use super::outline::{Tone, any, list};
use crate::report::{Api, Bump, DependencyStatus, Metadata, Report, code};
use crate::rule::{Impact, Severity};

pub struct Verdict {
    pub tone: Tone,
    /// The one thing to know.
    pub headline: String,
    /// What follows it on its line, then the other lines.
    pub lines: Vec<String>,
}

/// Nothing unless some analysis is shown.
pub fn of(report: &Report) -> Option<Verdict> {
    let mut sentences = Vec::new();
    sentences.extend(report.shown_api().map(api_headline));
    sentences.extend(report.shown_metadata().map(|metadata| (Tone::Plain, requirements(metadata))));
    if let Some(findings) = report.shown_findings() {
        let with =
            |severity| findings.iter().filter(|finding| finding.severity == severity).count();
        let counts = tally([
            (with(Severity::High), "high"),
            (with(Severity::Medium), "medium"),
            (with(Severity::Low), "low"),
        ]);
        let sentence =
            counts.map_or("No findings.".to_owned(), |counts| format!("Findings: {counts}."));
        // A high finding matters more than any API change.
        if with(Severity::High) > 0 {
            sentences.insert(
                0,
                (Tone::Danger, format!("Read the findings before you install. {sentence}")),
            );
        } else {
            sentences.push((Tone::Plain, sentence));
        }
    }
    let (tone, headline) = (!sentences.is_empty()).then(|| sentences.remove(0))?;

    let mut lines =
        vec![sentences.into_iter().map(|(_, sentence)| sentence).collect::<Vec<_>>().join(" ")];
    lines.extend(report.shown_api().and_then(api_counts));
    let summary = &report.summary;
    let reading = report.rewrites.as_ref().map(|_| {
        format!(
            "{} changed; {}.",
            labels::count(summary.files_changed, "file"),
            labels::folded_total(report)
        )
    });
    let unread = any(report.errors().count(), "member")
        .map(|members| format!("This report is incomplete: {members} could not be read."));
    lines.extend(unread.or(reading));
    Some(Verdict { tone, headline, lines })
}

fn api_headline(api: &Api) -> (Tone, String) {
    let release = match api.actual_bump {
        Bump::Major => "a major release",
        Bump::Minor => "a minor release",
        Bump::Patch => "a patch release",
        Bump::Prerelease => "a pre-release",
        Bump::None => "a rebuild",
        Bump::Downgrade => "a downgrade",
    };
    match api.changes.first().map(|change| change.impact) {
        Some(Impact::Breaking) => (Tone::Danger, format!("Breaking changes in {release}.")),
        _ if !api.unknown.is_empty() => {
            (Tone::Warning, "No breaking changes found, but some names are undecided.".to_owned())
        }
        Some(Impact::Caution) => {
            (Tone::Warning, "No breaking changes found, but some need care.".to_owned())
        }
        Some(_) => (Tone::Good, "No breaking changes found.".to_owned()),
        None => (Tone::Good, "No API changes found.".to_owned()),
    }
}

fn tally(counts: impl IntoIterator<Item = (usize, &'static str)>) -> Option<String> {
    let present: Vec<String> = counts
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, label)| format!("{count} {label}"))
        .collect();
    (!present.is_empty()).then(|| list(present, usize::MAX - 1))
}

fn api_counts(api: &Api) -> Option<String> {
    let impacts = [
        (Impact::Breaking, "breaking"),
        (Impact::Caution, "to use with care"),
        (Impact::Deprecated, "deprecated"),
        (Impact::Added, "added"),
    ];
    let counts = impacts.map(|(impact, label)| (api.with_impact(impact).count(), label));
    tally(counts.into_iter().chain([(api.unknown.len(), "undecided")]))
        .map(|counts| format!("API: {counts}."))
}

fn requirements(metadata: &Metadata) -> String {
    let python =
        metadata.fields.iter().find(|field| field.name == "Requires-Python").and_then(|field| {
            let before =
                field.old.first().map(|old| format!(" (was {})", code(old))).unwrap_or_default();
            Some(format!("Needs Python {}{before}. ", code(field.new.first()?)))
        });
    let python = python.unwrap_or_default();
    let statuses = [
        (DependencyStatus::Added, "added"),
        (DependencyStatus::Removed, "removed"),
        (DependencyStatus::Changed, "changed"),
    ];
    let required = || metadata.dependencies.iter().filter(|dependency| dependency.extra.is_none());
    match tally(statuses.map(|(status, label)| {
        (required().filter(|dependency| dependency.change == status).count(), label)
    })) {
        Some(counts) => format!("{python}Requirements: {counts}."),
        None if metadata.dependencies.is_empty()
            && metadata.extras.added.is_empty()
            && metadata.extras.removed.is_empty() =>
        {
            format!("{python}Requirements unchanged.")
        }
        None => format!("{python}Requirements changed only in extras."),
    }
}
