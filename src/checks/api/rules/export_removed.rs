//! A name that left `__all__`, and is still in its module.

use super::{Declaration, Difference, Impact, Level};

pub const RULE: Declaration = Declaration {
    id: "export-removed",
    level: Level::Api(Impact::Caution),
    reason: "`import *` no longer gives the name, and type checkers take it for private.",
};

pub fn difference() -> Difference {
    let template = "Dropped {items} from `__all__` of {owners}";
    Difference::new(&RULE, Impact::Caution, template)
}
