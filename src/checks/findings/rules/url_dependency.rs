//! A requirement that names a URL.

use super::{Rule, Severity, Sighting, SnapshotFacts};
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "url-dependency",
    severity: Severity::Medium,
    reason: "A requirement with a URL is fetched past the index and its checks.",
    is_only_news_in_update: false,
    look,
};

fn look(facts: &SnapshotFacts) -> Vec<Sighting> {
    let mut seen = Vec::new();
    for (requirement, line) in facts.declared.requirements() {
        if let Some(url) = requirement.constraint.strip_prefix('@') {
            let (name, url) = (&requirement.name, url.trim());
            let message = format!(
                "{} is fetched from {}, past the index and its checks",
                code(name),
                code(url)
            );
            let path = facts.snapshot.declaring_path("METADATA");
            seen.push(Sighting::new(&path, url, message).about(name).at(line));
        }
    }
    seen
}
