//! What is newly risky. Each rule looks at both wheels alike, and only what the old one lacks is kept.

mod facts;
mod rules;

use std::collections::HashMap;

pub use facts::{Inspection, RecordFault, WheelFacts};

use crate::pair::Pair;
use crate::report::Finding;

pub fn find(facts: Pair<&WheelFacts>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for rule in rules::RULES {
        // Counted, so that a second copy of what the old wheel did once is new.
        let mut known: HashMap<String, usize> = HashMap::new();
        for key in (rule.look)(facts.old).into_iter().flat_map(|sighting| sighting.keys) {
            *known.entry(key).or_default() += 1;
        }
        for sighting in (rule.look)(facts.new) {
            let take = |key: &String| {
                known.get_mut(key).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
            };
            if !sighting.keys.iter().any(take) {
                let subject =
                    sighting.subject.unwrap_or_else(|| facts.new.unversioned(&sighting.path));
                let (id, severity) = (format!("{}:{subject}", rule.name), rule.severity);
                findings.push(Finding {
                    id,
                    rule: rule.name,
                    severity,
                    path: sighting.path,
                    line: sighting.line,
                    message: sighting.message,
                });
            }
        }
    }
    findings.sort_by(|a, b| {
        (a.severity, a.rule, &a.path, a.line).cmp(&(b.severity, b.rule, &b.path, b.line))
    });
    findings
}
