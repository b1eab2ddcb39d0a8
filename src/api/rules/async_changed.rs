//! A function that must now be awaited, or no longer can be.

use super::{Draft, Subject};
use crate::rule::Impact;

pub fn check(subject: &Subject) -> Vec<Draft> {
    let styles = subject.functions.map(|functions| {
        functions.map(|function| if function.is_async { "async" } else { "sync" })
    });
    let changed = styles.filter(|styles| styles.old != styles.new);
    Vec::from_iter(changed.map(|styles| {
        Draft::new("async-changed", Impact::Breaking, "Changed {items} in {owners}").showing(styles)
    }))
}
