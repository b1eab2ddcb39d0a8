//! The few figures of one pair that a table or plot shows.

use std::cmp::Reverse;

use crate::render::labels::{self, count};
use crate::render::outline::{Topic, needed_python};
use crate::render::summary::{Counts, Rank, Summary, Tone};
use crate::render::{gating, pythons, regressions};
use crate::report::{Change, DefinitionStatus, GateResult, Outcome, Report, code};
use crate::text::cut;

/// Characters of an error that a table shows.
const LONGEST_NOTE: usize = 300;

pub struct Digest {
    /// Its place in the input, from 1.
    pub number: usize,
    pub outcome: Outcome,
    pub counts: Counts,
    /// If it was compared.
    pub figures: Option<Figures>,
    /// The last cell of its row. As in `outline`, backticks enclose what comes from a wheel.
    pub notes: String,
    /// The lines of the user's code that it affects.
    pub affected: Vec<Topic>,
    /// Whether its page has only the files that concern the user.
    pub hides_files: bool,
    /// What follows the table for this pair, already drawn.
    pub verdict: Option<String>,
    pub has_tripped: bool,
    /// Whether its row tells of a gate or of a wheel that was not verified.
    pub has_remarks: bool,
}

pub struct Figures {
    pub files: u64,
    pub additions: u64,
    pub deletions: u64,
    pub size: u64,
    pub upload_time: Option<String>,
}

impl Digest {
    pub fn of(
        number: usize,
        outcome: &Outcome,
        gates: &[GateResult],
        report: Option<&Report>,
    ) -> Self {
        let summary = Summary::of(outcome, report);
        let mut notes = Vec::from_iter(outcome.built_for.as_deref().map(code));
        notes.extend(gating::remarks(gates));
        let has_remarks = !notes.is_empty() || report.is_some_and(|it| !it.is_verified());
        notes.extend(ranked_notes(&summary, outcome, report));
        notes.extend(report.filter(|it| !it.options.objects.is_empty()).map(object_note));
        notes.extend(report.filter(|it| !it.is_verified()).map(|_| "unverified".to_owned()));
        Self {
            number,
            outcome: outcome.clone(),
            counts: summary.counts,
            figures: report.map(|report| Figures {
                files: report.summary.files_changed,
                additions: report.summary.additions,
                deletions: report.summary.deletions,
                size: report.new.size,
                upload_time: report.new.upload_time.clone(),
            }),
            notes: notes.join(", "),
            hides_files: report.is_some_and(|it| it.options.hides_unused_files),
            affected: Vec::new(),
            verdict: None,
            has_remarks,
            has_tripped: gates.iter().any(|gate| gate.tripped),
        }
    }

    /// What a table sorts by. Greater is riskier, and one item outweighs all of lower ranks.
    pub fn risk(&self) -> impl Ord + use<> {
        let risks = self.counts.by_rank.iter().filter(|(rank, _)| rank.is_risk());
        // A dependent's lines are listed late, but a break in one outweighs a doubt of the user's.
        let weight = |rank| if rank == Rank::BrokenDependents { Rank::Unreadable } else { rank };
        let mut risks = Vec::from_iter(risks.map(|(&rank, &count)| (Reverse(weight(rank)), count)));
        risks.sort_by_key(|&(Reverse(rank), _)| rank);
        (self.has_tripped, risks, self.figures.as_ref().map_or(0, |it| it.additions + it.deletions))
    }

    /// Whether a user whose code was checked has nothing to do about it.
    pub fn is_quiet(&self) -> bool {
        let needs_row =
            |rank: &Rank| *rank < Rank::Used && rank.is_risk() && !rank.is_unread_user();
        let Outcome { error, lock_change, .. } = &self.outcome;
        let is_known = self.outcome.is_own() || (error.is_none() && lock_change.is_none());
        is_known
            && !self.has_remarks
            && !self.counts.by_rank.keys().any(needs_row)
            && (self.figures.is_some() || !self.outcome.may_hide_breaks())
    }

