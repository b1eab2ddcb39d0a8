//! The only stage that reads members for analysis. It keeps small facts and lets the bytes go.

mod analysis;
mod deep;
mod drafts;
mod load;
mod row;

use std::ops::ControlFlow;

use crate::fold::Candidates;
use crate::limits;
use crate::options::Options;
use crate::ordered;
use crate::packaging::Declarations;
use crate::pair::{Pair, Side};
use crate::pairing::{Evidence, Match};
use crate::report::{FileChange, Problem};
use crate::snapshot::{Entry, Snapshot};
use crate::text::{LineDiffer, Signature, SignatureBuilder};
use deep::{Depth, Opaque};
pub use drafts::{Drafter, Drafts};
use load::Content;

/// Work that only some formats show, and that no option names.
#[derive(Default)]
pub struct Needs {
    /// Draws a file as the text report will show it. Folding rules that out, since it comes later.
    pub drafter: Option<Drafter>,
    /// The summary of files, even if no section or gate asks for the files.
    pub summary: bool,
    /// Git's similarity index for renames by version.
    pub scores: bool,
}

pub struct Scanner<'a> {
    pub snapshots: Pair<&'a Snapshot>,
    pub options: &'a Options,
    pub needs: &'a Needs,
    pub differ: &'a LineDiffer,
    pub drafts: &'a Drafts,
}

impl Scanner<'_> {
    /// A row for each match that differs.
    pub fn rows(
        &self,
        matches: &[Match],
        warnings: &mut Vec<Problem>,
    ) -> Vec<(FileChange, Candidates)> {
        let weight = |found: &Match| {
            let entries = found.resolve(self.snapshots).into_iter().flatten();
            entries.map(|entry| entry.size.min(load::HELD_SIZE)).sum()
        };
        let scanned = ordered::collect(matches, weight, |found| self.row(found));
        let rows = scanned.into_iter().flatten().map(|scanned| {
            warnings.extend(scanned.warning);
            (scanned.file, scanned.candidates)
        });
        rows.collect()
    }

    pub fn declarations(&self, side: Side, errors: &mut Vec<Problem>) -> Declarations {
        let [metadata, entry_points] =
            ["METADATA", "entry_points.txt"].map(|file| self.dist_info_file(side, file, errors));
        Declarations::parse(&metadata, &entry_points)
    }

    /// Empty if it is missing or can't be read.
    fn dist_info_file(&self, side: Side, file: &str, errors: &mut Vec<Problem>) -> Vec<u8> {
        let snapshot = self.snapshots[side];
        let read = load::load(snapshot, snapshot.dist_info_file(file), self.options, false)
            .and_then(|loaded| match loaded.content {
                Content::TooLarge(problem) => Err(problem),
                Content::Text(bytes) | Content::Binary(bytes) => Ok(bytes),
            });
        read.map_err(|problem| errors.push(problem)).unwrap_or_default()
    }
}

/// The two texts that a row's edits are ranges of.
pub fn texts(
    snapshots: Pair<&Snapshot>,
    entries: Pair<Option<&Entry>>,
    file: &FileChange,
    options: &Options,
) -> Result<Pair<Vec<u8>>, Problem> {
    if file.transform.is_none() {
        return Pair::from_fn(|side| {
            entries[side].map_or(Ok(Vec::new()), |entry| snapshots[side].read(entry))
        })
        .transpose();
    }
    let loaded = Pair::from_fn(|side| load::load(snapshots[side], entries[side], options, false))
        .transpose()?;
    match (Opaque {
        snapshots,
        entries,
        contents: loaded.as_ref().map(|loaded| &loaded.content),
        options,
    })
    .look_inside()?
    {
        Depth::Transformed(_, texts) => Ok(texts),
        Depth::Plain | Depth::Unreadable(_) => {
            Err(Problem::new("corrupt-member", format!("{} can no longer be opened", file.path)))
        }
    }
}

impl Evidence for Scanner<'_> {
    fn equal(&self, entries: Pair<&Entry>) -> bool {
        Snapshot::same_content(self.snapshots, entries)
    }

    fn signature(&self, side: Side, entry: &Entry) -> Option<Signature> {
        let mut builder = SignatureBuilder::new(entry.size);
        let update = |chunk: &[u8]| {
            builder.update(chunk);
            ControlFlow::Continue(())
        };
        if entry.size <= limits::TEXT_SIZE {
            builder.update(&self.snapshots[side].read(entry).ok()?);
        } else {
            self.snapshots[side].stream(entry, update).ok()?;
        }
        Some(builder.finish())
    }
}
