//! A function, property or variable that gives another type.

use super::subject::{differing, members_only_in};
use super::{Draft, Subject};
use crate::pair::Side;
use crate::python::symbols::{Expression, Storage};
use crate::rule::Impact;

pub fn check(subject: &Subject) -> Vec<Draft> {
    let (rule, annotations) = match (subject.functions, subject.attributes) {
        (Some(functions), _) => {
            ("return-type-changed", functions.map(|function| &function.returns))
        }
        (_, Some(attributes)) => {
            let rule = if attributes.new.storage == Storage::Variable {
                "attribute-type-changed"
            } else {
                "return-type-changed"
            };
            (rule, attributes.map(|attribute| &attribute.annotation))
        }
        _ => return Vec::new(),
    };
    Vec::from_iter(differing(annotations).map(|types| {
        let texts = types.map(|annotation| &*annotation.text);
        if members_only_in(Side::New, types) == [Expression::NONE]
            && members_only_in(Side::Old, types).is_empty()
        {
            Draft::new(rule, Impact::Caution, "Made the value of {items} `Optional` in {owners}")
                .between(texts)
        } else {
            Draft::new(rule, Impact::Caution, "Changed the result type of {items} in {owners}")
                .showing(texts)
        }
    }))
}
