//! The sections that look at the whole of both snapshots, whatever the filters.

use std::collections::HashSet;
use std::mem::take;
use std::sync::Arc;

use crate::checks::api;
use crate::checks::findings::{self, SnapshotFacts};
use crate::checks::metadata;
use crate::checks::regressions::{self, Evidence, Releases};
use crate::checks::replacements;
use crate::checks::user_code::Users;
use crate::checks::uses::{self, Answer, Upgrade};
use crate::engine::scan::{Facts, Gap, Goals};
use crate::options::Section;
use crate::package::{Affected, Package};
use crate::pair::{Pair, Side};
use crate::report::{Api, Check, Finding, Metadata, Problem, Report, WheelInfo, code};
use crate::sides::snapshot::{Place, Snapshot};

#[derive(Clone, Default)]
pub struct Analysis {
    metadata: Option<Metadata>,
    metadata_warnings: Vec<Problem>,
    api: Option<Api>,
    uses: Option<Answer>,
    findings: Option<Vec<Finding>>,
    regressions: Option<Vec<Finding>>,
    unchecked: Vec<Problem>,
    unparsed: Vec<Problem>,
    unchecked_libraries: Vec<Problem>,
    unstated: Vec<Problem>,
    is_against_source: bool,
    changed_native_files: usize,
    gaps: Vec<Gap>,
}

impl Analysis {
    /// Takes from the facts only what goes into a report. `users` are the user's own code and
    /// the dependents.
    pub fn of(
        snapshots: Pair<&Snapshot>,
        packages: &Pair<Arc<Package>>,
        facts: &mut Facts,
        goals: &Goals,
        users: Option<[&Users; 2]>,
        releases: Option<&dyn Releases>,
    ) -> Self {
        let mut analysis = Self {
            unchecked: take(&mut facts.unchecked),
            unparsed: take(&mut facts.unparsed),
            unchecked_libraries: take(&mut facts.unchecked_libraries),
            unstated: take(&mut facts.unstated),
            gaps: take(&mut facts.gaps),
            is_against_source: facts.against_source.is_some(),
            ..Self::default()
        };
        if goals.metadata {
            let has_tree = snapshots.into_iter().any(Snapshot::is_tree);
            let tags = snapshots.map(|it| if has_tree { &[][..] } else { &it.info.tags[..] });
            analysis.metadata_warnings = take(&mut facts.changelog_warnings);
            let compared =
                metadata::compare(facts.declared.as_ref(), tags, &mut analysis.metadata_warnings);
            analysis.metadata = Some(Metadata { changelog: facts.changelog.take(), ..compared });
        }
        if goals.findings {
            analysis.changed_native_files =
                facts.inspected.new.iter().filter(|file| file.is_native).count();
        }
        let add_symbols = || {
            if goals.symbols {
                analysis.add_symbols(snapshots, packages, facts, goals, users, releases);
            }
        };
        let ((), findings) =
            rayon::join(add_symbols, || goals.findings.then(|| find_findings(snapshots, facts)));
        Self { findings, ..analysis }
    }

    /// Works out the sections that read the modules' symbols.
    fn add_symbols(
        &mut self,
        snapshots: Pair<&Snapshot>,
        packages: &Pair<Arc<Package>>,
        facts: &Facts,
        goals: &Goals,
        users: Option<[&Users; 2]>,
        releases: Option<&dyn Releases>,
    ) {
        let versions = snapshots.map(|snapshot| &*snapshot.info.version);
        let project = &*snapshots.new.info.name;
        let wheels = packages.as_ref().map(|package| &**package);
        let compare_api = |affected: &Affected| {
            let readmes = facts.declared.as_ref().map(|declared| declared.headers.description());
            api::compare(wheels, affected, project, versions, readmes, api::Private(&goals.private))
        };
        let affected = (goals.api || goals.regressions).then(|| Affected::between(wheels));
        if let Some(affected) = &affected {
            let find_regressions = || {
                regressions::find(&Evidence {
                    snapshots,
                    declared: facts.declared.as_ref(),
                    libraries: facts.libraries.as_ref().map(Vec::as_slice),
                    packages: wheels,
                    affected,
                    walked: Default::default(),
                    releases,
                })
            };
            (self.api, self.regressions) = rayon::join(
                || goals.api.then(|| compare_api(affected)),
                || goals.regressions.then(find_regressions),
            );
        }
        let Some([own, dependents]) = users.filter(|_| goals.uses) else { return };
        let (packages, max_file_size) = (packages.as_ref(), goals.max_file_size);
        let mut answer =
            uses::find(own, dependents, Upgrade { packages, project, versions, max_file_size });
        // A file of the user's that was not read may import anything.
        if let Some(found) = self.regressions.as_mut().filter(|_| answer.summary.own.unread == 0) {
            regressions::mark_unreached(found, wheels.new, answer.summary.reached.modules.iter());
        }
        if answer.uses.iter().any(replacements::is_wanted) {
            let some_api = self.api.is_none().then(|| {
                let mut affected = affected.unwrap_or_else(|| Affected::between(wheels));
                affected.asked = replacements::names_to_compare(&answer.uses, wheels, &affected);
                compare_api(&affected)
            });
            if let Some(api) = self.api.as_ref().or(some_api.as_ref()) {
                replacements::add(&mut answer.uses, api);
            }
        }
        self.uses = Some(answer);
    }

