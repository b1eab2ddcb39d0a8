//! A rule, and what it sees in one snapshot.

use super::facts::{EntryFacts, SnapshotFacts};
use super::gains::GainKind;
use crate::python::flow::Behavior;
use crate::rule::Severity;
use crate::sides::snapshot::Entry;

pub struct Rule {
    pub id: &'static str,
    pub severity: Severity,
    /// One sentence on why it matters.
    pub reason: &'static str,
    /// Whether it stays quiet for a package that a lock adds, of which everything is new.
    pub is_only_news_in_update: bool,
    pub look: fn(&SnapshotFacts) -> Vec<Sighting>,
}

/// Something risky in one snapshot, new or not.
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
        Self {
            path: path.to_owned(),
            line: None,
            keys: vec![key.to_string()],
            subject: None,
            message: message.into(),
        }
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
