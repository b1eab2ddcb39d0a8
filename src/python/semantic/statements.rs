//! The statements and expressions that bind names or open scopes.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, ExprContext, Pattern, Stmt};

use super::builder::{Builder, mark};
use super::{BindingId, BindingKind, QualifiedName, ScopeId, ScopeKind};
use crate::python::dotted::top_level;

impl<'a> Builder<'a> {
    /// Says whether the block always returns or raises.
    pub fn block(&mut self, body: &'a [Stmt]) -> bool {
        let (mut exits, was_idle) = (false, self.is_idle);
        for statement in body {
            exits |= self.statement(statement);
            self.is_idle |= exits;
            self.has_returned |= statement.is_return_stmt();
        }
        self.is_idle = was_idle;
        exits
    }

    fn statement(&mut self, statement: &'a Stmt) -> bool {
        mark(statement, self.guard);
        match statement {
            Stmt::If(it) => return self.if_statement(it),
            Stmt::Try(it) => return self.try_statement(it),
            Stmt::With(it) => return self.with_statement(it),
            Stmt::Match(it) => self.match_statement(it),
            Stmt::For(it) => {
                self.visit_expr(&it.iter);
                self.may_capture = true;
                self.loop_statement(Some(&it.target), &it.body, &it.orelse);
            }
            Stmt::While(it) => {
                self.visit_expr(&it.test);
                self.may_capture = true;
                self.loop_statement(None, &it.body, &it.orelse);
            }
            Stmt::FunctionDef(it) => self.function(it),
            Stmt::ClassDef(it) => self.class(it),
            Stmt::Import(it) => {
                for alias in &it.names {
                    let module =
                        if alias.asname.is_some() { &alias.name } else { top_level(&alias.name) };
                    self.import(alias.asname.as_deref().unwrap_or(module), alias, module, None);
                }
            }
            Stmt::ImportFrom(it) => {
                let module = self.index.source.module_of(it);
                for alias in &it.names {
                    self.index.postpones_annotations |=
                        module == "__future__" && &alias.name == "annotations";
                    match alias.asname.as_deref().unwrap_or(&alias.name) {
                        "*" => self.index.add_star(&module, statement),
                        name => self.import(name, alias, &module, Some(&alias.name)),
                    }
                }
            }
            Stmt::Assign(it) => {
                self.visit_expr(&it.value);
                it.targets.iter().for_each(|target| self.assign(target, None, Some(&it.value)));
            }
            Stmt::AnnAssign(it) => {
                it.value.iter().for_each(|value| self.visit_expr(value));
                self.visit_annotation(&it.annotation);
                match (&*it.target, it.value.as_deref()) {
                    (Expr::Name(name), None) => {
                        self.bind(&name.id, name, BindingKind::Annotation(&it.annotation));
                    }
                    (target, value) => self.assign(target, Some(&it.annotation), value),
                }
            }
            Stmt::AugAssign(it) => {
                self.visit_expr(&it.value);
                self.visit_expr(&it.target);
            }
            Stmt::TypeAlias(it) => {
                self.idly(&it.value);
                if let Expr::Name(name) = &*it.name {
                    self.bind(&name.id, name, BindingKind::TypeAlias(it));
                }
            }
            Stmt::Global(it) => {
                self.shared.extend(it.names.iter().map(|it| (it.as_str(), ScopeId::MODULE)))
            }
            Stmt::Nonlocal(it) => {
                for name in &it.names {
                    self.index.hidden_names.insert(name);
                    let owner = self.index.global(name).map(|id| self.index.get(id).scope);
                    self.shared.extend(owner.map(|owner| (name.as_str(), owner)));
                }
            }
            Stmt::Expr(it) if self.index.is_prose(it) => {}
            _ => visitor::walk_stmt(self, statement),
        }
        matches!(statement, Stmt::Return(_) | Stmt::Raise(_))
    }

    fn import(&mut self, name: &'a str, alias: &'a ast::Alias, module: &str, member: Option<&str>) {
        let id = self.bind(name, alias, BindingKind::Import(alias));
        let is_certain = self.index.guards[self.guard as usize].is_certain();
        let target = Some(QualifiedName::imported(module, member, is_certain).into());
        let binding = &mut self.index.bindings[id.index()];
        (binding.possible, binding.target) = (Option::clone(&target), target);
        self.index.note_rival(id);
    }

