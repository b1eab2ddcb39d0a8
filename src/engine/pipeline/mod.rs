//! Runs the stages in order: pair, scan, conclude.
//!
//! Each output of a run asks for a [`View`]. The [`Pipeline`] scans once for the union of what the
//! views need, and concludes once: `tables` turns rows into tables of files, and `analysis` turns
//! facts into the other sections. Each view then gets a [`Comparison`] whose report is what it
//! would have been alone, but for damage that only another view's hashing brought to light.

mod analysis;
mod comparison;
mod objects;
mod tables;
mod used;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use comparison::Comparison;

use super::scan::{self, Goals, Scan};
use crate::checks::api::Private;
use crate::checks::regressions::{self, Releases};
use crate::checks::user_code::Users;
use crate::checks::{definitions, gates, notes};
use crate::diff::hunks::DiffConsumer;
use crate::diff::pairing::{self, PathFilter, StatusFilter};
use crate::diff::text::LineDiffer;
use crate::error::Result;
use crate::options::{Gate, Options, Section};
use crate::package::Package;
use crate::pair::Pair;
use crate::python::top_level;
use crate::report::{LineClass, Problem, Report, WheelInfo};
use crate::sides::snapshot::Snapshot;
use analysis::Analysis;
use objects::ObjectQuery;
use tables::{Table, TableKind};
use used::UsedDefinitions;

/// What one output needs of a comparison.
pub struct View {
    pub options: Options,
    /// Whether it shows the totals over files, even if it shows no file.
    pub shows_summary: bool,
    /// Whether it shows git's similarity index for renames by version.
    pub shows_scores: bool,
    /// Whether the files with definitions that the user's code reaches come first.
    pub leads_with_used: bool,
}

impl View {
    /// Whether it tells nothing of the code in a package that no user names.
    fn parses_only_for_users(&self) -> bool {
        let options = &self.options;
        let for_everyone = [Section::Api, Section::Findings, Section::Regressions];
        options.needs(Section::Uses)
            && !options.reads_definitions()
            && !for_everyone.into_iter().any(|section| options.needs(section))
    }

    /// `None` if it has no use for the changed files.
    fn table_kind(&self) -> Option<TableKind> {
        let options = &self.options;
        let needs_files = options.needs(Section::Files) || options.needs(Section::Hunks);
        (needs_files || options.reads_definitions() || self.shows_summary).then(|| TableKind {
            deep: options.deep,
            fold: options.fold.then_some(if options.code_only {
                LineClass::Annotations
            } else {
                LineClass::Moved
            }),
            lists_definitions: options.shows(Section::Definitions),
            is_of_objects: !options.objects.is_empty(),
        })
    }
}

/// Views whose options have been checked and compiled.
pub struct Pipeline {
    views: Vec<View>,
    goals: Goals,
    shared: Arc<Shared>,
}

/// What the options that all views share were compiled to.
struct Shared {
    filter: PathFilter,
    statuses: StatusFilter,
    differ: LineDiffer,
    users: Users,
}

impl Pipeline {
    /// `shared` says which files and lines are compared. A view's own options differ from it only
    /// in `sections`, `fold`, `deep` and `hashes`.
    pub fn new(shared: &Options, views: Vec<View>) -> Result<Self> {
        let mut goals = Goals {
            private: shared.private.clone(),
            context: shared.context,
            rename_threshold: shared.rename_threshold,
            max_file_size: shared.max_file_size,
            ..Goals::default()
        };
        for view in &views {
            if let Some(kind) = view.table_kind() {
                goals.stored_rows |= !kind.deep;
                goals.opened_rows |= kind.deep;
                goals.fold_candidates |= kind.fold.is_some() && !kind.is_of_objects;
                goals.definitions |= view.options.reads_definitions();
            }
            goals.hashes |= view.options.hashes;
            goals.scores |= view.shows_scores;
            goals.metadata |= view.options.needs(Section::Metadata);
            goals.api |= view.options.needs(Section::Api);
            goals.findings |= view.options.needs(Section::Findings);
            goals.regressions |= view.options.needs(Section::Regressions);
            goals.uses |= view.options.needs(Section::Uses);
        }
        goals.symbols = goals.api || goals.uses || goals.regressions || goals.definitions;
        goals.behaviors = goals.findings;
        goals.findings |= goals.regressions;
        let mut users = Users::open(&shared.used_by)?;
        let gates_uses = shared.fail_on.iter().any(|gate| matches!(gate, Gate::Uses(_)));
        if gates_uses && users.files.is_empty() && !shared.used_by.is_empty() {
            let message = "no Python file or notebook was found; check the path after --used-by";
            users.unread.push(Problem::new("user-not-read", message));
        }
        let shared = Shared {
            filter: PathFilter::new(shared)?,
            statuses: StatusFilter::new(&shared.diff_filter)?,
            differ: LineDiffer::new(shared)?,
            users,
        };
        Ok(Self { views, goals, shared: Arc::new(shared) })
    }

