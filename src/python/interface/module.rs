//! Follows the statements that bind names, in a module and in the classes inside it.

use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::{
    CmpOp, Expr, ExprList, ExprName, ExprTuple, Operator, Stmt, StmtAnnAssign, StmtImportFrom,
};

use super::expression::is_literal;
use super::namespace::is_name;
use super::reader::SymbolReader;
use super::symbols::{Attribute, Definition, Module, Presence, Scope, Symbol};
use crate::python::dotted::top_level;
use crate::python::syntax::parsed::{ParsedModule, blocks};

/// The functions that make a logger or a type variable.
const TOOL_MAKERS: &[&str] =
    &["getLogger", "get_logger", "getChild", "TypeVar", "ParamSpec", "TypeVarTuple"];

impl ParsedModule<'_> {
    pub fn symbols(&self) -> Module {
        let mut reader = SymbolReader::new(self);
        reader.block(self.body);
        reader.module.deprecation = reader
            .deprecation_warning(self.body)
            .or_else(|| reader.deprecating_docstring(self.body));
        reader.module.body = reader.top_level_calls().into();
        self.note_writing(self.body, &mut reader.module.names);
        reader.indirect_names();
        reader.note_used_imports();
        reader.module.loading = self.loading().into();
        settle(&mut reader.module.names);
        reader.module
    }
}

/// Sorts a scope that has been read, and frees its spare room.
fn settle(scope: &mut Scope) {
    scope.sort_unstable_keys();
    scope.shrink_to_fit();
    for symbol in scope.values_mut() {
        match &mut symbol.definition {
            Definition::Class(class) => {
                class.bases.shrink_to_fit();
                class.fields.shrink_to_fit();
                class.traits.assigned.shrink_to_fit();
                settle(&mut class.members);
            }
            Definition::Function(function) => {
                function.parameters.shrink_to_fit();
                function.returned.shrink_to_fit();
                function.overloads.shrink_to_fit();
            }
            _ => {}
        }
    }
}

impl<'a> SymbolReader<'a> {
    pub fn block(&mut self, body: &'a [Stmt]) {
        for statement in body {
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(function) => {
                self.sketch_function(function);
                self.function(function);
                self.note_returned(function);
            }
            Stmt::ClassDef(class) => self.class(class),
            Stmt::Import(import) => {
                for alias in &import.names {
                    let module =
                        if alias.asname.is_some() { &alias.name } else { top_level(&alias.name) };
                    let target = self.resolver.module(module);
                    let name = alias.asname.as_deref().unwrap_or(module);
                    self.bind_to(name, alias, target, Definition::Import);
                }
            }
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::Assign(assign) => {
                for target in &assign.targets {
                    self.sketch_assignment(target, &assign.value);
                    self.assign(target, None, Some(&assign.value));
                }
            }
            Stmt::AnnAssign(assign) => self.annotated(assign),
            Stmt::TypeAlias(alias) => self.type_statement(alias),
            Stmt::AugAssign(assign) if self.is_all(&assign.target) => self.export(&assign.value),
            Stmt::Expr(expression) => self.call_on_all(&expression.value),
            Stmt::Delete(delete) => {
                let presence =
                    if self.is_conditional { Presence::Incidental } else { Presence::Deleted };
                for name in delete.targets.iter().filter_map(Expr::as_name_expr) {
                    if let Some(symbol) = self.scope().get_mut(name.id.as_str()) {
                        symbol.presence = presence;
                    }
                }
            }
            _ => self.branches(statement),
        }
    }

    fn annotated(&mut self, assign: &'a StmtAnnAssign) {
        let value = assign.value.as_deref();
        if let Some(value) = value {
            self.sketch_assignment(&assign.target, value);
        }
        let mut unassigned = None;
        if let (Expr::Name(name), None, true) = (&*assign.target, value, self.classes.is_empty()) {
            let name = name.id.as_str();
            if !self.module.names.contains_key(name) || self.module.unassigned.contains(name) {
                unassigned = Some(name.into());
            }
        }
        self.assign(&assign.target, Some(&assign.annotation), value);
        self.module.unassigned.extend(unassigned);
    }

