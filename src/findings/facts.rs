//! What the rules know of one wheel.

use super::rules::{RULES, Sighting};
use crate::native::is_native;
use crate::packaging::Declarations;
use crate::python::behavior::Behavior;
use crate::snapshot::{Entry, Snapshot};

pub struct WheelFacts<'a> {
    pub snapshot: &'a Snapshot,
    pub declared: &'a Declarations,
    /// The members that differ from the other wheel's. The rest could only cancel out.
    pub inspected: Vec<Inspection<'a>>,
    /// Whether the new wheel claims to run anywhere.
    pub is_new_pure: bool,
}

/// What was learned from one member's bytes.
pub struct Inspection<'a> {
    pub entry: &'a Entry,
    pub is_native: bool,
    /// Whether importing the package can run it: it is a module, and no test or script.
    pub is_importable: bool,
    pub acts: Vec<Behavior>,
    pub record_fault: Option<RecordFault>,
    /// What the rules that read bytes found, each under its rule's name.
    pub(super) sightings: Vec<(&'static str, Sighting)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RecordFault {
    Unlisted,
    WrongHash,
}

impl<'a> Inspection<'a> {
    /// `bytes` is all of a text or small member, and the start of a large binary.
    pub fn of(entry: &'a Entry, bytes: &[u8]) -> Self {
        let readers = RULES.iter().filter_map(|rule| Some((rule.name, rule.read?)));
        let sightings = readers.flat_map(|(rule, read)| {
            read(&entry.name, bytes).into_iter().map(move |sighting| (rule, sighting))
        });
        Self {
            entry,
            is_native: is_native(bytes),
            is_importable: false,
            acts: Vec::new(),
            record_fault: None,
            sightings: sightings.collect(),
        }
    }
}

impl WheelFacts<'_> {
    /// A member's name without the release's version, so that it holds from one release to the next.
    pub fn unversioned(&self, name: &str) -> String {
        match name.split_once('/') {
            Some((root, rest)) if root == self.snapshot.dist_info => format!("dist-info/{rest}"),
            _ => name.replacen(&format!("-{}", self.snapshot.info.version), "", 1),
        }
    }

    /// For what stays the same thing if either its name or its content does.
    pub(super) fn whole_member(&self, entry: &Entry, message: impl Into<String>) -> Sighting {
        Sighting::new(&entry.name, self.unversioned(&entry.name), message)
            .or_same(format!("{}:{:?}", entry.size, entry.fingerprint))
    }

    pub(super) fn read_by(&self, rule: &str) -> Vec<Sighting> {
        let all = self.inspected.iter().flat_map(|inspection| &inspection.sightings);
        all.filter(|(name, _)| *name == rule).map(|(_, sighting)| sighting.clone()).collect()
    }

    pub(super) fn in_dist_info(&self, file: &str) -> String {
        format!("{}/{file}", self.snapshot.dist_info)
    }
}
