//! A member that the build didn't vouch for.

use super::{Rule, Severity, Sighting, SnapshotFacts};
use crate::checks::findings::facts::RecordFault;
use crate::report::SideKind;

pub const RULE: Rule = Rule {
    id: "record-mismatch",
    severity: Severity::High,
    reason: "A member that RECORD doesn't vouch for may have been added or changed after the build.",
    is_only_news_in_update: false,
    look,
};

fn look(facts: &SnapshotFacts) -> Vec<Sighting> {
    let mut seen = Vec::new();
    if facts.snapshot.dist_info_file("RECORD").is_none() {
        if facts.snapshot.info.kind != SideKind::Wheel {
            return seen;
        }
        let message = "The wheel has no RECORD, so nothing vouches for its files";
        return vec![Sighting::new(&facts.snapshot.declaring_path("RECORD"), "", message)];
    }
    for file in facts.inspected {
        let message = match file.record_fault {
            None => continue,
            Some(RecordFault::Unlisted) => {
                "RECORD gives no hash for this member, so it may have been added after the build"
            }
            Some(RecordFault::WrongHash) => {
                "RECORD gives another hash for this member, so it may have been changed after the build"
            }
        };
        seen.push(Sighting::of_entry(facts, file.entry, message));
    }
    seen
}
