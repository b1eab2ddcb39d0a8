//! An object that only one wheel has.

use super::{Declaration, Difference, Impact, Level, ObjectKind};
use crate::pair::{Pair, Side};

pub const ADDED: Declaration = Declaration {
    id: "object-added",
    level: Level::Api(Impact::Added),
    reason: "Code that uses the new name needs this release or a later one.",
};

pub const REMOVED: Declaration = Declaration {
    id: "object-removed",
    level: Level::Api(Impact::Breaking),
    reason: "Code that imports or uses the name fails.",
};

pub fn only_in(side: Side, kind: ObjectKind) -> Difference {
    let difference = match side {
        Side::Old => Difference::new(&REMOVED, Impact::Breaking, "Removed {items} from {owners}"),
        Side::New => Difference::new(&ADDED, Impact::Added, "Added {items} to {owners}"),
    };
    Difference { texts: Pair::only(side, kind.label().to_owned()), ..difference }
}

/// A member that was only an annotation never existed, unless other code set or read it.
pub fn undeclared() -> Difference {
    Difference {
        impact: Impact::Caution,
        template: "Removed the annotation of {items} from {owners}".to_owned(),
        ..only_in(Side::Old, ObjectKind::Attribute)
    }
}

/// A variable of a class that now only its instances have.
pub fn left_to_instances() -> Difference {
    Difference {
        template: "Removed {items} from {owners}, except on instances".to_owned(),
        ..only_in(Side::Old, ObjectKind::Attribute)
    }
}
