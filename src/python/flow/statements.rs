//! The walk of a module's statements, and the variables that they set.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};

use super::tracer::{Texts, Tracer};
use super::{Node, SiteKind, Transfer, effects};
use crate::python::semantic::{BindingId, Runs, ScopeKind};

impl<'a> Tracer<'a> {
    pub fn store(&mut self, variable: &'a Expr, value: Option<Node>) {
        match variable {
            Expr::Name(_) => {
                let node = self.place(variable);
                self.connect(value, node);
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                elts.iter().for_each(|item| self.store(item, value));
            }
            Expr::Starred(starred) => self.store(&starred.value, value),
            _ => self.write_to(variable, value),
        }
    }

    pub fn assign(&mut self, variables: &'a [Expr], value: &'a Expr) -> Option<Node> {
        let before = self.texts;
        let mapping = variables.first().and_then(|variable| self.mapping(variable, value));
        let node = mapping.unwrap_or_else(|| self.value(value));
        let payload = self.texts.since(before).payload;
        for variable in variables.iter().filter(|_| !value.is_none_literal_expr()) {
            self.store(variable, node);
            if let Some(place) = self.place(variable) {
                if !variable.is_subscript_expr() {
                    self.assigned.insert(place, value);
                }
                if payload != 0 {
                    self.constants.insert(place, payload);
                }
            }
            let name = match variable {
                Expr::Name(name) => self
                    .index
                    .made_by(name)
                    .filter(|&id| self.is_shared(id))
                    .map(|id| self.index.defined(id)),
                Expr::Attribute(_) if value.is_call_expr() => self.index.resolve_possible(variable),
                _ => None,
            };
            if let Some(name) = name.filter(|name| !name.root().is_empty())
                && let Some(target) = self.index.aliased(value)
            {
                self.alias(name.into_string(), target.as_str());
            }
        }
        node
    }

    fn decorate(&mut self, decorators: &'a [ast::Decorator]) {
        for decorator in decorators {
            self.value(&decorator.expression);
            self.implied_call(&decorator.expression, Vec::new());
        }
    }

    /// Defaults are evaluated where the function is defined.
    pub fn defaults(&mut self, parameters: &'a ast::Parameters) {
        for parameter in parameters {
            if let Some(default) = parameter.default().and_then(|default| self.value(default)) {
                let node = self.variable(parameter.name(), self.index.made_by(parameter.name()));
                self.connect(Some(default), Some(node));
            }
            parameter.annotation().into_iter().for_each(|it| self.visit_annotation(it));
        }
    }

    pub fn function_body(&mut self, function: &'a ast::StmtFunctionDef) {
        let Some(id) = self.index.made_by(&function.name) else { return };
        let is_method = self.index.scope(self.index.get(id).scope).kind == ScopeKind::Class;
        let at = self.begin_function(self.index.defined(id).into_string(), is_method);
        let has_receiver = is_method && !self.index.is_decorated(function, "staticmethod");
        let rest = function.parameters.vararg.as_ref().map(|rest| &rest.name);
        for parameter in function.parameters.iter().skip(has_receiver.into()) {
            let node = self.variable(parameter.name(), self.index.made_by(parameter.name()));
            let name = match parameter.is_variadic() {
                true if rest == Some(parameter.name()) => "*",
                true => "**",
                false => parameter.name().as_str(),
            };
            self.flows.functions[at].parameters.push((name.to_owned(), node));
        }
        self.within(at, |tracer| tracer.visit_body(&function.body));
    }

    fn class(&mut self, class: &'a ast::StmtClassDef) {
        self.decorate(&class.decorator_list);
        class.arguments.iter().for_each(|it| self.visit_arguments(it));
        for base in class.bases() {
            if let Some((id, base)) =
                self.index.made_by(&class.name).zip(self.index.resolve_possible(base))
            {
                self.alias(self.index.defined(id).into_string(), base.as_str());
            }
        }
        self.visit_body(&class.body);
    }

