//! What the gates decided, in the words that Markdown, the page, a table and annotations share.
//!
//! A [`Ruling`] gathers the gates of one pair or of many. `concerns` finds the sentence behind each
//! id, and `allow_line` writes the setting that would accept them.

mod allow_line;
mod concerns;

use std::collections::BTreeSet;

pub use concerns::{Concern, concerns, grouped};

use super::labels::count;
use super::outline;
use super::summary::Tone;
use crate::checks::gates;
use crate::options::Gate;
use crate::report::{GateResult, Outcome, Report, code};

/// The reasons that are spelled out. The report below them has the rest.
const MOST_REASONS: usize = 8;

#[derive(Default)]
pub struct Ruling {
    /// Each gate's name, and whether any pair tripped it.
    gates: Vec<(&'static str, bool)>,
    /// The gates that had nothing to check in some pair.
    idle: BTreeSet<&'static str>,
    /// The gates that checked some pair.
    applied: BTreeSet<&'static str>,
    /// What trips a gate, the most important first.
    objections: Vec<Concern>,
    /// The ids of the unread files and dependents among them, which many pairs can repeat.
    unread_users: BTreeSet<String>,
    accepted: usize,
    has_allow_list: bool,
    has_excused_breaks: bool,
    undecided: usize,
    /// The pairs of which something could not be fetched, or is damaged.
    failures: usize,
    other_wheels: usize,
}

/// What opens a report that has gates. Its sentences are as in `outline`.
pub struct Lead {
    pub tone: Tone,
    pub headline: String,
    pub reasons: Vec<String>,
    /// How to accept what tripped.
    pub way_out: Option<String>,
    /// TOML on one line, with no character that could hide.
    pub allow_line: Option<String>,
}

impl Ruling {
    pub fn of(report: &Report) -> Self {
        let mut ruling = Self::default();
        ruling.add(&report.outcome(), &report.gates, Some(report));
        ruling
    }

    pub fn add(&mut self, outcome: &Outcome, gates: &[GateResult], report: Option<&Report>) {
        for gate in gates {
            let is_idle = report.is_some_and(|report| {
                let mut chosen = report.options.fail_on.iter();
                chosen.any(|&it| it.name() == gate.name && gates::is_idle(it, report))
            });
            if is_idle { &mut self.idle } else { &mut self.applied }.insert(gate.name);
            match self.gates.iter_mut().find(|(name, _)| *name == gate.name) {
                Some((_, tripped)) => *tripped |= gate.tripped,
                None => self.gates.push((gate.name, gate.tripped)),
            }
        }
        if gates.iter().any(|gate| !gate.ids.is_empty()) {
            let mut all = concerns(outcome, gates, report);
            all.retain(|it| !it.rank.is_unread_user() || self.unread_users.insert(it.id.clone()));
            self.objections.extend(all.into_iter().filter(|concern| !concern.gates.is_empty()));
            self.objections.sort_by_key(|concern| concern.rank);
        }
        self.accepted += GateResult::all_accepted(gates).len();
        self.has_allow_list |= report.is_some_and(|report| !report.options.allow.is_empty());
        self.has_excused_breaks |= report.is_some_and(gates::version_excuses_breaks);
        self.undecided += report.map_or(0, gates::passed_unjudged);
        self.failures += usize::from(gates.iter().any(|gate| gate.has_failed()));
        self.other_wheels += report.map_or(0, |report| report.new.other_wheels);
    }

    /// Returns `None` if there are no gates. Among many pairs, each reason names its package.
    pub fn lead(&self, is_series: bool) -> Option<Lead> {
        if self.gates.is_empty() {
            return None;
        }
        let (tone, headline) = self.headline();
        let mut reasons = Vec::new();
        let mut untold = self.objections.len();
        for group in grouped(&self.objections).iter().take(MOST_REASONS) {
            let release = if is_series { code(&group[0].release) + ": " } else { String::new() };
            reasons.push(release + &group[0].sentence_for(group.len()));
            untold -= group.len();
        }
        if untold > 0 {
            reasons.push(format!("and {untold} more"));
        }
        let (way_out, allow_line) = self.way_out();
        Some(Lead { tone, headline, reasons, way_out, allow_line })
    }

