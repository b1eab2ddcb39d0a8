//! The sections that look at the whole of both snapshots, whatever the filters.

use std::collections::HashSet;

use crate::api::{self, Package};
use crate::findings::{self, SnapshotFacts};
use crate::metadata;
use crate::options::Section;
use crate::pair::Pair;
use crate::regressions::{self, Evidence};
use crate::report::{Api, Finding, Metadata, Problem, Report};
use crate::scan::{Facts, Gap, Goals};
use crate::snapshot::Snapshot;
use crate::users::Users;
use crate::uses::{self, Answer, Upgrade};

#[derive(Clone, Default)]
pub struct Analysis {
    metadata: Option<Metadata>,
    metadata_warnings: Vec<Problem>,
    api: Option<Api>,
    uses: Option<Answer>,
    findings: Option<Vec<Finding>>,
    regressions: Option<Vec<Finding>>,
    unchecked: Vec<Problem>,
    unchecked_libraries: Vec<Problem>,
    changed_native_files: usize,
    gaps: Vec<Gap>,
}

impl Analysis {
    pub fn of(snapshots: Pair<&Snapshot>, facts: Facts, goals: &Goals, users: &[&Users]) -> Self {
        let Facts {
            unchecked_libraries,
            libraries,
            declared,
            changelog,
            changelog_warnings,
            modules,
            inspected,
            followed,
            unchecked,
            gaps,
        } = facts;
        let mut analysis = Self { unchecked, unchecked_libraries, gaps, ..Self::default() };
        if goals.metadata {
            let tags = snapshots.map(|snapshot| &snapshot.info.tags[..]);
            analysis.metadata_warnings = changelog_warnings;
            let compared =
                metadata::compare(declared.as_ref(), tags, &mut analysis.metadata_warnings);
            analysis.metadata = Some(Metadata { changelog, ..compared });
        }
        if goals.symbols {
            let (old, new) =
                rayon::join(|| Package::new(modules.old), || Package::new(modules.new));
            let packages = Pair::new(old, new);
            let versions = snapshots.map(|snapshot| &*snapshot.info.version);
            if goals.api {
                let readmes = declared.as_ref().map(|declared| declared.headers.description());
                analysis.api = Some(api::compare(packages.as_ref(), versions, readmes));
            }
            if goals.regressions {
                analysis.regressions = Some(regressions::find(&Evidence {
                    snapshots,
                    declared: declared.as_ref(),
                    libraries: libraries.as_ref().map(Vec::as_slice),
                    packages: packages.as_ref(),
                }));
            }
            if goals.uses {
                let (project, max_file_size) = (&*snapshots.new.info.name, goals.max_file_size);
                let upgrade = Upgrade { packages, project, versions, max_file_size };
                analysis.uses = Some(uses::find(users, upgrade));
            }
        }
        if goals.findings {
            let is_new_pure = snapshots.new.info.tags.iter().all(|tag| tag.ends_with("-any"));
            let files = inspected.as_ref().map(Vec::as_slice);
            let gains = Pair::new(Vec::new(), findings::gains(files, &followed, is_new_pure));
            let facts = Pair::from_fn(|side| SnapshotFacts {
                gains: &gains[side],
                snapshot: snapshots[side],
                declared: &declared[side],
                inspected: &inspected[side],
                is_new_pure,
                had_provenance: snapshots.old.info.has_provenance == Some(true),
            });
            analysis.findings = Some(findings::find(facts.as_ref()));
            analysis.changed_native_files =
                inspected.new.iter().filter(|file| file.is_native).count();
        }
        analysis
    }

    /// Gives a report the sections that its options need, with their warnings and errors.
    pub fn add_to(self, report: &mut Report) {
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
            report.warnings.extend(self.unchecked);
            report.changed_native_files = self.changed_native_files;
        }
        if report.options.needs(Section::Regressions) {
            report.regressions = self.regressions;
            report.warnings.extend(self.unchecked_libraries);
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
