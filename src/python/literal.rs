//! What the spelling of a value says of it, and the tests that functions make of their arguments.

use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_ast::{Expr, Number};

use super::fingerprint::fingerprint;
use super::stdlib::KnownClass;

/// A value of a built-in class.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Literal {
    /// `None` stands for its own class.
    pub class: &'static str,
    /// As in `Expression::meaning`, if the value is a constant.
    pub meaning: Option<u64>,
    pub is_true: Option<bool>,
}

impl Literal {
    pub(super) fn of(expr: &Expr) -> Option<Self> {
        let (class, is_true) = match expr {
            Expr::NoneLiteral(_) => ("None", Some(false)),
            Expr::BooleanLiteral(it) => ("bool", Some(it.value)),
            Expr::StringLiteral(it) => ("str", Some(!it.value.is_empty())),
            Expr::BytesLiteral(it) => ("bytes", Some(!it.value.is_empty())),
            Expr::NumberLiteral(it) => match &it.value {
                Number::Int(number) => ("int", Some(*number != 0)),
                Number::Float(number) => ("float", Some(*number != 0.0)),
                Number::Complex { .. } => ("complex", None),
            },
            Expr::FString(_) => ("str", None),
            Expr::List(it) => ("list", Some(!it.is_empty())),
            Expr::Tuple(it) => ("tuple", Some(!it.is_empty())),
            Expr::Dict(it) => ("dict", Some(!it.is_empty())),
            Expr::ListComp(_) => ("list", None),
            Expr::Slice(_) => ("slice", None),
            Expr::DictComp(_) => ("dict", None),
            Expr::Set(_) | Expr::SetComp(_) => ("set", None),
            _ => return None,
        };
        let meaning = expr.is_literal_expr().then(|| fingerprint(ComparableExpr::from(expr)));
        Some(Self { class, meaning, is_true })
    }

    /// What `Literal[…]` of it has as a type.
    pub fn as_type(self) -> Option<u64> {
        self.meaning.map(literal_type)
    }

    pub fn is_none(self) -> bool {
        self.class == "None"
    }

    /// Whether its class has a class of this name among its ancestors.
    pub fn is_instance(self, class: &str) -> bool {
        KnownClass::named(self.class).is_some_and(|own| own.ancestors().any(|it| it == class))
    }
}

pub(super) fn literal_type(meaning: u64) -> u64 {
    fingerprint(("Literal", meaning))
}

/// What an `if` asks of one argument.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ArgumentTest {
    /// That it is passed, or is not the sentinel that stands for its absence.
    Given,
    Truthy,
    NotNone,
    None,
    /// That it is one of these constants, by their meanings.
    Among(Box<[u64]>),
    NotAmong(Box<[u64]>),
    InstanceOf(Box<[Box<str>]>),
}

impl ArgumentTest {
    /// Whether an argument that is passed meets it. `None` if its spelling doesn't tell.
    pub fn is_met_by(&self, argument: Option<Literal>) -> Option<bool> {
        match self {
            Self::Given => Some(true),
            Self::Truthy => argument?.is_true,
            Self::NotNone => Some(!argument?.is_none()),
            Self::None => Some(argument?.is_none()),
            Self::Among(values) => Some(values.contains(&argument?.meaning?)),
            Self::NotAmong(values) => Some(!values.contains(&argument?.meaning?)),
            Self::InstanceOf(classes) => {
                let argument = argument?;
                let is_met = classes.iter().any(|class| argument.is_instance(class));
                // A name may stand for several classes, or for an abstract one.
                (is_met || classes.iter().all(|it| KnownClass::named(it).is_some()))
                    .then_some(is_met)
            }
        }
    }

    /// Whether an argument is passed in order to meet it, as a flag or an option is.
    pub fn asks_for_any_value(&self) -> bool {
        matches!(self, Self::Given | Self::Truthy | Self::NotNone)
    }
}
