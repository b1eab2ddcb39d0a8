//! Compares each pair of a series, and what a lock changes beyond its pairs.

use super::pipeline::Pipeline;
use super::series::{Job, Queue, Wants};
use super::{Compared, Engine, Required};
use crate::checks::user_code::Users;
use crate::error::Result;
use crate::index::lockfile::LockedPackage;
use crate::options::{Gate, Section};
use crate::pair::Pair;
use crate::report::{Change, Effect, Outcome, Problem};
use crate::sides::snapshot::Snapshot;

/// What a series hands to its caller.
pub enum Event<'a> {
    Row(&'a Compared),
    /// The job of the rows before has no more. Only a lock's job can have several.
    JobDone,
}

/// One run through a queue.
struct Run<'a> {
    engine: &'a Engine,
    queue: &'a Queue,
    wants: Wants,
    for_added: Pipeline,
    for_removed: Pipeline,
}

impl Engine {
    /// Hands each row of a series to `take`, in order. A pair that fails stops no other.
    pub fn compare_each(
        &self,
        queue: &Queue,
        mut take: impl FnMut(Event) -> Result<()>,
    ) -> Result<()> {
        let needs = |section| self.pipeline.views().iter().any(|it| it.options.needs(section));
        let wants = Wants {
            listing: needs(Section::Findings) || self.shared.fail_on.contains(&Gate::Yanked),
            added: needs(Section::Findings),
            removed: needs(Section::Uses) && !self.shared.used_by.is_empty(),
            relocked: self.pipeline.views().iter().any(|view| view.options.judges()),
        };
        let (for_added, for_removed) = (self.pipeline.for_added(), self.pipeline.for_removed());
        let run = Run { engine: self, queue, wants, for_added, for_removed };
        queue.fetch_in_order(wants, |job, outcome, fetched| {
            let compared = match fetched.map(|sides| run.compare(job, &outcome, sides?)) {
                Some(Ok(compared)) => compared.in_row(&outcome),
                Some(Err(error)) => run.without_report(outcome.failed(&error)),
                None => run.without_report(outcome),
            };
            take(Event::Row(&compared))?;
            run.compare_gained(job, &compared, &mut |gained| take(Event::Row(gained)))?;
            take(Event::JobDone)
        })
    }
}

impl Run<'_> {
    fn without_report(&self, outcome: Outcome) -> Compared {
        Compared::without_report(outcome, &self.engine.shared)
    }

    fn compare(&self, job: &Job, outcome: &Outcome, sides: Pair<Snapshot>) -> Result<Compared> {
        match (outcome.change, &job.locked.old) {
            (Some(Change::Added), _) => self.inspect(sides),
            (Some(Change::Removed), Some(package)) => self.compare_removed(package, outcome, sides),
            _ => {
                let Engine { shared, pipeline, .. } = self.engine;
                let user = (!shared.used_by.is_empty()).then(|| pipeline.users());
                let dependents = self.queue.dependents_of(outcome, user, shared.max_file_size);
                let required = self.queue.required_by(job);
                self.engine.compare(sides, &dependents, Required::releases(&required))
            }
        }
    }

    /// Only the findings, for a wheel that nobody had before.
    fn inspect(&self, sides: Pair<Snapshot>) -> Result<Compared> {
        Ok(Compared::new(self.for_added.run(sides, &Users::default(), None, None)?, None))
    }

    /// Holds the user's code against what the new lock still installs of the package's modules.
    fn compare_removed(
        &self,
        package: &LockedPackage,
        outcome: &Outcome,
        mut sides: Pair<Snapshot>,
    ) -> Result<Compared> {
        let mut suppliers = Vec::new();
        loop {
            let comparisons = self.for_removed.run(sides, &Users::default(), None, None)?;
            let reports = || comparisons.iter().map(|it| it.report());
            let mut summaries = reports().flat_map(|report| &report.use_summary);
            let uses = || reports().flat_map(|report| report.uses.iter().flatten());
            if summaries.all(|it| it.uses == 0 && it.unread.is_empty()) {
                return Ok(self.without_report(Outcome { is_cleared: true, ..outcome.clone() }));
            }
            let lost = uses().filter(|it| it.effect <= Effect::MayBreak).map(|it| &*it.object);
            match self.queue.supplier(comparisons[0].snapshots(), lost) {
                Some(supplier) => suppliers.push(supplier),
                None => return Ok(Compared::new(comparisons, None)),
            }
            sides = self.queue.fetch_removed(package, &suppliers)?;
        }
    }

    /// Reads each wheel that an unchanged version gains. Only one with news gets a row.
    fn compare_gained(
        &self,
        job: &Job,
        main: &Compared,
        take: &mut impl FnMut(&Compared) -> Result<()>,
    ) -> Result<()> {
        if !self.wants.relocked || main.outcome.has_failed() {
            return Ok(());
        }
        let row = || Outcome { lock_change: None, is_cleared: false, ..main.outcome.clone() };
        let gains = match self.queue.gains(job) {
            Ok(gains) => gains,
            Err(error) => return take(&self.without_report(row().failed(&error))),
        };
        let mut wheels = gains.wheels;
        wheels.retain(|wheel| {
            (wheel.replaces_old || self.wants.added)
                && !main.reports().any(|report| report.new.filename == wheel.filename())
        });
        let required = self.queue.required_by(job);
        for (wheel, sides) in self.queue.open_gained(job, &wheels) {
            let outcome = Outcome { built_for: Some(wheel.tag_label.clone()), ..row() };
            let compare = |sides| match wheel.replaces_old {
                true => {
                    self.engine.compare(sides, &Users::default(), Required::releases(&required))
                }
                false => self.inspect(sides),
            };
            match sides.and_then(compare) {
                Ok(compared) if compared.has_news() => take(&compared.in_row(&outcome))?,
                Ok(_) => {}
                Err(error) => take(&self.without_report(outcome.failed(&error)))?,
            }
        }
        if gains.missing > 0 {
            let files = crate::render::count(gains.missing as u64, "file");
            let message =
                format!("no index offers {files} that the lock adds to {}", row().package);
            let error = Some(Problem::new(Outcome::NOT_COMPARED, message));
            take(&self.without_report(Outcome { error, ..row() }))?;
        }
        Ok(())
    }
}
