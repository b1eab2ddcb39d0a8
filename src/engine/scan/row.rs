//! Turns one visit into its rows.

use super::deep::{Opened, Opener};
use super::goals::Goals;
use super::load::{Content, Loaded, Loader};
use super::visit::Visit;
use crate::checks::definitions::{self, Source};
use crate::diff::fold::Candidates;
use crate::diff::hunks::{DiffConsumer, FileDiff};
use crate::diff::pairing;
use crate::diff::text::{LineDiffer, Lines, Score, equal_but_for_line_endings};
use crate::pair::{Pair, Side};
use crate::report::{FileChange, Problem, Status, Transform};
use crate::sides::snapshot::Snapshot;

/// Libraries this many times the size of their listings are not read again to show the hunks.
const KEPT_LISTING_RATIO: u64 = 32;

pub struct Row {
    pub file: FileChange,
    pub candidates: Candidates,
    pub warning: Option<Problem>,
    /// Until the definitions have had it.
    old_text: Option<Lines>,
}

/// The rows of one file. An opaque file has two when outputs differ on `--deep`.
pub struct Rows {
    /// `None` if its changes are all ignored, or if no output needs it.
    stored: Option<Box<Row>>,
    /// `None` unless there was something to look inside.
    opened: Option<Box<Row>>,
    pub python: Option<Box<definitions::File>>,
}

impl Rows {
    pub fn get(&self, deep: bool) -> Option<&Row> {
        match &self.opened {
            Some(opened) if deep => Some(opened),
            _ => self.stored.as_deref(),
        }
    }

    fn only_stored(row: Row) -> Self {
        Self { stored: Some(Box::new(row)), opened: None, python: None }
    }
}

impl Row {
    fn without_lines(file: FileChange) -> Self {
        Self { file, candidates: Candidates::default(), warning: None, old_text: None }
    }

    fn failed(file: FileChange, problem: Problem) -> Self {
        Self::without_lines(FileChange { error: Some(problem), ..file })
    }
}

pub struct RowMaker<'a> {
    pub loader: Loader<'a>,
    pub goals: &'a Goals,
    pub differ: &'a LineDiffer,
    pub consumer: Option<&'a dyn DiffConsumer>,
}