    fn assign(&mut self, target: &'a Expr, annotation: Option<&'a Expr>, value: Option<&'a Expr>) {
        match target {
            Expr::Name(name) => {
                let id = self.bind(&name.id, name, BindingKind::Assignment { annotation, value });
                value.into_iter().for_each(|value| self.alias(id, value));
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                elts.iter().for_each(|item| self.assign(item, None, None));
            }
            Expr::Starred(rest) => self.assign(&rest.value, None, None),
            _ => self.visit_expr(target),
        }
    }

    /// Notes what a new binding's value is another name for.
    pub fn alias(&mut self, id: BindingId, value: &'a Expr) {
        let is_certain = self.index.guards[self.guard as usize].is_certain();
        let is_assignment = matches!(self.index.get(id).kind, BindingKind::Assignment { .. });
        let target = is_assignment.then(|| self.index.resolve(value)).flatten();
        let possible = self.index.aliased(value).map(Into::into);
        let binding = &mut self.index.bindings[id.index()];
        binding.target = target.map(|it| if is_certain { it.into() } else { it.uncertain() });
        binding.possible = possible.or(binding.possible.take());
        self.index.note_rival(id);
    }

    fn function(&mut self, function: &'a ast::StmtFunctionDef) {
        self.type_parameters(function.type_params.as_deref());
        function.decorator_list.iter().for_each(|it| self.visit_expr(&it.expression));
        for parameter in function.parameters.iter() {
            parameter.default().into_iter().for_each(|it| self.visit_expr(it));
            parameter.annotation().into_iter().for_each(|it| self.visit_annotation(it));
        }
        function.returns.iter().for_each(|it| self.visit_annotation(it));
        self.waiting.push_back((function, self.scope));
        self.bind(&function.name, &function.name, BindingKind::Function(function));
    }

    fn class(&mut self, class: &'a ast::StmtClassDef) {
        self.type_parameters(class.type_params.as_deref());
        class.decorator_list.iter().for_each(|it| self.visit_expr(&it.expression));
        class.arguments.iter().for_each(|it| self.visit_arguments(it));
        let (outer, shared) = (self.scope, std::mem::take(&mut self.shared));
        let (start, escaping) = (self.enter(ScopeKind::Class, &class.name), self.escaping.len());
        let inner = self.scope;
        self.block(&class.body);
        self.leave(start, escaping, outer);
        self.shared = shared;
        self.bind(&class.name, &class.name, BindingKind::Class(class, inner));
    }

    fn type_parameters(&mut self, parameters: Option<&'a ast::TypeParams>) {
        let names = parameters.into_iter().flat_map(|all| all.iter()).map(|it| it.name().as_str());
        self.index.hidden_names.extend(names);
    }

    pub fn idly(&mut self, expr: &'a Expr) {
        let outer = std::mem::replace(&mut self.is_idle, true);
        self.visit_expr(expr);
        self.is_idle = outer;
    }

    /// Reads an expression of which only the first part is sure to run.
    fn short_circuit(&mut self, first: &'a Expr, rest: impl IntoIterator<Item = &'a Expr>) {
        self.visit_expr(first);
        let outer = std::mem::replace(&mut self.is_optional, true);
        // `a if TYPE_CHECKING else b` never reads one of the two.
        let was_idle = self.is_idle;
        self.is_idle |= self.index.decide(first).is_some();
        rest.into_iter().for_each(|part| self.visit_expr(part));
        (self.is_optional, self.is_idle) = (outer, was_idle);
    }

    fn in_expression_scope(&mut self, kind: ScopeKind, visit: impl FnOnce(&mut Self)) {
        let (outer, shared) = (self.scope, std::mem::take(&mut self.shared));
        let (start, escaping) = (self.enter(kind, ""), self.escaping.len());
        visit(self);
        self.leave(start, escaping, outer);
        self.shared = shared;
    }

