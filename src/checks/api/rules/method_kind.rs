//! A static or class method that now needs an instance.

use super::{Declaration, Difference, Impact, Level, Subject};
use crate::pair::Pair;
use crate::python::interface::body_facts::Receiver;

pub const RULE: Declaration = Declaration {
    id: "method-kind-changed",
    level: Level::Api(Impact::Breaking),
    reason: "Calls on the class fail, since the method now needs an instance.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let Some(Pair { old, new }) = subject.functions else { return Vec::new() };
    // Python calls special methods in its own way, and a decorator can make any kind of method.
    if new.body.receiver != Receiver::Instance
        || !subject.calling.is_member
        || new.body.is_wrapped
        || subject.name.ends_with("__")
    {
        return Vec::new();
    }
    let was = match old.body.receiver {
        Receiver::Nothing => "static method",
        Receiver::Class => "class method",
        Receiver::Instance => return Vec::new(),
    };
    let template = "Changed {items} in {owners}";
    let difference = Difference::new(&RULE, Impact::Breaking, template);
    vec![difference.showing(Pair::new(was, "instance method"))]
}
