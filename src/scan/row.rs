//! Turns one match into its row.

use super::Scanner;
use super::deep::{Depth, Opaque};
use super::load::{Content, load};
use crate::fold::Candidates;
use crate::hunks::FileDiff;
use crate::options::Section;
use crate::pair::{Pair, Side};
use crate::pairing::{Evidence, Match};
use crate::report::{FileChange, Problem, Status, Transform};
use crate::snapshot::{Entry, Snapshot};
use crate::text::{Lines, Score, equal_but_for_line_endings};

/// Above this size, the two sides of a file are worth inflating at once.
const SPLIT_SIZE: u64 = 512 << 10;

pub struct Scanned {
    pub file: FileChange,
    pub candidates: Candidates,
    pub warning: Option<Problem>,
}

impl Scanner<'_> {
    /// Nothing if the file is unchanged, or changed only in ways that the options ignore.
    pub(super) fn row(&self, found: &Match) -> Option<Box<Scanned>> {
        let entries = found.resolve(self.snapshots);
        // A member that fails here fails again when it is loaded, and the row says so then.
        let same_content = entries.both().is_some_and(|entries| self.equal(entries));
        let same_place = entries.both().is_some_and(|both| {
            both.old.name == both.new.name && both.old.executable == both.new.executable
        });
        if same_content && same_place {
            return None;
        }

        let mut scanned = Scanned {
            file: self.describe(found, entries, same_content)?,
            candidates: Candidates::default(),
            warning: None,
        };
        if let Err(problem) = self.compare(entries, &mut scanned) {
            scanned.file.error = Some(problem);
        }
        let file = &scanned.file;
        let is_ignored = same_place
            && file.edits.is_empty()
            && !file.binary
            && file.transform.is_none()
            && file.error.is_none();
        (!is_ignored).then(|| Box::new(scanned))
    }

    /// All that the zip's directory tells.
    fn describe(
        &self,
        found: &Match,
        entries: Pair<Option<&Entry>>,
        same_content: bool,
    ) -> Option<FileChange> {
        let (snapshot, shown): (&Snapshot, _) = match entries.new {
            Some(new) => (self.snapshots.new, new),
            None => (self.snapshots.old, entries.old?),
        };
        let status = match (entries.old, entries.new) {
            (None, _) => Status::Added,
            (_, None) => Status::Removed,
            _ if found.rename_reason.is_some() => Status::Renamed,
            _ => Status::Modified,
        };
        let paths = entries.map(|entry| entry.map(|entry| entry.name.clone()));
        let sizes = entries.map(|entry| entry.map(|entry| entry.size));
        let modes = entries
            .map(|entry| entry.map(|entry| if entry.executable { "100755" } else { "100644" }));
        // 100% promises equal content, which a score doesn't prove.
        let percent = |score: Score| score.percent().min(if same_content { 100 } else { 99 });
        Some(FileChange {
            path: shown.name.clone(),
            status,
            old_path: paths.old,
            new_path: paths.new,
            old_size: sizes.old,
            new_size: sizes.new,
            old_sha256: None,
            new_sha256: None,
            old_mode: modes.old,
            new_mode: modes.new,
            kind: snapshot.kind_of(&shown.name),
            rename_reason: found.rename_reason,
            similarity: found.score.map(percent),
            binary: false,
            transform: None,
            recompressed: false,
            additions: 0,
            deletions: 0,
            line_endings_only: false,
            shadowed: shown.later_copies > 0,
            error: None,
            entries: found.entries,
            same_content,
            score: self.score(found, same_content).map(percent),
            edits: Vec::new(),
            folded_lines: 0,
            folds: Default::default(),
        })
    }

    fn score(&self, found: &Match, same_content: bool) -> Option<Score> {
        if found.score.is_some() || found.rename_reason.is_none() || !self.needs.scores {
            return found.score;
        }
        if same_content {
            return Some(Score::EQUAL);
        }
        let entries = found.resolve(self.snapshots).both()?;
        let signatures = Pair::in_parallel(|side| self.signature(side, entries[side])).both()?;
        Some(signatures.old.score(&signatures.new))
    }

    fn compare(&self, entries: Pair<Option<&Entry>>, scanned: &mut Scanned) -> Result<(), Problem> {
        let file = &mut scanned.file;
        let load_side = |side: Side| {
            load(self.snapshots[side], entries[side], self.options, self.options.hashes)
        };
        if file.same_content {
            let loaded = load_side(Side::New)?;
            file.binary = matches!(loaded.content, Content::Binary(_));
            (file.old_sha256, file.new_sha256) = (loaded.sha256.clone(), loaded.sha256);
            return Ok(());
        }

        let is_large = entries.both().is_some_and(|entries| entries.new.size > SPLIT_SIZE);
        let mut loaded =
            if is_large { Pair::in_parallel(load_side) } else { Pair::from_fn(load_side) };
        let hashes = loaded
            .as_mut()
            .map(|loaded| loaded.as_mut().ok().and_then(|loaded| loaded.sha256.take()));
        (file.old_sha256, file.new_sha256) = (hashes.old, hashes.new);
        file.binary = loaded
            .as_ref()
            .into_iter()
            .flatten()
            .any(|loaded| matches!(loaded.content, Content::Binary(_)));
        let loaded = loaded.transpose()?;
        let opaque = Opaque {
            snapshots: self.snapshots,
            entries,
            contents: loaded.as_ref().map(|loaded| &loaded.content),
            options: self.options,
        };
        let depth = if self.options.deep { opaque.look_inside()? } else { Depth::Plain };
        let texts = match (depth, loaded.old.content, loaded.new.content) {
            (Depth::Transformed(transform, texts), ..) => {
                file.transform = Some(transform);
                file.recompressed = transform == Transform::Gunzip
                    && entries.both().is_some()
                    && texts.old == texts.new;
                texts
            }
            (Depth::Unreadable(warning), ..) => {
                (file.binary, scanned.warning) = (true, Some(warning));
                return Ok(());
            }
            (_, Content::Text(old), Content::Text(new)) => Pair::new(old, new),
            (_, Content::Binary(_), _) | (.., Content::Binary(_)) => return Ok(()),
            (_, Content::TooLarge(problem), _) | (.., Content::TooLarge(problem)) => {
                return Err(problem);
            }
        };

        let lines = texts.map(Lines::new);
        let texts = lines.as_ref();
        let diff = self.differ.diff(texts);
        file.additions = diff.edits.iter().map(|edit| edit.new.len() as u64).sum();
        file.deletions = diff.edits.iter().map(|edit| edit.old.len() as u64).sum();
        file.line_endings_only = entries.both().is_some()
            && texts.old.bytes() != texts.new.bytes()
            && equal_but_for_line_endings(texts);
        file.edits = diff.edits;
        if self.options.fold {
            scanned.candidates =
                Candidates::of(file, texts, self.snapshots.map(|snapshot| &*snapshot.info.version));
        }
        scanned.warning = diff.passed_limit.map(|limit| {
            let message = format!(
                "the diff of {} is true but may be coarser than git's: its changes span more than the limit of {limit} lines",
                file.path,

            );
            Problem::new("coarse-diff", message).at(&file.path)
        });
        let is_drawn =
            !file.edits.is_empty() && self.options.shows(Section::Hunks) && !self.options.fold;
        if let Some(draw) = self.needs.drafter.as_ref().filter(|_| is_drawn) {
            self.drafts
                .offer(file, || draw(file, &FileDiff::new(lines, file, self.options.context)));
        }
        Ok(())
    }
}
