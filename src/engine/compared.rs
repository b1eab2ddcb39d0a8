//! What became of one pair.

use std::io::Write;

use crate::error::Result;
use crate::gates;
use crate::hunks::HunkSource;
use crate::options::{Options, Section};
use crate::pipeline::Comparison;
use crate::render::{self, Drafts, Output};
use crate::report::{GateResult, Outcome, Problem, Report};

pub struct Compared {
    pub outcome: Outcome,
    pub gates: Vec<GateResult>,
    /// What a gate could not check, if there is no report to say so.
    pub unchecked: Option<Problem>,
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
        Self { outcome, gates, unchecked: None, comparisons, drafts }
    }

    pub(super) fn without_report(outcome: Outcome, options: &Options) -> Self {
        let gates = gates::check_outcome(&outcome, options);
        let unchecked = gates::unchecked_yank(&outcome, options);
        Self { outcome, gates, unchecked, comparisons: Vec::new(), drafts: None }
    }

    pub fn reports(&self) -> impl Iterator<Item = &Report> {
        self.comparisons.iter().map(Comparison::report)
    }

    /// Whether the pair failed, or some member of it could not be read or diffed.
    /// An added package never fails: what can't be read of it is only undecided.
    pub fn has_failed(&self) -> bool {
        if self.outcome.is_added() && !self.reports().any(|report| report.new.is_first_release) {
            return false;
        }
        self.outcome.has_failed() || !self.reports().all(Report::is_complete)
    }

    /// What the output at this place shows, if the pair was compared.
    pub fn view(&self, at: usize) -> Option<(&Report, &dyn HunkSource)> {
        let comparison = self.comparisons.get(at)?;
        let report = comparison.report();
        // It was opened only for another output's findings.
        if report.is_of_added()
            && !report.new.is_first_release
            && !report.options.needs(Section::Findings)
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
