//! Texts from the scan that are kept for their hunks, to save inflating them again.

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;

use crate::report::{FileChange, Lines, Pair};

/// Which texts fit depends on timing. The report doesn't, since the others are simply read again.
const BUDGET: usize = 96 << 20;

#[derive(Debug, Default)]
pub struct KeptTexts(Mutex<Shelf>);

#[derive(Debug, Default)]
struct Shelf {
    bytes: usize,
    texts: HashMap<Pair<Option<usize>>, Pair<Lines>>,
}

impl KeptTexts {
    pub fn offer(&self, file: &FileChange, texts: Pair<Lines>) {
        let size = texts.old.memory() + texts.new.memory();
        let mut shelf = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if shelf.bytes + size <= BUDGET {
            shelf.bytes += size;
            shelf.texts.insert(file.members, texts);
        }
    }

    /// Each is handed out once, so that its memory serves for the output.
    pub fn take(&self, file: &FileChange) -> Option<Pair<Lines>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).texts.remove(&file.members)
    }
}
