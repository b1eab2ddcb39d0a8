//! The sections that look at the whole of both snapshots, whatever the filters.

use std::collections::HashSet;

use crate::api::{self, Package};
use crate::findings::{self, SnapshotFacts};
use crate::metadata;
use crate::options::Section;
use crate::pair::Pair;
use crate::report::{Api, Finding, Metadata, Problem, Report};
use crate::scan::{Facts, Gap, Goals};
use crate::snapshot::Snapshot;

#[derive(Clone, Default)]
pub struct Analysis {
    metadata: Option<Metadata>,
    metadata_warnings: Vec<Problem>,
    api: Option<Api>,
    findings: Option<Vec<Finding>>,
    unchecked: Vec<Problem>,
    changed_native_files: usize,
    gaps: Vec<Gap>,
}

impl Analysis {
    pub fn of(snapshots: Pair<&Snapshot>, facts: Facts, goals: &Goals) -> Self {
        let Facts { declared, changelog, changelog_warnings, modules, inspected, unchecked, gaps } =
            facts;
        let mut analysis = Self { unchecked, gaps, ..Self::default() };
        if goals.metadata {
            let tags = snapshots.map(|snapshot| &snapshot.info.tags[..]);
            analysis.metadata_warnings = changelog_warnings;
            let compared =
                metadata::compare(declared.as_ref(), tags, &mut analysis.metadata_warnings);
            analysis.metadata = Some(Metadata { changelog, ..compared });
        }
        if goals.api {
            let (old, new) =
                rayon::join(|| Package::new(modules.old), || Package::new(modules.new));
            let versions = snapshots.map(|snapshot| &*snapshot.info.version);
            let readmes = declared.as_ref().map(|declared| declared.headers.description());
            analysis.api = Some(api::compare(Pair::new(&old, &new), versions, readmes));
        }
        if goals.findings {
            let is_new_pure = snapshots.new.info.tags.iter().all(|tag| tag.ends_with("-any"));
            let facts = Pair::from_fn(|side| SnapshotFacts {
                snapshot: snapshots[side],
                declared: &declared[side],
                inspected: &inspected[side],
                is_new_pure,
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
        if report.options.needs(Section::Findings) {
            report.findings = self.findings;
            report.warnings.extend(self.unchecked);
            report.changed_native_files = self.changed_native_files;
        }
        let mut reported: HashSet<String> =
            report.errors().map(|error| error.message.clone()).collect();
        for Gap { section, problem } in self.gaps {
            if report.options.needs(section) && reported.insert(problem.message.clone()) {
                report.unread.push(problem);
            }
        }
    }
}
