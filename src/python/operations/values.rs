//! What each binding of the semantic index holds.

use ruff_python_ast::{ExprName, HasNodeIndex};

use super::reader::OperationReader;
use super::{Action, OperationId};
use crate::python::semantic::{BindingId, BindingKind};

/// A name that may have more bindings than this holds no one value.
const MOST_BINDINGS: usize = 128;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Value {
    Unknown,
    /// `None`, or not yet bound. Code that uses such a name expects its other value.
    Unset,
    /// A literal, a built-in or a local function, which no package has a part in.
    Plain,
    Operation(OperationId),
    /// A collection whose items, or a dictionary whose values, are what this operation gives.
    Holding {
        item: OperationId,
        is_mapping: bool,
    },
    /// The result of a test, as an index into the reader's conditions.
    Condition(usize),
    /// An index into the reader's versions, and how many leading numbers were taken from it.
    Version {
        subject: usize,
        parts: Option<usize>,
    },
}

impl Value {
    /// It depends on a version or a feature, in a way that isn't understood.
    pub const FEATURE: Self = Self::Condition(0);

    pub fn operation(self) -> Option<OperationId> {
        match self {
            Self::Operation(operation) => Some(operation),
            _ => None,
        }
    }
}

/// Whether it gives a value that the code works with, and not a module, class or function.
fn is_instance(action: &Action) -> bool {
    matches!(action, Action::Either(..))
        || (action.operand().is_some() && !matches!(action, Action::Attribute { .. }))
}

impl OperationReader<'_> {
    pub fn bind(&mut self, node: &impl HasNodeIndex, value: Value) {
        if let Some(id) = self.index.made_by(node) {
            self.values[id.index()] = Some(value);
            self.bound.push(id);
        }
    }

    /// `None` if nothing in the module binds it.
    pub fn lookup(&mut self, name: &ExprName) -> Option<Value> {
        Some(self.held_by(self.index.binding(name)?))
    }

    pub fn held_by(&mut self, id: BindingId) -> Value {
        self.joined(id, &mut { MOST_BINDINGS })
    }

    /// A binding that the walk has not reached is unset.
    fn joined(&mut self, id: BindingId, left: &mut usize) -> Value {
        let (None, BindingKind::Either(one, other)) =
            (self.values[id.index()], self.index.get(id).kind)
        else {
            return self.values[id.index()].unwrap_or(Value::Unset);
        };
        let Some(rest) = left.checked_sub(1) else { return Value::Unknown };
        *left = rest;
        let (first, second) = (self.joined(one, left), self.joined(other, left));
        let value = self.either(first, second);
        if *left == 0 || [one, other].iter().all(|id| self.values[id.index()].is_some()) {
            self.values[id.index()] = Some(value);
        }
        value
    }

    /// The value of a name that may have either.
    pub fn either(&mut self, first: Value, second: Value) -> Value {
        match (first, second) {
            _ if first == second => first,
            (Value::Unset, other) | (other, Value::Unset) => other,
            (Value::Condition(_) | Value::Version { .. }, _)
            | (_, Value::Condition(_) | Value::Version { .. }) => Value::FEATURE,
            _ => match (self.action(first), self.action(second)) {
                (Some(Action::Import(one)), Some(Action::Import(other))) if one == other => first,
                (Some(one), Some(other)) if is_instance(one) && is_instance(other) => first
                    .operation()
                    .zip(second.operation())
                    .map_or(Value::Unknown, |(a, b)| self.join(a, b)),
                _ => Value::Unknown,
            },
        }
    }
}
