//! What the outcome of a test says about features and versions.

use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::{CmpOp, Expr, ExprBoolOp, ExprCompare};

use super::Test;
use super::reader::{OperationReader, Owner};
use super::values::Value;
use crate::limits::TESTS_COMBINED;
use crate::python::semantic::{Reason, ScopeId};

/// The tests that are known to hold, or not to, after each outcome. Ordinary control flow has none.
#[derive(Clone, Default)]
pub struct Condition {
    pub if_true: Vec<(Test, bool)>,
    pub if_false: Vec<(Test, bool)>,
}

impl Condition {
    pub fn of(test: Test) -> Self {
        Self { if_true: vec![(test.clone(), true)], if_false: vec![(test, false)] }
    }

    pub fn unknown() -> Self {
        Self { if_true: vec![(Test::Unknown, true)], if_false: vec![(Test::Unknown, true)] }
    }

    fn is_ordinary(&self) -> bool {
        self.if_true.is_empty() && self.if_false.is_empty()
    }

    fn negated_if(self, negate: bool) -> Self {
        if negate { Self { if_true: self.if_false, if_false: self.if_true } } else { self }
    }

    fn and(mut self, other: Self) -> Self {
        if self.is_ordinary() && other.is_ordinary() {
            return self;
        }
        self.if_true.extend(other.if_true);
        if self.if_true.len() > TESTS_COMBINED {
            return Self::unknown();
        }
        // Either part may be the one that failed.
        Self { if_true: self.if_true, ..Self::unknown() }
    }
}

