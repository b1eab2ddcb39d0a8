//! An object that only one wheel has.

use super::Draft;
use crate::pair::{Pair, Side};
use crate::rule::Impact;

pub fn only_in(side: Side, kind: &str) -> Draft {
    let draft = match side {
        Side::Old => {
            Draft::new("object-removed", Impact::Breaking, "Removed {items} from {owners}")
        }
        Side::New => Draft::new("object-added", Impact::Added, "Added {items} to {owners}"),
    };
    Draft { texts: Pair::only(side, kind.to_owned()), ..draft }
}
