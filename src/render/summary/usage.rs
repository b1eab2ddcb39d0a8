//! The counts of affected lines, which add up over the pairs of a series.

use std::collections::{BTreeMap, BTreeSet};

use super::Rank;
use crate::report::{Problem, Use};

/// Whether it is a dependent's, the distribution that holds it, its file and its number.
type Line = (bool, Option<String>, String, u32);

/// What was found in the user's code and in dependents. A line or a file counts once, however many
/// packages affect it.
#[derive(Default)]
pub struct UseCounts {
    /// Whether the user named any code. If not, only dependents were checked.
    pub has_own_code: bool,
    pub own_uses: u64,
    pub dependents_uses: u64,
    /// The changed functions that the user's code reaches.
    pub reached: u64,
    /// Each under the worst that happens to it.
    lines: BTreeMap<Line, Rank>,
    unread_files: BTreeSet<Option<String>>,
    unread_dependents: BTreeSet<String>,
}

impl UseCounts {
    /// Returns whether the line is new.
    pub(super) fn add_line(&mut self, used: &Use, rank: Rank) -> bool {
        let is_dependents = rank >= Rank::BrokenDependents;
        self.mark((is_dependents, used.user.clone(), used.path.clone(), used.line), rank)
    }

    fn mark(&mut self, line: Line, rank: Rank) -> bool {
        let before = self.lines.len();
        self.lines.entry(line).and_modify(|worst| *worst = rank.min(*worst)).or_insert(rank);
        self.lines.len() > before
    }

    pub(super) fn add_unread(&mut self, problem: &Problem, rank: Rank) {
        if rank == Rank::UnreadUsers {
            self.unread_files.insert(problem.path.clone());
        } else {
            // The subject is the dependent's name, and then perhaps `:` and one of its files.
            let subject = problem.subject.as_deref().unwrap_or_default();
            self.unread_dependents.extend(subject.split(':').next().map(str::to_owned));
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.has_own_code |= other.has_own_code;
        self.own_uses += other.own_uses;
        self.reached += other.reached;
        self.dependents_uses += other.dependents_uses;
        for (line, &rank) in &other.lines {
            self.mark(line.clone(), rank);
        }
        self.unread_files.extend(other.unread_files.iter().cloned());
        self.unread_dependents.extend(other.unread_dependents.iter().cloned());
    }

    /// The lines of this rank, or the files or dependents that were not read.
    pub fn of(&self, rank: Rank) -> u64 {
        (match rank {
            Rank::UnreadUsers => self.unread_files.len(),
            Rank::UnreadDependents => self.unread_dependents.len(),
            _ => self.lines.values().filter(|&&worst| worst == rank).count(),
        }) as u64
    }
}
