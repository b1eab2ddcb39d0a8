//! The two or three lines that answer "can I upgrade?". They are sentences as in `outline`.

use std::collections::BTreeSet;

use super::labels;
use super::outline::{Shelves, Tone, UseCounts, list, needed_python};
use super::regressions::Faults;
use crate::report::{Api, Bump, DependencyStatus, Finding, Metadata, Report, code};
use crate::rule::{Impact, Severity};

pub struct Verdict {
    pub tone: Tone,
    /// The one thing to know.
    pub headline: String,
    /// What follows it on its line, then the other lines.
    pub lines: Vec<String>,
}

/// Returns `None` if the report shows no analysis.
pub fn of(report: &Report) -> Option<Verdict> {
    let mut sentences = Vec::new();
    if let Some(api) = report.shown_api() {
        sentences.push(api_headline(api, report));
    }
    if let Some(metadata) = report.shown_metadata() {
        if report.unstated().any(|why| why.subject.as_deref() == Some("requirements")) {
            sentences.push((Tone::Warning, "Requirements are unknown without a build.".to_owned()));
        } else {
            sentences.push((Tone::Plain, requirements(metadata)));
        }
    }
    if let Some(findings) = report.shown_findings() {
        let with =
            |severity| findings.iter().filter(|finding| finding.severity == severity).count();
        let counts = tally([
            (with(Severity::High), "high"),
            (with(Severity::Medium), "medium"),
            (with(Severity::Low), "low"),
        ]);
        let sentence = findings_sentence(report, counts);
        // A high finding matters more than any API change.
        if with(Severity::High) > 0 {
            sentences.insert(
                0,
                (Tone::Danger, format!("Read the findings before you install. {sentence}")),
            );
        } else {
            let is_whole = report.unchecked().next().is_none();
            sentences.push((if is_whole { Tone::Plain } else { Tone::Warning }, sentence));
        }
    }
    if let Some(sentence) = report.shown_findings().and_then(|all| source_match(report, all)) {
        let is_calm = sentences.first().is_none_or(|(tone, _)| *tone != Tone::Danger);
        sentences.insert(usize::from(!is_calm), sentence);
    }
    if let Some((uses, summary)) = report.shown_uses() {
        let counts = UseCounts::of(uses, summary);
        let (mut tone, headline) = uses_headline(&counts, &report.new.name);
        // Code that keeps working is no reason to install what may be harmful.
        let mut findings = report.shown_findings().into_iter().flatten();
        if tone == Tone::Good && findings.any(|finding| finding.severity == Severity::High) {
            tone = Tone::Warning;
        }
        let caveats = uses_caveats(&counts).into_iter().map(|caveat| (Tone::Plain, caveat));
        sentences.splice(..0, std::iter::once((tone, headline)).chain(caveats));
    }
    if let Some(regressions) = report.shown_regressions() {
        if regressions.is_empty() && sentences.is_empty() {
            sentences.push((Tone::Good, "No regressions found.".to_owned()));
        }
        let faults = Faults::of(regressions, report.shown_metadata());
        add_regressions(&mut sentences, &faults, report.shown_uses().is_some());
    }
    if let Some(withdrawal) = &report.new.withdrawn
        && !sentences.is_empty()
    {
        let sentence = format!("This release is {}.", labels::withdrawal(withdrawal));
        // What is broken still leads, since it is often why the release was withdrawn.
        let mut regressions = report.shown_regressions().into_iter().flatten();
        let is_broken = regressions.any(|regression| regression.severity == Severity::High);
        sentences.insert(is_broken.into(), (Tone::Danger, sentence));
    }
    let mut sentences = sentences.into_iter();
    let (tone, headline) = sentences.next()?;

    let mut lines = vec![sentences.map(|(_, sentence)| sentence).collect::<Vec<_>>().join(" ")];
    if let Some(counts) = report.shown_api().and_then(api_counts) {
        lines.push(counts);
    }
    let unread = report.errors().count() as u64;
    if unread > 0 {
        let members = labels::count(unread, "member");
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

/// A high one leads. A medium one leads unless there is worse news, or an answer about the user's code.
fn add_regressions(sentences: &mut Vec<(Tone, String)>, faults: &Faults, has_user: bool) {
    if let Some(alarm) = faults.alarm() {
        sentences.insert(0, (Tone::Danger, alarm));
    }
    let [medium, low] = faults.lesser();
    if let Some(sentence) = medium {
        let mut place = 0;
        if let Some((tone, _)) = sentences.first_mut()
            && (*tone == Tone::Danger || has_user)
        {
            if *tone == Tone::Good {
                *tone = Tone::Warning;
            }
            place = sentences.len();
        }
        sentences.insert(place, (Tone::Warning, sentence));
    }
    sentences.extend(low.map(|sentence| (Tone::Plain, sentence)));
}

fn uses_headline(counts: &UseCounts, project: &str) -> (Tone, String) {
    let lines = |number: usize| labels::count(number as u64, "line");
    if counts.broken > 0 {
        let verb = if counts.broken == 1 { "breaks" } else { "break" };
        (Tone::Danger, format!("{} of your code {verb}.", lines(counts.broken)))
    } else if counts.doubtful > 0 {
        (Tone::Warning, format!("{} of your code may break.", lines(counts.doubtful)))
    } else if !counts.is_used() {
        (Tone::Warning, format!("No use of {} was found in your code.", code(project)))
    } else {
        let tone = if counts.unread + counts.conflicts > 0 { Tone::Warning } else { Tone::Good };
        (tone, format!("No break in {}.", uses_seen(counts)))
    }
}

fn uses_seen(counts: &UseCounts) -> String {
    format!("{} in {}", labels::count(counts.checked, "use"), labels::count(counts.files, "file"))
}

/// What the headline leaves to say of the user's code.
fn uses_caveats(counts: &UseCounts) -> Vec<String> {
    let count = |number: usize, noun| labels::count(number as u64, noun);
    let mut caveats = Vec::new();
    if counts.broken > 0 && counts.doubtful > 0 {
        caveats.push(format!("{} more may.", counts.doubtful));
    }
    if counts.broken + counts.doubtful > 0 {
        caveats.push(format!("Checked {}.", uses_seen(counts)));
    }
    if counts.unread > 0 {
        caveats.push(format!("Could not read {}.", counts.unread_phrase()));
    }
    if counts.conflicts > 0 {
        caveats.push(format!(
            "The new version is outside {}.",
            count(counts.conflicts, "requirement")
        ));
    }
    if counts.deprecated > 0 {
        caveats.push(format!("Newly deprecated: {}.", count(counts.deprecated, "line")));
    }
    caveats
}

/// What was found, and what was not looked at.
fn findings_sentence(report: &Report, counts: Option<String>) -> String {
    let paths: BTreeSet<&str> =
        report.unchecked().chain(report.errors()).filter_map(|why| why.path.as_deref()).collect();
    let mut unchecked: Vec<String> = paths.into_iter().map(code).collect();
    if report.changed_native_files > 0 {
        let files = labels::count(report.changed_native_files as u64, "changed file");
        unchecked.insert(0, format!("the compiled code of {files}"));
    }
    match (counts, list(unchecked, 3).as_str()) {
        (None, "") => "No new hooks, hidden code, processes or network use found.".to_owned(),
        (None, unchecked) => format!("Could not check {unchecked}; nothing found in the rest."),
        (Some(counts), "") => format!("Findings: {counts}."),
        (Some(counts), unchecked) => format!("Findings: {counts}. Could not check {unchecked}."),
    }
}

fn api_headline(api: &Api, report: &Report) -> (Tone, String) {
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
    let shelves = Shelves::of(api);
    let needs_care = [shelves.prominent(Impact::Caution), shelves.lesser(Impact::Caution)];
    if api.with_impact(Impact::Breaking).any(|change| change.prominent) {
        (Tone::Danger, format!("Breaking changes in {release}."))
    } else if api.with_impact(Impact::Breaking).next().is_some() {
        (Tone::Warning, format!("Breaking changes in {release}, but none is prominent."))
    } else if !api.unknown.is_empty() {
        (Tone::Warning, "No breaking changes found, but some names are undecided.".to_owned())
    } else if needs_care.iter().any(|changes| !changes.is_empty()) {
        (Tone::Warning, "No breaking changes found, but some need care.".to_owned())
    } else if api.changes.is_empty() {
        (Tone::Good, "No API changes found.".to_owned())
    } else {
        (Tone::Good, "No breaking changes found.".to_owned())
    }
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

fn api_counts(api: &Api) -> Option<String> {
    let impacts = [
        (Impact::Breaking, "breaking"),
        (Impact::Deprecated, "deprecated"),
        (Impact::Caution, "to use with care"),
        (Impact::Added, "added"),
    ];
    let shelves = Shelves::of(api);
    let prominent = impacts.map(|(impact, label)| (shelves.prominent(impact).len(), label));
    let lesser = impacts.map(|(impact, label)| (shelves.lesser(impact).len(), label));
    let prominent = tally(prominent.into_iter().chain([(api.unknown.len(), "undecided")]));
    let lesser = tally(lesser.into_iter().chain([(shelves.annotations.len(), "in annotations")]));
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
