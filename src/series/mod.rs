//! Many pairs in one run: which they are, and getting their wheels a few at a time.

pub mod batch;
pub mod history;
pub mod lock;

use std::collections::VecDeque;

use crate::error::{Error, Result};
use crate::index::{Index, Request};
use crate::limits;
use crate::pair::Pair;
use crate::report::Outcome;
use crate::snapshot::Snapshot;
use crate::wheel;

pub struct Job {
    /// As far as it is known before any wheel is opened.
    pub outcome: Outcome,
    /// Nothing if there is nothing to compare.
    pub request: Option<Request>,
}

/// Hands each job to `take` in order, with its wheels, while the next few download.
pub fn fetch_in_order(
    jobs: &[Job],
    index: &Index,
    mut take: impl FnMut(&Job, Option<Result<Pair<Snapshot>>>) -> Result<()>,
) -> Result<()> {
    let fetch = |request: &Request| index.fetch(request);
    std::thread::scope(|scope| {
        // Files on disk are opened only in their turn, since each open wheel takes memory.
        let mut started = jobs.iter().map(|job| {
            let remote = job.request.as_ref().filter(|request| request.as_paths().is_none());
            (job, remote.map(|request| scope.spawn(move || fetch(request))))
        });
        let mut ahead: VecDeque<_> = started.by_ref().take(limits::PAIRS_AHEAD).collect();
        while let Some((job, download)) = ahead.pop_front() {
            let wheels = match download {
                Some(download) => {
                    Some(download.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                }
                None => job.request.as_ref().and_then(Request::as_paths).map(wheel::open_pair),
            };
            ahead.extend(started.next());
            take(job, wheels)?;
        }
        Ok::<_, Error>(())
    })
}
