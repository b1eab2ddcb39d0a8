//! Each file's part of the output, drawn during the scan while its texts are at hand.
//!
//! That saves inflating them again, and the output is far smaller to keep than the texts.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use crate::hunks::FileDiff;
use crate::pair::Pair;
use crate::report::FileChange;

/// Which drafts fit depends on timing. The output doesn't, since the others are drawn later.
const BUDGET: usize = 96 << 20;

pub type Drafter = Arc<dyn Fn(&FileChange, &FileDiff) -> Vec<u8> + Send + Sync>;

#[derive(Debug, Default)]
pub struct Drafts(Mutex<Shelf>);

#[derive(Debug, Default)]
struct Shelf {
    bytes: usize,
    drafts: HashMap<Pair<Option<usize>>, Vec<u8>>,
}

impl Drafts {
    pub fn offer(&self, file: &FileChange, draw: impl FnOnce() -> Vec<u8>) {
        let shelf = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if shelf().bytes < BUDGET {
            let draft = draw();
            let mut shelf = shelf();
            shelf.bytes += draft.len();
            shelf.drafts.insert(file.entries, draft);
        }
    }

    pub fn take(&self, file: &FileChange) -> Option<Vec<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).drafts.remove(&file.entries)
    }
}
