//! Runs the stages in order: open, pair, scan, conclude.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, ErrorKind, Result};
use crate::findings::{self, WheelFacts};
use crate::hunks::{FileDiff, HunkSource};
use crate::options::{Options, Section};
use crate::pair::Pair;
use crate::pairing::{self, PathFilter};
use crate::report::{
    Api, FileChange, FileKind, Finding, Metadata, Problem, Report, Status, Summary,
};
use crate::scan::{self, Drafts, Needs, Scanner};
use crate::snapshot::Snapshot;
use crate::text::{LineDiffer, Lines};
use crate::{api, fold, gates, metadata};

/// A finished comparison. It keeps both wheels open, so that hunks can be read on demand.
#[derive(Debug)]
pub struct Comparison {
    report: Report,
    snapshots: Arc<Pair<Snapshot>>,
    drafts: Drafts,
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
    let pipeline = Pipeline::new(options, Needs { summary: true, scores: true, drafter: None })?;
    let paths = Pair::new(old.as_ref(), new.as_ref());
    pipeline.run(crate::wheel::open_pair(paths)?.into())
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

    pub fn run(&self, snapshots: Arc<Pair<Snapshot>>) -> Result<Comparison> {
        let drafts = Drafts::default();
        let report = self.report(Pair::as_ref(&snapshots), &drafts)?;
        Ok(Comparison { report, snapshots, drafts })
    }

    fn report(&self, snapshots: Pair<&Snapshot>, drafts: &Drafts) -> Result<Report> {
        let options = &self.options;
        let Pair { old, new } = snapshots.map(|snapshot| snapshot.info.clone());
        let mut report = Report::new(options.clone(), old, new);
        report.warnings = opening_warnings(snapshots);
        if options.hashes {
            let hashes = Pair::in_parallel(|side| snapshots[side].sha256()).transpose()?;
            (report.old.sha256, report.new.sha256) = (Some(hashes.old), Some(hashes.new));
        }

        let scanner =
            Scanner { snapshots, options, needs: &self.needs, differ: &self.differ, drafts };
        let needs_files = self.needs.summary
            || options.fold
            || options.needs(Section::Files)
            || options.needs(Section::Hunks);
        // Each has stretches that use one core, which the other then fills.
        let versions = snapshots.map(|snapshot| &*snapshot.info.version);
        let ((), sections) = rayon::join(
            || {
                if needs_files {
                    self.compare_files(&scanner, &mut report)
                }
            },
            || analyse(&scanner, versions),
        );
        (report.metadata, report.api, report.findings) =
            (sections.metadata, sections.api, sections.findings);
        report.warnings.extend(sections.warnings);
        report.unread = sections
            .errors
            .into_iter()
            .filter(|error| !report.errors().any(|known| known == error))
            .collect();
        report.gates = gates::check(&report);
        Ok(report)
    }

    fn compare_files(&self, scanner: &Scanner, report: &mut Report) {
        let (snapshots, warnings) = (scanner.snapshots, &mut report.warnings);
        warnings.extend(self.filter.unmatched_paths(snapshots));
        let threshold = self.options.rename_threshold;
        let (named, unpaired) = pairing::by_name(snapshots, &self.filter, threshold.is_some());
        // One large library can hold up the search for renames, so the rest is scanned meanwhile.
        let mut later_warnings = Vec::new();
        let (moved, mut rows) = rayon::join(
            || {
                scanner.rows(
                    &pairing::by_content(
                        snapshots,
                        unpaired,
                        threshold,
                        scanner,
                        &mut later_warnings,
                    ),
                    &mut later_warnings,
                )
            },
            || scanner.rows(&named, warnings),
        );
        rows.extend(moved);
        warnings.extend(later_warnings);
        rows.sort_by(|(a, _), (b, _)| row_order(a).cmp(&row_order(b)));
        let (mut files, candidates): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        report.rewrites = self.options.fold.then(|| fold::fold(&mut files, &candidates));
        report.summary = Summary::of(&files);
        report.files = files;
    }
}

/// The sections that look at the whole of both wheels, whatever the filters.
#[derive(Default)]
struct Sections {
    metadata: Option<Metadata>,
    api: Option<Api>,
    findings: Option<Vec<Finding>>,
    warnings: Vec<Problem>,
    errors: Vec<Problem>,
}

fn analyse(scanner: &Scanner, versions: Pair<&str>) -> Sections {
    let mut sections = Sections::default();
    let Scanner { snapshots, options, .. } = *scanner;
    let mut errors = Vec::new();
    let needs_declarations = options.needs(Section::Metadata) || options.needs(Section::Findings);
    let declared = Pair::from_fn(|side| {
        if needs_declarations {
            scanner.declarations(side, &mut errors)
        } else {
            Default::default()
        }
    });
    if options.needs(Section::Metadata) {
        sections.metadata = Some(metadata::compare(
            declared.as_ref(),
            snapshots.map(|snapshot| &snapshot.info.tags[..]),
            &mut sections.warnings,
        ));
    }
    if options.needs(Section::Api) || options.needs(Section::Findings) {
        let mut analysis = scanner.analyse(&pairing::all_by_path(snapshots));
        errors.append(&mut analysis.errors);
        sections.warnings.append(&mut analysis.warnings);
        if options.needs(Section::Api) {
            let Pair { old, new } = analysis.modules;
            let (old, new) = rayon::join(|| api::Package::new(old), || api::Package::new(new));
            sections.api = Some(api::compare(Pair::new(&old, &new), versions));
        }
        let is_new_pure = snapshots.new.info.tags.iter().all(|tag| tag.ends_with("-any"));
        let facts = Pair::from_fn(|side| {
            let inspected = std::mem::take(&mut analysis.inspected[side]);
            WheelFacts {
                snapshot: snapshots[side],
                declared: &declared[side],
                inspected,
                is_new_pure,
            }
        });
        sections.findings =
            options.needs(Section::Findings).then(|| findings::find(facts.as_ref()));
    }
    errors.dedup();
    Sections { errors, ..sections }
}

fn opening_warnings(snapshots: Pair<&Snapshot>) -> Vec<Problem> {
    let mut warnings = snapshots.old.warnings.clone();
    if snapshots.new.warnings != warnings {
        warnings.extend_from_slice(&snapshots.new.warnings);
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
        let snapshots = Pair::as_ref(&self.snapshots);
        let entries = Pair::from_fn(|side| snapshots[side].entries.get(file.entries[side]?));
        if entries.map(|entry| Some(&*entry?.name)) != file.paths()
            || entries.map(|entry| Some(entry?.size)) != file.sizes()
        {
            return Err(Error::new(
                ErrorKind::Usage,
                format!("{} is not a file of this comparison", file.path),
                "take it from `report()`",
            ));
        }
        let texts = if file.edits.is_empty() {
            Ok(Pair::default())
        } else {
            scan::texts(snapshots, entries, file, &self.report.options)
        };
        let texts = texts
            .map_err(|problem| {
                Error::new(
                    ErrorKind::Input,
                    problem.message,
                    "the wheel changed while it was being compared; run again",
                )
            })?
            .map(Lines::new);
        Ok(FileDiff::new(texts, file, self.report.options.context))
    }
}

impl HunkSource for Comparison {
    fn take_draft(&self, file: &FileChange) -> Option<Vec<u8>> {
        self.drafts.take(file)
    }

    fn diff<'a>(&self, file: &'a FileChange) -> Result<FileDiff<'a>> {
        self.diff(file)
    }
}
