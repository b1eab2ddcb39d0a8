//! A function that must now be awaited, or no longer can be.

use super::{Declaration, Difference, Impact, Level, Subject};
use crate::python::interface::body_facts::Outcome;

pub const RULE: Declaration = Declaration {
    id: "async-changed",
    level: Level::Api(Impact::Breaking),
    reason: "A call must now be awaited, or no longer can be.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let Some(functions) = subject.functions else { return Vec::new() };
    let styles = functions.map(|function| if function.is_async { "async" } else { "sync" });
    // A plain function can return what an async one gives.
    let outcomes = subject.calling.outcomes;
    if styles.old == styles.new
        || (outcomes.old == outcomes.new && outcomes.old != Outcome::Unknown)
    {
        return Vec::new();
    }
    vec![Difference::new(&RULE, Impact::Breaking, "Changed {items} in {owners}").showing(styles)]
}
