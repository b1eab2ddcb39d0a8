//! The few figures of one pair that a table or plot shows.

use crate::render::labels::count;
use crate::render::outline::{Tone, any};
use crate::report::{Change, Outcome, Report, code};
use crate::rule::{Impact, Severity};

/// Characters of an error that a table shows.
const LONGEST_NOTE: usize = 300;

pub struct Digest {
    /// Its place in the input, from 1.
    pub number: usize,
    pub outcome: Outcome,
    pub figures: Option<Figures>,
}

pub struct Figures {
    pub files: u64,
    pub additions: u64,
    pub deletions: u64,
    pub size: u64,
    pub upload_time: Option<String>,
    pub breaking: usize,
    pub caution: usize,
    /// High, medium and low.
    pub findings: [usize; 3],
    pub new_dependencies: usize,
    pub requires_python: Option<String>,
    pub unread: usize,
}

impl Figures {
    pub fn of(report: &Report) -> Self {
        let with_impact =
            |impact| report.api.iter().flat_map(|api| api.with_impact(impact)).count();
        let with_severity = |severity| {
            report.findings.iter().flatten().filter(|finding| finding.severity == severity).count()
        };
        let metadata = || report.metadata.iter();
        Self {
            files: report.summary.files_changed,
            additions: report.summary.additions,
            deletions: report.summary.deletions,
            size: report.new.size,
            upload_time: report.new.upload_time.clone(),
            breaking: with_impact(Impact::Breaking),
            caution: with_impact(Impact::Caution),
            findings: [Severity::High, Severity::Medium, Severity::Low].map(with_severity),
            new_dependencies: metadata()
                .flat_map(|metadata| &metadata.dependencies)
                .filter(|dependency| dependency.is_newly_required)
                .count(),
            requires_python: metadata()
                .flat_map(|metadata| &metadata.fields)
                .find(|field| field.name == "Requires-Python")
                .and_then(|field| field.new.first().cloned()),
            unread: report.errors().count(),
        }
    }
}

impl Digest {
    pub fn of(number: usize, outcome: &Outcome, report: Option<&Report>) -> Self {
        Self { number, outcome: outcome.clone(), figures: report.map(Figures::of) }
    }

    /// Higher is riskier. What couldn't be looked at ranks just below a high finding.
    pub fn risk(&self) -> [u64; 6] {
        let is_added = self.outcome.change == Some(Change::Added);
        match &self.figures {
            Some(figures) => {
                let [high, medium, _] = figures.findings;
                [
                    high,
                    figures.unread,
                    figures.breaking,
                    medium,
                    figures.new_dependencies,
                    (figures.additions + figures.deletions) as usize,
                ]
                .map(|n| n as u64)
            }
            None => [
                0,
                self.outcome.has_failed().into(),
                0,
                0,
                (is_added || self.outcome.error.is_some()).into(),
                0,
            ],
        }
    }

    pub fn tone(&self) -> Tone {
        match self.risk() {
            [0, 0, 0, 0, 0, _] => Tone::Plain,
            [0, 0, 0, ..] => Tone::Warning,
            _ => Tone::Danger,
        }
    }

    pub fn versions(&self) -> String {
        let [old, new] = [&self.outcome.old_version, &self.outcome.new_version]
            .map(|version| version.as_deref().unwrap_or("?"));
        match self.outcome.change {
            Some(Change::Added) => new.to_owned(),
            Some(Change::Removed) => old.to_owned(),
            _ => format!("{old} → {new}"),
        }
    }

    pub fn date(&self) -> Option<&str> {
        self.figures.as_ref()?.upload_time.as_ref()?.get(.."2000-01-01".len())
    }

    pub fn extent(&self) -> String {
        let extent = |figures: &Figures| {
            format!(
                "{}, +{} -{}",
                count(figures.files, "file"),
                figures.additions,
                figures.deletions
            )
        };
        self.figures.as_ref().map(extent).unwrap_or_default()
    }

    /// A sentence as in `outline`.
    pub fn remarks(&self) -> String {
        let mut remarks = Vec::from_iter(match self.outcome.change {
            Some(Change::Added) => Some("added, not inspected".to_owned()),
            Some(Change::Removed) => Some("removed".to_owned()),
            Some(Change::Downgraded) => Some("downgraded".to_owned()),
            _ => None,
        });
        if let Some(error) = &self.outcome.error {
            let label = if self.outcome.has_failed() { "failed" } else { "not compared" };
            remarks.push(format!(
                "{label}: {}",
                code(&error.message[..error.message.floor_char_boundary(LONGEST_NOTE)])
            ));
        }
        if let Some(figures) = &self.figures {
            let counted =
                |number: usize, label: &str| (number > 0).then(|| format!("{number} {label}"));
            let all = [
                any(figures.findings[0], "high finding"),
                any(figures.unread, "unreadable member"),
                any(figures.breaking, "breaking change"),
                any(figures.findings[1], "medium finding"),
                counted(figures.caution, "to use with care"),
                any(figures.new_dependencies, "new requirement"),
                figures.requires_python.as_ref().map(|python| {
                    format!("Python {}", code(&python[..python.floor_char_boundary(60)]))
                }),
            ];
            remarks.extend(all.into_iter().flatten());
        }
        remarks.join(", ")
    }
}

/// The one line above a table.
pub fn headline(digests: &[Digest]) -> String {
    let with = |test: fn(&Digest) -> bool, label: &str| {
        Some(digests.iter().filter(|digest| test(digest)).count())
            .filter(|&n| n > 0)
            .map(|n| format!(", {n} {label}"))
    };
    let counts = [
        with(|digest| digest.risk()[0] > 0, "with high findings"),
        with(|digest| digest.risk()[2] > 0, "with breaking changes"),
        with(|digest| digest.outcome.has_failed(), "failed"),
        with(
            |digest| digest.outcome.error.is_some() && !digest.outcome.has_failed(),
            "not compared",
        ),
    ];
    format!(
        "{}{}",
        count(digests.len() as u64, "update"),
        counts.into_iter().flatten().collect::<String>()
    )
}
