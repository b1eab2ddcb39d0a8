//! Many pairs in one run.
//!
//! A [`Series`] names a lock's update, a project's history, a batch or some built wheels. `lock`,
//! `history`, `batch` and `built` each turn theirs into [`Job`] values, and the [`Queue`] gets those
//! jobs' wheels a few at a time.
//!
//! For a lock, `dependents` finds the packages that use each changed one.

mod batch;
mod built;
mod dependents;
mod history;
mod lock;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::Result;
use crate::index::{Flags, Index, Request, Settings};
use crate::lockfile::LockedPackage;
use crate::pair::Pair;
use crate::progress::Progress;
use crate::report::Outcome;
use crate::snapshot::Snapshot;
use crate::users::Users;
use crate::{input, limits};
pub use built::wheels_among;
use dependents::Dependents;

pub enum Series<'a> {
    Lock(Pair<&'a Path>, LockUsers),
    /// A project's name, and perhaps a range of versions.
    History(Vec<String>),
    Batch(&'a Path),
    /// Wheels on disk, each against its own platform's last release.
    Built(Vec<PathBuf>),
}

/// Which packages of the new lock are users of the changed ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LockUsers {
    None,
    Dependents,
    /// Without the editable and local ones, whose code the caller names itself.
    PublishedDependents,
}

pub struct Job {
    /// As far as it is known before any wheel is opened.
    pub outcome: Outcome,
    /// `None` if there is nothing to compare.
    pub request: Option<Request>,
    /// The new lock's entry, if there is one.
    pub locked: Option<LockedPackage>,
}

/// What is fetched for a lock's entry that has no old wheel to be compared with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unpaired {
    Nothing,
    /// Whether its index has withdrawn it.
    Listing,
    /// That, and the wheel of an added package.
    ListingAndWheel,
}

/// A job's outcome, with its wheels if there are any to get.
type Fetched = (Outcome, Option<Result<Pair<Snapshot>>>);

pub struct Queue {
    jobs: Vec<Job>,
    /// How many are fetched ahead of their turn.
    ahead: usize,
    index: Index,
    dependents: Option<Dependents>,
    progress: Arc<dyn Progress>,
}

/// All that is done with two locks before any index is asked. Only `cargo fuzz` builds it.
#[cfg(fuzzing)]
pub fn fuzz_locks(old: &Path, new: &Path) {
    if let Ok(locks) = lock::read(Pair::new(old, new)) {
        Dependents::new(&locks.new, false);
        lock::jobs(&locks);
    }
}

impl Queue {
    pub fn new(series: &Series, flags: Flags, progress: Arc<dyn Progress>) -> Result<Self> {
        let open = |settings| Index::new(settings, progress.clone());
        let mut dependents = None;
        let mut ahead = limits::PAIRS_AHEAD;
        let (index, jobs) = match series {
            Series::Lock(paths, users) => {
                let locks = lock::read(*paths)?;
                if *users != LockUsers::None {
                    let has_own_code = *users == LockUsers::PublishedDependents;
                    dependents = Some(Dependents::new(&locks.new, has_own_code));
                }
                let settings = Settings::for_locks(flags, &locks)?;
                // A partial download takes many connections of its own.
                if !settings.partial {
                    ahead = limits::LOCKED_PAIRS_AHEAD;
                }
                (open(settings)?, lock::jobs(&locks))
            }
            Series::History(words) => {
                let index = open(Settings::resolve(flags)?)?;
                let jobs = history::jobs(&index, words)?;
                (index, jobs)
            }
            Series::Batch(file) => (open(Settings::resolve(flags)?)?, batch::jobs(file)?),
            Series::Built(wheels) => (open(Settings::resolve(flags)?)?, built::jobs(wheels)),
        };
        Ok(Self { jobs, ahead, index, dependents, progress })
    }

    /// Fetches the packages that require this one, if they were asked for.
    pub fn dependents_of(&self, outcome: &Outcome) -> Users {
        match (&self.dependents, &outcome.new_version) {
            (Some(dependents), Some(version)) => {
                dependents.of(&self.index, &outcome.package, version)
            }
            _ => Users::default(),
        }
    }

    /// Hands each job's outcome to `take` in order, with its wheels, while the next few download.
    pub fn fetch_in_order(
        &self,
        unpaired: Unpaired,
        mut take: impl FnMut(Outcome, Option<Result<Pair<Snapshot>>>) -> Result<()>,
    ) -> Result<()> {
        self.progress.series_started(self.jobs.len());
        std::thread::scope(|scope| {
            let mut started = self.jobs.iter().map(|job| {
                let is_remote = job.request.as_ref().is_some_and(|it| it.as_paths().is_none());
                // Files on disk are opened only in their turn, since each open wheel takes memory.
                if is_remote || job.locked.is_some() {
                    (job, Some(scope.spawn(move || self.fetch(job, unpaired))))
                } else {
                    (job, None)
                }
            });
            let mut ahead: VecDeque<_> = started.by_ref().take(self.ahead).collect();
            while let Some((job, download)) = ahead.pop_front() {
                let (outcome, snapshots) = match download {
                    Some(download) => {
                        download.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                    }
                    None => {
                        let paths = job.request.as_ref().and_then(Request::as_paths);
                        (job.outcome.clone(), paths.map(input::open_pair))
                    }
                };
                ahead.extend(started.next());
                take(outcome, snapshots)?;
                self.progress.pair_finished();
            }
            Ok(())
        })
    }

    fn fetch(&self, job: &Job, unpaired: Unpaired) -> Fetched {
        let mut outcome = job.outcome.clone();
        let mut snapshots = job.request.as_ref().map(|request| self.index.fetch(request));
        if let Some(package) = &job.locked {
            if unpaired == Unpaired::ListingAndWheel
                && outcome.is_added()
                && outcome.error.is_none()
            {
                snapshots = Some(self.index.fetch_added(package));
            }
            if unpaired != Unpaired::Nothing && !matches!(snapshots, Some(Ok(_))) {
                self.index.describe_row(package, &mut outcome);
            }
        }
        (outcome, snapshots)
    }
}
