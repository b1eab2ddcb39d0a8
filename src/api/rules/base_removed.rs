//! A class that is no longer an instance of what it was.

use super::{Draft, Subject, code};
use crate::api::lineage::is_marker_base;
use crate::pair::{Pair, Side};
use crate::rule::Impact;

pub fn check(subject: &Subject) -> Vec<Draft> {
    let Some(Pair { old, new }) = subject.lineages else { return Vec::new() };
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
    let draft = |base: &String| {
        let template =
            format!("Changed {{items}} in {{owners}} to no longer derive from {}", code(base));
        Draft {
            texts: Pair::only(Side::Old, base.clone()),
            ..Draft::new("base-removed", impact, &template)
        }
    };
    lost.map(draft).collect()
}
