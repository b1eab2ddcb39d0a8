//! A report, with the means to read its hunks.

use std::sync::Arc;

use sha1::{Digest, Sha1};

use crate::diff::hunks::{FileDiff, HunkSource};
use crate::diff::text::Lines;
use crate::engine::scan;
use crate::error::{Error, Result};
use crate::packaging::hex;
use crate::pair::Pair;
use crate::report::{FileChange, Problem, Report};
use crate::sides::snapshot::{Entry, Snapshot};

/// A finished comparison. It keeps both wheels open, so that hunks can be read on demand.
#[derive(Debug)]
pub struct Comparison {
    report: Report,
    snapshots: Arc<Pair<Snapshot>>,
}

impl Comparison {
    pub(super) fn new(report: Report, snapshots: Arc<Pair<Snapshot>>) -> Self {
        Self { report, snapshots }
    }

    pub(crate) fn snapshots(&self) -> Pair<&Snapshot> {
        Pair::as_ref(&self.snapshots)
    }

    /// Everything but the text of the hunks.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Reads one file of this comparison's report again, to give its hunks.
    pub fn diff<'a>(&self, file: &'a FileChange) -> Result<FileDiff<'a>> {
        let (snapshots, options) = (Pair::as_ref(&self.snapshots), &self.report.options);
        let entries = Pair::from_fn(|side| snapshots[side].entries.get(file.entries[side]?));
        if entries.map(|entry| Some(&*entry?.name)) != file.paths()
            || entries.map(|entry| Some(entry?.size)) != file.sizes()
        {
            let message = format!("{} is not a file of this comparison", file.path);
            return Err(Error::usage(message, "take it from `report()`"));
        }
        let mut texts = Pair::default();
        if !file.edits.is_empty() {
            texts = scan::texts(snapshots, entries, file, options.max_file_size).map_err(
                |problem| {
                    let hint = "the wheel changed while it was being compared; run again";
                    Error::input(problem.message, hint)
                },
            )?;
        }
        Ok(FileDiff::new(texts.map(Lines::new), file, options.context))
    }
}

impl HunkSource for Comparison {
    fn diff<'a>(&self, file: &'a FileChange) -> Result<FileDiff<'a>> {
        self.diff(file)
    }

    fn blob_ids(&self, file: &FileChange) -> Result<Pair<Option<String>>> {
        let ids = Pair::in_parallel(|side| {
            let snapshot = &self.snapshots[side];
            let entry = file.entries[side].map(|at| &snapshot.entries[at]);
            let whole = entry.filter(|entry| !snapshot.skims(entry));
            whole.map(|entry| blob_id(snapshot, entry)).transpose()
        });
        ids.transpose()
            .map_err(|problem| Error::input(problem.message, "leave that file out with --exclude"))
    }
}

fn blob_id(snapshot: &Snapshot, entry: &Entry) -> std::result::Result<String, Problem> {
    let mut hasher = Sha1::new_with_prefix(format!("blob {}\0", entry.size));
    snapshot.stream_all(entry, |chunk| hasher.update(chunk))?;
    Ok(hex(&hasher.finalize()))
}
