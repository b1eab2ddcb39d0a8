//! What the rules know of both wheels.

use super::libraries::Library;
use crate::package::{Affected, Package};
use crate::packaging::Declarations;
use crate::pair::Pair;
use crate::sides::snapshot::Snapshot;

pub struct Evidence<'a> {
    pub snapshots: Pair<&'a Snapshot>,
    pub declared: Pair<&'a Declarations>,
    /// The native files that may have broken, and those of the old wheel that could excuse them.
    pub libraries: Pair<&'a [Library<'a>]>,
    pub packages: Pair<&'a Package>,
    pub affected: &'a Affected<'a>,
}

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

    /// A source tree has no tags.
    pub fn has_tree(&self) -> bool {
        self.snapshots.into_iter().any(Snapshot::is_tree)
    }
}
