//! What standard error says of the policy: where its gates came from, and which entries are stale.

use std::collections::BTreeSet;

use super::exit::Exit;
use super::messages;
use super::review_args::ReviewArgs;
use crate::checks::gates::{Unchecked, allow};
use crate::engine::{self, Compared};
use crate::options::{Gate, Section};
use crate::packaging::normalize_name;
use crate::render::count;
use crate::report::GateResult;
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
    /// The ids that trip a gate.
    tripped: BTreeSet<String>,
    other_wheels: usize,
}

impl PolicyNotes {
    pub fn add(&mut self, compared: &Compared) {
        self.ids.extend(compared.gates.iter().flat_map(|gate| gate.accepted.clone()));
        self.tripped.extend(compared.gates.iter().flat_map(|gate| gate.ids.clone()));
        let first = compared.reports().next();
        self.other_wheels += first.map_or(0, |report| report.new.other_wheels);
        for unread in Unchecked::all(&compared.outcome, first) {
            self.ids.extend([unread.problem.id(), unread.id]);
        }
        for report in compared.reports() {
            if !(report.options.allow.is_empty() && report.options.self_allowed.is_empty()) {
                self.ids.extend(allow::allowable_ids(report));
            }
            let worked_out = [
                (Section::Metadata, report.metadata.is_some()),
                (Section::Api, report.api.is_some()),
                (Section::Findings, report.findings.is_some()),
                (Section::Regressions, report.regressions.is_some()),
                (Section::Uses, report.uses.is_some()),
            ];
            if !report.is_one_sided() {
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
        if self.other_wheels > 0 {
            let wheels = count(self.other_wheels as u64, "other wheel");
            let message = format!(
                "the gates did not read {wheels}; choose one with --platform and --python-version"
            );
            messages::note("note", &message);
        }
        self.explain_refusals(review);
        for (entry, origin) in review.allowed.iter().chain(&review.self_allowed) {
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

    /// Says why an id trips a gate though an entry seems to accept it.
    fn explain_refusals(&self, review: &ReviewArgs) {
        for id in &self.tripped {
            let bare = GateResult::unscoped(id);
            let ids = BTreeSet::from([id.clone(), bare.to_owned()]);
            let mut own = review.self_allowed.iter();
            if let Some(origin) = review.allowed.get(bare) {
                let entry = allow::entry_for(id);
                messages::warning(&format!(
                    "`{bare}` in {origin} names no project; write `{entry}`"
                ));
            } else if let Some((entry, _)) = own.find(|(it, _)| allow::matches_any(it, &ids)) {
                messages::warning(&format!(
                    "`{entry}` doesn't accept {id} for every gate, as a project can't accept a risk in its own code; to let it, name its settings with --config"
                ));
            }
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
        // Whether something can be read depends on the release, so its entry may be needed again.
        rules.push(("unchecked", false));
        let named = GateResult::unscoped(entry).split(':').next().unwrap_or_default();
        rules.retain(|(rule, _)| wildcard::matches(named, rule));
        // An entry that names no rule can never match.
        rules.is_empty() || rules.iter().any(|&(_, was_checked)| was_checked)
    }
}

/// How the ids of the gate `undecided` start.
#[rustfmt::skip]
const UNDECIDED: [&str; 7] = [
    "limit-reached", "maybe-removed", "not-checked", "not-compared", "not-stated",
    "unreadable-module", "user-not-read",
];
