//! The walk of a module's statements, and the variables that they set.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};

use super::tracer::Tracer;
use super::{Call, Node, SiteKind, Step, effects};
use crate::python::resolver::Target;
use crate::python::top_level;

impl<'a> Tracer<'a> {
    pub fn store(&mut self, variable: &'a Expr, value: Option<Node>) {
        match variable {
            Expr::Name(name) => {
                let node = if self.is_in_class {
                    let member = self.member(&name.id);
                    self.shared(member)
                } else if self.depth == 0 || self.globals.contains(&*name.id) {
                    self.global(&name.id)
                } else if let Some(&node) = self.locals.get(&name.id) {
                    node
                } else {
                    self.declare(&name.id)
                };
                self.connect(value, Some(node));
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                for item in elts {
                    self.store(item, value);
                }
            }
            Expr::Starred(starred) => self.store(&starred.value, value),
            _ => self.write_to(variable, value),
        }
    }

    pub fn assign(&mut self, variables: &'a [Expr], value: &'a Expr) -> Option<Node> {
        let node = self.value(value);
        let alias = self.aliased(value);
        let path = self.opened_path(value);
        for variable in variables {
            // A fallback such as `requests = None` leaves the import in force.
            if value.is_none_literal_expr() {
                continue;
            }
            self.store(variable, node);
            if let Some(path) = path
                && let Some(file) = self.place(variable)
            {
                self.opened_from.insert(file, path);
            }
            let Some(target) = alias else { continue };
            match variable {
                Expr::Name(name) => {
                    if self.depth == 0 {
                        let member = self.member(&name.id);
                        self.alias(member, target);
                    }
                    if !self.is_in_class {
                        self.bind(&name.id, target);
                    }
                }
                Expr::Attribute(_) if value.is_call_expr() => {
                    let name = self.dotted(variable);
                    if !name.starts_with('.') {
                        self.alias(name, target);
                    }
                }
                _ => {}
            }
        }
        node
    }

    /// What a variable set to this value is another name for, or an instance of.
    fn aliased(&mut self, value: &'a Expr) -> Option<Target> {
        let target = self.resolver.resolve(value)?;
        let (first, last) = self.resolver.ends(target);
        if first.is_empty() {
            return None;
        }
        let Expr::Call(call) = value else { return Some(target) };
        if effects::makes_an_instance(last) {
            return Some(target);
        }
        let callee = self.resolver.resolve(&call.func)?;
        self.resolver.looks_up_a_name(callee).then_some(target)
    }

    /// Binds the name of a new function or class.
    fn define(&mut self, name: &'a str, decorators: &'a [ast::Decorator]) -> Target {
        for decorator in decorators {
            self.value(&decorator.expression);
            let (callee, result) = (self.dotted(&decorator.expression), self.node());
            let function = self.function;
            self.flows.calls.push(Call { callee, function, arguments: Vec::new(), result });
        }
        let target = self.resolver.attribute(self.owner, name);
        if !self.is_in_class {
            self.bind(name, target);
        }
        target
    }

    pub fn function_body(
        &mut self,
        function: &'a ast::StmtFunctionDef,
        target: Target,
        mut class: Option<Target>,
    ) {
        let outer = (self.function, std::mem::replace(&mut self.owner, target));
        let mut decorators = function.decorator_list.iter();
        if decorators.any(|it| self.resolver.callee_name(&it.expression) == "staticmethod") {
            class = None;
        }
        self.begin_function(self.resolver.spell(target));
        self.scoped(|tracer| {
            let rest = function.parameters.vararg.as_ref().map(|rest| &rest.name);
            for parameter in function.parameters.iter() {
                let default = parameter.default().and_then(|default| tracer.value(default));
                let node = tracer.declare(parameter.name());
                tracer.connect(default, Some(node));
                if let Some(class) = class.take() {
                    tracer.bind(parameter.name(), class);
                    continue;
                }
                let name = match parameter.is_variadic() {
                    true if rest == Some(parameter.name()) => "*",
                    true => "**",
                    false => parameter.name().as_str(),
                };
                tracer.flows.functions[tracer.function].parameters.push((name.to_owned(), node));
            }
            tracer.visit_body(&function.body);
        });
        (self.function, self.owner) = outer;
    }

    fn class(&mut self, class: &'a ast::StmtClassDef) {
        let target = self.define(&class.name, &class.decorator_list);
        for base in class.bases() {
            self.value(base);
            if let Some(base) = self.resolver.resolve(base) {
                self.alias(self.resolver.spell(target), base);
            }
        }
        let outer = (self.owner, self.is_in_class);
        (self.owner, self.is_in_class) = (target, true);
        self.visit_body(&class.body);
        (self.owner, self.is_in_class) = outer;
    }

    fn import(&mut self, alias: &'a ast::Alias, imported: Target, bound: (&'a str, Target)) {
        if self.function == 0 {
            self.site(SiteKind::Import, alias, &self.resolver.spell(imported), 0);
        }
        let (name, target) = bound;
        self.resolver.bind(name, Some(target));
        self.alias(format!("{}.{name}", self.flows.module), target);
    }

    fn import_from(&mut self, import: &'a ast::StmtImportFrom) {
        let module = self.source.module_of(import);
        let module = self.resolver.module(module);
        for alias in &import.names {
            if alias.name.as_str() == "*" {
                self.resolver.import_star(module);
                self.alias(self.flows.module.clone(), module);
            } else {
                let target = self.resolver.attribute(module, &alias.name);
                self.import(alias, target, (alias.asname.as_ref().unwrap_or(&alias.name), target));
            }
        }
    }

    pub fn give_back(&mut self, value: Option<Node>) {
        self.connect(value, Some(self.flows.functions[self.function].returned));
    }
}

impl<'a> Visitor<'a> for Tracer<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Import(import) => {
                for alias in &import.names {
                    let module = self.resolver.module(alias.name.as_str());
                    let root = top_level(&alias.name);
                    let bound = match &alias.asname {
                        Some(name) => (name.as_str(), module),
                        None => (root, self.resolver.module(root)),
                    };
                    self.import(alias, module, bound);
                }
            }
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::FunctionDef(function) => {
                let target = self.define(&function.name, &function.decorator_list);
                let class = self.is_in_class.then_some(self.owner);
                if self.depth == 0 {
                    self.waiting.push((function, target, class));
                } else {
                    self.function_body(function, target, class);
                }
            }
            Stmt::ClassDef(class) => self.class(class),
            Stmt::Global(global) => self.globals.extend(global.names.iter().map(|it| it.as_str())),
            Stmt::Expr(text) if text.value.is_string_literal_expr() => {}
            Stmt::Assign(assign) => {
                self.assign(&assign.targets, &assign.value);
            }
            Stmt::AnnAssign(assign) => {
                if let Some(value) = &assign.value {
                    self.assign(std::slice::from_ref(&assign.target), value);
                }
            }
            Stmt::AugAssign(assign) => {
                let mut value = self.value(&assign.value);
                if assign.value.is_list_expr() {
                    value = self.through(value, Step::Trailing);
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
            Stmt::If(branch) if self.source.is_main_guard(&branch.test) => {
                let outer = self.function;
                self.begin_function("<main>".to_owned());
                self.visit_body(&branch.body);
                self.function = outer;
                for clause in &branch.elif_else_clauses {
                    self.visit_elif_else_clause(clause);
                }
            }
            Stmt::Return(result) => {
                let value = result.value.as_ref().and_then(|value| self.value(value));
                self.give_back(value);
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        self.value(expr);
    }
}
