//! Runs the stages in order: open, pair, scan, conclude.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::options::{Options, Section};
use crate::pairing::{self, PathFilter};
use crate::report::{
    FileChange, FileDiff, FileKind, HunkSource, Pair, Problem, Report, Status, Summary,
};
use crate::scan::{Needs, Scanner};
use crate::text::LineDiffer;
use crate::wheel::Wheel;
use crate::{api, fold, gates, metadata};

/// A finished comparison. It keeps both wheels open, so that hunks can be read on demand.
#[derive(Debug)]
pub struct Comparison {
    report: Report,
    wheels: Arc<Pair<Wheel>>,
}

/// Compares two wheel files.
///
/// A member that can't be read is no error here: its row says so, and
/// [`Report::is_complete`] is false.
pub fn compare(
    old: impl AsRef<Path>,
    new: impl AsRef<Path>,
    options: &Options,
) -> Result<Comparison> {
    let pipeline = Pipeline::new(options, Needs { summary: true, scores: true })?;
    let paths = Pair::new(old.as_ref(), new.as_ref());
    pipeline.run(Pair::in_parallel(|side| Wheel::open(paths[side])).transpose()?.into())
}

/// Options that have been checked and compiled.
pub(crate) struct Pipeline {
    options: Options,
    needs: Needs,
    filter: PathFilter,
    differ: LineDiffer,
}

impl Pipeline {
    pub fn new(options: &Options, needs: Needs) -> Result<Self> {
        Ok(Self {
            options: options.clone(),
            needs,
            filter: PathFilter::new(options)?,
            differ: LineDiffer::new(options)?,
        })
    }

    pub fn run(&self, wheels: Arc<Pair<Wheel>>) -> Result<Comparison> {
        let report = self.report(Pair::as_ref(&wheels))?;
        Ok(Comparison { report, wheels })
    }

    fn report(&self, wheels: Pair<&Wheel>) -> Result<Report> {
        let options = &self.options;
        let Pair { old, new } = wheels.map(|wheel| wheel.info.clone());
        let mut report = Report::new(options.clone(), old, new);
        report.warnings = opening_warnings(wheels);
        if options.hashes {
            let hashes = Pair::in_parallel(|side| wheels[side].sha256()).transpose()?;
            (report.old.sha256, report.new.sha256) = (Some(hashes.old), Some(hashes.new));
        }

        let scanner = Scanner { wheels, options, needs: self.needs, differ: &self.differ };
        if self.needs.summary
            || options.fold
            || options.needs(Section::Files)
            || options.needs(Section::Hunks)
        {
            self.compare_files(&scanner, &mut report);
        }
        analyse(&scanner, &mut report);
        report.gates = gates::check(&report);
        Ok(report)
    }

    fn compare_files(&self, scanner: &Scanner, report: &mut Report) {
        let (wheels, warnings) = (scanner.wheels, &mut report.warnings);
        warnings.extend(self.filter.unmatched_paths(wheels));
        let matches =
            pairing::pair(wheels, &self.filter, self.options.rename_threshold, scanner, warnings);
        let mut rows = scanner.rows(&matches, warnings);
        rows.sort_by(|(a, _), (b, _)| row_order(a).cmp(&row_order(b)));
        let (mut files, candidates): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        report.rewrites = self.options.fold.then(|| fold::fold(&mut files, &candidates));
        report.summary = Summary::of(&files);
        report.files = files;
    }
}

/// The sections that look at the whole of both wheels, whatever the filters.
fn analyse(scanner: &Scanner, report: &mut Report) {
    let Scanner { wheels, options, .. } = *scanner;
    let mut errors = Vec::new();
    if options.needs(Section::Metadata) {
        let declared = Pair::from_fn(|side| scanner.declarations(side, &mut errors));
        report.metadata =
            Some(metadata::compare(declared.as_ref(), wheels.map(|wheel| &wheel.info.tags[..])));
    }
    if options.needs(Section::Api) {
        let python = scanner.python(&pairing::all_by_path(wheels));
        report.api = Some(api::compare(python.packages.as_ref(), report.versions()));
        errors.extend(python.errors);
    }
    errors.retain(|error| !report.errors().any(|known| known == error));
    report.unread = errors;
}

fn opening_warnings(wheels: Pair<&Wheel>) -> Vec<Problem> {
    let mut warnings = wheels.old.warnings.clone();
    if wheels.new.warnings != warnings {
        warnings.extend_from_slice(&wheels.new.warnings);
    }
    warnings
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

impl Comparison {
    /// Everything but the text of the hunks.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Reads one file of this comparison's report again, to give its hunks.
    pub fn diff<'a>(&self, file: &'a FileChange) -> Result<FileDiff<'a>> {
        let read = |side| {
            let Some(index) = file.members[side].filter(|_| !file.edits.is_empty()) else {
                return Ok(Vec::new());
            };
            let wheel = &self.wheels[side];
            let member = wheel.members.get(index).filter(|member| {
                Some(&*member.name) == file.paths()[side] && Some(member.size) == file.sizes()[side]
            });
            let foreign = || {
                Error::new(
                    format!("{} is not a file of this comparison", file.path),
                    "take it from `report()`",
                )
            };
            wheel.read(member.ok_or_else(foreign)?).map_err(|problem| {
                Error::new(
                    problem.message,
                    "the wheel changed while it was being compared; run again",
                )
            })
        };
        let texts = Pair::from_fn(read).transpose()?;
        Ok(FileDiff::new(texts, file, self.report.options.context))
    }
}

impl HunkSource for Comparison {
    fn diff<'a>(&self, file: &'a FileChange) -> Result<FileDiff<'a>> {
        self.diff(file)
    }
}
