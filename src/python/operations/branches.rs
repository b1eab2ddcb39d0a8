//! Statements of which only some parts run, and the tests of features that they make.

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, ExceptHandler, Stmt};
use ruff_text_size::Ranged;

use super::conditions::Condition;
use super::reader::OperationReader;
use super::values::Value;
use super::{Action, Test};
use crate::python::semantic::gives_up;
use crate::python::syntax::parsed::{clauses, is_import};

/// Code catches these to learn what a library offers.
const PROBING_ERRORS: [&str; 4] =
    ["ImportError", "ModuleNotFoundError", "AttributeError", "TypeError"];
const CATCH_ALLS: [&str; 2] = ["Exception", "BaseException"];

impl<'a> OperationReader<'a> {
    pub fn if_statement(&mut self, statement: &'a ast::StmtIf) -> bool {
        let mut going_on = 0;
        // The guards before the first clause that goes on, and at the end of the last one.
        let (mut shared, mut last) = (self.guard, self.guard);
        let mut has_guarded_exit = false;
        for (test, body, _) in clauses(statement) {
            let before = self.guard;
            if going_on == 0 {
                shared = before;
            }
            let condition = test.map_or_else(Condition::default, |test| self.condition(test));
            self.assume_all(&condition.if_true);
            let start = self.guard;
            if self.block(body) {
                has_guarded_exit |= going_on > 0 && start != shared;
            } else {
                going_on += 1;
                has_guarded_exit |= self.guard != start;
                last = self.guard;
            }
            self.guard = before;
            self.assume_all(&condition.if_false);
        }
        self.guard = if going_on == 1 { last } else { shared };
        if going_on > 1 && has_guarded_exit {
            self.assume(Test::Unknown, true);
        }
        going_on == 0
    }

    pub fn try_statement(&mut self, statement: &'a ast::StmtTry) -> bool {
        let outer = self.guard;
        let handlers: Vec<_> =
            statement.handlers.iter().map(|ExceptHandler::ExceptHandler(it)| it).collect();
        let recovering = handlers.iter().filter(|handler| !gives_up(&handler.body));
        let caught: Vec<_> = recovering.flat_map(|handler| self.index.caught_by(handler)).collect();
        let imports = statement.body.iter().any(is_import);
        let is_probe = probes(&caught, imports);

        let first = self.next_operation();
        let exits = self.attempt(&statement.body, &caught, is_probe);
        let tried = first..self.next_operation();
        let lone_import = self.bound.last().copied().filter(|_| is_lone_import(&statement.body));
        self.guard = outer;
        if is_probe && !tried.is_empty() {
            self.assume(Test::Fallback { tried: tried.clone() }, false);
        }
        let completes = !exits && !self.block(&statement.orelse);
        let (mut last, handled) = (self.guard, self.bound.len());

        let mut recovers = false;
        let mut fallback = None;
        for handler in handlers {
            self.guard = outer;
            if let Some(classes) = &handler.type_ {
                self.value(classes);
            }
            let caught = self.index.caught_by(handler);
            if probes(&caught, imports) && !tried.is_empty() {
                // The handlers share one guard, so the tried operations are looked at once.
                if fallback.is_none() {
                    self.assume(Test::Fallback { tried: tried.clone() }, true);
                    fallback = self.guard;
                }
                self.guard = fallback;
            } else if probes(&caught, true) {
                self.assume(Test::Unknown, true);
            }
            handler.name.iter().for_each(|name| self.bind(name, Value::Unknown));
            if !self.block(&handler.body) {
                recovers = true;
                last = if completes { outer } else { self.guard };
            }
        }
        // A lone import that fails has no value, so the name can stand for it on both sides.
        if let Some(import) = lone_import.filter(|_| completes) {
            let name = self.index.get(import).name;
            for id in self.bound[handled..].iter().filter(|&&id| self.index.get(id).name == name) {
                self.values[id.index()] = self.values[import.index()];
            }
        }
        self.guard = outer;
        let exits = self.block(&statement.finalbody) || !(completes || recovers);
        self.guard = last;
        exits
    }

    /// Reads a block whose errors are caught.
    fn attempt(&mut self, body: &'a [Stmt], caught: &[&str], is_probe: bool) -> bool {
        if !caught.is_empty() {
            self.assume(Test::Catches(caught.iter().map(|&name| name.into()).collect()), true);
        }
        for statement in body {
            let first = self.next_operation();
            if self.statement(statement) {
                return true;
            }
            // What follows a failed probe doesn't run, so it can't fail in some other way.
            let is_lookup = statement.as_expr_stmt().is_some_and(|it| it.value.is_attribute_expr());
            if is_probe && (is_import(statement) || is_lookup) {
                self.assume(Test::Fallback { tried: first..self.next_operation() }, false);
            }
        }
        false
    }

    pub fn with_statement(&mut self, statement: &'a ast::StmtWith) -> bool {
        let mut caught = Vec::new();
        for item in &statement.items {
            let manager = self.value(&item.context_expr);
            caught.extend(self.index.suppressed_by(&item.context_expr));
            if let Some(target) = &item.optional_vars {
                let entered = match manager {
                    Value::Operation(operation) => {
                        Value::Operation(self.emit(Action::Enter(operation), item.start()))
                    }
                    _ => Value::Unknown,
                };
                self.assign(target, entered);
            }
        }
        if caught.is_empty() {
            return self.block(&statement.body);
        }
        let (outer, first) = (self.guard, self.next_operation());
        let is_probe = probes(&caught, statement.body.iter().any(is_import));
        let exits = self.attempt(&statement.body, &caught, is_probe);
        self.guard = outer;
        if exits && is_probe {
            self.assume(Test::Fallback { tried: first..self.next_operation() }, true);
        }
        false
    }

    pub fn for_loop(&mut self, statement: &'a ast::StmtFor) {
        self.iterate(&statement.iter, &statement.target);
        self.optional_block(&[], &statement.body);
        self.optional_block(&[], &statement.orelse);
    }

    pub fn while_loop(&mut self, statement: &'a ast::StmtWhile) {
        let condition = self.condition(&statement.test);
        self.optional_block(&condition.if_true, &statement.body);
        self.optional_block(&[], &statement.orelse);
    }

    fn optional_block(&mut self, tests: &[(Test, bool)], body: &'a [Stmt]) {
        let outer = self.guard;
        self.assume_all(tests);
        self.block(body);
        self.guard = outer;
    }

    pub fn match_statement(&mut self, statement: &'a ast::StmtMatch) {
        let (outer, before) = (self.guard, self.reads());
        self.value(&statement.subject);
        let subject = self.unless_ordinary(before);
        for case in &statement.cases {
            self.assume_all(&subject.if_true);
            self.visit_pattern(&case.pattern);
            let condition = case.guard.as_ref().map(|test| self.condition(test));
            self.optional_block(&condition.unwrap_or_default().if_true, &case.body);
            self.guard = outer;
        }
    }
}

/// Whether catching these is a way to ask what a library offers.
fn probes(caught: &[&str], imports: bool) -> bool {
    caught
        .iter()
        .any(|name| PROBING_ERRORS.contains(name) || (imports && CATCH_ALLS.contains(name)))
}

fn is_lone_import(body: &[Stmt]) -> bool {
    match body {
        [Stmt::Import(import)] => import.names.len() == 1,
        [Stmt::ImportFrom(import)] => import.names.len() == 1,
        _ => false,
    }
}
