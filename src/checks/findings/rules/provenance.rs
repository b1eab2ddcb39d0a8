//! A release whose index no longer attests who published it (PEP 740).

use super::{Rule, Severity, Sighting, SnapshotFacts};

pub const RULE: Rule = Rule {
    id: "provenance-lost",
    severity: Severity::Medium,
    reason: "A release without the provenance of the one before may have been uploaded with a stolen token.",
    is_only_news_in_update: true,
    look,
};

fn look(facts: &SnapshotFacts) -> Vec<Sighting> {
    let info = &facts.snapshot.info;
    if !facts.had_provenance || info.has_provenance != Some(false) {
        return Vec::new();
    }
    let message = "The index has provenance for the old wheel and none for this one, \
                   so it may not come from the project's usual build";
    vec![Sighting::new(&facts.snapshot.declaring_path("METADATA"), "", message).about(&info.name)]
}