impl RowMaker<'_> {
    /// `None` if the file is unchanged.
    pub fn make(&self, visit: Visit, sources: Pair<Option<Source>>) -> Option<Rows> {
        // Of a file that only one side has as Python, nothing can be said by syntax.
        let is_python = Side::BOTH
            .into_iter()
            .all(|side| sources[side].is_some() == visit.entries[side].is_some());
        let mut rows = self.rows(visit)?;
        if let Some(row) = &mut rows.stored
            && let old_text = row.old_text.take()
            && is_python
        {
            rows.python = Some(definitions::scan(&row.file, sources, old_text).into());
        }
        Some(rows)
    }

    fn rows(&self, mut visit: Visit) -> Option<Rows> {
        if visit.is_unchanged() {
            return None;
        }
        let mut file = describe(self.loader.snapshots, &visit, self.score(&visit))?;
        if visit.same_content {
            return Some(Rows::only_stored(moved_row(file, visit.take(Side::New))));
        }

        let loaded = visit.take_both();
        let hashes = loaded.as_ref().map(|loaded| loaded.as_ref().ok()?.sha256.clone());
        (file.old_sha256, file.new_sha256) = (hashes.old, hashes.new);
        file.binary = loaded.as_ref().into_iter().flatten().any(Loaded::is_binary);
        let contents = match loaded.transpose() {
            Ok(loaded) => loaded.map(|loaded| loaded.content),
            Err(problem) => return Some(Rows::only_stored(Row::failed(file, problem))),
        };

        let mut rows = Rows { stored: None, opened: None, python: None };
        let opener =
            Opener { loader: self.loader, entries: visit.entries, contents: contents.as_ref() };
        if self.goals.opened_rows
            && let Some(opened) = opener.open()
        {
            rows.opened =
                Some(Box::new(Row { old_text: None, ..self.opened_row(file.clone(), opened) }));
        }
        if self.goals.stored_rows || rows.opened.is_none() {
            let row = self.stored_row(file, contents);
            let is_ignored = visit.has_same_name_and_mode()
                && row.file.edits.is_empty()
                && !row.file.binary
                && row.file.error.is_none();
            if !is_ignored {
                rows.stored = Some(Box::new(row));
            }
        }
        Some(rows)
    }

    fn score(&self, visit: &Visit) -> Option<Score> {
        if visit.found.score.is_some() || visit.found.rename_reason.is_none() || !self.goals.scores
        {
            return visit.found.score;
        }
        if visit.same_content {
            return Some(Score::EQUAL);
        }
        pairing::score(self.loader.snapshots, visit.entries.both()?)
    }

    fn stored_row(&self, file: FileChange, contents: Pair<Content>) -> Row {
        match (contents.old, contents.new) {
            (Content::Text(old), Content::Text(new)) => self.diff(file, Pair::new(old, new)),
            (Content::Binary(_), _) | (_, Content::Binary(_)) => Row::without_lines(file),
            (Content::TooLarge(problem), _) | (_, Content::TooLarge(problem)) => {
                Row::failed(file, problem)
            }
        }
    }

    fn opened_row(&self, mut file: FileChange, opened: Opened) -> Row {
        match opened {
            Opened::Texts(transform, texts) => {
                file.transform = Some(transform);
                file.recompressed = transform == Transform::Gunzip
                    && file.paths().both().is_some()
                    && texts.old == texts.new;
                let size: u64 = file.sizes().into_iter().flatten().sum();
                if transform == Transform::Symbols
                    && texts.old != texts.new
                    && (texts.old.len() + texts.new.len()) as u64 <= size / KEPT_LISTING_RATIO
                {
                    file.listings = Some(texts.clone().into());
                }
                self.diff(file, texts)
            }
            Opened::StaysBinary(warning) => {
                file.binary = true;
                Row { warning: Some(warning), ..Row::without_lines(file) }
            }
            Opened::Failed(problem) => Row::failed(file, problem),
        }
    }

    fn diff(&self, mut file: FileChange, texts: Pair<Vec<u8>>) -> Row {
        let lines = texts.map(Lines::new);
        let texts = lines.as_ref();
        let diff = self.differ.diff(texts);
        file.line_endings_only = file.paths().both().is_some()
            && texts.old.bytes() != texts.new.bytes()
            && equal_but_for_line_endings(texts);
        file.edits = diff.edits.into();
        file.count_edits();

        let mut row = Row::without_lines(file);
        if let Some(limit) = diff.passed_limit {
            let message = format!(
                "the diff of {} is true but may be coarser than git's: its changes span more than the limit of {limit} lines",
                row.file.path,
            );
            row.warning = Some(Problem::new("coarse-diff", message).at(&row.file.path));
        }
        if self.goals.fold_candidates {
            let versions = self.loader.snapshots.map(|snapshot| &*snapshot.info.version);
            row.candidates = Candidates::of(&row.file, texts, versions);
        }
        let diff = FileDiff::new(lines, &row.file, self.goals.context);
        if let Some(consumer) = self.consumer.filter(|_| !row.file.edits.is_empty()) {
            consumer.consume(&row.file, &diff);
        }
        row.old_text = Some(diff.into_old_text());
        row
    }
}

/// All that is known without the content.
pub fn describe(
    snapshots: Pair<&Snapshot>,
    visit: &Visit,
    score: Option<Score>,
) -> Option<FileChange> {
    let Visit { found, entries, same_content, .. } = *visit;
    let (side, status) = match (entries.old, entries.new) {
        (None, _) => (Side::New, Status::Added),
        (_, None) => (Side::Old, Status::Removed),
        _ if found.rename_reason.is_some() => (Side::New, Status::Renamed),
        _ => (Side::New, Status::Modified),
    };
    let shown = entries[side]?;
    let paths = entries.map(|entry| Some(entry?.name.clone()));
    let sizes = entries.map(|entry| Some(entry?.size));
    let modes = entries.map(|entry| Some(entry?.mode()));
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
        kind: snapshots[side].kind_of(&shown.name),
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
        score: score.map(percent),
        edits: Default::default(),
        folded_lines: 0,
        folds: Default::default(),
        structure: None,
        names_definitions: false,
        excerpt: None,
        listings: None,
    })
}

/// The row of a file of which only the path or mode changed, so that one side tells all.
fn moved_row(mut file: FileChange, loaded: Result<Loaded, Problem>) -> Row {
    match loaded {
        Ok(loaded) => {
            file.binary = loaded.is_binary();
            (file.old_sha256, file.new_sha256) = (loaded.sha256.clone(), loaded.sha256);
            Row::without_lines(file)
        }
        Err(problem) => Row::failed(file, problem),
    }
}
