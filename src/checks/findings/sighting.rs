//! A rule, and what it sees in one snapshot.

use super::facts::EntryFacts;
use super::gains::{Gain, GainKind};
use crate::packaging::Declarations;
use crate::python::flow::Behavior;
use crate::rule::Severity;
use crate::sides::snapshot::{Entry, Snapshot};

pub struct Rule {
    pub id: &'static str,
    pub severity: Severity,
    /// One sentence on why it matters.
    pub reason: &'static str,
    /// Whether it stays quiet for a package that a lock adds, of which everything is new.
    pub is_only_news_in_update: bool,
    pub look: fn(&SnapshotFacts) -> Vec<Sighting>,
}

pub struct SnapshotFacts<'a> {
    pub snapshot: &'a Snapshot,
    pub declared: &'a Declarations,
    /// Only the entries that differ from the other side's. One that both sides hold can show
    /// nothing new, so it is not read.
    pub inspected: &'a [EntryFacts<'a>],
    /// Whether the new wheel claims to run anywhere.
    pub is_new_pure: bool,
    /// What its code can do that the old snapshot's couldn't. The old snapshot has none.
    pub gains: &'a [Gain],
    /// Whether an index has provenance for the old wheel.
    pub had_provenance: bool,
    /// Where a built side departs from its source. Whichever side is built, the new one has them.
    pub departures: &'a [Departure],
}

/// Python of a built side that is not what the source tree of the same version holds.
pub struct Departure {
    pub path: String,
    /// The tree's file, if it has one.
    pub source: Option<String>,
    pub line: Option<u32>,
}

/// Something risky in one snapshot, new or not.
#[derive(Default)]
pub struct Sighting {
    pub path: String,
    pub line: Option<u32>,
    /// It is not new if the old snapshot has a sighting with any of these.
    pub keys: Vec<String>,
    /// What its id names, if not its path.
    pub subject: Option<String>,
    pub message: String,
}

impl Sighting {
    pub fn new(path: &str, key: impl ToString, message: impl Into<String>) -> Self {
        let keys = vec![key.to_string()];
        Self { path: path.to_owned(), keys, message: message.into(), ..Self::default() }
    }

    /// Of a whole entry, which stays the same thing if either its name or its content does.
    pub fn of_entry(facts: &SnapshotFacts, entry: &Entry, message: &str) -> Self {
        let place = facts.snapshot.unversioned(&entry.install_path());
        let mut sighting = Self::new(&entry.name, place, message);
        if let Some(fingerprint) = entry.fingerprint {
            sighting.keys.push(format!("{}:{fingerprint}", entry.size));
        }
        sighting
    }

    /// The gains are already only what is new, so the old snapshot has none to match.
    pub fn of_gains(facts: &SnapshotFacts, kind: GainKind) -> Vec<Self> {
        let gains = facts.gains.iter().filter(|gain| gain.kind == kind);
        gains.map(|gain| Self::new(&gain.path, "", &gain.message).at(gain.line)).collect()
    }

    /// The same code anywhere in the old snapshot excuses it.
    pub fn of_behavior(file: &EntryFacts, behavior: &Behavior, message: &str) -> Self {
        Self::new(&file.entry.name, behavior.fingerprint, message).at(behavior.line)
    }

    pub fn at(self, line: u32) -> Self {
        Self { line: Some(line), ..self }
    }

    pub fn about(self, subject: &str) -> Self {
        Self { subject: Some(subject.to_owned()), ..self }
    }
}
