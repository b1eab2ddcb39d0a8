//! What the rules know of both wheels.

use super::libraries::Library;
use crate::api::Package;
use crate::packaging::Declarations;
use crate::pair::{Pair, Side};
use crate::snapshot::Snapshot;

pub struct Evidence<'a> {
    pub snapshots: Pair<&'a Snapshot>,
    pub declared: Pair<&'a Declarations>,
    /// The native files that may have broken, and those of the old wheel that could excuse them.
    pub libraries: Pair<&'a [Library<'a>]>,
    pub packages: Pair<&'a Package>,
}

impl Evidence<'_> {
    /// The path of a file in one side's dist-info folder.
    pub fn in_dist_info(&self, side: Side, file: &str) -> String {
        format!("{}/{file}", self.snapshots[side].dist_info)
    }
}