    fn comprehension(&mut self, loops: &'a [ast::Comprehension], results: [Option<&'a Expr>; 2]) {
        // Only the first iterable is evaluated in the scope around.
        loops.iter().take(1).for_each(|first| self.visit_expr(&first.iter));
        self.in_expression_scope(ScopeKind::Comprehension, |builder| {
            for (at, each) in loops.iter().enumerate() {
                let parts = [&each.iter, &each.target].into_iter().skip(usize::from(at == 0));
                parts.chain(&each.ifs).for_each(|part| builder.visit_expr(part));
            }
            results.into_iter().flatten().for_each(|result| builder.visit_expr(result));
        });
    }

    /// The innermost scope that is no comprehension.
    fn statement_scope(&self) -> ScopeId {
        let mut scope = self.scope;
        while self.index.scope(scope).kind == ScopeKind::Comprehension {
            scope = self.index.scope(scope).parent;
        }
        scope
    }
}

impl<'a> Visitor<'a> for Builder<'a> {
    /// Annotations are half of a generated module. Where all their names are the module's, they
    /// are looked up only if a reader asks. A package's count as uses of its imports.
    fn visit_annotation(&mut self, annotation: &'a Expr) {
        let scope = self.index.scope(self.scope);
        let is_method =
            |&id: &BindingId| matches!(self.index.get(id).kind, BindingKind::Function(_));
        let sees_only_globals = scope.kind == ScopeKind::Module
            || (scope.kind == ScopeKind::Class
                && scope.parent == ScopeId::MODULE
                && scope.definitions.iter().take(8).all(is_method));
        let source = self.index.source;
        if !sees_only_globals
            || source.name.is_package
            || source.text_of(annotation).contains(['(', ':'])
        {
            self.idly(annotation);
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(name) => {
                return match name.ctx {
                    ExprContext::Store => _ = self.bind(&name.id, name, BindingKind::Incidental),
                    ExprContext::Del => _ = self.bind(&name.id, name, BindingKind::Deletion),
                    _ => self.read(name),
                };
            }
            Expr::Attribute(ast::ExprAttribute { ctx: ExprContext::Store, .. })
            | Expr::Subscript(ast::ExprSubscript { ctx: ExprContext::Store, .. }) => {
                self.index.stores.push(expr);
            }
            Expr::Call(call) => self.index.calls.push(call),
            Expr::If(it) => return self.short_circuit(&it.test, [&*it.body, &it.orelse]),
            Expr::BoolOp(it) => return self.short_circuit(&it.values[0], &it.values[1..]),
            Expr::StringLiteral(_) | Expr::BytesLiteral(_) => {
                return self.index.literals.push(expr);
            }
            Expr::FString(_) => self.index.literals.push(expr),
            Expr::Yield(_) | Expr::YieldFrom(_) => self.current().yields = true,
            Expr::Named(named) => {
                self.visit_expr(&named.value);
                if let Expr::Name(name) = &*named.target {
                    let id = match self.statement_scope() {
                        scope if scope == self.scope => {
                            self.bind(&name.id, name, BindingKind::Incidental)
                        }
                        scope => self.bind_in(scope, &name.id, name, BindingKind::Incidental),
                    };
                    self.alias(id, &named.value);
                }
                return;
            }
            Expr::Lambda(lambda) => {
                let parameters = || lambda.parameters.iter().flat_map(|all| all.iter());
                parameters().filter_map(|it| it.default()).for_each(|it| self.visit_expr(it));
                self.may_capture = true;
                return self.in_expression_scope(ScopeKind::Lambda, |builder| {
                    for parameter in parameters() {
                        builder.bind(
                            parameter.name(),
                            parameter.name(),
                            BindingKind::Parameter(parameter.default()),
                        );
                    }
                    builder.visit_expr(&lambda.body);
                });
            }
            Expr::ListComp(ast::ExprListComp { generators, elt, .. })
            | Expr::SetComp(ast::ExprSetComp { generators, elt, .. })
            | Expr::Generator(ast::ExprGenerator { generators, elt, .. }) => {
                return self.comprehension(generators, [Some(elt), None]);
            }
            Expr::DictComp(it) => {
                return self.comprehension(&it.generators, [it.key.as_deref(), Some(&it.value)]);
            }
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        visitor::walk_pattern(self, pattern);
        if let Pattern::MatchAs(ast::PatternMatchAs { name: Some(name), .. })
        | Pattern::MatchStar(ast::PatternMatchStar { name: Some(name), .. })
        | Pattern::MatchMapping(ast::PatternMatchMapping { rest: Some(name), .. }) = pattern
        {
            self.bind(name, name, BindingKind::Incidental);
        }
    }
}
