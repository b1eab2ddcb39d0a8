//! A function that became a property, a class that became a constant, and the like.

use super::{Draft, Subject, kind_of};
use crate::python::symbols::{Definition, Symbol};
use crate::rule::Impact;

pub fn check(subject: &Subject) -> Vec<Draft> {
    // A variable with a computed value can hold anything, even a function or class.
    let is_known = |symbol: &Symbol| match &symbol.definition {
        Definition::Attribute(attribute) => {
            attribute.value.as_ref().is_some_and(|value| &*value.text != "None")
                || kind_of(symbol) == "property"
        }
        definition => matches!(definition, Definition::Function(_) | Definition::Class(_)),
    };
    let kinds = subject.symbols.map(kind_of);
    if kinds.old == kinds.new
        || subject.attributes.is_some()
        || !subject.symbols.into_iter().all(is_known)
    {
        return Vec::new();
    }
    // A class can still be called.
    let impact = if (kinds.old, kinds.new) == ("function", "class") {
        Impact::Caution
    } else {
        Impact::Breaking
    };
    vec![Draft::new("kind-changed", impact, "Changed {items} in {owners}").showing(kinds)]
}
