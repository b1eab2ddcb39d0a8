//! The table of changed files, from the scan's rows.

use super::objects::Excerpts;
use crate::checks::definitions::Structures;
use crate::diff::fold::{self, Candidates};
use crate::diff::pairing::StatusFilter;
use crate::engine::scan::{Row, Scan};
use crate::pair::Side;
use crate::report::{
    Definition, FileChange, FileKind, LineClass, Problem, Report, Rewrite, Status, Summary,
    UnknownObject,
};

/// Views of one kind have the same table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TableKind {
    pub deep: bool,
    /// If it is folded: the last class of Python's lines that folds.
    pub fold: Option<LineClass>,
    pub lists_definitions: bool,
    pub is_of_objects: bool,
}

#[derive(Clone, Default)]
pub struct Table {
    files: Vec<FileChange>,
    rewrites: Option<Vec<Rewrite>>,
    definitions: Option<Vec<Definition>>,
    unknown_objects: Vec<UnknownObject>,
    warnings: Vec<Problem>,
}

impl Table {
    pub fn of(
        scan: &Scan,
        structures: &Structures,
        definitions: Option<Vec<Definition>>,
        kind: TableKind,
        statuses: &StatusFilter,
    ) -> Self {
        let [named, unnamed] = [&scan.named, &scan.unnamed].map(|files| {
            let rows = files.iter().filter_map(|rows| rows.get(kind.deep));
            rows.filter(|row| statuses.admits(row.file.status)).collect::<Vec<&Row>>()
        });
        let mut warnings: Vec<Problem> =
            named.iter().filter_map(|row| row.warning.clone()).collect();
        warnings.extend_from_slice(&scan.rename_warnings);
        warnings.extend(unnamed.iter().filter_map(|row| row.warning.clone()));

        let mut rows = [named, unnamed].concat();
        rows.sort_by_key(|row| row_order(&row.file));
        let mut files: Vec<FileChange> = rows.iter().map(|row| row.file.clone()).collect();
        for file in files.iter_mut().filter(|_| kind.fold.is_some() || kind.lists_definitions) {
            file.structure = structures.get(&file.entries).cloned();
        }
        let mut table = Self { files, definitions, warnings, ..Self::default() };
        table.fold(&Vec::from_iter(rows.iter().map(|row| &row.candidates)), kind);
        table.note_rewritten();
        table
    }

    pub fn of_excerpts(excerpts: Excerpts, kind: TableKind) -> Self {
        let Excerpts { files, definitions, unknown } = excerpts;
        let definitions = kind.lists_definitions.then_some(definitions);
        let mut table = Self { files, definitions, unknown_objects: unknown, ..Self::default() };
        table.fold(&[], kind);
        table
    }

    fn fold(&mut self, candidates: &[&Candidates], kind: TableKind) {
        self.rewrites = kind.fold.map(|most| fold::fold(&mut self.files, candidates, most));
        let names_definitions = kind.lists_definitions || kind.fold > Some(LineClass::Moved);
        self.files.iter_mut().for_each(|file| file.names_definitions = names_definitions);
    }

    /// Marks the definitions whose changed code is all folded, which only rewrites can do.
    fn note_rewritten(&mut self) {
        let Some(definitions) = self.definitions.as_mut().filter(|_| self.rewrites.is_some())
        else {
            return;
        };
        let mut is_left = vec![None; definitions.len()];
        for (file, side) in self.files.iter().flat_map(|file| Side::BOTH.map(|side| (file, side))) {
            let Some(structure) = &file.structure else { continue };
            let mut folded = file.folds.lines[side].iter().peekable();
            for line in file.edits.iter().flat_map(|edit| edit.on(side).clone()) {
                let is_folded = folded.next_if_eq(&&line).is_some();
                if structure.class(side, line) == LineClass::Code
                    && let Some(at) = structure.heading(side, line).and_then(|it| it.definition)
                {
                    is_left[at as usize] = is_left[at as usize].max(Some(!is_folded));
                }
            }
        }
        for (definition, is_left) in definitions.iter_mut().zip(is_left) {
            definition.is_rewritten = is_left == Some(false)
                && definition.changes_code()
                && definition.redirected.is_empty();
        }
    }

    pub fn add_to(self, report: &mut Report) {
        (report.definitions, report.unknown_objects) = (self.definitions, self.unknown_objects);
        report.summary = Summary::of(&self.files);
        report.files = self.files;
        report.rewrites = self.rewrites;
        report.warnings.extend(self.warnings);
    }
}

/// Path order, with the dist-info folder last. That folder's name changes with every release, so
/// inside it what changed comes first, then what was removed, then what only moved with it.
fn row_order(file: &FileChange) -> (u8, &str, bool) {
    let group = match (file.kind, file.status) {
        (FileKind::Python | FileKind::Native | FileKind::Data, _) => 0,
        (_, Status::Removed) => 2,
        _ if file.same_content => 3,
        _ => 1,
    };
    (group, &file.path, !file.shadowed)
}
