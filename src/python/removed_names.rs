//! The standard names that a module always uses on import, and that a later Python 3 removed.

use foldhash::HashSet;
use ruff_python_ast::visitor::{Visitor, walk_stmt};
use ruff_python_ast::{Expr, ExprContext, Stmt};
use ruff_text_size::Ranged;

use super::semantic::{Runs, SemanticIndex};
use super::stdlib;
use super::syntax::parsed::{blocks, is_import};
use super::syntax::sure::{walk_header, walk_sure_parts};

/// A name in a module, such as `ast.Str`, or a module in a package, such as `tkinter.tix`.
#[derive(Debug, Clone)]
pub struct RemovedName {
    pub dotted: String,
    /// The minor version of Python 3 that removed it.
    pub since: u8,
    pub line: u32,
}

impl SemanticIndex<'_> {
    pub(in crate::python) fn removed_names(&self) -> Vec<RemovedName> {
        let mut reader = RemovedNames {
            index: self,
            found: Vec::new(),
            is_in_annotation: false,
            seen: HashSet::default(),
        };
        reader.visit_body(self.source.body);
        reader.found
    }
}

struct RemovedNames<'i, 'a> {
    index: &'i SemanticIndex<'a>,
    found: Vec<RemovedName>,
    is_in_annotation: bool,
    /// Generated code repeats a few annotations very many times.
    seen: HashSet<&'a str>,
}

impl RemovedNames<'_, '_> {
    fn note(&mut self, dotted: &str, node: &impl Ranged) {
        let Some((module, name)) = dotted.rsplit_once('.') else { return };
        if let Some(since) = stdlib::name_removed_in(module, name)
            && !(self.is_in_annotation && since >= stdlib::LAZY_ANNOTATIONS)
        {
            let line = self.index.source.line(node);
            self.found.push(RemovedName { dotted: dotted.to_owned(), since, line });
        }
    }
}

impl<'a> Visitor<'a> for RemovedNames<'_, 'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let guard = self.index.guard(statement);
        let is_caught = if is_import(statement) {
            guard.catches_import_errors
        } else {
            guard.catches_other_errors
        };
        match statement {
            _ if guard.runs != Runs::Always => {}
            _ if is_caught => blocks(statement).for_each(|body| self.visit_body(body)),
            Stmt::Import(import) if !import.is_lazy => {
                import.names.iter().for_each(|it| self.note(&it.name, it));
            }
            Stmt::ImportFrom(import) if import.level == 0 && !import.is_lazy => {
                let module = import.module.as_deref().unwrap_or_default();
                self.note(module, import);
                for alias in import.names.iter().filter(|it| stdlib::may_be_removed(&it.name)) {
                    self.note(&format!("{module}.{}", alias.name), alias);
                }
            }
            Stmt::FunctionDef(_) => walk_header(self, statement),
            // Only the first test is sure to run, and a handler's classes only after an error.
            Stmt::If(choice) => {
                self.visit_expr(&choice.test);
                blocks(statement).for_each(|body| self.visit_body(body));
            }
            Stmt::Try(_) | Stmt::Match(_) | Stmt::TypeAlias(_) | Stmt::Assert(_) => {
                blocks(statement).for_each(|body| self.visit_body(body));
            }
            _ => walk_stmt(self, statement),
        }
    }

    fn visit_annotation(&mut self, annotation: &'a Expr) {
        if !self.index.postpones_annotations
            && self.seen.insert(self.index.source.text_of(annotation))
        {
            self.is_in_annotation = true;
            self.visit_expr(annotation);
            self.is_in_annotation = false;
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Attribute(it)
                if it.ctx == ExprContext::Load && stdlib::may_be_removed(&it.attr) =>
            {
                if let Some(name) = self.index.resolve(expr)
                    && name.is_certain
                    && !name.is_builtin()
                {
                    self.note(name.as_str(), expr);
                }
            }
            _ => {}
        }
        walk_sure_parts(self, expr);
    }
}
