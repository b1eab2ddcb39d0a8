//! A function that must now be awaited, or no longer can be.

use super::difference::{ChangeKind, Difference};
use super::subject::Subject;
use crate::rule::{Declaration, Impact, Level};

pub const RULE: Declaration = Declaration {
    id: "async-changed",
    level: Level::Api(Impact::Breaking),
    reason: "A call must now be awaited, or no longer can be.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let Some(functions) = subject.functions else { return Vec::new() };
    let styles = functions.map(|function| if function.is_async { "async" } else { "sync" });
    if styles.old == styles.new {
        return Vec::new();
    }
    vec![
        Difference::new(ChangeKind::AsyncChanged, Impact::Breaking, "Changed {items} in {owners}")
            .showing(styles),
    ]
}