    /// What the test is at run time, if it depends on `TYPE_CHECKING` and that decides it.
    fn at_run_time(&self, test: &Expr) -> Option<bool> {
        match test {
            Expr::UnaryOp(not) if not.op.is_not() => Some(!self.at_run_time(&not.operand)?),
            Expr::BoolOp(both) if both.op.is_and() => {
                let is_false = |test| self.at_run_time(test) == Some(false);
                both.values.iter().any(is_false).then_some(false)
            }
            _ => (self.resolver.last_name(test) == Some("TYPE_CHECKING")).then_some(false),
        }
    }

    fn is_for_older_python(&self, test: &Expr) -> bool {
        let Expr::Compare(compare) = test else {
            return self.resolver.last_name(test) == Some("PY2");
        };
        let version = compare.left.as_subscript_expr().map_or(&compare.left, |part| &part.value);
        matches!(compare.ops[..], [CmpOp::Lt | CmpOp::LtE])
            && self.resolver.last_name(version) == Some("version_info")
    }

    fn branches(&mut self, statement: &'a Stmt) {
        let outer = (self.presence, self.alternative_to);
        let was_conditional = std::mem::replace(&mut self.is_conditional, true);
        let test = statement.as_if_stmt().map(|branch| &*branch.test);
        for (index, body) in blocks(statement).enumerate() {
            (self.presence, self.alternative_to) = outer;
            match test {
                Some(test) if index > 0 && self.at_run_time(test) == Some(true) => {
                    self.presence = Presence::Typing
                }
                // The newer Python's definitions count, whichever way round the test is.
                Some(test) if index > 0 && self.is_for_older_python(test) => {}
                _ if index > 0 => {
                    self.alternative_to = outer.1.or(Some(self.source.line(statement)))
                }
                Some(test) if self.source.is_main_guard(test) => continue,
                Some(test) if self.at_run_time(test) == Some(false) => {
                    self.presence = Presence::Typing
                }
                _ if statement.is_for_stmt() || statement.is_while_stmt() => {
                    self.presence = Presence::Incidental
                }
                _ => {}
            }
            self.block(body);
        }
        (self.presence, self.alternative_to) = outer;
        self.is_conditional = was_conditional;
    }

    fn import_from(&mut self, import: &'a StmtImportFrom) {
        let module = self.source.module_of(import);
        let owner = self.resolver.module(module.clone());
        for alias in &import.names {
            match alias.asname.as_deref().unwrap_or(&alias.name) {
                "*" => self.module.stars.push(module.clone()),
                "__all__" => self.module.exports.get_or_insert_default().is_partial = true,
                name => {
                    let target = self.resolver.attribute(owner, &alias.name);
                    self.bind_to(name, alias, target, Definition::Import);
                }
            }
        }
    }

    fn assign(&mut self, target: &'a Expr, annotation: Option<&Expr>, value: Option<&'a Expr>) {
        match target {
            _ if self.is_all(target) => {
                if self.alternative_to.is_none()
                    && !value
                        .is_some_and(|value| any_over_expr(value, |part| is_name(part, "__all__")))
                {
                    self.module.exports = None;
                }
                if let Some(value) = value {
                    self.export(value);
                }
            }
            Expr::Name(name) => self.assign_name(name, annotation, value),
            Expr::Tuple(ExprTuple { elts, .. }) | Expr::List(ExprList { elts, .. }) => {
                for target in elts {
                    self.assign(target, None, None);
                }
            }
            // `Class.member = value`, after the class.
            Expr::Attribute(member) => {
                let line = self.source.line(target);
                let owner =
                    member.value.as_name_expr().and_then(|name| self.scope().get_mut(&*name.id));
                if let Some(Symbol { definition: Definition::Class(class), .. }) = owner {
                    class.traits.unbound.remove(member.attr.as_str());
                    class
                        .members
                        .entry(member.attr.as_str().into())
                        .or_insert(Symbol::variable(line, Presence::Always));
                }
            }
            _ => {}
        }
    }