    /// For a wheel that a lock adds. Only its findings are news.
    #[cfg(feature = "index")]
    pub fn for_added(&self) -> Self {
        self.narrowed(&[Section::Findings])
    }

    /// For a package that a lock removes, which matters only to its users.
    #[cfg(feature = "index")]
    pub fn for_removed(&self) -> Self {
        self.narrowed(&[Section::Uses])
    }

    /// For a first release, which has no earlier metadata or API.
    pub fn for_first_release(&self) -> Self {
        self.narrowed(&[Section::Findings, Section::Regressions, Section::Files, Section::Hunks])
    }

    fn narrowed(&self, kept: &[Section]) -> Self {
        let narrowed = |view: &View| {
            let mut options = Options { fold: false, deep: false, ..view.options.clone() };
            (options.code_only, options.objects) = (false, Vec::new());
            options.sections.retain(|section| kept.contains(section));
            View { options, shows_scores: false, ..*view }
        };
        let views: Vec<View> = self.views.iter().map(narrowed).collect();
        let Goals { context, max_file_size, hashes, .. } = self.goals;
        let mut goals = Goals { context, max_file_size, hashes, ..Goals::default() };
        let wanted =
            |section| kept.contains(&section) && views.iter().any(|it| it.options.needs(section));
        goals.stored_rows = views.iter().any(|view| view.table_kind().is_some());
        (goals.uses, goals.regressions) = (wanted(Section::Uses), wanted(Section::Regressions));
        goals.symbols = goals.uses || goals.regressions;
        goals.behaviors = wanted(Section::Findings);
        goals.findings = goals.behaviors || goals.regressions;
        Self { views, goals, shared: self.shared.clone() }
    }

    /// For a process that ends after one pair, and so need not free what it learned.
    pub fn set_last_work(&mut self, is_last_work: bool) {
        self.goals.is_last_work = is_last_work;
    }

    /// The code that the options name.
    pub fn users(&self) -> &Users {
        &self.shared.users
    }

    pub fn views(&self) -> &[View] {
        &self.views
    }

    /// Gives one comparison for each view, in their order.
    ///
    /// `dependents` use this pair alone, beside the users that the options name.
    pub fn run(
        &self,
        mut snapshots: Pair<Snapshot>,
        dependents: &Users,
        releases: Option<&dyn Releases>,
        consumer: Option<&dyn DiffConsumer>,
    ) -> Result<Vec<Comparison>> {
        pairing::settle_places(&mut snapshots);
        let snapshots = Arc::new(snapshots);
        let reports = self.reports(Pair::as_ref(&snapshots), dependents, releases, consumer)?;
        Ok(reports.into_iter().map(|report| Comparison::new(report, snapshots.clone())).collect())
    }

    fn reports(
        &self,
        snapshots: Pair<&Snapshot>,
        dependents: &Users,
        releases: Option<&dyn Releases>,
        consumer: Option<&dyn DiffConsumer>,
    ) -> Result<Vec<Report>> {
        let infos = Pair::in_parallel(|side| self.info(snapshots[side])).transpose()?;
        let Shared { filter, differ, users, .. } = &*self.shared;
        let skips_parsing = self.views.iter().all(View::parses_only_for_users)
            && !self.may_be_used(snapshots, dependents);
        let goals = Goals { skips_parsing, ..self.goals.clone() };
        let mut scan = scan::scan(snapshots, &goals, filter, differ, consumer);
        let caveats = caveats(snapshots)?;
        let mut facts = std::mem::take(&mut scan.facts);
        let packages = analysis::packages(snapshots, &mut facts);
        let (tables, analysis) = rayon::join(
            || self.tables(snapshots, packages.as_ref().map(|it| &**it), &mut scan),
            || {
                Analysis::of(
                    snapshots,
                    &packages,
                    &mut facts,
                    &self.goals,
                    Some([users, dependents]),
                    releases,
                )
            },
        );
        let reads_again = self.goals.uses || self.views.iter().any(|it| it.options.notes);
        let kept = reads_again.then(|| packages.clone());
        self.goals.discard((scan, facts, packages));

        let mut analysis = analysis;
        for fallback in &snapshots.new.fallbacks {
            // It is held against its own predecessor, if that was opened too.
            let is_alike = |old: &&Snapshot| old.info.tag_label == fallback.info.tag_label;
            let old = snapshots.old.fallbacks.iter().find(is_alike).unwrap_or(snapshots.old);
            let Goals { max_file_size, .. } = self.goals;
            let goals =
                Goals { findings: true, behaviors: true, max_file_size, ..Goals::default() };
            let sides = Pair::new(old, fallback);
            let mut facts = scan::scan(sides, &goals, filter, differ, None).facts;
            let other = Analysis::of(sides, &Pair::default(), &mut facts, &goals, None, None);
            analysis.add_fallback(other, &fallback.info);
        }

        let analyses = std::iter::repeat_n(analysis, self.views.len());
        let mut reports = Vec::new();
        for ((view, table), analysis) in self.views.iter().zip(tables).zip(analyses) {
            let mut report =
                Report::new(view.options.clone(), infos.old.clone(), infos.new.clone());
            report.warnings = [caveats.clone(), opening_warnings(snapshots)].concat();
            // A removed package's files are not shown.
            if let Some(table) = table.filter(|_| !report.is_of_removed()) {
                report.warnings.extend(filter.unmatched_paths(snapshots));
                table.add_to(&mut report);
                report.summary.left_out = pairing::left_out(snapshots);
            }
            analysis.add_to(&mut report);
            if let Some(packages) = kept.as_ref().filter(|_| view.options.notes) {
                let packages = packages.as_ref().map(|it| &**it);
                report.notes = Some(notes::gather(&report, snapshots, packages));
            }
            if !view.options.needs(Section::Regressions) {
                report.warnings.extend(regressions::reused_version_warning(&report.new));
            }
            report.gates = gates::check(&report.outcome(), Some(&report), &report.options);
            reports.push(report);
        }
        if let Some(packages) = &kept {
            let (packages, max_file_size) =
                (packages.as_ref().map(|it| &**it), self.goals.max_file_size);
            UsedDefinitions { snapshots, packages, differ, max_file_size }.add_to(&mut reports);
        }
        for (report, _) in reports.iter_mut().zip(&self.views).filter(|it| it.1.leads_with_used) {
            used::put_files_first(report);
            if report.options.hides_unused_files {
                used::drop_other_files(report);
            }
        }
        Ok(reports)
    }

