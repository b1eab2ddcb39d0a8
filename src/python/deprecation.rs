//! The ways that code says it is deprecated.

use ruff_python_ast::{Decorator, Stmt};

use super::message::{Assigned, note_assignment};
use super::reader::SymbolReader;
use super::symbols::Deprecation;

impl SymbolReader<'_> {
    /// By a decorator such as `@deprecated`, but not one such as `@deprecate_kwarg`.
    pub fn deprecating_decorator(&self, decorators: &[Decorator]) -> Option<Deprecation> {
        let found = decorators.iter().find(|decorator| {
            let name = self.resolver.callee_name(&decorator.expression).to_lowercase();
            name.contains("deprecat")
                && !["arg", "param", "kw", "positional"].iter().any(|part| name.contains(part))
        });
        found.map(|decorator| Deprecation {
            line: self.source.line(decorator),
            advice: self.message(&decorator.expression, &Assigned::default()),
        })
    }

    /// By a warning that is always given. One under an `if` is about some use, not the whole.
    pub fn deprecation_warning(&self, body: &[Stmt]) -> Option<Deprecation> {
        let calls =
            body.iter().filter_map(|statement| statement.as_expr_stmt()?.value.as_call_expr());
        let mut warnings = calls.filter(|call| self.resolver.last_name(&call.func) == Some("warn"));
        let found = warnings.find(|call| {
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
        });
        let call = found?;
        let mut locals = Assigned::default();
        for statement in body {
            note_assignment(&mut locals, statement);
        }
        let text = call.arguments.find_argument_value("message", 0);
        let advice = text.and_then(|text| self.message(text, &locals));
        Some(Deprecation { line: self.source.line(call), advice })
    }
}
