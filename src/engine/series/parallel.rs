//! Several downloads at once.

use crate::limits;

/// On threads of its own, since waiting for a server needs no core. The results keep their order.
pub fn a_few_at_once<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let share = items.len().div_ceil(limits::LOOKUPS_AT_ONCE).max(1);
    let work = &work;
    std::thread::scope(|scope| {
        let start = |items| scope.spawn(move || <[T]>::iter(items).map(work).collect::<Vec<_>>());
        let threads: Vec<_> = items.chunks(share).map(start).collect();
        let joined = threads.into_iter().map(|thread| thread.join());
        joined.flat_map(|it| it.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    })
}
