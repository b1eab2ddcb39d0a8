//! The tests that a function makes of one argument, and the arguments that it only refuses.

use ruff_python_ast::{CmpOp, Expr, ExprCompare, Stmt, StmtFunctionDef};

use super::body_facts::Refusal;
use super::namespace::{is_name, items, statements};
use super::reader::SymbolReader;
use crate::python::literal::{ArgumentTest, Literal};
use crate::python::semantic::BindingKind;

/// A test, with the parameter or keyword that it is about. `**` stands for any further keyword.
pub type Tested<'a> = (&'a str, ArgumentTest);

impl<'a> SymbolReader<'a> {
    /// What the function raises for before it can return.
    pub fn refusals(&self, node: &'a StmtFunctionDef) -> Box<[Refusal]> {
        let mut refusals = Vec::new();
        if !node.body.iter().any(|it| it.is_if_stmt() || it.is_raise_stmt()) {
            return refusals.into();
        }
        for statement in &node.body {
            if statements(std::slice::from_ref(statement)).any(Stmt::is_return_stmt) {
                break;
            }
            let (test, last) = match statement {
                Stmt::If(branch) => (Some(&*branch.test), branch.body.last()),
                _ => (None, Some(statement)),
            };
            let Some(error) = last.and_then(|it| it.as_raise_stmt()?.exc.as_deref()) else {
                continue;
            };
            let advice = || error.as_call_expr().and_then(|call| self.advice(call));
            let Some(test) = test else {
                // This one asks a subclass for the method.
                if self.classes.is_empty() || self.index.callee_name(error) != "NotImplementedError"
                {
                    refusals.push(Refusal { argument: None, advice: advice() });
                }
                break;
            };
            let any = test.as_bool_op_expr().filter(|it| it.op.is_or());
            for test in any.map_or(std::slice::from_ref(test), |any| &any.values) {
                // Generated code checks each required argument so, and no caller writes `None`.
                let tested = self.argument_test(test, node).filter(|it| it.1 != ArgumentTest::None);
                let argument = tested.map(|(name, test)| (name.into(), test));
                refusals
                    .extend(argument.map(|it| Refusal { argument: Some(it), advice: advice() }));
            }
        }
        refusals.into()
    }

    /// Those tests of an `a and b` that are understood.
    pub fn argument_tests(&self, test: &'a Expr, node: &StmtFunctionDef) -> Vec<Tested<'a>> {
        let all = test.as_bool_op_expr().filter(|it| it.op.is_and());
        let parts = all.map_or(std::slice::from_ref(test), |all| &all.values);
        parts.iter().filter_map(|part| self.argument_test(part, node)).collect()
    }

    fn argument_test(&self, test: &'a Expr, node: &StmtFunctionDef) -> Option<Tested<'a>> {
        match test {
            _ if is_kwargs(test, node) => Some(("**", ArgumentTest::Given)),
            Expr::Compare(compare) => self.comparison(compare, node),
            Expr::Call(call) if is_name(&call.func, "isinstance") => {
                let [subject, classes] = &*call.arguments.args else { return None };
                let classes = items(classes).unwrap_or(std::slice::from_ref(classes)).iter();
                let names = classes.map(|class| self.index.last_name(class).map(Box::from));
                let test = ArgumentTest::InstanceOf(names.collect::<Option<_>>()?);
                Some((self.argument(subject, node)?.0, test))
            }
            _ => Some((self.argument(test, node)?.0, ArgumentTest::Truthy)),
        }
    }

    fn comparison(&self, compare: &'a ExprCompare, node: &StmtFunctionDef) -> Option<Tested<'a>> {
        let ([operator], [right]) = (&*compare.ops, &*compare.comparators) else { return None };
        if let (Expr::StringLiteral(key), CmpOp::In) = (&*compare.left, operator) {
            return is_kwargs(right, node).then(|| (key.value.to_str(), ArgumentTest::Given));
        }
        let (name, default) = self.argument(&compare.left, node)?;
        let constant = |value: &Expr| Literal::of(value)?.meaning;
        let constants = || items(right)?.iter().map(constant).collect::<Option<_>>();
        let is_sentinel = || {
            let is_default =
                default.map(|it| self.source.text_of(it)) == Some(self.source.text_of(right));
            is_default && Literal::of(right).is_none()
        };
        let test = match operator {
            CmpOp::Is if right.is_none_literal_expr() => ArgumentTest::None,
            CmpOp::IsNot if right.is_none_literal_expr() => ArgumentTest::NotNone,
            CmpOp::IsNot | CmpOp::NotEq if is_sentinel() => ArgumentTest::Given,
            CmpOp::Is | CmpOp::Eq => ArgumentTest::Among([constant(right)?].into()),
            CmpOp::In => ArgumentTest::Among(constants()?),
            CmpOp::NotIn => ArgumentTest::NotAmong(constants()?),
            _ => return None,
        };
        Some((name, test))
    }

    /// The parameter or keyword whose value this still is, with its default.
    fn argument(
        &self,
        value: &'a Expr,
        node: &StmtFunctionDef,
    ) -> Option<(&'a str, Option<&'a Expr>)> {
        let mut value = value;
        if let Expr::Name(name) = value {
            match self.index.get(self.index.binding(name)?).kind {
                BindingKind::Parameter(default) => return Some((&name.id, default)),
                _ => value = self.index.local_value_of(name)?,
            }
        }
        let call = value.as_call_expr()?;
        let method = call.func.as_attribute_expr().filter(|it| is_kwargs(&it.value, node))?;
        let key = call.arguments.args.first()?.as_string_literal_expr()?;
        matches!(method.attr.as_str(), "get" | "pop")
            .then(|| (key.value.to_str(), call.arguments.args.get(1)))
    }
}

fn is_kwargs(expr: &Expr, node: &StmtFunctionDef) -> bool {
    node.parameters.kwarg.as_ref().is_some_and(|kwargs| is_name(expr, &kwargs.name))
}
