//! Code that Python runs at every start, whether or not the package is imported.

use super::{Rule, Severity, Sighting, SnapshotFacts};
use crate::checks::findings::facts::StartupCode;

pub const RULE: Rule = Rule {
    id: "startup-hook",
    severity: Severity::High,
    reason: "Python runs a start-up hook in every program, even one that never imports the package.",
    is_only_news_in_update: false,
    look,
};

fn look(facts: &SnapshotFacts) -> Vec<Sighting> {
    let mut seen = Vec::new();
    for file in facts.inspected {
        for code in &file.startup_code {
            seen.push(sighting(&file.entry.name, code));
        }
    }
    seen
}

fn sighting(path: &str, code: &StartupCode) -> Sighting {
    match code {
        StartupCode::Module { sha256 } => {
            let message = "Python imports this module at every start, in every program";
            Sighting::new(path, sha256, message)
        }
        StartupCode::Line(excerpt) => {
            let message =
                "Python runs this line at every start, even if the package is never imported";
            Sighting::new(path, &excerpt.text, message).at(excerpt.line)
        }
    }
}
