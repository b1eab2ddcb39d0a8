//! Each thing in a pair that has an id, with its sentence and the gates that it trips.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::checks::gates::allow;
use crate::render::labels;
use crate::render::outline::{self, Rank};
use crate::report::{ApiChange, Effect, Finding, GateResult, Outcome, Report, Use, code};
use crate::rule::{Impact, Severity};
use crate::text::cut;

/// Bytes of one piece of code in a sentence, and of the sentence before its last piece.
const LONGEST_CODE: usize = 200;
const LONGEST_SENTENCE: usize = 500;

pub struct Concern {
    pub id: String,
    pub rank: Rank,
    /// The package and its new version.
    pub release: String,
    /// As in `outline`, and never long.
    pub sentence: String,
    /// The file and line, if it is in the user's own code.
    pub user_line: Option<(String, u32)>,
    /// The gates that it trips.
    pub gates: Vec<&'static str>,
    /// Only an API change has one. It is equal for the same change to several objects.
    pub likeness: Option<String>,
}

impl Concern {
    fn new(id: &str, rank: Rank, sentence: &str) -> Self {
        Self {
            id: id.to_owned(),
            rank,
            release: String::new(),
            sentence: shortened(sentence),
            user_line: None,
            gates: Vec::new(),
            likeness: None,
        }
    }

    /// The sentence for a group of `size` that it leads, after the user's line if it has one.
    pub fn sentence_for(&self, size: usize) -> String {
        match &self.user_line {
            Some((path, line)) => format!("{}: {}", place(path, Some(*line)), self.sentence),
            None if size > 1 => format!("{}, and {} like it", self.sentence, size - 1),
            None => self.sentence.clone(),
        }
    }
}

/// The most important first. Every id that trips a gate is among them.
pub fn concerns(outcome: &Outcome, gates: &[GateResult], report: Option<&Report>) -> Vec<Concern> {
    let mut all = report.map(of_report).unwrap_or_default();
    all.extend(of_outcome(outcome));
    let mut seen = HashSet::new();
    for (id, problem) in gates.iter().flat_map(|gate| &gate.unread) {
        if !problem.is_failure && seen.insert(id) {
            let sentence = format!("Not read: {}", code(&problem.message));
            all.push(Concern::new(id, Rank::Undecided, &sentence));
        }
    }

    let mut tripped: BTreeMap<&str, Vec<&'static str>> = BTreeMap::new();
    for gate in gates {
        for id in &gate.ids {
            tripped.entry(id).or_default().push(gate.name);
        }
    }
    let known: HashSet<String> = all.iter().map(|concern| concern.id.clone()).collect();
    for id in tripped.keys().filter(|id| !known.contains(**id)) {
        all.push(Concern::new(id, Rank::Undecided, &code(id)));
    }

    let version = outcome.new_version.as_deref().unwrap_or_default();
    let release = format!("{} {version}", outcome.package);
    for concern in &mut all {
        concern.release = cut::middle(release.trim_end(), LONGEST_CODE).to_string();
        concern.gates = tripped.get(&*concern.id).cloned().unwrap_or_default();
    }
    all.sort_by_key(|concern| concern.rank);
    all
}

/// The alike concerns of a release together, each group where its first stood.
pub fn grouped(concerns: &[Concern]) -> Vec<Vec<&Concern>> {
    let mut groups: Vec<Vec<&Concern>> = Vec::new();
    let mut places = HashMap::new();
    for concern in concerns {
        let mut place = groups.len();
        if let Some(likeness) = &concern.likeness {
            place = *places.entry((&concern.release, likeness, &concern.gates)).or_insert(place);
        }
        match groups.get_mut(place) {
            Some(group) => group.push(concern),
            None => groups.push(vec![concern]),
        }
    }
    groups
}

