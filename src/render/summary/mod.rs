//! What a pair's analysis found, ranked and counted once.
//!
//! A [`Summary`] gives each [`Item`] a [`Rank`]. The verdict, the topics, a gate's reasons,
//! annotations and a series' table and plots only put it in words: they take their order from
//! `Rank` and their numbers from [`Counts`].

mod rank;
mod usage;

use std::collections::BTreeMap;

pub use rank::{Rank, Tone};
pub use usage::UseCounts;

use super::labels::count;
use crate::report::{
    ApiChange, Conflict, DependencyChange, Finding, Outcome, Problem, Report, Use,
};

#[derive(Clone, Copy)]
pub enum Item<'a> {
    Use(&'a Use),
    Conflict(&'a Conflict),
    /// A finding or a regression.
    Finding(&'a Finding),
    Change(&'a ApiChange),
    Requirement(&'a DependencyChange),
    Problem(&'a Problem),
    /// The release as a whole. Its rank says what about it.
    Release,
}

#[derive(Default)]
pub struct Summary<'a> {
    /// Within a rank they keep the report's order.
    pub items: BTreeMap<Rank, Vec<Item<'a>>>,
    pub counts: Counts,
}

/// A rename counts as one change, and a user's line once, under the worst that happens to it.
#[derive(Default)]
pub struct Counts {
    /// Only those above 0.
    pub by_rank: BTreeMap<Rank, usize>,
    /// The user's own uses that were checked and the files that hold them, if uses were looked for.
    pub checked: Option<(u64, u64)>,
    pub uses: UseCounts,
}

impl<'a> Summary<'a> {
    /// All that was worked out, even if only for a gate.
    pub fn of(outcome: &Outcome, report: Option<&'a Report>) -> Self {
        let mut summary = report.map(|report| Self::of_sections(report, true)).unwrap_or_default();
        summary.add(Rank::Withdrawn, outcome.withdrawn.as_ref().map(|_| Item::Release));
        if report.is_none() && outcome.has_failed() {
            summary.push(Rank::Unreadable, Item::Release, true);
        }
        // Adding one of the user's own packages is no risk, though a gate can object to it.
        let is_risk = report.map_or(outcome.is_uninspected(), |_| outcome.is_added());
        if is_risk || outcome.is_added() {
            summary.push(Rank::Uninspected, Item::Release, is_risk);
        }
        summary
    }

    /// Only the sections that the reader asked for.
    pub fn shown(report: &'a Report) -> Self {
        Self::of_sections(report, false)
    }

    fn of_sections(report: &'a Report, is_whole: bool) -> Self {
        use Rank::*;
        let mut summary = Self::default();
        let api = report.shown_api().or(report.api.as_ref().filter(|_| is_whole));
        for change in api.iter().flat_map(|api| &api.changes) {
            summary.push(Rank::of_change(change), Item::Change(change), !change.is_implied);
        }
        summary.add(Undecided, api.iter().flat_map(|api| &api.unknown).map(Item::Problem));

        let (regressions, findings) = match is_whole {
            true => (report.regressions.as_deref(), report.findings.as_deref()),
            false => (report.shown_regressions(), report.shown_findings()),
        };
        for (section, by_severity) in [
            (regressions, [HighRegressions, MediumRegressions, LowRegressions]),
            (findings, [HighFindings, MediumFindings, LowFindings]),
        ] {
            for finding in section.unwrap_or_default() {
                let rank = match by_severity[finding.severity as usize] {
                    HighRegressions if finding.is_unreached() => UnreachedRegressions,
                    rank => rank,
                };
                summary.push(rank, Item::Finding(finding), true);
            }
        }
        summary.add(Unreadable, report.errors().map(Item::Problem));
        summary.add(Unchecked, report.unchecked().map(Item::Problem));
        let requirements = report.metadata.iter().flat_map(|metadata| &metadata.dependencies);
        let new = requirements.filter(|requirement| requirement.is_newly_required);
        summary.add(NewRequirements, new.map(Item::Requirement));
        if is_whole || report.shown_uses().is_some() {
            summary.add_uses(report);
        }
        summary
    }

    fn add_uses(&mut self, report: &'a Report) {
        let Some((uses, all)) = report.uses.as_ref().zip(report.use_summary.as_ref()) else {
            return;
        };
        let mut counts = UseCounts::default();
        counts.has_own_code = !report.options.used_by.is_empty();
        counts.reached = report.changed_functions_reached() as u64;
        (counts.own_uses, counts.dependents_uses) = (all.own.uses, all.uses - all.own.uses);
        let (own, theirs) = uses.split_at(all.own.affected);
        let mut ranked = Vec::from_iter(own.iter().map(|it| (Rank::of_effect(it.effect), it)));
        ranked.extend(theirs.iter().map(|it| (Rank::of_effect_in_dependent(it.effect), it)));
        ranked.sort_by_key(|&(rank, _)| rank);
        for (rank, used) in ranked {
            self.push(rank, Item::Use(used), counts.add_line(used, rank));
        }
        for (at, problem) in all.unread.iter().enumerate() {
            let rank = if at < all.own.unread { Rank::UnreadUsers } else { Rank::UnreadDependents };
            counts.add_unread(problem, rank);
            self.push(rank, Item::Problem(problem), true);
        }
        self.add(Rank::Conflicts, all.conflicts.iter().map(Item::Conflict));
        self.add(Rank::Used, (all.own.uses > 0).then_some(Item::Release));
        self.counts.checked = Some((all.own.uses, all.own.files));
        self.counts.uses = counts;
    }

    fn add(&mut self, rank: Rank, items: impl IntoIterator<Item = Item<'a>>) {
        items.into_iter().for_each(|item| self.push(rank, item, true));
    }

    fn push(&mut self, rank: Rank, item: Item<'a>, is_counted: bool) {
        self.items.entry(rank).or_default().push(item);
        if is_counted {
            *self.counts.by_rank.entry(rank).or_default() += 1;
        }
    }

    pub fn findings(&self, rank: Rank) -> Vec<&'a Finding> {
        let items = self.items.get(&rank).into_iter().flatten();
        items
            .filter_map(|item| if let Item::Finding(it) = *item { Some(it) } else { None })
            .collect()
    }
}

impl Counts {
    pub fn of(&self, rank: Rank) -> usize {
        self.by_rank.get(&rank).copied().unwrap_or(0)
    }

    pub fn has(&self, rank: Rank) -> bool {
        self.of(rank) > 0
    }

    /// Whether the wheel has a high regression, whether or not the user would meet it.
    pub fn is_broken(&self) -> bool {
        self.has(Rank::HighRegressions) || self.has(Rank::UnreachedRegressions)
    }

    /// Such as "2 lines".
    pub fn phrase(&self, rank: Rank, noun: &str) -> String {
        count(self.of(rank) as u64, noun)
    }
}
