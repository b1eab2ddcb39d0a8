//! The names that code uses: those that a function returns, and the imports that a package needs.

use ruff_python_ast::{Expr, Stmt, StmtFunctionDef};

use super::namespace::statements;
use super::reader::SymbolReader;
use super::symbols::{Definition, Reference};
use crate::python::semantic::{BindingKind, ScopeId};

/// A function that names more types than this hands out no class in particular.
const MOST_RETURNED: usize = 16;

impl<'a> SymbolReader<'a> {
    /// Notes the names in the return type of the function just read, or else those that it calls
    /// to make its result.
    pub fn note_returned(&mut self, node: &'a StmtFunctionDef) {
        if node.name.starts_with('_') && !node.name.ends_with("__") {
            return;
        }
        let mut targets = Vec::new();
        match &node.returns {
            Some(annotation) => self.types_in(annotation, &mut targets),
            None => {
                for statement in statements(&node.body).filter_map(Stmt::as_return_stmt) {
                    if let Some(Expr::Call(call)) = statement.value.as_deref() {
                        targets.extend(self.reference_of(&call.func));
                    }
                }
            }
        }
        targets.truncate(MOST_RETURNED);
        if let Some(symbol) = self.scope().get_mut(node.name.as_str())
            && let Definition::Function(function) = &mut symbol.definition
        {
            function.returned = targets;
        }
    }

    fn types_in(&self, annotation: &'a Expr, targets: &mut Vec<Reference>) {
        match annotation {
            Expr::Subscript(generic) => {
                if self.index.last_name(&generic.value) != Some("Literal") {
                    self.types_in(&generic.value, targets);
                    self.types_in(&generic.slice, targets);
                }
            }
            Expr::BinOp(union) => {
                self.types_in(&union.left, targets);
                self.types_in(&union.right, targets);
            }
            Expr::Tuple(tuple) => {
                for item in &tuple.elts {
                    self.types_in(item, targets);
                }
            }
            Expr::StringLiteral(quoted) => {
                let names = quoted.value.to_str().split(['[', ']', ',', '|', ' ']);
                let names = names.filter(|name| !name.is_empty()).take(MOST_RETURNED);
                targets.extend(
                    names.filter_map(|it| self.reference_to(&self.index.resolve_text(it)?)),
                );
            }
            _ => targets.extend(self.reference_of(annotation)),
        }
    }

    /// Notes which imports of an `__init__.py` its own code uses.
    pub fn note_used_imports(&mut self) {
        if !self.source.name.is_package {
            return;
        }
        let index = self.index;
        let mut offered = Vec::new();
        for &id in &index.scope(ScopeId::MODULE).definitions {
            let (binding, symbols) = (index.get(id), &self.module.names);
            let BindingKind::Import(alias) = binding.kind else { continue };
            // `name as name` marks an export.
            if alias.asname.as_deref() == Some(alias.name.as_str()) {
                offered.push(binding.name);
            } else if index.is_read(id)
                && symbols
                    .get(binding.name)
                    .is_some_and(|it| matches!(it.definition, Definition::Import(_)))
            {
                self.module.used_imports.insert(binding.name.into());
            }
        }
        offered.into_iter().for_each(|name| _ = self.module.used_imports.remove(name));
    }
}
