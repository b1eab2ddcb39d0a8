//! A file that can now be run as a program.

use super::{Rule, Sighting, WheelFacts};
use crate::report::FileKind;
use crate::rule::Severity;

pub const RULE: Rule = Rule { name: "exec-bit", severity: Severity::Low, read: None, look };

fn look(facts: &WheelFacts) -> Vec<Sighting> {
    // Linkers set the bit on every library, and a script has a rule of its own.
    let is_expected = |name: &str| {
        facts.wheel.kind_of(name) != FileKind::Python && facts.wheel.kind_of(name) != FileKind::Data
            || name.contains(".data/scripts/")
    };
    let executable =
        facts.wheel.members.iter().filter(|member| member.executable && !is_expected(&member.name));
    executable
        .map(|member| {
            facts.whole_member(member, "This file is now executable, so it can be run as a program")
        })
        .collect()
}
