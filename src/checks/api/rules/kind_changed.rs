//! A function that became a property, a class that became a constant, and the like.

use super::{Declaration, Difference, Impact, Level, ObjectKind, Subject};
use crate::python::interface::symbols::{Definition, Presence, Symbol};
use crate::python::stdlib::KnownClass;

pub const RULE: Declaration = Declaration {
    id: "kind-changed",
    level: Level::Api(Impact::Breaking),
    reason: "A function, class, property or constant is used differently from the kind that it replaces.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let labels = subject.symbols.map(|symbol| match &symbol.definition {
        Definition::Attribute(attribute) if attribute.aliased_type().is_some() => "type alias",
        Definition::Alias(_) => "type alias",
        _ => ObjectKind::of(symbol).label(),
    });
    // Annotations that name it still work, though its values are of another type.
    if matches!((labels.old, labels.new), ("type alias", "class") | ("class", "type alias")) {
        let template = "Changed {items} in {owners}";
        return vec![Difference::new(&RULE, Impact::Caution, template).showing(labels)];
    }
    // A variable with a computed value can hold anything, even a function or class.
    let is_known = |symbol: &Symbol| match &symbol.definition {
        Definition::Attribute(attribute) => {
            attribute.value.as_ref().is_some_and(|value| &*value.text != "None")
                || ObjectKind::of(symbol) == ObjectKind::Property
        }
        definition => matches!(definition, Definition::Function(_) | Definition::Class(_)),
    };
    let kinds = subject.symbols.map(ObjectKind::of);
    if kinds.old == kinds.new
        || subject.attributes.is_some()
        || !subject.symbols.into_iter().all(is_known)
    {
        return Vec::new();
    }
    // A class can still be called.
    let impact = if (kinds.old, kinds.new) == (ObjectKind::Function, ObjectKind::Class) {
        Impact::Caution
    } else {
        Impact::Breaking
    };
    vec![
        Difference::new(&RULE, impact, "Changed {items} in {owners}")
            .showing(kinds.map(ObjectKind::label)),
    ]
}

/// Whether it is `Name = str`, or the same with another built-in class.
pub fn names_a_builtin(symbol: &Symbol) -> bool {
    matches!(&symbol.definition, Definition::Alias(target)
        if symbol.presence == Presence::Always
            && !symbol.is_conditional
            && target.path.len() == 1
            && KnownClass::named(target.last_name()).is_some())
}
