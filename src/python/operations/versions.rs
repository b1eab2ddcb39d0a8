//! The ways that code reads a version and compares it.

use pep440_rs::Operator;
use ruff_python_ast::{CmpOp, Expr, ExprCall};

use super::conditions::Condition;
use super::reader::OperationReader;
use super::values::Value;
use super::{Action, Test, VersionOf};
use crate::python::semantic::{mirrored, number, written_name};

/// These give a version in another form that sorts the same way.
const CONVERSIONS: [&str; 10] = [
    "Version",
    "parse",
    "parse_version",
    "LooseVersion",
    "StrictVersion",
    "tuple",
    "list",
    "map",
    "int",
    "str",
];

/// How many numbers a version's tuple is taken to have.
const TUPLE_LENGTH: usize = 3;

impl OperationReader<'_> {
    /// Whether it is an operation that reads a module's version.
    pub fn is_version(&self, value: Value) -> bool {
        let (name, is_of_module) = match self.action(value) {
            Some(Action::ImportFrom { name, .. }) => (name.as_str(), true),
            Some(Action::Attribute { owner: Some(owner), name, .. }) => {
                (&**name, matches!(self.action(Value::Operation(*owner)), Some(Action::Import(_))))
            }
            _ => return false,
        };
        match name {
            "__version__" | "__version_info__" | "__version_tuple__" => true,
            "VERSION" | "version_info" | "version_tuple" => is_of_module,
            _ => false,
        }
    }

    fn version(&mut self, value: Value) -> Option<(usize, Option<usize>)> {
        let subject = match value {
            Value::Version { subject, parts } => return Some((subject, parts)),
            _ if !self.is_version(value) => return None,
            _ if self.last_names(value) == ("sys", "version_info") => VersionOf::Python,
            _ => VersionOf::Operation(value.operation()?),
        };
        self.versions.push(subject);
        Some((self.versions.len() - 1, None))
    }

    pub fn version_attribute(&mut self, owner: Value, name: &str) -> Option<Value> {
        let (subject, parts) = self.version(owner)?;
        Some(match name {
            "major" => Value::Version { subject, parts: Some(1) },
            // The methods stand for the version until they are called.
            "release" | "base_version" | "split" | "startswith" => {
                Value::Version { subject, parts }
            }
            _ => Value::FEATURE,
        })
    }

    pub fn version_slice(&mut self, owner: Value, slice: &Expr) -> Option<Value> {
        let (subject, _) = self.version(owner)?;
        let parts = match slice {
            Expr::Slice(slice)
                if slice.step.is_none()
                    && slice.lower.as_deref().is_none_or(|lower| number(lower) == Some(0)) =>
            {
                slice.upper.as_deref().and_then(number).map(|count| count as usize)
            }
            _ => (number(slice) == Some(0)).then_some(1),
        };
        Some(if parts.is_some() { Value::Version { subject, parts } } else { Value::FEATURE })
    }

    /// The value of a call that fetches, converts or tests a version.
    pub fn version_call(&mut self, call: &ExprCall, callee: Value, last: Value) -> Option<Value> {
        let text = call.arguments.args.first().and_then(Expr::as_string_literal_expr);
        let text = text.map(|text| text.value.to_str());
        if let Value::Version { subject, parts } = callee {
            return Some(match (written_name(&call.func), text) {
                ("split", Some(".")) => callee,
                ("startswith", Some(start)) if parts.is_none() && is_release(start) => {
                    let subject = self.versions[subject].clone();
                    let version = start.trim_end_matches('.').to_owned();
                    let test = Test::Version { subject, operator: Operator::EqualStar, version };
                    self.keep(Condition::of(test))
                }
                _ => Value::FEATURE,
            });
        }
        if let Some(name) = text
            && let ("metadata" | "importlib_metadata", "version") = self.last_names(callee)
        {
            self.versions.push(VersionOf::Distribution(name.to_owned()));
            return Some(Value::Version { subject: self.versions.len() - 1, parts: None });
        }
        let (subject, parts) = self.version(last)?;
        let names = [self.last_name(callee), written_name(&call.func)];
        let converts = names.iter().any(|name| CONVERSIONS.contains(name));
        converts.then_some(Value::Version { subject, parts })
    }

    pub fn version_test(
        &mut self,
        left: (&Expr, Value),
        operator: CmpOp,
        right: (&Expr, Value),
    ) -> Option<Test> {
        let ((subject, parts), operator, literal) = match self.version(left.1) {
            Some(version) => (version, operator, right.0),
            None => (self.version(right.1)?, mirrored(operator), left.0),
        };
        let (operator, version) = requirement(operator, literal, parts)?;
        Some(Test::Version { subject: self.versions[subject].clone(), operator, version })
    }
}

/// What a comparison of a version's first `parts` numbers requires of the whole version.
fn requirement(
    operator: CmpOp,
    literal: &Expr,
    parts: Option<usize>,
) -> Option<(Operator, String)> {
    let plain = match operator {
        CmpOp::Eq => Operator::Equal,
        CmpOp::NotEq => Operator::NotEqual,
        CmpOp::Lt => Operator::LessThan,
        CmpOp::LtE => Operator::LessThanEqual,
        CmpOp::Gt => Operator::GreaterThan,
        CmpOp::GtE => Operator::GreaterThanEqual,
        _ => return None,
    };
    let mut numbers: Vec<u32> = match literal {
        Expr::Call(call) if CONVERSIONS.contains(&written_name(&call.func)) => {
            let [literal] = &*call.arguments.args else { return None };
            return requirement(operator, literal, parts);
        }
        Expr::StringLiteral(text) => match parts {
            None => return Some((plain, text.value.to_str().to_owned())),
            Some(1) => vec![text.value.to_str().parse().ok()?],
            Some(_) => return None,
        },
        Expr::Tuple(tuple) => tuple.elts.iter().map(number).collect::<Option<_>>()?,
        Expr::List(list) => list.elts.iter().map(number).collect::<Option<_>>()?,
        _ if parts == Some(1) => vec![number(literal)?],
        _ => return None,
    };
    let length = parts.unwrap_or(TUPLE_LENGTH);
    let operator = match operator {
        _ if numbers.is_empty() || numbers.len() > length => return None,
        CmpOp::Lt | CmpOp::GtE => plain,
        // A longer tuple is greater than one that it starts with.
        CmpOp::Gt if numbers.len() < length => Operator::GreaterThanEqual,
        CmpOp::LtE if numbers.len() < length => Operator::LessThan,
        _ if numbers.len() < length => return None,
        CmpOp::Eq => Operator::EqualStar,
        CmpOp::NotEq => Operator::NotEqualStar,
        _ => {
            let last = numbers.last_mut()?;
            *last = last.checked_add(1)?;
            if operator == CmpOp::Gt { Operator::GreaterThanEqual } else { Operator::LessThan }
        }
    };
    Some((operator, numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(".")))
}

fn is_release(text: &str) -> bool {
    text.trim_end_matches('.').split('.').all(|part| part.parse::<u32>().is_ok())
}
