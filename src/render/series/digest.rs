//! The few figures of one pair that a table or plot shows.

use crate::render::labels::{self, count};
use crate::render::outline::{Bullet, Shelves, Tone, UseCounts, needed_python};
use crate::render::pythons;
use crate::render::regressions::Faults;
use crate::report::{Change, Outcome, Report, code};
use crate::rule::{Impact, Severity};
use crate::text::cut;

/// Characters of an error that a table shows.
const LONGEST_NOTE: usize = 300;

pub struct Digest {
    /// Its place in the input, from 1.
    pub number: usize,
    pub outcome: Outcome,
    pub figures: Option<Figures>,
    /// The lines of the user's code that it affects.
    pub affected: Vec<Bullet>,
    /// What follows the table for this pair, already drawn.
    pub verdict: Option<String>,
    pub has_tripped: bool,
    pub gate_remarks: Vec<String>,
}

pub struct Figures {
    pub files: u64,
    pub additions: u64,
    pub deletions: u64,
    pub size: u64,
    pub upload_time: Option<String>,
    pub breaking: usize,
    pub caution: usize,
    /// These three count as prose does, where a rename is one change and annotations are apart.
    pub prominent_breaks: usize,
    pub lesser_breaks: usize,
    pub prominent_cautions: usize,
    pub high_findings: usize,
    pub medium_findings: usize,
    pub low_findings: usize,
    pub high_regressions: usize,
    pub medium_regressions: usize,
    /// The high regressions in a few words.
    pub alarm: Option<String>,
    /// The same for the medium ones and the low ones.
    pub lesser_faults: [Option<String>; 2],
    pub new_dependencies: usize,
    pub requires_python: Option<String>,
    pub is_verified: bool,
    pub is_first_release: bool,
    pub unread: usize,
    /// Changed source files that the findings could not check.
    pub unchecked: usize,
    pub undecided: usize,
    /// If a user was given.
    pub uses: Option<UseCounts>,
}

/// What a table sorts by. Greater is riskier, and an earlier field outweighs all later ones.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Risk {
    has_tripped: bool,
    high_regressions: usize,
    broken_lines: usize,
    high_findings: usize,
    is_withdrawn: bool,
    /// Members that could not be read, or 1 for a pair that failed.
    unread: usize,
    /// The user's lines that may break, and its requirements that are not met.
    doubtful_uses: usize,
    deprecated_lines: usize,
    is_used: bool,
    prominent_breaks: usize,
    medium_regressions: usize,
    medium_findings: usize,
    lesser_breaks: usize,
    /// New requirements and unchecked files, or 1 for a package that was added or not compared.
    uninspected: usize,
    changed_lines: u64,
}

impl Figures {
    pub fn of(report: &Report) -> Self {
        let with_impact =
            |impact| report.api.iter().flat_map(|api| api.with_impact(impact)).count();
        let with_severity = |severity| {
            report.findings.iter().flatten().filter(|finding| finding.severity == severity).count()
        };
        let shelves = report.api.as_ref().map(Shelves::of).unwrap_or_default();
        let faults =
            Faults::of(report.regressions.as_deref().unwrap_or_default(), report.metadata.as_ref());
        let metadata = || report.metadata.iter();
        Self {
            files: report.summary.files_changed,
            additions: report.summary.additions,
            deletions: report.summary.deletions,
            size: report.new.size,
            upload_time: report.new.upload_time.clone(),
            breaking: with_impact(Impact::Breaking),
            caution: with_impact(Impact::Caution),
            prominent_breaks: shelves.prominent(Impact::Breaking).len(),
            lesser_breaks: shelves.lesser(Impact::Breaking).len(),
            prominent_cautions: shelves.prominent(Impact::Caution).len(),
            high_findings: with_severity(Severity::High),
            medium_findings: with_severity(Severity::Medium),
            low_findings: with_severity(Severity::Low),
            high_regressions: faults.high.len(),
            medium_regressions: faults.medium.len(),
            alarm: faults.alarm_note(),
            lesser_faults: faults.lesser_notes(),
            new_dependencies: metadata()
                .flat_map(|metadata| &metadata.dependencies)
                .filter(|dependency| dependency.is_newly_required)
                .count(),
            requires_python: metadata()
                .filter(|metadata| needed_python(metadata).is_some())
                .flat_map(|metadata| &metadata.fields)
                .find(|field| field.name == "Requires-Python")
                .and_then(|field| field.new.first().cloned()),
            is_verified: report.is_verified(),
            is_first_release: report.new.is_first_release,
            unread: report.errors().count(),
            unchecked: report.unchecked().count(),
            undecided: report.api.as_ref().map_or(0, |api| api.unknown.len()),
            uses: report.shown_uses().map(|(uses, summary)| UseCounts::of(uses, summary)),
        }
    }
}

