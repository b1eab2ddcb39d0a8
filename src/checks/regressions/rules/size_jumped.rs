//! A wheel that unpacks to much more than it did.

use super::{Evidence, Regression, Rule, Severity};

pub const RULE: Rule = Rule {
    id: "size-jumped",
    severity: Severity::Low,
    reason: "A wheel that triples in size has often taken in files by mistake.",
    find,
};

const FACTOR: u64 = 3;
/// A small wheel easily triples.
const LEAST_GROWTH: u64 = 1_000_000;

fn find(evidence: &Evidence) -> Vec<Regression> {
    let snapshots = evidence.snapshots;
    let sizes = snapshots.map(|snapshot| snapshot.installed().map(|entry| entry.size).sum::<u64>());
    if evidence.is_across_kinds()
        || sizes.old == 0
        || sizes.new < (FACTOR * sizes.old).max(sizes.old + LEAST_GROWTH)
    {
        return Vec::new();
    }
    let grown_most = snapshots.new.installed().max_by_key(|new| {
        new.size.saturating_sub(snapshots.old.entry(&new.name).map_or(0, |old| old.size))
    });
    let Some(entry) = grown_most else { return Vec::new() };
    let gist = format!("it is {} times as large", sizes.new / sizes.old);
    let message = format!(
        "The wheel unpacks to {:.1} MB, {} times as much as before, and this file adds the most",
        sizes.new as f64 / 1e6,
        sizes.new / sizes.old,
    );
    vec![Regression::new("size", &entry.name, gist, message)]
}
