//! Each file's part of the text report, drawn during the scan while its texts are at hand.
//!
//! That saves inflating them again, and the output is far smaller to keep than the texts.

use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use super::paint::Palette;
use super::{Style, file_section};
use crate::diff::hunks::{DiffConsumer, FileDiff};
use crate::options::{Options, Section};
use crate::pair::Pair;
use crate::render::{Format, Output};
use crate::report::FileChange;

/// Which drafts fit depends on timing. The output doesn't, since the others are drawn later.
const BUDGET: usize = 96 << 20;

pub struct Drafts {
    style: Style,
    palette: Palette,
    shelf: Mutex<Shelf>,
}

/// A file's entries, and whether the row is of what `--deep` made of them.
type RowKey = (Pair<Option<usize>>, bool);

#[derive(Default)]
struct Shelf {
    bytes: usize,
    drafts: HashMap<RowKey, Vec<u8>>,
}

fn key(file: &FileChange) -> RowKey {
    (file.entries, file.transform.is_some())
}

impl Drafts {
    /// Whether an output can be drawn ahead. Folds and definitions are known only after the scan.
    pub fn suit(output: &Output, options: &Options) -> bool {
        output.format == Format::Text
            && output.style.listing.is_none()
            && options.shows(Section::Hunks)
            && !options.reads_definitions()
    }

    pub fn new(output: &Output) -> Self {
        let style = output.style.clone();
        Self { palette: Palette::new(style.color), style, shelf: Mutex::default() }
    }

    /// Whether every file with hunks was drawn.
    pub(super) fn are_complete(&self) -> bool {
        self.shelf().bytes < BUDGET
    }

    pub(super) fn take(&self, file: &FileChange) -> Option<Vec<u8>> {
        self.shelf().drafts.remove(&key(file))
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl DiffConsumer for Drafts {
    fn consume(&self, file: &FileChange, diff: &FileDiff) {
        if self.shelf().bytes >= BUDGET {
            return;
        }
        let draft = file_section(file, diff, &self.style, &self.palette);
        let mut shelf = self.shelf();
        shelf.bytes += draft.len();
        shelf.drafts.insert(key(file), draft);
    }
}
