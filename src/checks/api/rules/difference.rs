//! What a rule finds.

use crate::pair::Pair;
use crate::python::interface::symbols::{Definition, Deprecation, Storage, Symbol};
use crate::report::code;
use crate::rule::Declaration;
use crate::rule::Impact;
use crate::text::cut;

/// The bytes of a type or value that a change shows.
pub const LONGEST_TEXT: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ObjectKind {
    Attribute,
    Class,
    Function,
    Module,
    /// A name whose definition can't be seen.
    Name,
    Property,
}

impl ObjectKind {
    pub fn of(symbol: &Symbol) -> Self {
        match &symbol.definition {
            Definition::Function(_) => Self::Function,
            Definition::Class(_) => Self::Class,
            Definition::Attribute(attribute) if attribute.storage != Storage::Variable => {
                Self::Property
            }
            _ => Self::Attribute,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Attribute => "attribute",
            Self::Class => "class",
            Self::Function => "function",
            Self::Module => "module",
            Self::Name => "name",
            Self::Property => "property",
        }
    }
}

/// A change, before it is known under which names.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Difference {
    /// The id of its rule.
    pub rule: &'static str,
    pub impact: Impact,
    /// Whether another difference's message tells of this one, so that prose leaves it out.
    pub is_implied: bool,
    pub renamed_to: Option<String>,
    pub parameter: Option<String>,
    pub texts: Pair<Option<String>>,
    /// The message, where `{items}` is the parameter or object, and `{owners}` is what has it.
    pub template: String,
    /// The member and line of the definition that changed, if a stub stands in front of it.
    pub source: Option<(String, u32)>,
    /// Whether the old release warned of the parameter.
    pub was_deprecated: bool,
    /// What the package itself says of the parameter or the deprecation.
    pub advice: Option<String>,
}

impl Difference {
    pub(super) fn new(rule: &Declaration, impact: Impact, template: &str) -> Self {
        Self {
            rule: rule.id,
            impact,
            is_implied: false,
            renamed_to: None,
            parameter: None,
            texts: Pair::default(),
            template: template.to_owned(),
            source: None,
            was_deprecated: false,
            advice: None,
        }
    }

    pub(super) fn of(self, parameter: &str) -> Self {
        Self { parameter: Some(parameter.to_owned()), ..self }
    }

    pub(super) fn advising(self, deprecation: &Deprecation) -> Self {
        Self { advice: deprecation.advice.as_deref().map(str::to_owned), ..self }
    }

    pub(super) fn between(self, texts: Pair<&str>) -> Self {
        Self { texts: cut::pair(texts, LONGEST_TEXT).map(Some), ..self }
    }

    /// As [`Difference::between`], with both texts at the end of the message.
    pub(super) fn showing(self, texts: Pair<&str>) -> Self {
        let shown = cut::pair(texts, LONGEST_TEXT);
        Self {
            template: format!("{}: {} → {}", self.template, code(&shown.old), code(&shown.new)),
            ..self.between(texts)
        }
    }
}
