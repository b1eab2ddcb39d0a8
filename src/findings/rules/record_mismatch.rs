//! A member that the build didn't vouch for.

use super::{Rule, Sighting, WheelFacts};
use crate::findings::RecordFault;
use crate::rule::Severity;

pub const RULE: Rule = Rule { name: "record-mismatch", severity: Severity::High, read: None, look };

fn look(facts: &WheelFacts) -> Vec<Sighting> {
    if facts.snapshot.dist_info_file("RECORD").is_none() {
        return vec![Sighting::new(
            &facts.in_dist_info("RECORD"),
            "",
            "The wheel has no RECORD, so nothing vouches for its files",
        )];
    }
    let faults = facts.inspected.iter().filter_map(|file| {
        let message = match file.record_fault? {
            RecordFault::Unlisted => "RECORD gives no hash for this member, so it may have been added after the build",
            RecordFault::WrongHash => "RECORD gives another hash for this member, so it may have been changed after the build",
        };
        Some(facts.whole_member(file.entry, message))
    });
    faults.collect()
}
