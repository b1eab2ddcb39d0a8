//! What a handler or a context manager catches.

use ruff_python_ast::{self as ast, Expr, Stmt};

use super::{BindingKind, SemanticIndex, written_name};

/// Names for tuples can stand for each other. Past this many, the rest count as any exception.
const MOST_CLASSES: usize = 64;

impl<'a> SemanticIndex<'a> {
    /// The last names of the exceptions that a handler catches.
    pub fn caught_by(&self, handler: &'a ast::ExceptHandlerExceptHandler) -> Vec<&str> {
        let mut names = Vec::new();
        match handler.type_.as_deref() {
            Some(classes) => self.add_exceptions(classes, &mut names, &mut { MOST_CLASSES }),
            None => names.push("BaseException"),
        }
        names
    }

    /// The same for the manager of a `with`, such as `suppress(ImportError)`.
    pub fn suppressed_by(&self, manager: &'a Expr) -> Vec<&str> {
        let mut names = Vec::new();
        if let Expr::Call(call) = manager
            && matches!(
                self.callee_name(manager),
                "suppress" | "raises" | "assertRaises" | "assertRaisesRegex"
            )
        {
            for classes in &call.arguments.args {
                self.add_exceptions(classes, &mut names, &mut { MOST_CLASSES });
            }
        }
        names
    }

    fn add_exceptions<'s>(
        &'s self,
        classes: &'a Expr,
        names: &mut Vec<&'s str>,
        parts: &mut usize,
    ) {
        let Some(left) = parts.checked_sub(1) else { return names.push("") };
        *parts = left;
        let binding = classes.as_name_expr().and_then(|name| self.binding(name));
        let mut kind = binding.map(|id| self.get(id).kind);
        if let Some(BindingKind::Either(first, _)) = kind {
            kind = Some(self.get(first).kind);
        }
        let inner: Vec<&'a Expr> = match (classes, kind) {
            (Expr::Tuple(tuple), _) => tuple.elts.iter().collect(),
            (Expr::Starred(starred), _) => vec![&starred.value],
            (Expr::BinOp(sum), _) => vec![&sum.left, &sum.right],
            (_, Some(BindingKind::Assignment { value: Some(value), .. }))
                if !value.is_call_expr() =>
            {
                vec![value]
            }
            _ => return names.push(self.last_name(classes).unwrap_or_default()),
        };
        inner.into_iter().for_each(|it| self.add_exceptions(it, names, parts));
    }
}

/// Whether a handler ends by raising or exiting, which leaves the failure a failure.
pub fn gives_up(handler: &[Stmt]) -> bool {
    let callee = |expr: &Expr, name: &str| {
        written_name(expr.as_call_expr().map_or(expr, |call| &call.func)) == name
    };
    match handler.last() {
        Some(Stmt::Raise(raise)) => !raise.exc.as_ref().is_some_and(|it| callee(it, "SkipTest")),
        Some(Stmt::Expr(last)) => callee(&last.value, "exit"),
        _ => false,
    }
}
