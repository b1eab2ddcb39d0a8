//! What became of one pair.

use std::io::Write;

use super::pipeline::Comparison;
use crate::checks::gates;
use crate::diff::hunks::HunkSource;
use crate::error::Result;
use crate::options::{Options, Section};
use crate::render::{self, Drafts, Output};
use crate::report::{GateResult, Outcome, Report};
use crate::rule::{Impact, Severity};

pub struct Compared {
    pub outcome: Outcome,
    pub gates: Vec<GateResult>,
    /// One for each output, or none if the pair was not compared.
    comparisons: Vec<Comparison>,
    /// What was drawn during the scan, and for which output.
    drafts: Option<(usize, Drafts)>,
}

impl Compared {
    pub(super) fn new(comparisons: Vec<Comparison>, drafts: Option<(usize, Drafts)>) -> Self {
        // The wheels know their own name and versions best.
        let first = comparisons[0].report();
        let (outcome, mut gates) = (first.outcome(), first.gates.clone());
        // With --deep a file can have a row that it otherwise lacks, so views can differ on `changes`.
        for comparison in &comparisons[1..] {
            for (gate, other) in gates.iter_mut().zip(&comparison.report().gates) {
                gate.tripped |= other.tripped;
            }
        }
        Self { outcome, gates, comparisons, drafts }
    }

    pub(super) fn without_report(outcome: Outcome, options: &Options) -> Self {
        let gates = gates::check(&outcome, None, options);
        Self { outcome, gates, comparisons: Vec::new(), drafts: None }
    }

    /// Adds what only the series knows of the pair.
    pub(super) fn in_row(mut self, row: &Outcome) -> Self {
        if row.is_added() {
            self.outcome.new_version.clone_from(&row.new_version);
        }
        self.outcome.lock_change.clone_from(&row.lock_change);
        self.outcome.lock_line.clone_from(&row.lock_line);
        self.outcome.built_for.clone_from(&row.built_for);
        self
    }

    /// Whether a gate objects to anything in it, or a reader would.
    pub(super) fn has_news(&self) -> bool {
        let is_alarming = |report: &Report| {
            let mut findings = report.findings.iter().chain(&report.regressions).flatten();
            findings.any(|finding| finding.severity < Severity::Low)
                || report.unchecked().next().is_some()
                || report.uses.iter().flatten().next().is_some()
                || report.api.iter().any(|api| api.with_impact(Impact::Breaking).next().is_some())
        };
        self.has_failed()
            || self.gates.iter().any(|gate| !gate.ids.is_empty() || !gate.accepted.is_empty())
            || self.reports().any(is_alarming)
    }

    /// False if only some objects are asked for, and it is known that none of them changed.
    pub fn is_asked_for(&self, objects: &[String]) -> bool {
        let mut files = self.reports().flat_map(|report| &report.files);
        objects.is_empty() || self.has_failed() || files.any(|file| !file.is_all_folded())
    }

    pub fn reports(&self) -> impl Iterator<Item = &Report> {
        self.comparisons.iter().map(Comparison::report)
    }

    /// Whether the pair failed, or some member of it could not be read or diffed.
    /// A member of an added package is only unchecked, since there was nothing to diff.
    pub fn has_failed(&self) -> bool {
        let is_added = self.outcome.is_added() && !self.outcome.is_first_release;
        self.outcome.has_failed()
            || self.gates.iter().any(|gate| gate.has_failed())
            || (!is_added && !self.reports().all(Report::is_complete))
    }

    /// What the output at this place shows, if the pair was compared.
    pub fn view(&self, at: usize) -> Option<(&Report, &dyn HunkSource)> {
        let comparison = self.comparisons.get(at)?;
        let report = comparison.report();
        // It may have been opened only for another output.
        let is_added = report.is_of_added() && !report.new.is_first_release;
        if (is_added && !report.options.needs(Section::Findings))
            || (report.is_of_removed() && !report.options.needs(Section::Uses))
        {
            return None;
        }
        Some((report, comparison))
    }

    /// Writes the output that the engine was given at this place, if the pair was compared.
    pub fn write(&self, at: usize, output: &Output, out: &mut dyn Write) -> Result<()> {
        let drafts = match &self.drafts {
            Some((drawn, drafts)) if *drawn == at => Some(drafts),
            _ => None,
        };
        match self.view(at) {
            Some((report, source)) => render::render(report, source, drafts, output, out),
            None => Ok(()),
        }
    }
}
