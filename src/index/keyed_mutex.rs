//! Work that many threads may want, and that only one should do at a time.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// One lock for each key. Threads with different keys don't wait for each other.
#[derive(Default)]
pub struct KeyedMutex<T>(Mutex<HashMap<String, Arc<Mutex<T>>>>);

impl<T: Default> KeyedMutex<T> {
    /// Runs `work` on the key's value, once no other thread is doing so.
    pub fn with<R>(&self, key: &str, work: impl FnOnce(&mut T) -> R) -> R {
        let mut mutexes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mutex = mutexes.entry(key.to_owned()).or_default().clone();
        drop(mutexes);
        work(&mut mutex.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
