//! A class that is no longer an instance of what it was.

use super::{Declaration, Difference, Impact, Level, Subject};
use crate::package::is_marker_base;
use crate::pair::{Pair, Side};
use crate::report::code;

pub const RULE: Declaration = Declaration {
    id: "base-removed",
    level: Level::Api(Impact::Breaking),
    reason: "`isinstance` and `except` with the lost base no longer match the class.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let Some(Pair { old, new }) = subject.mros else { return Vec::new() };
    let is_ancestor = |base: &str| {
        new.ancestors.contains(base)
            || (matches!(base, "IOError" | "EnvironmentError") && new.ancestors.contains("OSError"))
    };
    let lost = old
        .bases
        .iter()
        .filter(|base| !base.starts_with('_') && !is_marker_base(base) && !is_ancestor(base));
    // A base from outside the wheel may itself derive from the lost one.
    let impact = if new.has_unknown_base { Impact::Caution } else { Impact::Breaking };
    let difference = |base: &&str| {
        let template =
            format!("Changed {{items}} in {{owners}} to no longer derive from {}", code(base));
        Difference {
            texts: Pair::only(Side::Old, (*base).to_owned()),
            ..Difference::new(&RULE, impact, &template)
        }
    };
    lost.map(difference).collect()
}