fn of_outcome(outcome: &Outcome) -> Vec<Concern> {
    let package = &outcome.package;
    let mut all = Vec::new();
    if let Some(withdrawal) = &outcome.withdrawn {
        let sentence = format!("The release is {}", labels::withdrawal(withdrawal));
        all.push(Concern::new(&withdrawal.id(package), Rank::HighRegressions, &sentence));
    }
    if outcome.is_added() {
        let id = format!("dependency-added:{package}");
        all.push(Concern::new(&id, Rank::Requirements, "The lock adds this package"));
    }
    all
}

fn of_report(report: &Report) -> Vec<Concern> {
    let mut all: Vec<Concern> = report.uses.iter().flatten().map(of_use).collect();
    for regression in report.regressions.iter().flatten() {
        let ranks = [Rank::HighRegressions, Rank::MediumRegressions, Rank::LowRegressions];
        all.push(of_finding(report, regression, ranks));
    }
    for finding in report.findings.iter().flatten() {
        all.push(of_finding(
            report,
            finding,
            [Rank::HighFindings, Rank::MediumFindings, Rank::LowFindings],
        ));
    }
    all.extend(report.api.iter().flat_map(|api| &api.changes).filter_map(of_change));
    let dependencies = report.metadata.iter().flat_map(|metadata| &metadata.dependencies);
    for dependency in dependencies.filter(|dependency| dependency.is_newly_required) {
        let sentence = format!("Now requires {}", code(&dependency.name));
        all.push(Concern::new(&dependency.id, Rank::Requirements, &sentence));
    }
    for problem in report.undecided() {
        let sentence = format!("Undecided: {}", code(&problem.message));
        all.push(Concern::new(&problem.id(), Rank::Undecided, &sentence));
    }
    all
}

fn of_use(used: &Use) -> Concern {
    let rank = match used.effect {
        Effect::Breaks => Rank::BrokenUses,
        Effect::MayBreak => Rank::DoubtfulUses,
        Effect::Deprecated => Rank::DeprecatedUses,
    };
    let mut sentence = used.message.clone();
    if let Some(advice) = &used.advice {
        sentence = format!("{}: {}", sentence.trim_end_matches('.'), code(advice));
    }
    let mut user_line = None;
    match &used.user {
        Some(user) => {
            let place = place(&format!("{user}, {}", used.path), Some(used.line));
            sentence = format!("{place}: {sentence}");
        }
        None => user_line = Some((used.path.clone(), used.line)),
    }
    Concern { user_line, ..Concern::new(&used.id, rank, &sentence) }
}

fn of_finding(report: &Report, finding: &Finding, [high, medium, low]: [Rank; 3]) -> Concern {
    let rank = match finding.severity {
        Severity::High => high,
        Severity::Medium => medium,
        Severity::Low => low,
    };
    let sentence = format!("{}: {}", place(&finding.path, finding.line), finding.message);
    Concern::new(&allow::id_of(report, finding), rank, &sentence)
}

fn of_change(change: &ApiChange) -> Option<Concern> {
    let rank = match (change.impact, change.prominent) {
        (Impact::Breaking, true) => Rank::Breaking,
        (Impact::Breaking, false) => Rank::LesserBreaking,
        (Impact::Caution, true) => Rank::Caution,
        (Impact::Caution, false) => Rank::LesserChanges,
        _ => return None,
    };
    let likeness = Some(format!("{} {}", change.group, change.wording.item));
    Some(Concern { likeness, ..Concern::new(&change.id, rank, &change.message) })
}

fn place(path: &str, line: Option<u32>) -> String {
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    code(&format!("{}{line}", cut::middle(path, LONGEST_CODE)))
}

/// Cuts within and between spans, so that what was code stays code.
fn shortened(sentence: &str) -> String {
    let mut short = String::new();
    for (text, is_code) in outline::spans(sentence) {
        if short.len() > LONGEST_SENTENCE {
            return short + "…";
        }
        short += &if is_code { code(&cut::middle(text, LONGEST_CODE)) } else { text.to_owned() };
    }
    short
}