    fn headline(&self) -> (Tone, String) {
        let has_tripped = self.gates.iter().any(|&(_, tripped)| tripped);
        let idle = self.named(|name, _| self.idle.contains(name));
        let idle = idle.map(|gates| format!("{gates} checked nothing in a first release"));
        let Some(decided) =
            self.named(|name, tripped| tripped == has_tripped && self.applied.contains(name))
        else {
            return (Tone::Warning, format!("The {}.", idle.unwrap_or_default()));
        };
        let (mut tone, verb) =
            if has_tripped { (Tone::Danger, "Failed") } else { (Tone::Good, "Passed") };
        let mut headline = format!("{verb} the {decided}");
        if !self.objections.is_empty() {
            headline += &format!(" on {}", count(self.objections.len() as u64, "item"));
        }
        if self.objections.iter().any(|concern| concern.is_implied) {
            headline += " (a rename counts as a removal and an addition)";
        }
        if self.accepted > 0 {
            headline += &format!(", with {} accepted", self.accepted);
        }
        if self.has_excused_breaks && !has_tripped {
            headline += "; the step in version allows breaking changes";
        }
        if self.failures > 0 {
            headline += &format!("; {} could not be read", count(self.failures as u64, "update"));
        }
        if self.undecided > 0 && !has_tripped {
            let items = count(self.undecided as u64, "undecided item");
            (tone, headline) = (Tone::Warning, format!("{headline}; {items} not judged"));
        }
        if self.other_wheels > 0 && !has_tripped {
            let wheels = count(self.other_wheels as u64, "other wheel");
            headline += &format!("; {wheels} not read");
        }
        if let Some(idle) = idle
            && !has_tripped
        {
            headline += &format!("; the {idle}");
            tone = Tone::Warning;
        }
        (tone, headline + ".")
    }

    /// Such as "gates `a` and `b`", chosen by name and by whether each tripped.
    fn named(&self, is_chosen: impl Fn(&str, bool) -> bool) -> Option<String> {
        let chosen = self.gates.iter().filter(|&&(name, tripped)| is_chosen(name, tripped));
        let names: Vec<String> = chosen.map(|(name, _)| code(name)).collect();
        let noun = match names.len() {
            0 => return None,
            1 => "gate",
            _ => "gates",
        };
        Some(format!("{noun} {}", outline::list(names, self.gates.len())))
    }

    fn way_out(&self) -> (Option<String>, Option<String>) {
        let mut sentences = Vec::new();
        if self.gates.contains(&(Gate::Changes.name(), true)) {
            sentences.push("`changes` trips on any difference, and nothing accepts that.");
        }
        let mut allow_line = None;
        if !self.objections.is_empty() {
            match allow_line::of(&self.objections) {
                Some(line) => {
                    if line.has_globs {
                        sentences.push("Each `*` below also matches later changes.");
                    }
                    sentences.push(if self.has_allow_list || self.accepted > 0 {
                        "To accept, add these entries to `allow` under `[tool.whldiff]`:"
                    } else {
                        "To accept, add this under `[tool.whldiff]` in pyproject.toml:"
                    });
                    allow_line = Some(line.text);
                }
                None => sentences.push(
                    "The ids are too many for one line. Standard error lists them, for `allow`.",
                ),
            }
        }
        ((!sentences.is_empty()).then(|| sentences.join(" ")), allow_line)
    }
}

/// For a row of a table, such as "fails `breaking`".
pub fn remarks(gates: &[GateResult]) -> Vec<String> {
    let tripped = gates.iter().filter(|gate| gate.tripped).map(|gate| code(gate.name));
    let tripped = outline::list(tripped, gates.len());
    let accepted = GateResult::all_accepted(gates).len();
    let mut remarks = Vec::new();
    if !tripped.is_empty() {
        remarks.push(format!("fails {tripped}"));
    }
    if accepted > 0 {
        remarks.push(format!("{accepted} accepted"));
    }
    remarks
}
