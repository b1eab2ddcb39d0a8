//! What is newly risky.
//!
//! The scan yields typed facts, in `facts`, and a rule reads only those. Each rule looks at both
//! sides alike and gives `Sighting` values. One in the new snapshot that the old one can't match
//! becomes a [`Finding`].

mod facts;
mod gains;
mod rules;
mod sighting;

use std::collections::HashMap;

pub use facts::{EntryFacts, RecordFault, Untraced, is_pure};
pub use gains::{Followed, Gain, SiteKinds, gains, spellings};
pub use sighting::{Departure, SnapshotFacts};

use crate::pair::Pair;
use crate::report::Finding;
use crate::rule::{Declaration, Level};
use sighting::Sighting;

pub fn declarations() -> impl Iterator<Item = Declaration> {
    rules::all().map(|rule| Declaration {
        id: rule.id,
        level: Level::Finding(rule.severity),
        reason: rule.reason,
    })
}

pub fn find(facts: Pair<&SnapshotFacts>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for rule in rules::all() {
        let sightings = match (facts.old.snapshot.info.is_nothing(), rule.is_only_news_in_update) {
            (false, _) => only_new(facts.map(rule.look)),
            (true, false) => (rule.look)(facts.new),
            (true, true) => continue,
        };
        for sighting in sightings {
            // A wheel that is checked against its source may be the old side.
            let is_old = facts.new.snapshot.is_tree()
                && !facts.old.snapshot.is_tree()
                && facts.old.snapshot.entry(&sighting.path).is_some();
            let holder = if is_old { facts.old.snapshot } else { facts.new.snapshot };
            let subject = sighting.subject.unwrap_or_else(|| holder.unversioned(&sighting.path));
            findings.push(Finding {
                id: format!("{}:{subject}", rule.id),
                rule: rule.id,
                severity: rule.severity,
                line: sighting.line.filter(|_| facts.new.snapshot.has_lines_in(&sighting.path)),
                path: sighting.path,
                message: sighting.message,
                gist: None,
            });
        }
    }
    findings.sort_by(|a, b| {
        (a.severity, a.rule, &a.path, a.line).cmp(&(b.severity, b.rule, &b.path, b.line))
    });
    findings
}

/// Each old key excuses one new sighting, so a second copy of what was done once is new.
fn only_new(sightings: Pair<Vec<Sighting>>) -> Vec<Sighting> {
    let mut excuses: HashMap<String, usize> = HashMap::new();
    for key in sightings.old.into_iter().flat_map(|sighting| sighting.keys) {
        *excuses.entry(key).or_default() += 1;
    }
    let mut new = sightings.new;
    new.retain(|sighting| {
        for key in &sighting.keys {
            if let Some(left @ 1..) = excuses.get_mut(key) {
                *left -= 1;
                return false;
            }
        }
        true
    });
    new
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_moved_is_old_and_a_second_copy_is_new() {
        let seen = |path| Sighting::new(path, "same code", "");
        let new = only_new(Pair::new(vec![seen("a.py")], vec![seen("b.py"), seen("c.py")]));
        assert_eq!(Vec::from_iter(new.iter().map(|sighting| &*sighting.path)), ["c.py"]);
    }
}
