//! What the rules know of both wheels.

use crate::api::Package;
use crate::findings::EntryFacts;
use crate::packaging::Declarations;
use crate::pair::Pair;
use crate::snapshot::Snapshot;

#[allow(dead_code)]
pub struct Evidence<'a> {
    pub snapshots: Pair<&'a Snapshot>,
    pub declared: Pair<&'a Declarations>,
    pub packages: Pair<&'a Package>,
    /// Only the entries that differ from the other side's.
    pub inspected: Pair<&'a [EntryFacts<'a>]>,
}
