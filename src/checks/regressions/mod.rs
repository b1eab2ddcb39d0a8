//! What worked in the old wheel and doesn't in the new.
//!
//! Each rule reads the [`Evidence`] of both sides and gives `Regression` values. What the old wheel
//! already got wrong is none, and the rule sees to that. A regression is reported as a [`Finding`].

mod evidence;
mod libraries;
mod members;
mod providers;
mod reach;
mod regression;
mod rules;
mod supply;
mod suspects;
mod walk;

pub use evidence::Evidence;
pub use libraries::{Library, library_stem, native_names};
pub use members::DEVELOPMENT_FOLDERS;
pub use reach::mark_unreached;
pub use rules::reused_version_warning;
#[cfg(feature = "index")]
pub use supply::Installed;
pub use supply::Releases;

use rayon::prelude::*;

use crate::package::Package;
use crate::pair::Side;
use crate::report::{Finding, Gist, Location};
use crate::rule::{Declaration, Level};
use rules::{IMPORT_RULES, RULES};

pub fn declarations() -> impl Iterator<Item = Declaration> {
    IMPORT_RULES.iter().chain(RULES).map(|rule| Declaration {
        id: rule.id,
        level: Level::Regression(rule.severity),
        reason: rule.reason,
    })
}

/// The most serious first, led by those that stop the package from being imported.
pub fn find(evidence: &Evidence) -> Vec<Finding> {
    let mut found = Vec::new();
    let mut rules = Vec::new();
    if suspects::imports_may_break(evidence) {
        evidence.packages.into_iter().for_each(Package::parse_all);
        rules.extend(IMPORT_RULES);
    } else {
        debug_assert!(IMPORT_RULES.iter().all(|rule| (rule.find)(evidence).is_empty()));
    }
    rules.extend(RULES);
    let regressions: Vec<_> = rules.par_iter().map(|rule| (rule.find)(evidence)).collect();
    for (rule, regressions) in rules.iter().zip(regressions) {
        for regression in regressions {
            let holders = evidence.snapshots.map(|side| side.entry(&regression.path).is_some());
            let side = if holders.old && !holders.new { Side::Old } else { Side::New };
            let line =
                regression.line.filter(|_| evidence.snapshots[side].has_lines_in(&regression.path));
            let own_place = || Location::new(side, &regression.path, line.unwrap_or(0));
            let lead = regression.lead.unwrap_or_else(own_place);
            found.push(Finding {
                id: format!("{}:{}", rule.id, regression.subject),
                rule: rule.id,
                severity: regression.severity.unwrap_or(rule.severity).max(rule.severity),
                line,
                path: regression.path,
                message: regression.message,
                gist: Some(Gist {
                    words: regression.gist,
                    stops_import: regression.stops_import,
                    lead,
                    failing_modules: regression.failing_modules,
                    is_unreached: false,
                }),
            });
        }
    }
    found.sort_by_cached_key(|one| {
        (one.severity, !one.stops_import(), one.rule, one.path.clone(), one.line, one.id.clone())
    });
    found
}
