//! One rule to a file. Each looks at one object on both sides, and says what changed.

mod async_changed;
mod base_removed;
pub mod deprecated;
pub mod existence;
mod kind_changed;
mod parameter_added;
mod parameter_default;
mod parameter_kind;
mod parameter_moved;
mod parameter_removed;
mod parameter_required;
mod parameter_type;
mod return_type;
mod setter_removed;
mod subject;
mod value_changed;

pub use subject::Subject;

use crate::pair::Pair;
use crate::python::symbols::{Definition, Storage, Symbol};
pub(super) use crate::report::code;
use crate::rule::Impact;

const RULES: &[fn(&Subject) -> Vec<Draft>] = &[
    async_changed::check,
    base_removed::check,
    deprecated::check,
    kind_changed::check,
    parameter_added::check,
    parameter_default::check,
    parameter_kind::check,
    parameter_moved::check,
    parameter_removed::check,
    parameter_required::check,
    parameter_type::check,
    return_type::check,
    setter_removed::check,
    value_changed::check,
];

pub fn apply(subject: &Subject) -> impl Iterator<Item = Draft> {
    RULES.iter().flat_map(|check| check(subject))
}

/// A change, before it is known under which names.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Draft {
    pub rule: &'static str,
    pub impact: Impact,
    pub parameter: Option<String>,
    pub texts: Pair<Option<String>>,
    /// The message, where `{items}` is the parameter or object, and `{owners}` is what has it.
    pub template: String,
}

impl Draft {
    fn new(rule: &'static str, impact: Impact, template: &str) -> Self {
        Self {
            rule,
            impact,
            parameter: None,
            texts: Pair::default(),
            template: template.to_owned(),
        }
    }

    fn of(self, parameter: &str) -> Self {
        Self { parameter: Some(parameter.to_owned()), ..self }
    }

    fn between(self, texts: Pair<&str>) -> Self {
        Self { texts: texts.map(|text| Some(text.to_owned())), ..self }
    }

    /// As [`Draft::between`], with both texts at the end of the message.
    fn showing(self, texts: Pair<&str>) -> Self {
        Self {
            template: format!("{}: {} → {}", self.template, code(texts.old), code(texts.new)),
            ..self.between(texts)
        }
    }
}

pub fn kind_of(symbol: &Symbol) -> &'static str {
    match &symbol.definition {
        Definition::Function(_) => "function",
        Definition::Class(_) => "class",
        Definition::Attribute(attribute) if attribute.storage != Storage::Variable => "property",
        _ => "attribute",
    }
}
