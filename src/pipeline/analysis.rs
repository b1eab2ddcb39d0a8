//! The sections that look at the whole of both snapshots, whatever the filters.

use std::collections::HashSet;

use crate::api::{self, Package};
use crate::findings::{self, SnapshotFacts};
use crate::metadata;
use crate::options::Section;
use crate::pair::{Pair, Side};
use crate::regressions::{self, Evidence};
use crate::report::{Api, Finding, Metadata, Problem, Report};
use crate::scan::{Facts, Gap, Goals};
use crate::snapshot::{Place, Snapshot};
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
    unstated: Vec<Problem>,
    is_against_source: bool,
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
            unstated,
            against_source,
            gaps,
        } = facts;
        let mut analysis =
            Self { unchecked, unchecked_libraries, unstated, gaps, ..Self::default() };
        analysis.is_against_source = against_source.is_some();
        if goals.metadata {
            let has_tree = snapshots.into_iter().any(Snapshot::is_tree);
            let tags = snapshots.map(|it| if has_tree { &[][..] } else { &it.info.tags[..] });
            analysis.metadata_warnings = changelog_warnings;
            let compared =
                metadata::compare(declared.as_ref(), tags, &mut analysis.metadata_warnings);
            analysis.metadata = Some(Metadata { changelog, ..compared });
        }
        if goals.symbols {
            let (old, new) =
                rayon::join(|| Package::new(modules.old), || Package::new(modules.new));
            let mut packages = Pair::new(old, new);
            for side in Side::BOTH {
                for entry in &snapshots[side].entries {
                    if let Place::At(place) = &entry.place {
                        packages[side].places.insert(entry.name.clone(), place.to_string());
                    }
                }
            }
            let versions = snapshots.map(|snapshot| &*snapshot.info.version);
            if goals.api {
                let readmes = declared.as_ref().map(|declared| declared.headers.description());
                let private = api::Private(&goals.private);
                analysis.api = Some(api::compare(packages.as_ref(), versions, readmes, private));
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
            let departures = Pair::new(Vec::new(), against_source.unwrap_or_default());
            let is_new_pure = !snapshots.new.is_tree()
                && snapshots.new.info.tags.iter().all(|tag| tag.ends_with("-any"));
            let files = inspected.as_ref().map(Vec::as_slice);
            let gains = Pair::new(Vec::new(), findings::gains(files, &followed, is_new_pure));
            let facts = Pair::from_fn(|side| SnapshotFacts {
                gains: &gains[side],
                departures: &departures[side],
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
