//! The parts of a statement or an expression that are sure to be evaluated when it is.

use ruff_python_ast::visitor::{Visitor, walk_expr};
use ruff_python_ast::{self as ast, Expr, Stmt};

/// Of a `def` or a `class`: its decorators, defaults, annotations and bases.
pub fn walk_header<'a>(visitor: &mut impl Visitor<'a>, statement: &'a Stmt) {
    match statement {
        Stmt::FunctionDef(function) => {
            function.decorator_list.iter().for_each(|it| visitor.visit_decorator(it));
            visitor.visit_parameters(&function.parameters);
            function.returns.iter().for_each(|it| visitor.visit_annotation(it));
        }
        Stmt::ClassDef(class) => {
            class.decorator_list.iter().for_each(|it| visitor.visit_decorator(it));
            class.arguments.iter().for_each(|it| visitor.visit_arguments(it));
        }
        _ => {}
    }
}

pub fn walk_sure_parts<'a>(visitor: &mut impl Visitor<'a>, expr: &'a Expr) {
    match expr {
        Expr::If(choice) => visitor.visit_expr(&choice.test),
        Expr::BoolOp(operation) => visitor.visit_expr(&operation.values[0]),
        Expr::Lambda(_) => {}
        Expr::Generator(ast::ExprGenerator { generators, .. })
        | Expr::ListComp(ast::ExprListComp { generators, .. })
        | Expr::SetComp(ast::ExprSetComp { generators, .. })
        | Expr::DictComp(ast::ExprDictComp { generators, .. }) => {
            generators.iter().take(1).for_each(|first| visitor.visit_expr(&first.iter));
        }
        _ => walk_expr(visitor, expr),
    }
}
