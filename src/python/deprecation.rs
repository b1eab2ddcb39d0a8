//! The ways that code says it is deprecated.

use ruff_python_ast::{Decorator, Stmt};

use super::reader::SymbolReader;

impl SymbolReader<'_> {
    /// By a decorator such as `@deprecated`, but not one such as `@deprecate_kwarg`.
    pub fn is_marked_deprecated(&self, decorators: &[Decorator]) -> bool {
        decorators
            .iter()
            .map(|decorator| self.resolver.callee_name(&decorator.expression).to_lowercase())
            .any(|name| {
                name.contains("deprecat")
                    && !["arg", "param", "kw", "positional"].iter().any(|part| name.contains(part))
            })
    }

    /// By a warning that is always given. One under an `if` is about some use, not the whole.
    pub fn warns_of_deprecation(&self, body: &[Stmt]) -> bool {
        let calls =
            body.iter().filter_map(|statement| statement.as_expr_stmt()?.value.as_call_expr());
        let mut warnings = calls.filter(|call| self.resolver.last_name(&call.func) == Some("warn"));
        warnings.any(|call| {
            let arguments = call
                .arguments
                .args
                .iter()
                .chain(call.arguments.keywords.iter().map(|keyword| &keyword.value));
            let mut categories = arguments.map(|argument| self.resolver.callee_name(argument));
            categories.any(|name| {
                name.contains("Deprecat")
                    || name == "FutureWarning"
                    || name.starts_with("RemovedIn")
            })
        })
    }
}
