//! What a module does to other modules while it is imported, in order.

use foldhash::HashSet;
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, ExceptHandler, Expr, ExprContext, Stmt};
use ruff_text_size::Ranged;

use super::unbound::{Unbound, When};
use super::{Import, Read, Step};

use crate::python::semantic::{BindingKind, Runs, ScopeId, SemanticIndex, gives_up};
use crate::python::syntax::parsed::blocks;
use crate::python::syntax::sure::{walk_header, walk_sure_parts};
use crate::python::top_level;
use crate::python::version_needs::Novelties;

pub struct Script<'i, 'a> {
    index: &'i SemanticIndex<'a>,
    pub novelties: Novelties<'i, 'a>,
    pub imports: Vec<Import>,
    pub steps: Vec<Step>,
    /// The names that annotations read too early.
    pub unbound: Vec<Unbound>,
    /// The module's own functions that it calls.
    pub called: HashSet<ScopeId>,
    /// The attributes and annotations that were read before, and can show nothing new.
    seen: HashSet<&'a str>,
    class: Option<ScopeId>,
    is_in_annotation: bool,
}

/// What the statements around a block say of it, beyond its guard.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Plain,
    /// Its errors go to a [`Step::Try`].
    Tried,
    /// It is a handler or the `else` of one, which decides whether it runs.
    Chosen,
}

impl<'i, 'a> Script<'i, 'a> {
    pub fn of(index: &'i SemanticIndex<'a>) -> Self {
        let (imports, steps, unbound, called, seen, class, is_in_annotation) = Default::default();
        let novelties = Novelties::new(index);
        let mut script = Self {
            index,
            novelties,
            imports,
            steps,
            unbound,
            called,
            seen,
            class,
            is_in_annotation,
        };
        script.block(index.source.body, Place::Plain);
        script
    }

    fn block(&mut self, body: &'a [Stmt], place: Place) {
        for statement in body {
            self.novelties.statement(statement);
            let guard = self.index.guard(statement);
            let is_sure = match place {
                Place::Plain => guard.runs == Runs::Always && !guard.catches_import_errors,
                Place::Tried => guard.runs == Runs::Always,
                Place::Chosen => guard.runs <= Runs::Maybe,
            };
            if guard.runs == Runs::Always && !guard.is_assumed && !guard.catches_other_errors {
                self.reads(statement);
            }
            let inner = if place == Place::Tried { place } else { Place::Plain };
            match statement {
                Stmt::Import(_) | Stmt::ImportFrom(_) => self.import(statement, is_sure),
                Stmt::Try(it) if is_sure => self.attempt(it, inner),
                Stmt::ClassDef(class) => {
                    let scope =
                        match self.index.made_by(&class.name).map(|id| self.index.get(id).kind) {
                            Some(BindingKind::Class(_, scope)) => Some(scope),
                            _ => None,
                        };
                    let outer = std::mem::replace(&mut self.class, scope);
                    self.block(&class.body, inner);
                    self.class = outer;
                }
                _ => blocks(statement).for_each(|body| self.block(body, inner)),
            }
        }
    }

    fn import(&mut self, statement: &'a Stmt, is_sure: bool) {
        let (source, guard) = (self.index.source, self.index.guard(statement));
        let (first, position) = (self.imports.len(), statement.start().into());
        let is_lazy = match statement {
            Stmt::Import(it) => it.is_lazy,
            _ => statement.as_import_from_stmt().is_some_and(|it| it.is_lazy),
        };
        let is_guarded = guard.runs != Runs::Always || guard.catches_import_errors || is_lazy;
        let plain = |module: String, line| Import {
            module: module.into(),
            names: Vec::new(),
            is_star: false,
            line,
            position,
            is_guarded,
        };
        if let Stmt::ImportFrom(import) = statement {
            let names = || import.names.iter().map(|alias| alias.name.as_str());
            self.imports.push(Import {
                names: names().filter(|&name| name != "*").map(Box::from).collect(),
                is_star: names().any(|name| name == "*"),
                ..plain(source.module_of(import), source.line(import))
            });
        }
        let aliases = statement.as_import_stmt().into_iter().flat_map(|it| &it.names);
        self.imports.extend(aliases.map(|it| plain(it.name.to_string(), source.line(it))));
        if guard.runs <= Runs::Maybe && !is_lazy {
            let is_caught = guard.catches_import_errors;
            self.steps.extend((first..self.imports.len()).map(|at| match is_sure {
                true => Step::Import(at),
                false => Step::MayImport { at, is_caught },
            }));
        }
    }