    /// What is worth knowing of a quiet pair, in brackets to follow its name.
    pub fn aside(&self) -> String {
        let mut notes = Vec::from_iter(match self.outcome.change {
            Some(Change::Added) if self.figures.is_none() && !self.outcome.is_own() => {
                Some("added, not inspected".to_owned())
            }
            Some(Change::Added) => Some("added".to_owned()),
            Some(Change::Removed) => Some("removed".to_owned()),
            Some(Change::Downgraded) => Some("downgraded".to_owned()),
            _ => None,
        });
        let ranks = [Rank::MediumRegressions, Rank::MediumFindings, Rank::Unchecked];
        let present = ranks.into_iter().filter(|&rank| self.counts.has(rank));
        notes.extend(present.map(|rank| {
            counted(rank, &self.counts).unwrap_or_else(|| self.counts.phrase(rank, "regression"))
        }));
        if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) }
    }

    pub fn tone(&self) -> Tone {
        let is_alarming = |rank: &&Rank| match rank {
            // With a user given, a break that it doesn't meet is no cause for alarm.
            Rank::Breaking | Rank::LesserBreaking => self.counts.checked.is_none(),
            Rank::DeprecatedUses => false,
            _ => rank.is_risk(),
        };
        let tones = self.counts.by_rank.keys().filter(is_alarming).map(|rank| rank.tone());
        if self.has_tripped { Tone::Danger } else { tones.min().unwrap_or(Tone::Plain) }
    }

    pub fn versions(&self) -> String {
        let [old, new] = [&self.outcome.old_version, &self.outcome.new_version]
            .map(|version| version.as_deref().unwrap_or("?"));
        match self.outcome.change {
            Some(Change::Added | Change::Relocked) => new.to_owned(),
            Some(Change::Removed) => old.to_owned(),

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
}

fn ranked_notes(summary: &Summary, outcome: &Outcome, report: Option<&Report>) -> Vec<String> {
    let counts = &summary.counts;
    let mut notes = Vec::new();
    notes.extend(outcome.withdrawn.as_ref().map(|it| (Rank::Withdrawn, labels::withdrawal(it))));
    if let Some((uses, _)) = counts.checked.filter(|_| counts.uses.has_own_code) {
        if !counts.has(Rank::Used) {
            notes.push((Rank::BrokenUses, "no use found".to_owned()));
        } else if !counts.has(Rank::BrokenUses) && !counts.has(Rank::DoubtfulUses) {
            notes.push((Rank::BrokenUses, format!("no break in {}", count(uses, "use"))));
        }
    }
    notes.extend(status(outcome, report).into_iter().map(|note| (Rank::HighFindings, note)));
    if let Some(report) = report {
        notes
            .extend(counts.by_rank.keys().filter_map(|&rank| Some((rank, counted(rank, counts)?))));
        let faults = regressions::in_brief(summary, report.metadata.as_ref());
        notes.extend(faults.into_iter().map(|(rank, _, note)| (rank, note)));
        let metadata = report.metadata.iter().filter(|it| needed_python(it).is_some());
        let field = metadata.flat_map(|it| &it.fields).find(|it| it.name == "Requires-Python");
        if let Some(python) = field.and_then(|field| field.new.first()) {
            notes.push((Rank::Requirements, format!("Python {}", pythons::phrase(python))));
        }
    }
    notes.sort_by_key(|(rank, _)| *rank);
    notes.into_iter().map(|(_, note)| note).collect()
}

/// What happened to the definitions that were asked for.
fn object_note(report: &Report) -> String {
    let mut words = Vec::new();
    for definition in
        report.definitions.iter().flatten().filter(|it| !it.is_implied || !it.aspects.is_empty())
    {
        words.extend(match definition.change {
            DefinitionStatus::Added => Some((0, "added")),
            DefinitionStatus::Removed => Some((1, "removed")),
            DefinitionStatus::Changed => definition.old_object.as_ref().map(|_| (2, "moved")),
        });
        words.extend(definition.aspects.iter().map(|&it| (3 + it as u8, it.name())));
    }
    words.sort_unstable();
    words.dedup();
    Vec::from_iter(words.into_iter().map(|(_, word)| word)).join(", ")
}

/// What kind of update it is, and why it was not compared.
fn status(outcome: &Outcome, report: Option<&Report>) -> Vec<String> {
    let change = match outcome.change {
        _ if report.is_some_and(|report| report.new.is_first_release) => Some("first release"),
        Some(Change::Added) if report.is_some() || outcome.error.is_some() => Some("added"),
        Some(Change::Added) => Some("added, not inspected"),
        Some(Change::Removed) => Some("removed"),
        Some(Change::Relocked) if !outcome.is_cleared => Some("not inspected"),
        Some(Change::Downgraded) => Some("downgraded"),
        _ => None,
    };
    let mut notes = Vec::from_iter(change.map(str::to_owned));
    notes.extend(outcome.lock_change.as_deref().map(code));
    if outcome.is_own() {
        notes.push("your own package".to_owned());
    } else if let Some(error) = &outcome.error {
        let label = if outcome.has_failed() { "failed" } else { "not compared" };
        notes.push(format!("{label}: {}", code(&cut::middle(&error.message, LONGEST_NOTE))));
    }
    notes
}

/// The note for a rank that a table only counts.
fn counted(rank: Rank, counts: &Counts) -> Option<String> {
    let some = |noun| counts.phrase(rank, noun);
    Some(match rank {
        Rank::BrokenUses => format!("breaks {}", some("line")),
        Rank::HighFindings => some("high finding"),
        Rank::Unreadable => some("unreadable member"),
        Rank::DoubtfulUses => format!("may break {}", some("line")),
        Rank::Conflicts => format!("outside {}", some("requirement")),
        Rank::BrokenDependents => format!("breaks {} in dependents", some("line")),
        Rank::DoubtfulDependents => format!("may break {} in dependents", some("line")),
        Rank::DeprecatedUses => format!("deprecates {}", some("line")),
        Rank::Breaking => some("breaking change"),
        Rank::MediumFindings => some("medium finding"),
        Rank::Unchecked => some("unchecked file"),
        Rank::Caution => format!("{} to use with care", counts.of(rank)),
        Rank::NewRequirements => some("new requirement"),
        Rank::Undecided => format!("{} undecided", counts.of(rank)),
        Rank::LesserBreaking => some("less prominent break"),
        _ => return None,
    })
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
    mention("broken", |it| it.counts.is_broken());
    mention("yanked or quarantined", |it| it.counts.has(Rank::Withdrawn));
    mention("with high findings", |it| it.counts.has(Rank::HighFindings));
    mention("with breaking changes", |it| it.counts.has(Rank::Breaking));
    mention("with regressions", |it| {
        it.counts.has(Rank::MediumRegressions) && !it.counts.is_broken()
    });
    mention("with only less prominent breaks", |it| {
        it.counts.has(Rank::LesserBreaking) && !it.counts.has(Rank::Breaking)
    });
    mention("failed", |digest| digest.outcome.has_failed());
    mention("not compared", |digest| {
        digest.outcome.error.is_some() && !digest.outcome.has_failed() && !digest.outcome.is_own()
    });
    headline
}
