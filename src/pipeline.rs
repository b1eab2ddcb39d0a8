//! Runs the stages in order: open, pair, scan, conclude.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::fold;
use crate::options::Options;
use crate::pairing::{self, PathFilter};
use crate::report::{
    FileChange, FileDiff, FileKind, HunkSource, Pair, Problem, Report, Status, Summary,
};
use crate::scan::{Extras, Scanner};
use crate::text::LineDiffer;
use crate::wheel::Wheel;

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
    let pipeline = Pipeline::new(options, Extras { scores: true })?;
    let paths = Pair::new(old.as_ref(), new.as_ref());
    pipeline.run(Pair::in_parallel(|side| Wheel::open(paths[side])).transpose()?.into())
}

/// Options that have been checked and compiled.
pub(crate) struct Pipeline {
    options: Options,
    extras: Extras,
    filter: PathFilter,
    differ: LineDiffer,
}

impl Pipeline {
    pub fn new(options: &Options, extras: Extras) -> Result<Self> {
        Ok(Self {
            options: options.clone(),
            extras,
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
        let mut warnings = opening_warnings(wheels);
        warnings.extend(self.filter.unmatched_paths(wheels));

        let scanner = Scanner { wheels, options, extras: self.extras, differ: &self.differ };
        let matches =
            pairing::pair(wheels, &self.filter, options.rename_threshold, &scanner, &mut warnings);
        let mut rows = scanner.rows(&matches, &mut warnings);
        rows.sort_by(|(a, _), (b, _)| row_order(a).cmp(&row_order(b)));
        let (mut files, candidates): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        let rewrites = options.fold.then(|| fold::fold(&mut files, &candidates));

        let mut info = wheels.map(|wheel| wheel.info.clone());
        if options.hashes {
            let hashes = Pair::in_parallel(|side| wheels[side].sha256()).transpose()?;
            (info.old.sha256, info.new.sha256) = (Some(hashes.old), Some(hashes.new));
        }
        let summary = Summary::of(&files);
        Ok(Report {
            options: options.clone(),
            old: info.old,
            new: info.new,
            summary,
            files,
            rewrites,
            warnings,
        })
    }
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
