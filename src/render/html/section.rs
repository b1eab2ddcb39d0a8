//! One changed file's part of the page.

use askama::Template;
use sha2::{Digest, Sha256};

use super::definitions::DefinitionLinks;
use super::packed::{Packer, pack};
use super::{folds, whole_files};
use crate::diff::hunks::{FileDiff, Hunk, HunkSource, LineKind};
use crate::error::Result;
use crate::packaging::hex;
use crate::pair::Side;
use crate::render::labels;
use crate::report::{FileChange, Report};
use crate::text::escape::visible;

/// A file whose hunks have more bytes than this never gets plain HTML.
const ORDINARY_FILE: usize = 1 << 20;

#[derive(Template)]
#[template(path = "review/file.html")]
pub struct FileSection<'a> {
    number: usize,
    file: &'a FileChange,
    packed: String,
    /// The packed lines outside its hunks, if it has any and the page has room for them.
    other_lines: Option<String>,
    lacks_other_lines: bool,
    /// Such as `0:12 1:3`: how many changed lines have each value of the flags in [`folds`].
    fold_counts: String,
    definitions: String,
    /// What a viewed mark is kept under.
    digest: String,
    /// For a reader without JavaScript.
    plain: Option<Vec<Hunk<'a>>>,
}

/// What the sections of one page share.
pub struct Sections<'a> {
    source: &'a dyn HunkSource,
    links: DefinitionLinks<'a>,
    allowances: Vec<u64>,
    is_ordinary: bool,
}

impl<'a> Sections<'a> {
    pub fn new(report: &'a Report, source: &'a dyn HunkSource, is_ordinary: bool) -> Self {
        let allowances = whole_files::allowances(&report.files);
        Self { source, links: DefinitionLinks::new(report), allowances, is_ordinary }
    }

    pub fn of<'f>(
        &self,
        index: usize,
        file: &'f FileChange,
        diff: &'f FileDiff,
    ) -> Result<FileSection<'f>> {
        let packer = Packer::new(file, diff);
        let hunks = packer.hunks(|side, line| self.links.move_note(file, side, line));
        let has_others =
            whole_files::can_expand(file) && diff.lines_outside_hunks().next().is_some();
        let has_room = diff.text(Side::New).len() as u64 <= self.allowances[index];
        let other_lines = (has_others && has_room).then(|| pack(&packer.lines_outside_hunks()));
        let counts =
            folds::counts(file).into_iter().map(|(flags, lines)| format!("{flags}:{lines}"));
        Ok(FileSection {
            number: index + 1,
            file,
            packed: pack(&hunks)?,
            other_lines: other_lines.transpose()?,
            lacks_other_lines: has_others && !has_room,
            fold_counts: Vec::from_iter(counts).join(" "),
            definitions: self.links.in_file(index),
            digest: self.digest(file, diff),
            plain: (self.is_ordinary && hunks.len() <= ORDINARY_FILE)
                .then(|| diff.hunks().collect()),
        })
    }

    /// It changes with the file's paths, modes and content on either side, and with nothing else.
    fn digest(&self, file: &FileChange, diff: &FileDiff) -> String {
        let has_own_texts = !file.edits.is_empty() && file.transform.is_none();
        // A file that can't be read has its error on the page already.
        let ids = if has_own_texts { None } else { self.source.blob_ids(file).ok() };
        let excerpt = file.excerpt.as_ref().map_or("", |it| &it.name);
        let mut hasher = Sha256::new();
        let mut add = |part: &[u8]| {
            hasher.update((part.len() as u64).to_le_bytes());
            hasher.update(part);
        };
        for side in Side::BOTH {
            add(file.paths()[side].unwrap_or_default().as_bytes());
            add(&file.sizes()[side].unwrap_or(0).to_le_bytes());
            add(ids.as_ref().and_then(|ids| ids[side].as_deref()).unwrap_or_default().as_bytes());
            add(diff.text(side));
        }
        for part in [file.old_mode.unwrap_or_default(), file.new_mode.unwrap_or_default(), excerpt]
        {
            add(part.as_bytes());
        }
        hex(&hasher.finalize()[..16])
    }
}
