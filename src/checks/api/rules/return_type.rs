//! A function, property or variable that gives another type.

use super::{Declaration, Difference, Impact, Level, Subject};
use crate::checks::api::types::{self, TypeChange};
use crate::pair::Side;
use crate::python::interface::symbols::{Expression, Storage};

pub const ATTRIBUTE: Declaration = Declaration {
    id: "attribute-type-changed",
    level: Level::Api(Impact::Caution),
    reason: "Code that reads the variable may get a type that it does not expect.",
};

pub const RETURN: Declaration = Declaration {
    id: "return-type-changed",
    level: Level::Api(Impact::Caution),
    reason: "Callers may get a type that they do not expect.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    let (rule, annotations) = match (subject.functions, subject.attributes) {
        (Some(functions), _) => (&RETURN, functions.map(|function| &function.returns)),
        (_, Some(attributes)) => {
            let rule =
                if attributes.new.storage == Storage::Variable { &ATTRIBUTE } else { &RETURN };
            (rule, attributes.map(|attribute| &attribute.annotation))
        }
        _ => return Vec::new(),
    };
    let Some(TypeChange { texts, only_in }) = types::change(subject.types, annotations, Side::New)
    else {
        return Vec::new();
    };
    let texts = texts.as_ref().map(String::as_str);
    let difference = if only_in.new == [Expression::NONE] && only_in.old.is_empty() {
        Difference::new(rule, Impact::Caution, "Made the value of {items} `Optional` in {owners}")
            .between(texts)
    } else {
        Difference::new(rule, Impact::Caution, "Changed the result type of {items} in {owners}")
            .showing(texts)
    };
    vec![difference]
}