impl OperationReader<'_> {
    pub fn assume_all(&mut self, tests: &[(Test, bool)]) {
        for (test, holds) in tests {
            self.assume(test.clone(), *holds);
        }
    }

    /// Reads the operations of a test, and tells what it decides.
    pub fn condition(&mut self, test: &Expr) -> Condition {
        let (before, features) = (self.reads(), self.features_read);
        let decision = if test.is_bool_op_expr() || test.is_unary_op_expr() {
            None
        } else {
            self.index.decide(test)
        };
        let understood = match (test, decision.map(|it| (it.reason, it.holds))) {
            // The user's own file may well be run as a script.
            (_, Some((Reason::Script, _))) => return Condition::default(),
            (_, Some((Reason::Typing, holds))) => {
                self.value(test);
                return Condition::of(Test::TypeChecking).negated_if(holds);
            }
            (Expr::BooleanLiteral(_), Some((_, holds))) => {
                return Condition { if_true: Vec::new(), ..Condition::unknown() }
                    .negated_if(!holds);
            }
            (Expr::UnaryOp(not), _) if not.op.is_not() => {
                return self.condition(&not.operand).negated_if(true);
            }
            (Expr::BoolOp(operation), _) => return self.combination(operation),
            (Expr::Compare(compare), _)
                if let ([operator @ (CmpOp::In | CmpOp::NotIn)], [Expr::Call(call)]) =
                    (&*compare.ops, &*compare.comparators)
                    && let (Some("dir"), [owner]) =
                        (self.builtin(&call.func), &*call.arguments.args) =>
            {
                match self.probe(owner, &compare.left, None) {
                    Value::Condition(index) => {
                        Some(self.conditions[index].clone().negated_if(*operator == CmpOp::NotIn))
                    }
                    _ => None,
                }
            }
            (Expr::Compare(compare), _) => self.comparison(compare),
            (Expr::Call(call), _)
                if self.builtin(&call.func) == Some("isinstance")
                    && let [subject, classes] = &*call.arguments.args =>
            {
                // The classes may be imported, but it is the subject that decides.
                self.value(subject);
                self.narrowed.insert(self.receiver_of(subject).key);
                let condition = self.unless_ordinary(before);
                self.value(classes);
                return condition;
            }
            _ => match self.value(test) {
                Value::Condition(index) => Some(self.conditions[index].clone()),
                _ => None,
            },
        };
        // A test of the function's own data may call on globals without asking about a feature.
        let is_of_data = || {
            self.owner == Owner::Function
                && self.features_read == features
                && self.reads_variable(test)
        };
        match understood {
            None if is_of_data() => Condition::default(),
            _ => understood.unwrap_or_else(|| self.unless_ordinary(before)),
        }
    }

    /// Whether a function's variable is an argument of a call in the test, or has a part taken.
    fn reads_variable(&self, test: &Expr) -> bool {
        let is_variable = |expr: &Expr| {
            let binding = expr
                .as_name_expr()
                .and_then(|it| self.index.binding(it))
                .map(|id| self.index.get(id));
            binding.is_some_and(|it| it.scope != ScopeId::MODULE && self.index.target(it).is_none())
        };
        any_over_expr(test, |part| match part {
            Expr::Call(call) => call.arguments.args.iter().any(is_variable),
            Expr::Subscript(it) => is_variable(&it.value),
            Expr::Attribute(it) => is_variable(&it.value),
            _ => false,
        })
    }

    /// A count that grows whenever something other than a plain local is read.
    pub fn reads(&self) -> usize {
        self.globals_read + self.features_read
    }

    /// An unknown condition, unless only a function's plain locals were read since `before`.
    pub fn unless_ordinary(&self, before: usize) -> Condition {
        if self.owner == Owner::Function && self.reads() == before {
            return Condition::default();
        }
        Condition::unknown()
    }

    fn combination(&mut self, operation: &ExprBoolOp) -> Condition {
        // `a or b` is `not (not a and not b)`.
        let is_or = operation.op.is_or();
        let outer = self.guard;
        let mut all: Option<Condition> = None;
        for operand in &operation.values {
            let next = self.condition(operand).negated_if(is_or);
            self.assume_all(&next.if_true);
            all = Some(match all {
                Some(earlier) => earlier.and(next),
                None => next,
            });
        }
        self.guard = outer;
        all.unwrap_or_default().negated_if(is_or)
    }

    fn comparison(&mut self, compare: &ExprCompare) -> Option<Condition> {
        let mut left = (&*compare.left, self.value(&compare.left));
        let mut links = Vec::new();
        for (&operator, expr) in compare.ops.iter().zip(&compare.comparators) {
            let right = (expr, self.value(expr));
            links.push(match (left.1, operator) {
                (Value::Condition(index), CmpOp::Is | CmpOp::IsNot)
                    if expr.is_none_literal_expr() =>
                {
                    Some(self.conditions[index].clone().negated_if(operator == CmpOp::Is))
                }
                _ => self.version_test(left, operator, right).map(Condition::of),
            });
            left = right;
        }
        links.into_iter().reduce(|all, next| Some(all?.and(next?)))?
    }

    /// The value of a test that is kept for later, as in `IS_NEW = pkg.VERSION >= (2,)`.
    pub fn test_as_value(&mut self, test: &Expr) -> Value {
        let before = self.features_read;
        let condition = self.condition(test);
        if self.features_read == before { Value::Unknown } else { self.keep(condition) }
    }

    pub fn keep(&mut self, condition: Condition) -> Value {
        self.conditions.push(condition);
        Value::Condition(self.conditions.len() - 1)
    }

    /// The value of `hasattr`, or of `getattr` with a default.
    pub fn probe(&mut self, owner: &Expr, name: &Expr, default: Option<&Expr>) -> Value {
        let owner = self.value(owner);
        self.value(name);
        let is_false_if_missing = match default {
            Some(Expr::BooleanLiteral(literal)) => !literal.value,
            Some(default) => self.value(default) == Value::Unset,
            None => true,
        };
        let name = name.as_string_literal_expr().map(|name| name.value.to_str());
        self.expected.extend(name.map(Box::from));
        match (owner, name) {
            (_, Some(name)) if self.field(owner, name).is_some() => Value::Unknown,
            (Value::Operation(owner), Some(name)) if is_false_if_missing => {
                self.keep(Condition::of(Test::Has { owner, name: name.into() }))
            }
            (Value::Operation(_), _) => Value::FEATURE,
            _ => Value::Unknown,
        }
    }
}
