//! Each thing in a pair that has an id, with its sentence and the gates that it trips.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::checks::gates::allow;
use crate::render::summary::{Item, Rank, Summary};
use crate::render::{labels, outline};
use crate::report::{GateResult, Outcome, Report, Use, code};
use crate::rule::Impact;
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
    /// Equal for the same API change to several objects, and for the callers of a changed default.
    pub likeness: Option<String>,
    /// Whether it is the new name of a rename, which the summary doesn't count.
    pub is_implied: bool,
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
            is_implied: false,
        }
    }

    /// The sentence for a group of `size` that it leads, after the user's line if it has one.
    pub fn sentence_for(&self, size: usize) -> String {
        match &self.user_line {
            Some((path, line)) => {
                let others = if size > 1 { format!(" and {} more", size - 1) } else { "".into() };
                format!("{}{others}: {}", place(path, Some(*line)), self.sentence)
            }
            None if size > 1 => format!("{}, and {} like it", self.sentence, size - 1),
            None => self.sentence.clone(),
        }
    }
}

/// The most important first. Every id that trips a gate is among them.
pub fn concerns(outcome: &Outcome, gates: &[GateResult], report: Option<&Report>) -> Vec<Concern> {
    let mut all = Vec::new();
    let mut problem_ranks = HashMap::new();
    for (rank, items) in Summary::of(outcome, report).items {
        for item in items {
            if let Item::Problem(problem) = item {
                problem_ranks.entry(&problem.message).or_insert(rank);
            }
            all.extend(of_item(rank, item, outcome, report));
        }
    }
    for problem in report.into_iter().flat_map(Report::undecided) {
        let sentence = format!("Undecided: {}", code(&problem.message));
        all.push(Concern::new(&problem.id(), Rank::Undecided, &sentence));
    }
    let mut seen = HashSet::new();
    for (id, problem) in gates.iter().flat_map(|gate| &gate.unread) {
        if !problem.is_failure && seen.insert(id) {
            let sentence = format!("Not read: {}", code(&problem.message));
            let rank = problem_ranks.get(&problem.message).unwrap_or(&Rank::Unchecked);
            all.push(Concern::new(id, *rank, &sentence));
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

/// Returns `None` for what no gate can object to by an id of its own.
fn of_item(rank: Rank, item: Item, outcome: &Outcome, report: Option<&Report>) -> Option<Concern> {
    let (id, sentence) = match item {
        Item::Use(used) => return Some(of_use(used, rank)),
        Item::Change(change) if change.impact <= Impact::Caution => {
            let likeness = Some(format!("{} {}", change.group, change.wording.item));
            let concern = Concern::new(&change.id, rank, &change.message);
            return Some(Concern { likeness, is_implied: change.is_implied, ..concern });
        }
        Item::Finding(it) => {
            (allow::id_of(report?, it), format!("{}: {}", place(&it.path, it.line), it.message))
        }
        Item::Requirement(it) => (it.id.clone(), format!("Now requires {}", code(&it.name))),
        Item::Release if rank == Rank::Withdrawn => {
            let it = outcome.withdrawn.as_ref()?;
            (it.id(&outcome.package), format!("The release is {}", labels::withdrawal(it)))
        }
        Item::Release if rank == Rank::Uninspected && outcome.is_added() => {
            (format!("dependency-added:{}", outcome.package), "The lock adds this package".into())
        }
        _ => return None,
    };
    Some(Concern::new(&id, rank, &sentence))
}

fn of_use(used: &Use, rank: Rank) -> Concern {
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
    let likeness = (rank == Rank::ChangedUses).then(|| used.cell_and_cause().1.to_owned());
    Concern { user_line, likeness, ..Concern::new(&used.id, rank, &sentence) }
}

fn place(path: &str, line: Option<u32>) -> String {
    labels::place(&cut::middle(path, LONGEST_CODE), line)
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
