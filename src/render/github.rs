//! Workflow commands, which GitHub Actions shows as annotations.
//!
//! What trips a gate is an error, and what else a reader must act on is a warning. Each is one
//! line, so nothing from a wheel can start a command of its own.

use std::collections::HashSet;

use super::gating::{self, Concern, Lead};
use super::summary::{Rank, Tone};
use crate::checks::gates::allow;
use crate::report::{GateResult, Outcome, Report, code};
use crate::text::escape::visible_in_log;

/// How many annotations of one level GitHub shows for a step.
const MOST_SHOWN: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Error,
    Warning,
    Notice,
}

pub struct Annotation {
    level: Level,
    /// `None` comes first.
    rank: Option<Rank>,
    /// A file of the repository, and a line in it.
    place: Option<(String, u32)>,
    title: String,
    lines: Vec<String>,
}

pub fn annotations(
    outcome: &Outcome,
    gates: &[GateResult],
    report: Option<&Report>,
) -> Vec<Annotation> {
    let mut all = Vec::new();
    // What can't be read of an added package is no failure.
    let is_failure = report.map_or(outcome.has_failed(), |_| !outcome.is_added());
    let error = outcome.error.iter().filter(|_| !outcome.is_own());
    for problem in error.chain(report.into_iter().flat_map(Report::errors)) {
        all.push(Annotation {
            level: if is_failure { Level::Error } else { Level::Warning },
            rank: (!is_failure).then_some(Rank::Unchecked),
            place: outcome.lock_line.clone(),
            title: format!("{} was not compared in full", outcome.package),
            lines: vec![code(&problem.message)],
        });
    }
    let accepted = GateResult::all_accepted(gates);
    let has_users = report.is_some_and(|report| report.uses.is_some());
    let mut concerns = gating::concerns(outcome, gates, report);
    concerns.retain(|concern| {
        let is_wanted = !accepted.contains(GateResult::unscoped(&concern.id))
            && is_worth_warning(concern, has_users);
        is_wanted || !concern.gates.is_empty()
    });
    all.extend(gating::grouped(&concerns).iter().map(|group| Annotation::of(group, outcome)));
    all
}

fn is_worth_warning(concern: &Concern, has_users: bool) -> bool {
    // With a user given, a break that it doesn't meet is no cause for alarm.
    concern.rank <= Rank::MediumRegressions
        && concern.rank != Rank::DatedDependents
        && !(concern.rank == Rank::Breaking && has_users)
}

/// `answer` is about the user's code, and is empty if none was given.
pub fn text(answer: String, lead: Option<Lead>, mut annotations: Vec<Annotation>) -> String {
    // An annotation's last line is its id.
    let mut unread = HashSet::new();
    annotations.retain(|it| {
        !it.rank.is_some_and(Rank::is_unread_user) || unread.insert(it.lines.last().cloned())
    });
    if let Some(lead) = lead {
        annotations.insert(0, Annotation::of_gates(lead));
    }
    annotations.sort_by_key(|annotation| (annotation.level, annotation.rank));
    let levels = annotations.chunk_by(|a, b| a.level == b.level);
    let hidden: usize = levels.map(|alike| alike.len().saturating_sub(MOST_SHOWN)).sum();
    if hidden > 0 {
        let line =
            format!("GitHub shows {MOST_SHOWN} of a kind. This step's log has {hidden} more.");
        annotations.push(Annotation::general(Level::Notice, vec![line]));
    }
    if !answer.is_empty() {
        annotations.insert(0, Annotation::general(Level::Notice, vec![answer]));
    }
    annotations.iter().map(Annotation::command).collect()
}

impl Annotation {
    fn general(level: Level, lines: Vec<String>) -> Self {
        Self { level, rank: None, place: None, title: "whldiff".to_owned(), lines }
    }

    fn of_gates(lead: Lead) -> Self {
        let level = match lead.tone {
            Tone::Danger => Level::Error,
            Tone::Warning => Level::Warning,
            Tone::Good | Tone::Plain => Level::Notice,
        };
        let lines = [Some(lead.headline), lead.way_out, lead.allow_line];
        Self::general(level, lines.into_iter().flatten().collect())
    }

    fn of(group: &[&Concern], outcome: &Outcome) -> Self {
        let Concern { id, rank, release, user_line, gates, .. } = group[0];
        let (level, title) = if gates.is_empty() {
            (
                if *rank == Rank::ChangedUses { Level::Notice } else { Level::Warning },
                release.clone(),
            )
        } else {
            (Level::Error, format!("{release} fails {}", gates.join(" and ")))
        };
        // The log shows neither the title nor the place.
        let start = if user_line.is_some() { String::new() } else { format!("{release}: ") };
        let lines = vec![
            start + &group[0].sentence_for(group.len()),
            format!("id: {}", allow::entry_for(id)),
        ];
        let place = user_line.as_ref().or(outcome.lock_line.as_ref()).cloned();
        Self { level, rank: Some(*rank), place, title, lines }
    }

    fn command(&self) -> String {
        let name = match self.level {
            Level::Error => "error",
            Level::Warning => "warning",
            Level::Notice => "notice",
        };
        let place = match &self.place {
            Some((path, line)) => {
                format!("file={},line={line},", property(path.trim_start_matches("./")))
            }
            None => String::new(),
        };
        let lines: Vec<String> = self.lines.iter().map(|line| data(line)).collect();
        format!("::{name} {place}title={}::{}\n", property(&self.title), lines.join("%0A"))
    }
}

/// The runner also decodes `%0D` and `%0A`, but visible text has no line ends.
fn data(text: &str) -> String {
    visible_in_log(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_ends_a_property_or_starts_a_command() {
        let odd = "a,line=9::%0A\r\n::error::b";
        let annotation = Annotation {
            place: Some((odd.to_owned(), 3)),
            ..Annotation::general(Level::Warning, vec![odd.to_owned(), "next".to_owned()])
        };
        assert_eq!(
            annotation.command(),
            "::warning file=a%2Cline=9%3A%3A%250A^M^J%3A%3Aerror%3A%3Ab,line=3,title=whldiff\
             ::a,line=9::%250A^M^J::error::b%0Anext\n"
        );
    }
}
