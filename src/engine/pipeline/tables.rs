//! The table of changed files, from the scan's rows.

use crate::diff::fold::{self, Candidates};
use crate::diff::pairing::StatusFilter;
use crate::engine::scan::{Row, Scan};
use crate::report::{FileChange, FileKind, Problem, Report, Rewrite, Status, Summary};

/// Views of one kind have the same table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TableKind {
    pub deep: bool,
    pub fold: bool,
}

#[derive(Clone)]
pub struct Table {
    files: Vec<FileChange>,
    rewrites: Option<Vec<Rewrite>>,
    warnings: Vec<Problem>,
}

impl Table {
    /// A table for each of `kinds` that is there. A kind that recurs is folded only once.
    pub fn for_each_kind(
        scan: &Scan,
        kinds: &[Option<TableKind>],
        statuses: &StatusFilter,
    ) -> Vec<Option<Self>> {
        let mut tables: Vec<Option<Self>> = Vec::new();
        for (at, kind) in kinds.iter().enumerate() {
            let table = match kinds[..at].iter().position(|earlier| earlier == kind) {
                Some(earlier) => tables[earlier].clone(),
                None => kind.map(|kind| Self::of(scan, kind, statuses)),
            };
            tables.push(table);
        }
        tables
    }

    fn of(scan: &Scan, kind: TableKind, statuses: &StatusFilter) -> Self {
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
        let mut rewrites = None;
        if kind.fold {
            let candidates: Vec<&Candidates> = rows.iter().map(|row| &row.candidates).collect();
            rewrites = Some(fold::fold(&mut files, &candidates));
        }
        Self { files, rewrites, warnings }
    }

    pub fn add_to(self, report: &mut Report) {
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
