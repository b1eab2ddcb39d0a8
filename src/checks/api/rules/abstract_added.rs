//! A member that subclasses, or objects that match a protocol, must now define.

use super::{Declaration, Difference, Impact, Level, Subject};
use crate::pair::Pair;

pub const RULE: Declaration = Declaration {
    id: "abstract-added",
    level: Level::Api(Impact::Breaking),
    reason: "A class that lacks the member can't be instantiated, or no longer matches the protocol.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let Some(Pair { old, new }) = subject.mros else { return Vec::new() };
    let mut differences = Vec::new();
    let mut report = |name: &str, impact, template| {
        differences.push(Difference::new(&RULE, impact, template).of(name));
    };
    let newly_abstract = &new.abstract_members() - &old.abstract_members();
    for name in &newly_abstract {
        if old.has_unknown_base && old.marks_abstract(name) {
            continue;
        }
        // A base that can't be read may have asked for it all along.
        let impact = if old.has_unknown_base { Impact::Caution } else { Impact::Breaking };
        report(name, impact, "Made {items} abstract in {owners}, for subclasses to define");
    }
    if let (Some(before), Some(after)) = (old.protocol_members(), new.protocol_members()) {
        // Only a type checker minds, unless `isinstance` takes the protocol.
        let is_enforced = old.is_runtime_checkable() && !old.has_unknown_base;
        let impact = if is_enforced { Impact::Breaking } else { Impact::Caution };
        for name in after.difference(&before).filter(|name| !newly_abstract.contains(*name)) {
            report(name, impact, "Now requires {items} to match the protocol {owners}");
        }
    }
    differences
}
