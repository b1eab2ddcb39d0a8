//! Calls, and what their arguments are.

use ruff_python_ast::name::Name;
use ruff_python_ast::{Expr, ExprCall, Keyword};
use ruff_text_size::{Ranged, TextSize};

use super::reader::OperationReader;
use super::values::Value;
use super::{Action, Argument, Call};
use crate::python::literal::Literal;

impl OperationReader<'_> {
    pub fn call(&mut self, call: &ExprCall) -> Value {
        if let Some(value) = self.builtin_call(call) {
            return value;
        }
        let before = self.next_operation();
        let callee = self.value(&call.func);
        if let Some(value) = self.library_call(call, callee) {
            return value;
        }
        // The method of a receiver of unknown type has no value, but its call says much of it.
        let unknown_method = (before..self.next_operation()).last().filter(|&last| {
            matches!((self.action(Value::Operation(last)), &*call.func),
                (Some(Action::Attribute { owner: None, name, .. }), Expr::Attribute(method))
                    if **name == *method.attr.as_str())
        });
        let (given, last) = self.arguments(&call.arguments.args, &call.arguments.keywords);
        let mut result = Value::Unknown;
        if let Some(id) = callee.operation().or(unknown_method) {
            let made =
                self.emit(Action::Call(Call { callee: id, ..given }), name_start(&call.func));
            self.last_call = call.end();
            result = callee.operation().map_or(result, |_| Value::Operation(made));
        }
        self.version_call(call, callee, last).unwrap_or(result)
    }

    /// The built-in functions that read, set or ask for an attribute.
    fn builtin_call(&mut self, call: &ExprCall) -> Option<Value> {
        Some(match (self.builtin(&call.func)?, &*call.arguments.args) {
            ("super", []) => self.implicit_super(call.start()),
            ("super", [class, _]) => self.explicit_super(class),
            ("getattr", [spelled, Expr::StringLiteral(name)]) => {
                let owner = self.value(spelled);
                self.attribute(owner, Some(spelled), &Name::new(name.value.to_str()), name.start())
            }
            ("hasattr", [owner, name]) => self.probe(owner, name, None),
            ("getattr", [owner, name, default]) => self.probe(owner, name, Some(default)),
            ("setattr", [owner, Expr::StringLiteral(name), value]) => {
                let (owner, value) = (self.value(owner), self.value(value));
                self.set_attribute(owner, &Name::new(name.value.to_str()), value);
                Value::Unset
            }
            _ => return None,
        })
    }

    /// A call without its callee, and the value of its last positional argument.
    /// The keys of `**{"a": 1}` are keywords too.
    pub fn arguments(&mut self, positional: &[Expr], keywords: &[Keyword]) -> (Call, Value) {
        let (mut call, mut last) = (Call::default(), Value::Unknown);
        for expr in positional {
            last = self.value(expr);
            call.has_star |= expr.is_starred_expr();
            call.positional.extend((!expr.is_starred_expr()).then(|| self.argument(expr, last)));
        }
        for keyword in keywords {
            let value = self.value(&keyword.value);
            match (&keyword.arg, &keyword.value) {
                (Some(name), expr) => {
                    call.keywords.push((name.as_str().into(), self.argument(expr, value)))
                }
                (None, Expr::Dict(dict)) => {
                    for item in &dict.items {
                        let given = self.argument(&item.value, Value::Unknown);
                        match item.key.as_ref().and_then(Expr::as_string_literal_expr) {
                            Some(name) => call.keywords.push((name.value.to_str().into(), given)),
                            None => call.has_double_star = true,
                        }
                    }
                }
                (None, _) => call.has_double_star = true,
            }
        }
        (call, last)
    }

    pub fn argument(&self, expr: &Expr, value: Value) -> Argument {
        // What a variable holds may have been filled since, and `None` only holds a place.
        let held = || {
            let literal = Literal::of(self.index.local_value_of(expr.as_name_expr()?)?)?;
            (!literal.is_none()).then_some(Literal { meaning: None, is_true: None, ..literal })
        };
        Argument { literal: Literal::of(expr).or_else(held), operation: value.operation() }
    }
}

/// Where the last name of a callee starts. In a chain of many lines, Python blames that line too.
pub fn name_start(callee: &Expr) -> TextSize {
    match callee {
        Expr::Attribute(attribute) => attribute.attr.start(),
        _ => callee.start(),
    }
}
