//! What the rules know of both wheels.

use std::sync::OnceLock;

use super::libraries::Library;
use super::supply::Releases;
use super::walk::Fault;
use crate::package::{Affected, Package};
use crate::packaging::{Declarations, PythonVersion};
use crate::pair::{Pair, Side};
use crate::report::Location;
use crate::sides::snapshot::Snapshot;

/// The minor versions of Python 3 for which requirements' markers are evaluated.
const MINORS: std::ops::RangeInclusive<u8> = 6..=15;

pub struct Evidence<'a> {
    pub snapshots: Pair<&'a Snapshot>,
    pub declared: Pair<&'a Declarations>,
    /// The native files that may have broken, and those of the old wheel that could excuse them.
    pub libraries: Pair<&'a [Library<'a>]>,
    pub packages: Pair<&'a Package>,
    pub affected: &'a Affected<'a>,
    pub walked: Walked,
    /// `None` if the run has no index or lock to ask about requirements.
    pub releases: Option<&'a dyn Releases>,
}

/// The faults of each side's imports, once a rule has asked.
#[derive(Default)]
pub struct Walked(pub(super) Pair<OnceLock<Vec<Fault>>>);

impl Evidence<'_> {
    /// Whether just one side is a source tree, of which it isn't known what a build adds or drops.
    pub fn is_across_kinds(&self) -> bool {
        self.snapshots.old.is_tree() != self.snapshots.new.is_tree()
    }

    /// Whether the new release still has a wheel for the old one's users, though another is compared.
    pub fn keeps_old_tags(&self) -> bool {
        let Pair { old, new } = self.snapshots.map(|side| &side.info);
        old.tags != new.tags && old.tags.iter().all(|tag| new.sibling_tags.contains(tag))
    }

    /// A line of a dist-info file such as `METADATA`, unless the side has no such lines.
    pub fn declared_at(&self, side: Side, file: &str, line: u32) -> Option<Location> {
        let path = self.snapshots[side].declaring_path(file);
        self.snapshots[side].has_lines_in(&path).then(|| Location::new(side, &path, line))
    }

    /// The first `Tag` line of the new wheel that the old one lacks, or else the other way round.
    pub fn changed_tag(&self) -> Option<Location> {
        [Side::New, Side::Old].into_iter().find_map(|side| {
            let tags = |side: Side| self.declared[side].wheel_headers.with_lines("Tag");
            let is_changed = |tag| tags(side.other()).all(|(other, _)| other != tag);
            let (_, line) = tags(side).find(|(tag, _)| is_changed(*tag))?;
            self.declared_at(side, "WHEEL", line)
        })
    }

    /// The new wheel's top-level modules. They stand for a fault that any import of it may meet.
    pub fn roots(&self) -> impl Iterator<Item = &String> {
        self.packages.new.modules.keys().filter(|name| !name.contains('.'))
    }

    /// The Pythons that a side's tags and `Requires-Python` allow, oldest first.
    pub fn pythons(&self, side: Side) -> Vec<PythonVersion> {
        let tags = &self.snapshots[side].info.tags;
        let required = self.declared[side].headers.first("Requires-Python");
        let all = MINORS.filter_map(|minor| PythonVersion::parse(&format!("3.{minor}")));
        all.filter(|python| tags.is_empty() || tags.iter().any(|tag| python.may_install(tag)))
            .filter(|python| required.is_none_or(|required| python.meets(required)))
            .collect()
    }

    /// A source tree has no tags.
    pub fn has_tree(&self) -> bool {
        self.snapshots.into_iter().any(Snapshot::is_tree)
    }
}
