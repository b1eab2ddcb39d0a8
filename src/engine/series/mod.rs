//! Many pairs in one run.
//!
//! A [`Series`] names a lock's update, a project's history, a batch or some built wheels. `lock`,
//! `history`, `batch` and `built` each turn theirs into [`Job`] values, and the [`Queue`] gets those
//! jobs' wheels a few at a time.
//!
//! For a lock, `dependents` finds the packages that use each changed one, and `suppliers` those
//! that take a removed one's place. `pins` finds the versions that a project has before any update.

mod batch;
mod built;
mod dependents;
mod history;
mod key;
mod lock;
mod parallel;
mod pins;
mod suppliers;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Required;
use crate::checks::user_code::Users;
use crate::error::Result;
use crate::index::lockfile::{self, LockedPackage};
use crate::index::{Flags, GainedWheel, Gains, Index, Origin, Release, Request, Settings};
use crate::limits;
use crate::pair::Pair;
use crate::progress::Progress;
use crate::report::{Change, Outcome};
use crate::sides::input;
use crate::sides::snapshot::Snapshot;
pub use built::wheels_among;
use dependents::Dependents;
use history::Span;
pub use key::Key;
pub use parallel::a_few_at_once;
pub use pins::Pins;

pub enum Series<'a> {
    Lock(Pair<&'a Path>, LockUsers),
    /// A project's name, and perhaps a range of versions.
    History(Vec<String>),
    Batch(&'a Path, NameAlone),
    /// Wheels on disk, each against its own platform's last release.
    Built(Vec<PathBuf>),
}

/// What a line of a batch means if it is only a project's name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameAlone {
    LastPair,
    History,
}

/// Which packages of the new lock are users of the changed ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LockUsers {
    None,
    Dependents,
}

pub struct Job {
    /// As far as it is known before any wheel is opened.
    pub outcome: Outcome,
    /// `None` if there is nothing to compare.
    pub request: Option<Request>,
    /// The entries of two locks that it stands for.
    pub locked: Pair<Option<LockedPackage>>,
}

impl Job {
    fn new(outcome: Outcome, request: Option<Request>) -> Self {
        Self { outcome, request, locked: Pair::default() }
    }

    pub fn is_of_history(&self) -> bool {
        matches!(self.request, Some(Request { new: Origin::Release(_), .. }))
    }

    /// Its entries, if they are of one published version.
    fn relocked(&self) -> Option<Pair<&LockedPackage>> {
        let entries = self.locked.as_ref().map(Option::as_ref).both()?;
        (entries.old.has_version_of(entries.new) && self.outcome.error.is_none()).then_some(entries)
    }
}

/// What is fetched for a lock's entry that has no pair of versions to compare.
#[derive(Clone, Copy)]
pub struct Wants {
    /// Whether its index has withdrawn it.
    pub listing: bool,
    /// The wheel of an added package.
    pub added: bool,
    /// The wheel of a removed package.
    pub removed: bool,
    /// The wheels of a version whose set of files changed.
    pub relocked: bool,
}

/// A job's outcome, with its wheels if there are any to get.
type Fetched = (Outcome, Option<Result<Pair<Snapshot>>>);

pub struct Queue {
    jobs: Vec<Job>,
    /// The histories that the jobs are of.
    spans: Vec<Span>,
    /// How many are fetched ahead of their turn.
    ahead: usize,
    index: Index,
    /// Empty unless the series is of two locks.
    new_lock: Vec<LockedPackage>,
    dependents: Option<Dependents>,
    progress: Arc<dyn Progress>,
}

/// All that is done with two locks before any index is asked. Only `cargo fuzz` builds it.
#[cfg(fuzzing)]
pub fn fuzz_locks(old: &Path, new: &Path) {
    if let Ok(locks) = Pair::new(old, new).map(lockfile::read).transpose() {
        Dependents::new(&locks);
        lock::jobs(&locks);
    }
}

impl Queue {
    pub fn new(series: &Series, flags: Flags, progress: Arc<dyn Progress>) -> Result<Self> {
        let open = |settings| Index::new(settings, progress.clone());
        let (mut dependents, mut new_lock) = (None, Vec::new());
        let mut spans = Vec::new();
        let mut ahead = limits::PAIRS_AHEAD;
        let (index, jobs) = match series {
            Series::Lock(paths, users) => {
                let locks = paths.map(lockfile::read).transpose()?;
                dependents = (*users == LockUsers::Dependents).then(|| Dependents::new(&locks));
                let settings = Settings::for_locks(flags, &locks)?;
                // A partial download takes many connections of its own.
                if !settings.partial {
                    ahead = limits::LOCKED_PAIRS_AHEAD;
                }
                let jobs = lock::jobs(&locks);
                new_lock = locks.new;
                (open(settings)?, jobs)
            }
            Series::History(words) => {
                let index = open(Settings::resolve(flags)?)?;
                let (jobs, span) = history::jobs(&index, words)?;
                spans.push(span);
                (index, jobs)
            }
            Series::Batch(file, name_alone) => {
                let index = open(Settings::resolve(flags)?)?;
                let jobs;
                (jobs, spans) = batch::jobs(&index, file, *name_alone)?;
                (index, jobs)
            }
            Series::Built(wheels) => (
                open(Settings::resolve(flags)?)?,
                wheels.iter().map(|path| built::job(path)).collect(),
            ),
        };
        Ok(Self { jobs, spans, ahead, index, new_lock, dependents, progress })
    }