    fn assign_name(
        &mut self,
        node: &'a ExprName,
        annotation: Option<&Expr>,
        value: Option<&'a Expr>,
    ) {
        let name = node.id.as_str();
        if self.classes.is_empty()
            && let Some(call @ Expr::Call(_)) = value
            && TOOL_MAKERS.contains(&self.resolver.callee_name(call))
        {
            self.module.tools.insert(name.into());
        }
        let deprecation = value.and_then(|value| self.deprecating_wrapper(value));
        let is_itself =
            |argument: &Expr| argument.as_name_expr().is_some_and(|argument| argument.id == name);
        // `name = wrap(name)` leaves the name what it was.
        if let Some(Expr::Call(call)) = value
            && call.arguments.args.iter().any(is_itself)
            && self.scope().contains_key(name)
            && self.resolver.callee_name(&call.func) != "property"
        {
            if let Some(symbol) = self.scope().get_mut(name) {
                symbol.deprecation = symbol.deprecation.take().or(deprecation);
            }
            return;
        }
        if let Some(Expr::Name(other)) = value
            && let Some(class) = self.classes.last()
            && let Some(sibling) = class.members.get(&*other.id)
            && !matches!(sibling.definition, Definition::Class(_))
        {
            return self.bind(name, node, sibling.definition.clone(), None);
        }
        if let (Some(Expr::Lambda(lambda)), None, true) =
            (value, annotation, self.classes.is_empty())
        {
            let function = self.lambda(lambda);
            return self.bind(name, node, Definition::Function(function.into()), None);
        }
        if let Some(class) = value.and_then(|value| self.made_class(value)) {
            return self.bind(name, node, Definition::Class(class.into()), None);
        }
        // In a class, `x = Other` is a default value more often than a second name.
        if self.classes.is_empty()
            && let Some(value) = value
            && let Some(target) = self.resolver.resolve_dotted(value)
        {
            return self.bind_to(name, node, target, Definition::Alias);
        }
        let alias = value.and_then(|value| self.type_alias(annotation, value)).map(Box::new);
        let call = value.and_then(Expr::as_call_expr).filter(|_| self.classes.is_empty());
        let made_by = call.and_then(|call| self.resolver.reference_of(&call.func)).map(Box::new);
        let annotation = annotation.map(|annotation| self.annotation(annotation));
        let value = value.filter(|value| is_literal(value)).map(|value| self.value(value));
        let attribute = Attribute { annotation, value, alias, made_by, ..Attribute::default() };
        self.bind(name, node, Definition::Attribute(attribute), deprecation);
    }

    fn is_all(&self, expr: &Expr) -> bool {
        self.classes.is_empty() && expr.as_name_expr().is_some_and(|name| name.id == "__all__")
    }

    fn call_on_all(&mut self, expr: &Expr) {
        let Some((call, method)) =
            expr.as_call_expr().and_then(|call| Some((call, call.func.as_attribute_expr()?)))
        else {
            return;
        };
        match (self.is_all(&method.value), method.attr.as_str(), &call.arguments.args[..]) {
            (true, "extend" | "append", [names]) => self.export(names),
            (true, "remove", [Expr::StringLiteral(removed)]) => {
                self.module.exports.get_or_insert_default().names.remove(removed.value.to_str());
            }
            _ => {}
        }
    }

    fn export(&mut self, names: &Expr) {
        let is_itself = self.is_all(names);
        let exports = self.module.exports.get_or_insert_default();
        match names {
            Expr::StringLiteral(name) => {
                exports.names.insert(name.value.to_str().to_owned(), self.source.line(name));
            }
            Expr::Tuple(ExprTuple { elts, .. }) | Expr::List(ExprList { elts, .. }) => {
                for name in elts {
                    self.export(name);
                }
            }
            Expr::BinOp(sum) if sum.op == Operator::Add => {
                self.export(&sum.left);
                self.export(&sum.right);
            }
            _ => exports.is_partial |= !is_itself,
        }
    }
}
