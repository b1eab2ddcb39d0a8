//! What standard error says of the policy: where its gates came from, and which entries are stale.

use std::collections::BTreeSet;

use super::exit::Exit;
use super::messages;
use super::review_args::ReviewArgs;
use crate::engine::{self, Compared};
use crate::gates::allow;
use crate::options::{Gate, Section};
use crate::packaging::normalize_name;
use crate::rule::Level;
use crate::text::wildcard;

/// It spans a whole run, as an entry is stale only if it matches in no pair.
#[derive(Default)]
pub struct PolicyNotes {
    ids: BTreeSet<String>,
    /// The sections that were worked out for some pair.
    sections: BTreeSet<Section>,
    /// For each API that was compared, its project and the private names that match nothing in it.
    unmatched_private: Vec<(String, Vec<String>)>,
}

impl PolicyNotes {
    pub fn add(&mut self, compared: &Compared) {
        self.ids.extend(compared.gates.iter().flat_map(|gate| gate.accepted.clone()));
        for report in compared.reports() {
            self.ids.extend(allow::allowable_ids(report));
            let worked_out = [
                (Section::Metadata, report.metadata.is_some()),
                (Section::Api, report.api.is_some()),
                (Section::Findings, report.findings.is_some()),
                (Section::Regressions, report.regressions.is_some()),
                (Section::Uses, report.uses.is_some()),
            ];
            if !report.is_of_added() {
                self.sections.extend(worked_out.iter().filter(|it| it.1).map(|it| it.0));
                if let Some(api) = &report.api {
                    let project = normalize_name(&compared.outcome.package);
                    self.unmatched_private.push((project, api.unmatched_private.clone()));
                }
            }
        }
    }

    pub fn finish(&self, review: &ReviewArgs, exit: Exit) {
        // A pair that failed may hold what an entry is for.
        if exit == Exit::Failed {
            return;
        }
        self.warn_of_private_names(review);
        if review.fail_on.is_empty() {
            return;
        }
        for (entry, origin) in &review.allowed {
            if !allow::matches_any(entry, &self.ids) && self.was_looked_for(entry, &review.fail_on)
            {
                let advice = if entry.contains(allow::PLAIN_STAR) {
                    "its star is plain text, as is any in an allow file"
                } else {
                    "correct it, or remove it if it is stale"
                };
                messages::warning(&format!("`{entry}` in {origin} matches nothing; {advice}"));
            }
        }
        if let Some(file) = &review.gates_from
            && exit == Exit::GateTripped
        {
            messages::note("note", &format!("the gates are those of [tool.whldiff] in {file}"));
        }
    }

    fn warn_of_private_names(&self, review: &ReviewArgs) {
        let apis = &self.unmatched_private;
        for glob in &review.private {
            if apis.is_empty() || !apis.iter().all(|(_, unmatched)| unmatched.contains(glob)) {
                continue;
            }
            let file = review.private_from.get(glob);
            // A project's settings are also read when it compares what it depends on.
            let top = normalize_name(glob.split('.').next().unwrap_or_default());
            if file.is_none() || apis.iter().any(|(project, _)| *project == top) {
                let origin = file.map_or("--private", String::as_str);
                messages::warning(&format!(
                    "`{glob}` in {origin} matches no module or public name; write it as it is imported"
                ));
            }
        }
    }

    /// One list can serve several checks, so an entry for what this run left alone is not stale.
    fn was_looked_for(&self, entry: &str, gates: &[Gate]) -> bool {
        let has = |section| self.sections.contains(&section);
        let mut rules = vec![
            ("dependency-added", has(Section::Metadata) || gates.contains(&Gate::NewDependency)),
            ("use", has(Section::Uses)),
            ("yanked", gates.contains(&Gate::Yanked)),
            ("quarantined", gates.contains(&Gate::Yanked)),
        ];
        rules.extend(UNDECIDED.map(|code| (code, gates.contains(&Gate::Undecided))));
        for rule in engine::rules() {
            let section = match rule.level {
                Level::Api(_) => Section::Api,
                Level::Finding(_) => Section::Findings,
                Level::Regression(_) => Section::Regressions,
            };
            rules.push((rule.id, has(section)));
        }
        let named = entry.split(':').next().unwrap_or_default();
        rules.retain(|(rule, _)| wildcard::matches(named, rule));
        // An entry that names no rule can never match.
        rules.is_empty() || rules.iter().any(|&(_, was_checked)| was_checked)
    }
}

/// How the ids of the gate `undecided` start.
const UNDECIDED: [&str; 7] = [
    "limit-reached",
    "maybe-removed",
    "not-checked",
    "not-compared",
    "not-stated",
    "unreadable-module",
    "user-not-read",
];
