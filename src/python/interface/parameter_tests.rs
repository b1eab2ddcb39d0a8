//! Which arguments decide whether a statement of a function runs.

use ruff_python_ast::{CmpOp, Expr};

use super::argument_tests::Tested;
use super::deprecation::words;

/// A test that involves more parameters than this is about none of them.
const PARAMETERS_TESTED: usize = 8;

/// When a statement of a function runs.
#[derive(Clone, Default)]
pub struct Condition<'a> {
    pub is_conditional: bool,
    /// The parameters that decide it.
    pub parameters: Vec<&'a str>,
    /// What some of them are known to meet.
    pub tests: Vec<Tested<'a>>,
    /// Whether it takes more than that an argument is passed.
    pub is_partial: bool,
    /// Whether it asks what an argument has or does.
    pub is_indirect: bool,
}

impl<'a> Condition<'a> {
    pub fn within(
        &self,
        mut parameters: Vec<&'a str>,
        tests: Vec<Tested<'a>>,
        is_partial: bool,
    ) -> Self {
        let room = PARAMETERS_TESTED.saturating_sub(self.tests.len());
        let tests = self.tests.iter().cloned().chain(tests.into_iter().take(room)).collect();
        parameters.extend(&self.parameters);
        parameters.sort_unstable();
        parameters.dedup();
        if parameters.len() > PARAMETERS_TESTED {
            parameters.clear();
        }
        Self {
            is_conditional: true,
            parameters,
            tests,
            is_partial: is_partial || self.is_partial,
            ..*self
        }
    }

    /// The parameters that a warning with this message is about.
    pub fn subjects(&self, message: &str) -> Vec<Box<str>> {
        let tested = self.parameters.iter().copied();
        let named: Vec<_> =
            tested.clone().filter(|name| words(message).any(|word| word == *name)).collect();
        let is_plain = !self.is_indirect && (self.parameters.len() == 1 || !self.is_partial);
        let subjects = if named.is_empty() && is_plain { tested.collect() } else { named };
        subjects.into_iter().map(Box::from).collect()
    }
}

/// Whether the test only asks if an argument was passed.
pub fn is_given(test: &Expr) -> bool {
    match test {
        Expr::Name(_) => true,
        Expr::BoolOp(any) => any.op.is_or() && any.values.iter().all(is_given),
        Expr::Compare(compare) => match compare.ops[..] {
            [CmpOp::IsNot | CmpOp::NotEq] => compare.left.is_name_expr(),
            [CmpOp::In] => compare.left.is_string_literal_expr(),
            _ => false,
        },
        _ => false,
    }
}

/// Whether the test is of a value itself, and not of what it has or does.
pub fn is_direct(test: &Expr) -> bool {
    match test {
        Expr::Name(_) => true,
        Expr::UnaryOp(negation) => is_direct(&negation.operand),
        Expr::BoolOp(all) => all.values.iter().all(is_direct),
        Expr::Compare(compare) => compare.left.is_name_expr() || is_given(test),
        Expr::Call(call) => call
            .func
            .as_name_expr()
            .is_some_and(|name| matches!(&*name.id, "isinstance" | "callable")),
        _ => false,
    }
}

pub fn is_omitted(test: &Expr) -> bool {
    test.as_compare_expr().is_some_and(|compare| compare.ops[..] == [CmpOp::Is])
}
