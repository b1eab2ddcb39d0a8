//! Blocks, imports and assignments.

use ruff_python_ast::name::Name;
use ruff_python_ast::visitor;
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::Ranged;

use super::reader::{OperationReader, Owner};
use super::values::Value;
use super::{Action, Call, Test};

impl<'a> OperationReader<'a> {
    /// Returns whether the block always leaves early. The guards of its early exits stay in force.
    pub fn block(&mut self, body: &'a [Stmt]) -> bool {
        body.iter().any(|statement| self.statement(statement))
    }

    /// Returns whether the statement after it is never reached.
    pub fn statement(&mut self, statement: &'a Stmt) -> bool {
        match statement {
            Stmt::If(it) => return self.if_statement(it),
            Stmt::Try(it) => return self.try_statement(it),
            Stmt::With(it) => return self.with_statement(it),
            Stmt::For(it) => self.for_loop(it),
            Stmt::While(it) => self.while_loop(it),
            Stmt::Match(it) => self.match_statement(it),
            Stmt::FunctionDef(it) => self.function(it),
            Stmt::ClassDef(it) => self.class(it),
            Stmt::Import(it) => self.import(it),
            Stmt::ImportFrom(it) => self.import_from(it),
            Stmt::Assign(it) => {
                let value = self.assigned_value(&it.value);
                it.targets.iter().for_each(|target| self.assign(target, value));
            }
            Stmt::AnnAssign(it) => self.annotated_assignment(it),
            Stmt::AugAssign(it) => {
                self.value(&it.value);
                match &*it.target {
                    Expr::Name(name) => self.bind(name, Value::Unknown),
                    target => _ = self.value(target),
                }
            }
            Stmt::Delete(it) => {
                for target in &it.targets {
                    self.assign(target, Value::Unset);
                }
            }
            Stmt::TypeAlias(it) => {
                self.annotation(&it.value, false);
                self.assign(&it.name, Value::Unknown);
            }
            Stmt::Assert(it) => self.assertion(it),
            // A string that stands alone is documentation.
            Stmt::Expr(it) if it.value.is_string_literal_expr() => {}
            Stmt::Expr(it) => {
                let value = self.value(&it.value);
                if let Some(&Action::Call(Call { callee, .. })) = self.action(value)
                    && let ("sys", "exit") | ("pytest", "skip") | (_, "skipTest") =
                        self.last_names(Value::Operation(callee))
                {
                    return true;
                }
            }
            Stmt::Return(_) | Stmt::Raise(_) | Stmt::Break(_) | Stmt::Continue(_) => {
                visitor::walk_stmt(self, statement);
                return true;
            }
            Stmt::Global(_) | Stmt::Nonlocal(_) | Stmt::Pass(_) | Stmt::IpyEscapeCommand(_) => {}
        }
        false
    }

    fn import(&mut self, import: &ast::StmtImport) {
        for alias in &import.names {
            let mut operation = self.emit(Action::Import(alias.name.to_string()), alias.start());
            if let (None, Some((top, _))) = (&alias.asname, alias.name.split_once('.')) {
                let earlier = self.index.made_by(alias).and_then(|id| self.index.replaced(id));
                let earlier = earlier.map_or(Value::Unset, |id| self.held_by(id));
                operation = match (earlier, self.action(earlier)) {
                    (Value::Operation(operation), Some(Action::Import(module)))
                        if module == top && self.is_unguarded(operation) =>
                    {
                        operation
                    }
                    _ => self.emit(Action::Import(top.to_owned()), alias.start()),
                };
            }
            self.bind(alias, Value::Operation(operation));
        }
    }

    fn import_from(&mut self, import: &ast::StmtImportFrom) {
        let module = self.index.source.module_of(import);
        for (at, alias) in import.names.iter().enumerate() {
            let name = alias.name.as_str();
            if name == "*" {
                self.has_star_import = true;
                self.emit(Action::ImportStar(module.clone()), alias.start());
            } else if module != "__future__" {
                let action = Action::ImportFrom {
                    module: module.clone(),
                    name: name.to_owned(),
                    is_first: at == 0,
                };
                let operation = self.emit(action, alias.start());
                self.bind(alias, Value::Operation(operation));
            }
        }
    }

    /// The value of an expression, marked as a flag if a feature or a version went into it.
    fn assigned_value(&mut self, expr: &Expr) -> Value {
        let before = self.features_read;
        let value = self.value(expr);
        self.use_result(expr);
        match value {
            Value::Unknown | Value::Plain if self.features_read > before => Value::FEATURE,
            Value::Plain if expr.is_boolean_literal_expr() && self.is_in_feature_test() => {
                Value::FEATURE
            }
            value => value,
        }
    }

    fn annotated_assignment(&mut self, assignment: &ast::StmtAnnAssign) {
        let value = assignment.value.as_deref().map(|value| self.assigned_value(value));
        let promised = self.annotation(&assignment.annotation, self.owner != Owner::Function);
        if let Owner::Class(class) = self.owner
            && let Expr::Name(name) = &*assignment.target
            && promised != Value::Unknown
        {
            self.classes[class].declare(&name.id, promised);
        }
        if let Expr::Attribute(attribute) = &*assignment.target
            && let Some((class, receiver)) = self.method
            && let Expr::Name(owner) = &*attribute.value
            && self.lookup(owner) == Some(receiver)
            && promised != Value::Unknown
        {
            self.classes[class].declare(&attribute.attr.id, promised);
        }
        match (promised, value) {
            (Value::Unknown, None) => {}
            (Value::Unknown, Some(value)) => self.assign(&assignment.target, value),
            _ => self.assign(&assignment.target, promised),
        }
    }

    fn assertion(&mut self, assertion: &ast::StmtAssert) {
        let outer = self.guard;
        let mut condition = self.condition(&assertion.test);
        if let Some(message) = &assertion.msg {
            self.assume_all(&condition.if_false);
            self.value(message);
            self.guard = outer;
        }
        // An assertion is expected to pass, so one that isn't understood casts no doubt.
        condition.if_true.retain(|(test, _)| !matches!(test, Test::Unknown));
        self.assume_all(&condition.if_true);
    }

    pub fn assign(&mut self, target: &Expr, value: Value) {
        match target {
            Expr::Name(name) => self.bind(name, value),
            Expr::Attribute(attribute) => {
                let owner = self.value(&attribute.value);
                self.set_attribute(owner, &attribute.attr.id, value);
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                let is_feature = matches!(value, Value::Condition(_) | Value::Version { .. })
                    || self.is_version(value);
                let whole = value.operation().filter(|_| !elts.iter().any(Expr::is_starred_expr));
                for (at, item) in elts.iter().enumerate() {
                    let part = match whole {
                        _ if is_feature => Value::FEATURE,
                        Some(whole) => {
                            Value::Operation(self.emit(Action::Part(whole, at), item.start()))
                        }
                        None => Value::Unknown,
                    };
                    self.assign(item, part);
                }
            }
            Expr::Starred(starred) => self.assign(&starred.value, Value::Plain),
            _ => visitor::walk_expr(self, target),
        }
    }

    pub fn set_attribute(&mut self, owner: Value, name: &Name, value: Value) {
        self.expected.insert(name.as_str().into());
        let Value::Operation(operation) = owner else { return };
        match self.method {
            Some((class, receiver)) if receiver == owner && self.field(owner, name).is_some() => {
                self.classes[class].assign(name, value);
            }
            _ => {
                self.assigned.insert((self.root(operation), name.clone()));
            }
        }
    }
}