impl Digest {
    pub fn of(number: usize, outcome: &Outcome, report: Option<&Report>) -> Self {
        Self {
            number,
            outcome: outcome.clone(),
            figures: report.map(Figures::of),
            affected: Vec::new(),
            verdict: None,
            has_tripped: false,
            gate_remarks: Vec::new(),
        }
    }

    pub fn uses(&self) -> Option<UseCounts> {
        self.figures.as_ref()?.uses
    }

    /// Whether it has a high regression.
    pub fn is_broken(&self) -> bool {
        self.risk().high_regressions > 0
    }

    pub fn risk(&self) -> Risk {
        let Some(figures) = &self.figures else {
            return Risk {
                has_tripped: self.has_tripped,
                is_withdrawn: self.outcome.withdrawn.is_some(),
                unread: self.outcome.has_failed().into(),
                uninspected: self.outcome.is_uninspected().into(),
                ..Risk::default()
            };
        };
        let uses = figures.uses.unwrap_or_default();
        Risk {
            has_tripped: self.has_tripped,
            high_regressions: figures.high_regressions,
            medium_regressions: figures.medium_regressions,
            broken_lines: uses.broken,
            doubtful_uses: uses.doubtful + uses.conflicts,
            deprecated_lines: uses.deprecated,
            is_used: uses.is_used(),
            high_findings: figures.high_findings,
            is_withdrawn: self.outcome.withdrawn.is_some(),
            unread: figures.unread,
            prominent_breaks: figures.prominent_breaks,
            lesser_breaks: figures.lesser_breaks,
            medium_findings: figures.medium_findings,
            uninspected: figures.new_dependencies
                + figures.unchecked
                + usize::from(self.outcome.is_added()),
            changed_lines: figures.additions + figures.deletions,
        }
    }

    pub fn tone(&self) -> Tone {
        let mut risk = self.risk();
        let mut doubts =
            risk.doubtful_uses + risk.medium_regressions + risk.medium_findings + risk.uninspected;
        // With a user given, a break that it doesn't meet is no cause for alarm.
        if let Some(uses) = self.uses() {
            (risk.prominent_breaks, risk.lesser_breaks) = (0, 0);
            doubts += uses.unread;
        }
        let alarms = risk.high_regressions + risk.high_findings + usize::from(risk.is_withdrawn);
        if self.has_tripped || alarms + risk.broken_lines + risk.unread + risk.prominent_breaks > 0
        {
            Tone::Danger
        } else if doubts + risk.lesser_breaks > 0 {
            Tone::Warning
        } else {
            Tone::Plain
        }
    }

    pub fn versions(&self) -> String {
        let [old, new] = [&self.outcome.old_version, &self.outcome.new_version]
            .map(|version| version.as_deref().unwrap_or("?"));
        match self.outcome.change {
            Some(Change::Added) => new.to_owned(),
            Some(Change::Removed) => old.to_owned(),
            Some(Change::Relocked) => new.to_owned(),
            _ => format!("{old} → {new}"),
        }
    }

    pub fn date(&self) -> Option<&str> {
        self.figures.as_ref()?.upload_time.as_ref()?.get(.."2000-01-01".len())
    }

    pub fn extent(&self) -> String {
        match self.figures {
            _ if matches!(self.outcome.change, Some(Change::Added | Change::Removed)) => {
                String::new()
            }
            Some(Figures { files, additions, deletions, .. }) => {
                format!("{}, +{additions} -{deletions}", count(files, "file"))
            }
            _ => String::new(),
        }
    }