    fn attempt(&mut self, statement: &'a ast::StmtTry, place: Place) {
        let handlers = || statement.handlers.iter().map(|ExceptHandler::ExceptHandler(it)| it);
        let catches = |handler: &&'a ast::ExceptHandlerExceptHandler| {
            self.index.guard_catching(handler).catches_import_errors
        };
        let catcher = handlers().find(catches);
        let mut steps_of = |body, place| {
            let outer = std::mem::take(&mut self.steps);
            self.block(body, place);
            std::mem::replace(&mut self.steps, outer)
        };
        let body = steps_of(&statement.body, if catcher.is_some() { Place::Tried } else { place });
        let mut fallback = Vec::new();
        for handler in handlers() {
            let is_catcher = catcher.is_some_and(|it| std::ptr::eq(it, handler));
            let steps = steps_of(&handler.body, if is_catcher { Place::Chosen } else { place });
            fallback.extend(steps.into_iter().filter(|_| is_catcher));
        }
        let otherwise =
            steps_of(&statement.orelse, if catcher.is_some() { Place::Chosen } else { place });

        match catcher.filter(|it| !gives_up(&it.body)) {
            Some(handler) => {
                let spares_names = handlers()
                    .filter(catches)
                    .all(|it| self.index.caught_by(it) == ["ModuleNotFoundError"]);
                let catches_all = self.index.guard_catching(handler).catches_other_errors;
                self.steps.push(Step::Try(Box::new(super::Try {
                    body,
                    fallback,
                    otherwise,
                    catches_all,
                    spares_names,
                })));
            }
            None => self.steps.extend(body.into_iter().chain(otherwise)),
        }
        self.block(&statement.finalbody, place);
    }

    /// Reads a statement without the blocks inside it.
    fn reads(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(_) | Stmt::ClassDef(_) => walk_header(self, statement),
            Stmt::If(it) => self.visit_expr(&it.test),
            Stmt::For(it) => self.visit_expr(&it.iter),
            Stmt::Assert(it) => self.visit_expr(&it.test),
            Stmt::With(it) => it.items.iter().for_each(|it| self.visit_expr(&it.context_expr)),
            Stmt::Assign(_) | Stmt::AnnAssign(_) | Stmt::AugAssign(_) | Stmt::Expr(_) => {
                self.visit_stmt(statement)
            }
            _ => {}
        }
    }

    /// Notes the function that a call runs, if the module defines it or its class.
    fn call(&mut self, callee: &'a Expr) -> Option<()> {
        let function = match self.index.get(self.index.binding(callee.as_name_expr()?)?).kind {
            BindingKind::Function(function) => function,
            BindingKind::Class(class, _) => class
                .body
                .iter()
                .filter_map(Stmt::as_function_def_stmt)
                .find(|it| &it.name == "__init__")?,
            _ => return None,
        };
        if !function.is_async && !self.index.scope_of(function).yields {
            self.called.insert(self.index.scope_id_of(function));
        }
        Some(())
    }

    /// Notes `a.b.c`, if `a` is an import from the module's own top-level package.
    fn attribute(&mut self, expr: &'a Expr) -> Option<()> {
        let mut root = expr;
        while let Expr::Attribute(it) = root {
            root = &it.value;
        }
        let binding = self.index.get(self.index.binding(root.as_name_expr()?)?);
        let imported = self.index.target(binding).filter(|it| it.is_certain)?;
        if matches!(binding.kind, BindingKind::Import(_))
            && imported.root() == top_level(self.index.own_name())
            && self.seen.insert(self.index.source.text_of(expr))
        {
            let (taken, whole) = (imported.split()?.1.len(), self.index.resolve(expr)?);
            let (module, path) = whole.split()?;
            let (module, line) = (module.to_owned(), self.index.source.line(expr));
            self.steps.push(Step::Read(Box::new(Read { module, path, taken, line })));
        }
        Some(())
    }
}

impl<'a> Visitor<'a> for Script<'_, 'a> {
    fn visit_annotation(&mut self, annotation: &'a Expr) {
        let text = self.index.source.text_of(annotation);
        if !self.index.postpones_annotations && !self.seen.contains(text) {
            self.is_in_annotation = true;
            self.visit_expr(annotation);
            self.is_in_annotation = false;
            self.seen.insert(text);
        }
    }

    fn visit_decorator(&mut self, decorator: &'a ast::Decorator) {
        self.call(&decorator.expression);
        self.visit_expr(&decorator.expression);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        expr.as_call_expr().and_then(|call| self.call(&call.func));
        match expr {
            Expr::Name(name)
                if self.is_in_annotation && self.index.is_unbound_at(name, self.class) =>
            {
                self.unbound.extend(self.index.unbound_read(name, When::Annotation));
            }
            Expr::Attribute(it) if it.ctx == ExprContext::Load => {
                self.attribute(expr);
                let mut root = expr;
                while let Expr::Attribute(it) = root {
                    root = &it.value;
                }
                self.visit_expr(root);
            }
            Expr::Call(call)
                if let [Expr::StringLiteral(name)] = &*call.arguments.args
                    && self.index.callee_name(expr) == "import_module"
                    && !name.value.to_str().starts_with('.') =>
            {
                let (module, line, position) =
                    (name.value.to_str().into(), self.index.source.line(expr), expr.start().into());
                self.steps.push(Step::Import(self.imports.len()));
                self.imports.push(Import {
                    module,
                    names: Vec::new(),
                    is_star: false,
                    line,
                    position,
                    is_guarded: true,
                });
            }
            _ => walk_sure_parts(self, expr),
        }
    }
}
