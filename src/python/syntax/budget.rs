//! Makes large syntax trees take turns, so that memory doesn't grow with the number of threads.

use std::cell::Cell;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::limits::{SMALL_TREE, TREE_MEMORY};

/// The bytes that all threads have reserved.
static RESERVED: Mutex<usize> = Mutex::new(0);
static RELEASED: Condvar = Condvar::new();

thread_local! {
    static RESERVED_HERE: Cell<usize> = const { Cell::new(0) };
}

/// Bytes that are reserved until this is dropped.
pub struct Share(usize);

/// Waits until the bytes fit beside those of other threads, or no other thread has any.
pub fn reserve(bytes: usize) -> Option<Share> {
    if bytes <= SMALL_TREE {
        return None;
    }
    // A thread that compares two trees must not wait for its own first one.
    let is_first = RESERVED_HERE.replace(RESERVED_HERE.get() + bytes) == 0;
    let is_full =
        |reserved: &mut usize| is_first && *reserved > 0 && *reserved + bytes > TREE_MEMORY;
    let reserved = RESERVED.lock().unwrap_or_else(PoisonError::into_inner);
    *RELEASED.wait_while(reserved, is_full).unwrap_or_else(PoisonError::into_inner) += bytes;
    Some(Share(bytes))
}

impl Drop for Share {
    fn drop(&mut self) {
        RESERVED_HERE.set(RESERVED_HERE.get() - self.0);
        *RESERVED.lock().unwrap_or_else(PoisonError::into_inner) -= self.0;
        RELEASED.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn threads_take_turns_and_never_wait_for_themselves() {
        let holders = AtomicUsize::new(0);
        let hold = || {
            let _shares = [reserve(TREE_MEMORY), reserve(2 * TREE_MEMORY)];
            assert_eq!(holders.fetch_add(1, Ordering::SeqCst), 0);
            std::thread::yield_now();
            holders.fetch_sub(1, Ordering::SeqCst);
        };
        std::thread::scope(|scope| {
            (0..8).for_each(|_| _ = scope.spawn(|| (0..200).for_each(|_| hold())));
        });
    }
}
