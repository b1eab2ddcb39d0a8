//! Finds, on all threads, the objects in which nothing changed.
//!
//! Changes must be gathered in order, since that decides which of them a limit cuts off. Most
//! objects have none, and the same comparison can show that in any order.

use std::mem::take;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::Walker;
use crate::checks::api::changes::PublicName;
use crate::limits;
use crate::package::{Object, Package};
use crate::pair::Pair;

/// Each part learns anew of the types and bases that it meets, so they are few.
const PARTS: usize = 16;

/// All that comparing an unchanged object leaves behind.
pub struct Unchanged<'a> {
    inherited_members: usize,
    returned: Vec<(String, Pair<Object<'a>>)>,
}

/// For each object, `None` if it has to be compared in its turn.
pub fn run<'a>(
    packages: Pair<&'a Package>,
    versions: Pair<&'a str>,
    shared: &[(Pair<Object<'a>>, Vec<PublicName>)],
) -> Vec<Option<Unchanged<'a>>> {
    let spent = &AtomicUsize::new(0);
    let parts = shared.par_chunks(shared.len() / PARTS + 1).flat_map_iter(|part| {
        let mut walker = Walker { is_trial: true, ..Walker::new(packages, versions) };
        part.iter().map(move |(objects, names)| {
            if spent.load(Ordering::Relaxed) > limits::INHERITED_MEMBERS {
                return None;
            }
            // Further names only repeat a change.
            walker.compare(*objects, names.get(..1)?);
            let inherited_members = take(&mut walker.inherited_members);
            spent.fetch_add(inherited_members, Ordering::Relaxed);
            let unchanged = Unchanged { inherited_members, returned: take(&mut walker.returned) };
            take(&mut walker.changes).is_empty().then_some(unchanged)
        })
    });
    parts.collect()
}

impl<'a> Walker<'a> {
    /// Lets a trial stand for the comparison, unless that would now reach a limit.
    pub(super) fn accept(&mut self, unchanged: Unchanged<'a>) -> bool {
        let inherited_members = self.inherited_members + unchanged.inherited_members;
        if inherited_members > limits::INHERITED_MEMBERS || !self.changes.has_room_for_aliases() {
            return false;
        }
        self.inherited_members = inherited_members;
        self.returned.extend(unchanged.returned);
        true
    }
}
