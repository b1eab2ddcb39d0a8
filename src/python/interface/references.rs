//! The names that code uses: those that a function returns, and the imports that a package needs.

use foldhash::HashSet;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, Stmt, StmtFunctionDef};

use super::namespace::statements;
use super::reader::SymbolReader;
use super::symbols::Definition;
use crate::python::resolver::Target;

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
                        targets.extend(self.resolver.resolve_dotted(&call.func));
                    }
                }
            }
        }
        let targets = targets.into_iter().take(MOST_RETURNED);
        let returned = targets.filter_map(|target| self.resolver.reference(target)).collect();
        if let Some(symbol) = self.scope().get_mut(node.name.as_str())
            && let Definition::Function(function) = &mut symbol.definition
        {
            function.returned = returned;
        }
    }

    fn types_in(&mut self, annotation: &'a Expr, targets: &mut Vec<Target>) {
        match annotation {
            Expr::Subscript(generic) => {
                if self.resolver.last_name(&generic.value) != Some("Literal") {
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
                for dotted in names.filter(|name| !name.is_empty()) {
                    let mut parts = dotted.split('.');
                    let first = self.resolver.name(parts.next().unwrap_or_default());
                    targets.push(
                        parts.fold(first, |owner, name| self.resolver.attribute(owner, name)),
                    );
                }
            }
            _ => targets.extend(self.resolver.resolve_dotted(annotation)),
        }
    }

    /// Notes which imports of an `__init__.py` its own code uses.
    pub fn note_used_imports(&mut self) {
        if !self.source.name.is_package {
            return;
        }
        let mut uses = Uses::default();
        uses.visit_body(self.source.body);
        for (name, symbol) in &self.module.names {
            if matches!(symbol.definition, Definition::Import(_))
                && uses.read.contains(&**name)
                && !uses.offered.contains(&**name)
            {
                self.module.used_imports.insert(name.clone());
            }
        }
    }
}

#[derive(Default)]
struct Uses<'a> {
    read: HashSet<&'a str>,
    /// The names imported as `name as name`, which marks an export.
    offered: HashSet<&'a str>,
}

impl<'a> Visitor<'a> for Uses<'a> {
    fn visit_alias(&mut self, alias: &'a ruff_python_ast::Alias) {
        if alias.asname.as_deref() == Some(alias.name.as_str()) {
            self.offered.insert(&alias.name);
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(name) if name.ctx.is_load() => {
                self.read.insert(&name.id);
            }
            _ => visitor::walk_expr(self, expr),
        }
    }
}
