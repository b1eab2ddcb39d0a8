//! Compiled Python that no source file explains.

use super::{Rule, Sighting, WheelFacts};
use crate::rule::Severity;

pub const RULE: Rule =
    Rule { name: "bytecode-without-source", severity: Severity::Medium, read: None, look };

fn look(facts: &WheelFacts) -> Vec<Sighting> {
    let source_of = |name: &str| {
        let (folder, file) =
            name.strip_suffix(".pyc")?.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
        Some(format!("{}{}.py", folder.trim_end_matches("__pycache__/"), file.split('.').next()?))
    };
    let orphans = facts.snapshot.entries.iter().filter(|entry| {
        source_of(&entry.name).is_some_and(|source| facts.snapshot.entry(&source).is_none())
    });
    orphans
        .map(|entry| {
            Sighting::new(
                &entry.name,
                format!("{}:{:?}", entry.size, entry.fingerprint),
                "This bytecode has no source in the wheel, so it can't be reviewed",
            )
        })
        .collect()
}