    /// The notes of its row. As in `outline`, backticks enclose what comes from a wheel.
    pub fn remarks(&self) -> String {
        let mut remarks = Vec::from_iter(self.outcome.built_for.as_deref().map(code));
        remarks.extend_from_slice(&self.gate_remarks);
        remarks.extend(self.figures.as_ref().and_then(|it| it.alarm.clone()));
        remarks.extend(self.uses().map(use_remarks).unwrap_or_default());
        remarks.extend(self.outcome.withdrawn.as_ref().map(labels::withdrawal));
        match self.outcome.change {
            _ if self.figures.as_ref().is_some_and(|it| it.is_first_release) => {
                remarks.push("first release".to_owned())
            }
            Some(Change::Added) if self.figures.is_some() || self.outcome.error.is_some() => {
                remarks.push("added".to_owned())
            }
            Some(Change::Added) => remarks.push("added, not inspected".to_owned()),
            Some(Change::Removed) => remarks.push("removed".to_owned()),
            Some(Change::Relocked) if !self.outcome.is_cleared => {
                remarks.push("not inspected".to_owned())
            }
            Some(Change::Downgraded) => remarks.push("downgraded".to_owned()),
            _ => {}
        }
        remarks.extend(self.outcome.lock_change.as_deref().map(code));
        if self.outcome.is_own() {
            remarks.push("your own package".to_owned());
        } else if let Some(error) = &self.outcome.error {
            let label = if self.outcome.has_failed() { "failed" } else { "not compared" };
            remarks.push(format!("{label}: {}", code(&cut::middle(&error.message, LONGEST_NOTE))));
        }
        if let Some(figures) = &self.figures {
            for (number, noun) in [
                (figures.high_findings, "high finding"),
                (figures.unread, "unreadable member"),
                (figures.prominent_breaks, "breaking change"),
                (figures.lesser_breaks, "less prominent break"),
                (figures.medium_findings, "medium finding"),
                (figures.unchecked, "unchecked file"),
            ] {
                if number > 0 {
                    remarks.push(count(number as u64, noun));
                }
            }
            remarks.extend(figures.lesser_faults.iter().flatten().cloned());
            if figures.prominent_cautions > 0 {
                remarks.push(format!("{} to use with care", figures.prominent_cautions));
            }
            if figures.undecided > 0 {
                remarks.push(format!("{} undecided", figures.undecided));
            }
            if figures.new_dependencies > 0 {
                remarks.push(count(figures.new_dependencies as u64, "new requirement"));
            }
            if let Some(python) = &figures.requires_python {
                remarks.push(format!("Python {}", pythons::phrase(python)));
            }
            if !figures.is_verified {
                remarks.push("unverified".to_owned());
            }
        }
        remarks.join(", ")
    }
}

fn use_remarks(uses: UseCounts) -> Vec<String> {
    let mut remarks = Vec::new();
    if !uses.is_used() {
        remarks.push("no use found".to_owned());
    } else if uses.broken + uses.doubtful == 0 {
        remarks.push(format!("no break in {}", count(uses.checked, "use")));
    }
    for (number, start, noun) in [
        (uses.broken, "breaks ", "line"),
        (uses.doubtful, "may break ", "line"),
        (uses.conflicts, "outside ", "requirement"),
        (uses.deprecated, "deprecates ", "line"),
    ] {
        if number > 0 {
            remarks.push(format!("{start}{}", count(number as u64, noun)));
        }
    }
    if uses.unread > 0 {
        remarks.push(format!("{} not read", uses.unread_phrase()));
    }
    remarks
}

/// The one line above a table.
pub fn headline(digests: &[Digest]) -> String {
    let is_build = !digests.is_empty() && digests.iter().all(|it| it.outcome.built_for.is_some());
    let mut headline = count(digests.len() as u64, if is_build { "built wheel" } else { "update" });
    let mut mention = |label: &str, applies: fn(&Digest) -> bool| {
        let number = digests.iter().filter(|digest| applies(digest)).count();
        if number > 0 {
            headline += &format!(", {number} {label}");
        }
    };
    mention("broken", Digest::is_broken);
    mention("with high findings", |digest| digest.risk().high_findings > 0);
    mention("yanked or quarantined", |digest| digest.risk().is_withdrawn);
    mention("with breaking changes", |digest| digest.risk().prominent_breaks > 0);
    mention("with regressions", |digest| {
        !digest.is_broken() && digest.risk().medium_regressions > 0
    });
    mention("with only less prominent breaks", |digest| {
        digest.risk().prominent_breaks == 0 && digest.risk().lesser_breaks > 0
    });
    mention("failed", |digest| digest.outcome.has_failed());
    mention("not compared", |digest| {
        digest.outcome.error.is_some() && !digest.outcome.has_failed() && !digest.outcome.is_own()
    });
    headline
}