    /// `imported` is the module that is loaded, if the name stands for its package.
    fn import(&mut self, alias: &'a ast::Alias, id: BindingId, imported: Option<&str>) {
        let binding = self.index.get(id);
        let Some(target) = self.index.target(binding).map(|it| it.as_str()) else { return };
        if self.function == 0 {
            self.site(SiteKind::Import, alias, imported.unwrap_or(target), Texts::default());
        }
        if self.is_shared(id) {
            return self.alias(self.index.defined(id).into_string(), target);
        }
        let (shared, own) = (self.shared(target.to_owned()), self.variable(binding.name, Some(id)));
        self.connect(Some(shared), Some(own));
    }

    pub fn give_back(&mut self, value: Option<Node>) {
        self.connect(value, Some(self.flows.functions[self.function].returned));
    }
}

impl<'a> Visitor<'a> for Tracer<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let guard = self.index.guard(statement);
        if self.function == 0 && guard.runs > Runs::Maybe && !guard.is_assumed {
            let script =
                self.script.unwrap_or_else(|| self.begin_function("<main>".to_owned(), false));
            self.script = Some(script);
            return self.within(script, |tracer| tracer.visit_stmt(statement));
        }
        match statement {
            Stmt::Import(import) => {
                for alias in &import.names {
                    self.index
                        .made_by(alias)
                        .into_iter()
                        .for_each(|id| self.import(alias, id, Some(&alias.name)));
                }
            }
            Stmt::ImportFrom(import) => {
                for alias in &import.names {
                    match self.index.made_by(alias) {
                        Some(id) => self.import(alias, id, None),
                        None => self
                            .alias(self.flows.module.clone(), &self.index.source.module_of(import)),
                    }
                }
            }
            Stmt::FunctionDef(function) => {
                self.decorate(&function.decorator_list);
                self.defaults(&function.parameters);
                function.returns.iter().for_each(|it| self.visit_annotation(it));
                match &mut self.waiting {
                    Some(waiting) => waiting.push(function),
                    None => self.function_body(function),
                }
            }
            Stmt::ClassDef(class) => self.class(class),
            Stmt::Expr(text) if text.value.is_string_literal_expr() => {}
            Stmt::Assign(assign) => {
                self.assign(&assign.targets, &assign.value);
            }
            Stmt::AnnAssign(assign) => {
                self.visit_annotation(&assign.annotation);
                if let Some(value) = &assign.value {
                    self.assign(std::slice::from_ref(&assign.target), value);
                }
            }
            Stmt::AugAssign(assign) => {
                let before = self.texts;
                let mut value = self.value(&assign.value);
                if let Some(place) = self.place(&assign.target) {
                    let payload = self.constants.entry(place).or_default();
                    *payload = payload.wrapping_add(self.texts.since(before).payload);
                }
                if assign.value.is_list_expr() {
                    value = self.through(value, Transfer::Trailing);
                }
                self.store(&assign.target, value);
            }
            Stmt::For(each) => {
                let mut branches = each.body.iter().filter_map(Stmt::as_if_stmt);
                let is_narrowed = branches.any(|branch| match &branch.test.as_unary_op_expr() {
                    Some(not) => effects::picks_by_name(&not.operand),
                    None => effects::picks_by_name(&branch.test),
                });
                self.iterate(&each.target, &each.iter, is_narrowed);
                self.visit_body(&each.body);
                self.visit_body(&each.orelse);
            }
            Stmt::With(with) => {
                for item in &with.items {
                    let variables = item.optional_vars.as_deref().map(std::slice::from_ref);
                    self.assign(variables.unwrap_or_default(), &item.context_expr);
                }
                self.visit_body(&with.body);
            }
            Stmt::Return(result) => {
                let value = result.value.as_ref().and_then(|value| self.value(value));
                self.give_back(value);
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    /// Only a call in one can do anything.
    fn visit_annotation(&mut self, annotation: &'a Expr) {
        if !self.index.postpones_annotations && self.index.source.text_of(annotation).contains('(')
        {
            self.value(annotation);
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        self.value(expr);
    }
}
