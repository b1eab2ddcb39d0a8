//! The operations of an annotation, and the value that it promises.

use ruff_python_ast::{Expr, ExprSubscript, Operator};
use ruff_text_size::Ranged;

use super::reader::OperationReader;
use super::values::Value;
use super::{Action, OperationId, Test};
use crate::python::interface::expression::{arguments, unquoted};
use crate::python::stdlib::Collection;

#[derive(Clone, Copy)]
enum Promise {
    Unknown,
    None,
    Instance(OperationId),
    /// `type[X]`.
    Class(OperationId),
    /// Instances of either class.
    Either(OperationId, OperationId),
    /// A collection of instances of this class, and whether they are a dictionary's values.
    Holding(OperationId, bool),
}

impl Promise {
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, only) | (only, Self::None) => only,
            (Self::Instance(one), Self::Instance(other)) => Self::Either(one, other),
            _ => Self::Unknown,
        }
    }
}

impl OperationReader<'_> {
    /// The value of a name that has this annotation.
    pub fn annotation(&mut self, annotation: &Expr, is_evaluated: bool) -> Value {
        let outer = self.guard;
        if !is_evaluated || self.postpones_annotations {
            self.assume(Test::TypeChecking, true);
        }
        let promise = self.promise(annotation);
        self.guard = outer;
        let mut instance = |class| self.emit(Action::InstanceOf(class), annotation.start());
        match promise {
            Promise::Instance(class) => Value::Operation(instance(class)),
            Promise::Either(one, other) => {
                let (one, other) = (instance(one), instance(other));
                self.join(one, other)
            }
            Promise::Holding(class, is_mapping) => {
                Value::Holding { item: instance(class), is_mapping }
            }
            Promise::Class(class) => Value::Operation(class),
            Promise::Unknown | Promise::None => Value::Unknown,
        }
    }

    fn promise(&mut self, expr: &Expr) -> Promise {
        match expr {
            Expr::NoneLiteral(_) => Promise::None,
            Expr::BinOp(union) if union.op == Operator::BitOr => {
                self.promise(&union.left).or(self.promise(&union.right))
            }
            Expr::StringLiteral(_) => self.quoted(expr),
            Expr::Subscript(generic) => self.generic(generic),
            Expr::List(list) => {
                for item in &list.elts {
                    self.promise(item);
                }
                Promise::Unknown
            }
            _ => {
                let class = self.value(expr);
                self.instance(class)
            }
        }
    }

    fn instance(&self, class: Value) -> Promise {
        match (class, self.last_names(class).0) {
            (_, "typing" | "typing_extensions") => Promise::Unknown,
            (Value::Operation(class), _) => Promise::Instance(class),
            _ => Promise::Unknown,
        }
    }

    fn quoted(&mut self, text: &Expr) -> Promise {
        if self.quotation.is_some() {
            return Promise::Unknown;
        }
        let Some(expr) = unquoted(text) else { return Promise::Unknown };
        let outer = self.guard;
        self.assume(Test::TypeChecking, true);
        self.quotation = Some(text.start());
        let promise = self.promise(&expr);
        (self.guard, self.quotation) = (outer, None);
        promise
    }

    fn generic(&mut self, generic: &ExprSubscript) -> Promise {
        let origin = self.value(&generic.value);
        let name = self.builtin(&generic.value).unwrap_or(self.last_name(origin)).to_owned();
        let (mut union, mut last) = (Promise::None, Promise::Unknown);
        for (index, argument) in arguments(generic).iter().enumerate() {
            if name == "Literal" || (name == "Annotated" && index > 0) {
                self.value(argument);
            } else {
                last = self.promise(argument);
                union = union.or(last);
            }
        }
        if let Promise::Instance(item) = last {
            match (Collection::named(&name), arguments(generic).len()) {
                (Some(Collection::Items), 1) => return Promise::Holding(item, false),
                (Some(Collection::Mapping), 2) => return Promise::Holding(item, true),
                _ => {}
            }
        }
        match (name.as_str(), union) {
            ("Optional" | "Union" | "Annotated" | "Final" | "ClassVar", _) => union,
            ("Type" | "type", Promise::Instance(class)) => Promise::Class(class),
            _ => self.instance(origin),
        }
    }
}
