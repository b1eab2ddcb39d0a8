//! The walk that builds the index: scopes, and the statements and expressions that bind names.

use std::collections::VecDeque;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, ExprContext, HasNodeIndex, Pattern, Stmt};
use ruff_text_size::{Ranged, TextSize};

use super::{
    Binding, BindingId, BindingKind, Guard, QualifiedName, Scope, ScopeId, ScopeKind, SemanticIndex,
};
use crate::python::dotted::top_level;
use crate::python::syntax::parsed::ParsedModule;

pub struct Builder<'a> {
    pub index: SemanticIndex<'a>,
    scope: ScopeId,
    pub guard: u32,
    /// Each change to what is visible, with what it replaced, so that a branch or a scope can be
    /// taken back at the cost of only what it bound.
    pub changes: Vec<(&'a str, Option<BindingId>)>,
    /// A body is read once the scope around it is complete, as it is when the function is called.
    waiting: VecDeque<(&'a ast::StmtFunctionDef, ScopeId)>,
    /// The names that this scope declares `global` or `nonlocal`, with their owners.
    shared: foldhash::HashMap<&'a str, ScopeId>,
    /// Bindings for outer scopes, which must outlast this one.
    escaping: Vec<BindingId>,
    /// The names read here that no binding of this scope reached.
    free: Vec<&'a ast::ExprName>,
    /// Whether a later binding may make one of those local after all.
    may_capture: bool,
}

pub fn build<'a>(source: &'a ParsedModule<'a>) -> SemanticIndex<'a> {
    let index = SemanticIndex {
        source,
        scopes: Vec::new(),
        bindings: Vec::new(),
        guards: vec![Guard::default()],
        visible: Default::default(),
        stars: Vec::new(),
        set_by_functions: Vec::new(),
        calls: Vec::new(),
        literals: Vec::new(),
        stores: Vec::new(),
        unbound: Vec::new(),
        postpones_annotations: false,
        is_top_level_done: false,
        has_global_statement: declares_global(source.text),
        may_rebind_globals: Default::default(),
    };
    let (changes, waiting, shared, escaping, free) = Default::default();
    let (scope, guard, may_capture) = (ScopeId::MODULE, 0, false);
    let mut builder =
        Builder { index, scope, guard, changes, waiting, shared, escaping, free, may_capture };
    builder.enter(ScopeKind::Module, "");
    builder.block(source.body);
    builder.close_lists();
    let unbound = std::mem::take(&mut builder.free);
    builder.index.is_top_level_done = true;
    if builder.index.has_global_statement {
        // What these bind, the other functions may read.
        let waiting = builder.waiting.make_contiguous();
        waiting.sort_by_cached_key(|(function, _)| !declares_global(source.text_of(*function)));
    }
    builder.function_bodies();

    let index = builder.index;
    let set = index.set_by_functions.iter().map(|&(id, _)| (index.get(id).name, id));
    let set: foldhash::HashMap<_, _> = set.collect();
    for name in unbound.into_iter().filter(|&name| index.made_by(name).is_none()) {
        set.get(name.id.as_str()).into_iter().for_each(|id| mark(name, id.0));
    }
    index
}

fn declares_global(text: &str) -> bool {
    let starts_statement =
        |at: usize| text[..at].trim_end_matches([' ', '\t']).ends_with(['\n', ':', ';']);
    memchr::memmem::find_iter(text.as_bytes(), b"global ").any(starts_statement)
}

pub fn mark(node: &impl HasNodeIndex, id: u32) {
    node.node_index().set(id.into());
}

impl<'a> Builder<'a> {
    fn current(&mut self) -> &mut Scope<'a> {
        &mut self.index.scopes[self.scope.0 as usize]
    }

    /// Gives the start of the scope's changes, for [`Self::leave`].
    fn enter(&mut self, kind: ScopeKind, name: &'a str) -> usize {
        let SemanticIndex { scopes, calls, literals, stores, .. } = &mut self.index;
        let [calls, literals, stores] =
            [calls.len(), literals.len(), stores.len()].map(|it| it..it);
        let (parent, definitions, yields) = (self.scope, Vec::new(), false);
        self.scope = ScopeId(scopes.len() as u32);
        scopes.push(Scope { kind, parent, name, definitions, calls, literals, stores, yields });
        self.changes.len()
    }

    fn close_lists(&mut self) {
        let SemanticIndex { calls, literals, stores, .. } = &self.index;
        let ends = (calls.len(), literals.len(), stores.len());
        let scope = self.current();
        (scope.calls.end, scope.literals.end, scope.stores.end) = ends;
    }

    /// `escaping` is how many bindings were on their way out when the scope began.
    fn leave(&mut self, start: usize, escaping: usize, outer: ScopeId) {
        self.undo(start);
        self.scope = outer;
        for id in self.escaping.split_off(escaping) {
            let Binding { name, scope, start, .. } = *self.index.get(id);
            let earlier = self.index.global(name).filter(|&it| self.index.get(it).scope == scope);
            let merged = earlier.map_or(id, |earlier| self.either(earlier, id, start));
            self.show(name, merged);
            if scope != outer {
                self.escaping.push(id);
            }
        }
    }

    pub fn undo(&mut self, start: usize) {
        for (name, replaced) in self.changes.drain(start..).rev() {
            match replaced {
                Some(id) => self.index.visible.insert(name, id),
                None => self.index.visible.remove(name),
            };
        }
    }

    pub fn show(&mut self, name: &'a str, id: BindingId) {
        self.changes.push((name, self.index.visible.insert(name, id)));
    }

    pub fn bind(
        &mut self,
        name: &'a str,
        node: &(impl HasNodeIndex + Ranged),
        kind: BindingKind<'a>,
    ) -> BindingId {
        self.bind_in(self.shared.get(name).copied().unwrap_or(self.scope), name, node, kind)
    }

    fn bind_in(
        &mut self,
        scope: ScopeId,
        name: &'a str,
        node: &(impl HasNodeIndex + Ranged),
        kind: BindingKind<'a>,
    ) -> BindingId {
        let id = BindingId(self.index.bindings.len() as u32);
        mark(node, id.0);
        let replaced = match kind {
            BindingKind::Annotation(_) => self.index.global(name),
            _ => self.index.visible.insert(name, id),
        };
        if !matches!(kind, BindingKind::Annotation(_)) {
            self.changes.push((name, replaced));
        }
        let previous = replaced.filter(|&it| self.index.get(it).scope == scope);
        let earlier = previous.map(|it| self.index.get(it));
        let shadowed = earlier.map_or(replaced, |it| it.shadowed);
        let first = earlier.map_or(id, |it| it.first);
        // A value that can't be followed may well be the old one, wrapped.
        let is_variable = matches!(kind, BindingKind::Assignment { .. } | BindingKind::Incidental);
        let possible = earlier.and_then(|it| it.possible.clone()).filter(|_| is_variable);
        let (start, guard, mentions, target) = (node.start(), self.guard, 0, None);
        self.index.bindings.push(Binding {
            name,
            kind,
            scope,
            start,
            guard,
            previous,
            shadowed,
            first,
            mentions,
            is_read: false,
            target,
            possible,
        });
        self.index.bindings[first.index()].mentions += u32::from(first != id);
        self.may_capture |=
            first == id && shadowed.is_some() && !matches!(kind, BindingKind::Parameter(_));

        let own = self.index.scope(self.scope);
        if scope != self.scope {
            self.escaping.push(id);
        }
        if scope == ScopeId::MODULE && own.kind == ScopeKind::Function {
            self.index.set_by_functions.push((id, own.name));
        } else if let owner = &mut self.index.scopes[scope.0 as usize]
            && matches!(owner.kind, ScopeKind::Module | ScopeKind::Class)
        {
            owner.definitions.push(id);
        }
        id
    }

    /// The binding of a name that may have either of two.
    pub fn either(&mut self, one: BindingId, other: BindingId, start: TextSize) -> BindingId {
        let (a, b) = (self.index.get(one), self.index.get(other));
        if one == other {
            return one;
        }
        // One branch may leave the name to an outer scope.
        let own = if a.scope.0 >= b.scope.0 { a } else { b };
        let stands_in = |it: &Binding| {
            matches!(it.kind, BindingKind::Assignment { .. } | BindingKind::Deletion)
                && it.target.is_none()
        };
        let target = if stands_in(a) { &b.target } else { &a.target };
        let merged = Binding {
            kind: BindingKind::Either(one, other),
            start,
            guard: self.guard,
            previous: Some(one.max(other)),
            target: target.as_ref().map(|it| it.uncertain()),
            possible: QualifiedName::riskier(&a.possible, &b.possible).clone(),
            ..*own
        };
        self.index.bindings.push(merged);
        BindingId(self.index.bindings.len() as u32 - 1)
    }

    fn read(&mut self, name: &'a ast::ExprName) {
        let mut found = self.index.global(&name.id);
        let is_global = self.shared.get(&*name.id) == Some(&ScopeId::MODULE);
        // The code inside a class doesn't see the class's names.
        while let Some(binding) = found.map(|id| self.index.get(id))
            && ![self.scope, ScopeId::MODULE].contains(&binding.scope)
            && (is_global || self.index.scope(binding.scope).kind == ScopeKind::Class)
        {
            found = binding.shadowed;
        }
        mark(name, found.unwrap_or(BindingId::UNBOUND).0);
        if let Some(binding) = found.map(|id| self.index.get(id)) {
            let (first, is_own) = (binding.first, binding.scope == self.scope);
            let first = &mut self.index.bindings[first.index()];
            (first.mentions, first.is_read) = (first.mentions + 1, true);
            if is_own {
                return;
            }
        }
        self.index.unbound.extend(found.is_none().then_some(&*name.id));
        self.free.push(name);
    }

    fn function_bodies(&mut self) {
        let mut waiting = std::mem::take(&mut self.waiting);
        while let Some((function, parent)) = waiting.pop_front() {
            let outer = std::mem::replace(&mut self.scope, parent);
            let (start, escaping) =
                (self.enter(ScopeKind::Function, &function.name), self.escaping.len());
            mark(&*function.parameters, self.scope.0);
            (self.guard, self.may_capture) = (0, false);
            self.shared = Default::default();
            self.free.clear();
            for (at, parameter) in function.parameters.iter().enumerate() {
                let id = self.bind(
                    parameter.name(),
                    parameter.name(),
                    BindingKind::Parameter(parameter.default()),
                );
                if at == 0 {
                    self.index.bindings[id.index()].possible =
                        self.index.receiver(function, parent);
                }
            }
            self.block(&function.body);
            // A name that is bound anywhere in a function is local in all of it.
            for &name in self.free.iter().filter(|_| self.may_capture) {
                let last = self.index.global(&name.id);
                if let Some(last) = last.filter(|&id| self.index.get(id).scope == self.scope) {
                    mark(name, last.0);
                }
            }
            self.function_bodies();
            self.close_lists();
            self.leave(start, escaping, outer);
        }
    }

    /// Says whether the block always returns or raises.
    pub fn block(&mut self, body: &'a [Stmt]) -> bool {
        let mut exits = false;
        for statement in body {
            exits |= self.statement(statement);
        }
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
                        "*" => self.index.stars.push((module.clone(), statement)),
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
                self.visit_expr(&it.value);
                if let Expr::Name(name) = &*it.name {
                    self.bind(&name.id, name, BindingKind::TypeAlias(it));
                }
            }
            Stmt::Global(it) => {
                self.shared.extend(it.names.iter().map(|it| (it.as_str(), ScopeId::MODULE)))
            }
            Stmt::Nonlocal(it) => {
                for name in &it.names {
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
    }

    fn function(&mut self, function: &'a ast::StmtFunctionDef) {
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
            self.visit_expr(annotation);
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