    pub fn index(&self) -> &Index {
        &self.index
    }

    /// Where to look up what a job's wheels require.
    pub fn required_by<'a>(&'a self, job: &'a Job) -> Option<Required<'a>> {
        match &job.request {
            Some(request) => Required::of(&self.index, request, &self.new_lock),
            None => Some(Required::in_lock(&self.index, &self.new_lock, job.locked.new.as_ref()?)),
        }
    }

    /// Those of a history, oldest first.
    pub fn releases(&self) -> Vec<Release> {
        let requests = || self.jobs.iter().flat_map(|job| &job.request);
        let first = requests().take(1).flat_map(|request| &request.old);
        let release = |origin: &Origin| match origin {
            Origin::Release(release) => Some(release.clone()),
            _ => None,
        };
        first.chain(requests().map(|request| &request.new)).filter_map(release).collect()
    }

    /// Asks of each job, in order, whether it is to be done.
    pub fn retain(&mut self, is_due: impl FnMut(&Job) -> bool) {
        self.jobs.retain(is_due);
    }

    /// Whether both versions are within a history whose releases were listed.
    pub fn covers(&self, package: &str, versions: Pair<Option<&str>>) -> bool {
        self.spans.iter().any(|span| span.covers(package, versions))
    }

    /// The other packages of the lock, as users of this one, if they were asked for.
    pub fn dependents_of(&self, outcome: &Outcome, user: Option<&Users>, max_size: u64) -> Users {
        match (&self.dependents, &outcome.new_version) {
            (Some(dependents), Some(version)) => {
                dependents.of(&self.index, (&outcome.package, version), user, max_size)
            }
            _ => Users::default(),
        }
    }

    /// The wheels that a job's version gains, if it stays the same.
    pub fn gains(&self, job: &Job) -> Result<Gains> {
        job.relocked().map_or(Ok(Gains::default()), |entries| self.index.gains(entries))
    }

    /// Downloads a few at a time.
    pub fn open_gained<'a>(
        &'a self,
        job: &'a Job,
        wheels: &'a [GainedWheel],
    ) -> impl Iterator<Item = (&'a GainedWheel, Result<Pair<Snapshot>>)> {
        let opened = job.locked.new.iter().flat_map(move |entry| {
            let open = move |wheel: &GainedWheel| self.index.open_gained(wheel, entry);
            let chunks = wheels.chunks(limits::LOOKUPS_AT_ONCE);
            chunks.flat_map(move |chunk| parallel::a_few_at_once(chunk, open))
        });
        wheels.iter().zip(opened)
    }

    /// Hands each job's outcome to `take` in order, with its wheels, while the next few download.
    pub fn fetch_in_order(
        &self,
        wants: Wants,
        mut take: impl FnMut(&Job, Outcome, Option<Result<Pair<Snapshot>>>) -> Result<()>,
    ) -> Result<()> {
        self.progress.series_started(self.jobs.len());
        std::thread::scope(|scope| {
            let mut started = self.jobs.iter().map(|job| {
                let is_remote = job.request.as_ref().is_some_and(|it| it.as_paths().is_none());
                // Files on disk are opened only in their turn, since each open wheel takes memory.
                if is_remote || job.locked != Pair::default() {
                    (job, Some(scope.spawn(move || self.fetch(job, wants))))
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
                take(job, outcome, snapshots)?;
                self.progress.pair_finished();
            }
            Ok(())
        })
    }

    fn fetch(&self, job: &Job, wants: Wants) -> Fetched {
        let mut outcome = job.outcome.clone();
        let snapshots = match &job.request {
            Some(request) => Some(self.index.fetch(request)),
            None if outcome.error.is_none() => self.fetch_unpaired(job, wants),
            None => None,
        };
        // What is left to read of a relocked version is its gained wheels, which get their own rows.
        outcome.is_cleared |= snapshots.is_none() && wants.relocked && job.relocked().is_some();
        outcome.is_cleared |= outcome.change == Some(Change::Removed) && !wants.removed;
        if let Some(package) = &job.locked.new
            && wants.listing
            && !matches!(snapshots, Some(Ok(_)))
        {
            self.index.describe_row(package, &mut outcome);
        }
        (outcome, snapshots)
    }

    fn fetch_unpaired(&self, job: &Job, wants: Wants) -> Option<Result<Pair<Snapshot>>> {
        match (&job.locked.old, &job.locked.new) {
            (None, Some(new)) => wants.added.then(|| self.index.fetch_added(new)),
            (Some(old), None) => wants.removed.then(|| self.fetch_removed(old, &[])),
            (Some(old), Some(new)) if wants.relocked && !old.has_files_of(new) => {
                let [old_origin, new_origin] = [old, new].map(|it| Origin::Locked(it.clone()));
                let request = Request { old: Some(old_origin), new: new_origin };
                let differs = self.index.installs_another_file(Pair::new(old, new));
                let fetch = |differs: bool| differs.then(|| self.index.fetch(&request)).transpose();
                differs.and_then(fetch).transpose()
            }
            _ => None,
        }
    }
}