    /// False only if it is sure that no user's file has a top-level name of either side.
    fn may_be_used(&self, snapshots: Pair<&Snapshot>, dependents: &Users) -> bool {
        let mut roots = BTreeSet::new();
        for snapshot in snapshots {
            let layout = scan::layout(snapshot);
            let modules = snapshot.installed().filter_map(|it| layout.module(&it.install_path()));
            roots.extend(modules.map(|(name, _)| top_level(&name.dotted).to_owned()));
        }
        [&self.shared.users, dependents].into_iter().any(|users| {
            let survey = users.survey(self.goals.max_file_size);
            !users.unread.is_empty() || survey.may_name(roots.iter().map(String::as_str))
        })
    }

    /// One for each view that has use for the changed files.
    fn tables(
        &self,
        snapshots: Pair<&Snapshot>,
        packages: Pair<&Package>,
        scan: &mut Scan,
    ) -> Vec<Option<Table>> {
        let Shared { statuses, differ, .. } = &*self.shared;
        let mut python = std::mem::take(&mut scan.python);
        python.retain(|file| file.status.is_some_and(|status| statuses.admits(status)));
        let mut definitions = definitions::conclude(python, packages, Private(&self.goals.private));
        let kinds = Vec::from_iter(self.views.iter().map(View::table_kind));
        let mut tables: Vec<Option<Table>> = Vec::new();
        for (at, (view, kind)) in self.views.iter().zip(&kinds).enumerate() {
            // A kind that recurs is folded only once.
            let earlier = kinds[..at].iter().position(|earlier| earlier == kind);
            tables.push(match (earlier, *kind) {
                (Some(earlier), _) => tables[earlier].clone(),
                (None, Some(kind)) if kind.is_of_objects => {
                    let query = ObjectQuery { snapshots, packages, options: &view.options, differ };
                    Some(Table::of_excerpts(query.excerpts(&definitions.list), kind))
                }
                (None, Some(kind)) => {
                    let is_last = kinds[at..].iter().flatten().all(|later| *later == kind);
                    let list = &mut definitions.list;
                    let list = kind
                        .lists_definitions
                        .then(|| if is_last { std::mem::take(list) } else { list.clone() });
                    Some(Table::of(scan, &definitions.structures, list, kind, statuses))
                }
                (None, None) => None,
            });
        }
        self.goals.discard(definitions);
        tables
    }

    fn info(&self, snapshot: &Snapshot) -> Result<WheelInfo> {
        let mut info = snapshot.info.clone();
        if self.goals.hashes && !info.is_nothing() {
            info.sha256 = Some(snapshot.sha256()?).filter(|hash| !hash.is_empty());
        }
        Ok(info)
    }
}

/// What a reader must know of sides that were fetched in part. It fails if a fetch did.
fn caveats(snapshots: Pair<&Snapshot>) -> Result<Vec<Problem>> {
    if snapshots.old.info.verified && snapshots.new.info.verified {
        return Ok(Vec::new());
    }
    let confirmed = Pair::in_parallel(|side| snapshots[side].store.confirm()).transpose()?;
    let message = format!(
        "the report on {} is unverified: --partial trusts sizes and CRCs, which can be forged, and checks no hash of a wheel or a large binary",
        snapshots.new.info.name
    );
    let unverified = Problem::new("unverified", message);
    Ok([unverified].into_iter().chain(confirmed.into_iter().flatten()).collect())
}

fn opening_warnings(snapshots: Pair<&Snapshot>) -> Vec<Problem> {
    let mut warnings = snapshots.old.warnings.clone();
    if snapshots.new.warnings != warnings {
        warnings.extend_from_slice(&snapshots.new.warnings);
    }
    warnings
}