    /// Adds the findings that only another wheel of the release has.
    pub fn add_fallback(&mut self, other: Self, wheel: &WheelInfo) {
        let Some(findings) = &mut self.findings else { return };
        let known: HashSet<String> = findings.iter().map(|finding| finding.id.clone()).collect();
        for mut finding in other.findings.into_iter().flatten().filter(|it| !known.contains(&it.id))
        {
            finding.message += &format!(", in the wheel for {}", code(&wheel.tag_label));
            findings.push(finding);
        }
        findings.sort_by_key(|finding| finding.severity);
        let is_new = |problem: &Problem| !self.unchecked.contains(problem);
        self.unchecked.extend(Vec::from_iter(other.unchecked.into_iter().filter(is_new)));
        self.gaps.extend(other.gaps);
    }

    /// Gives a report the sections that its options need, with their warnings and errors.
    pub fn add_to(self, report: &mut Report) {
        report.unparsed = self.unparsed;
        let declaring = [Section::Metadata, Section::Findings, Section::Regressions];
        if declaring.into_iter().any(|section| report.options.needs(section)) {
            report.warnings.extend(self.unstated);
        }
        if report.options.needs(Section::Metadata) {
            report.metadata = self.metadata;
            report.warnings.extend(self.metadata_warnings);
        }
        if report.options.needs(Section::Api) {
            report.api = self.api;
        }
        if report.options.needs(Section::Uses)
            && let Some(answer) = self.uses
        {
            report.warnings.extend(answer.warning());
            report.uses = Some(answer.uses);
            report.use_summary = Some(answer.summary);
        }
        if report.options.needs(Section::Findings) {
            report.findings = self.findings;
            report.is_against_source = self.is_against_source;
            let hiding = |problem: Problem| problem.hiding(&[Check::Findings]);
            report.warnings.extend(self.unchecked.into_iter().map(hiding));
            report.changed_native_files = self.changed_native_files;
        }
        if report.options.needs(Section::Regressions) {
            report.regressions = self.regressions;
            if report.uses.is_none() {
                // Another output of the run has a user, but this one speaks to everyone.
                let gists = report.regressions.iter_mut().flatten().flat_map(|it| &mut it.gist);
                gists.for_each(|gist| gist.is_unreached = false);
            }
            let hiding = |problem: Problem| problem.hiding(&[Check::Regressions]);
            report.warnings.extend(self.unchecked_libraries.into_iter().map(hiding));
        }
        let mut reported: HashSet<String> =
            report.errors().map(|error| error.message.clone()).collect();
        for Gap { section, problem } in self.gaps {
            // A module that the API lacks is one that no use can be checked against.
            // The regressions draw on what every other section reads.
            let is_needed = report.options.needs(section)
                || (section == Section::Api && report.options.needs(Section::Uses))
                || report.options.needs(Section::Regressions);
            if is_needed && reported.insert(problem.message.clone()) {
                report.unread.push(problem);
            }
        }
    }
}

/// Takes the modules from the facts.
pub fn packages(snapshots: Pair<&Snapshot>, facts: &mut Facts) -> Pair<Arc<Package>> {
    let modules = take(&mut facts.modules);
    let (old, new) = rayon::join(|| Package::new(modules.old), || Package::new(modules.new));
    let mut packages = Pair::new(old, new);
    for side in Side::BOTH {
        for entry in &snapshots[side].entries {
            if let Place::At(place) = &entry.place {
                packages[side].places.insert(entry.name.clone(), place.to_string());
            }
        }
    }
    packages.map(Arc::new)
}

fn find_findings(snapshots: Pair<&Snapshot>, facts: &Facts) -> Vec<Finding> {
    let departures = Pair::new(&[][..], facts.against_source.as_deref().unwrap_or_default());
    let is_new_pure = findings::is_pure(snapshots.new);
    let gains = Pair::new(&[][..], &facts.gains);
    let sides = Pair::from_fn(|side| SnapshotFacts {
        gains: gains[side],
        departures: departures[side],
        snapshot: snapshots[side],
        declared: &facts.declared[side],
        inspected: &facts.inspected[side],
        is_new_pure,
        had_provenance: snapshots.old.info.has_provenance == Some(true),
    });
    findings::find(sides.as_ref())
}
