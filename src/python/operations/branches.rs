//! Statements of which only some parts run: their guards, and what names hold after them.

use foldhash::HashMap;
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, ExceptHandler, Expr, Stmt};
use ruff_text_size::Ranged;

use super::conditions::Condition;
use super::expressions::written_name;
use super::reader::Reader;
use super::scopes::{Bindings, Value};
use super::{Action, Test};

/// Code catches these to learn what a library offers.
const PROBING_ERRORS: [&str; 4] =
    ["ImportError", "ModuleNotFoundError", "AttributeError", "TypeError"];
const CATCH_ALLS: [&str; 2] = ["Exception", "BaseException"];

impl<'a> Reader<'a> {
    /// Runs `read`, which says if it leaves early. Otherwise this gives what it bound, undone.
    fn branch(&mut self, read: impl FnOnce(&mut Self) -> bool) -> Option<Bindings> {
        let start = self.scopes.start_branch();
        let exits = read(self);
        let bindings = self.scopes.end_branch(start);
        (!exits).then_some(bindings)
    }

    /// Goes on after one of these branches has run.
    fn join(&mut self, branches: Vec<Bindings>) {
        let total = branches.len();
        let mut joined: HashMap<_, (Value, usize)> = HashMap::default();
        for (key, value) in branches.into_iter().flatten() {
            let (merged, count) = joined.entry(key).or_insert((Value::Unset, 0));
            *merged = self.either(*merged, value);
            *count += 1;
        }
        for ((scope, name), (mut value, count)) in joined {
            if count < total
                && let Some(earlier) = self.scopes.get(scope, &name)
            {
                value = self.either(earlier, value);
            }
            self.scopes.set(scope, &name, value);
        }
    }

    pub fn if_statement(&mut self, statement: &'a ast::StmtIf) -> bool {
        let mut clauses: Vec<(Option<&Expr>, &[Stmt])> =
            vec![(Some(&statement.test), &statement.body)];
        clauses.extend(statement.elif_else_clauses.iter().map(|it| (it.test.as_ref(), &*it.body)));
        if clauses.last().is_some_and(|(test, _)| test.is_some()) {
            clauses.push((None, &[]));
        }
        let mut branches = Vec::new();
        // The guards before the first clause that goes on, and at the end of the last one.
        let (mut shared, mut last) = (self.guard, self.guard);
        let mut has_guarded_exit = false;
        for (test, body) in clauses {
            let before = self.guard;
            if branches.is_empty() {
                shared = before;
            }
            let condition = test.map_or_else(Condition::default, |test| self.condition(test));
            self.assume_all(&condition.if_true);
            let start = self.guard;
            match self.branch(|reader| reader.block(body)) {
                Some(bindings) => {
                    branches.push(bindings);
                    has_guarded_exit |= self.guard != start;
                    last = self.guard;
                }
                None => has_guarded_exit |= !branches.is_empty() && start != shared,
            }
            self.guard = before;
            self.assume_all(&condition.if_false);
        }
        self.guard = if branches.len() == 1 { last } else { shared };
        if branches.len() > 1 && has_guarded_exit {
            self.assume(Test::Unknown, true);
        }
        let exits = branches.is_empty();
        self.join(branches);
        exits
    }

    pub fn try_statement(&mut self, statement: &'a ast::StmtTry) -> bool {
        let outer = self.guard;
        let handlers: Vec<_> =
            statement.handlers.iter().map(|ExceptHandler::ExceptHandler(it)| it).collect();
        let recovering = handlers.iter().filter(|handler| !gives_up(&handler.body));
        let caught: Vec<_> = recovering.flat_map(|handler| self.caught_by(handler)).collect();
        let imports = statement.body.iter().any(is_import);
        let is_probe = probes(&caught, imports);

        let first = self.next_step();
        let mut tried = first..first;
        let completed = self.branch(|reader| {
            let exits = reader.attempt(&statement.body, caught, is_probe);
            tried.end = reader.next_step();
            reader.guard = outer;
            if is_probe && !tried.is_empty() {
                reader.assume(Test::Fallback { tried: tried.clone() }, false);
            }
            exits || reader.block(&statement.orelse)
        });
        let mut last = self.guard;

        let mut branches = Vec::new();
        let mut fallback = None;
        for handler in handlers {
            self.guard = outer;
            if let Some(classes) = &handler.type_ {
                self.value(classes);
            }
            let caught = self.caught_by(handler);
            if probes(&caught, imports) && !tried.is_empty() {
                // The handlers share one guard, so the tried steps are looked at once.
                if fallback.is_none() {
                    self.assume(Test::Fallback { tried: tried.clone() }, true);
                    fallback = self.guard;
                }
                self.guard = fallback;
            } else if probes(&caught, true) {
                self.assume(Test::Unknown, true);
            }
            let bindings = self.branch(|reader| {
                if let Some(name) = &handler.name {
                    reader.bind(&name.id, Value::Unknown);
                }
                reader.block(&handler.body)
            });
            if let Some(bindings) = bindings {
                branches.push(bindings);
                last = self.guard;
            }
        }
        if let Some(completed) = completed {
            // A lone import that fails has no value, so the name can stand for it on both sides.
            if is_lone_import(&statement.body) {
                for bindings in &mut branches {
                    bindings.retain(|key, _| !completed.contains_key(key));
                    bindings.extend(completed.iter().map(|(key, value)| (key.clone(), *value)));
                }
            }
            if !branches.is_empty() {
                last = outer;
            }
            branches.push(completed);
        }
        let exits = branches.is_empty();
        self.join(branches);
        self.guard = outer;
        let exits = self.block(&statement.finalbody) || exits;
        self.guard = last;
        exits
    }

    fn caught_by(&self, handler: &ast::ExceptHandlerExceptHandler) -> Vec<Box<str>> {
        let classes = handler.type_.as_deref();
        classes.map_or_else(|| vec!["BaseException".into()], |it| self.class_names(it))
    }

    fn class_names(&self, classes: &Expr) -> Vec<Box<str>> {
        match classes {
            Expr::Tuple(tuple) => tuple.elts.iter().flat_map(|it| self.class_names(it)).collect(),
            Expr::Starred(starred) => self.class_names(&starred.value),
            Expr::BinOp(sum) => {
                [self.class_names(&sum.left), self.class_names(&sum.right)].concat()
            }
            _ => match self.error_aliases.get(written_name(classes)) {
                Some(errors) => errors.iter().map(|&error| error.into()).collect(),
                None => vec![written_name(classes).into()],
            },
        }
    }

    /// Remembers a name that an `except` may use in place of the errors themselves.
    pub fn note_error_alias(&mut self, target: &Expr, value: &Expr) {
        let (Expr::Name(name), Expr::Tuple(_) | Expr::Name(_)) = (target, value) else { return };
        let classes = self.class_names(value);
        let known = PROBING_ERRORS.into_iter().chain(CATCH_ALLS);
        let errors: Vec<_> =
            known.filter(|error| classes.iter().any(|it| **it == **error)).collect();
        if !errors.is_empty() {
            self.error_aliases.insert(name.id.clone(), errors);
        }
    }

    /// Reads a block whose errors are caught.
    fn attempt(&mut self, body: &'a [Stmt], caught: Vec<Box<str>>, is_probe: bool) -> bool {
        if !caught.is_empty() {
            self.assume(Test::Catches(caught), true);
        }
        for statement in body {
            let first = self.next_step();
            if self.statement(statement) {
                return true;
            }
            // What follows a failed probe doesn't run, so it can't fail in some other way.
            let is_lookup = statement.as_expr_stmt().is_some_and(|it| it.value.is_attribute_expr());
            if is_probe && (is_import(statement) || is_lookup) {
                self.assume(Test::Fallback { tried: first..self.next_step() }, false);
            }
        }
        false
    }

    pub fn with_statement(&mut self, statement: &'a ast::StmtWith) -> bool {
        let mut caught = Vec::new();
        for item in &statement.items {
            let manager = self.value(&item.context_expr);
            if let Expr::Call(call) = &item.context_expr {
                let name = match self.action(manager) {
                    Some(&Action::Call { callee, .. }) => self.last_name(Value::Step(callee)),
                    _ => written_name(&call.func),
                };
                if matches!(name, "suppress" | "raises" | "assertRaises" | "assertRaisesRegex") {
                    caught.extend(call.arguments.args.iter().flat_map(|it| self.class_names(it)));
                }
            }
            if let Some(target) = &item.optional_vars {
                let entered = match manager {
                    Value::Step(step) => Value::Step(self.emit(Action::Enter(step), item.start())),
                    _ => Value::Unknown,
                };
                self.assign(target, entered);
            }
        }
        if caught.is_empty() {
            return self.block(&statement.body);
        }
        let (outer, first) = (self.guard, self.next_step());
        let is_probe = probes(&caught, statement.body.iter().any(is_import));
        let completed = self.branch(|reader| reader.attempt(&statement.body, caught, is_probe));
        self.guard = outer;
        match completed {
            Some(bindings) => self.join(vec![bindings, Bindings::default()]),
            None if is_probe => {
                self.assume(Test::Fallback { tried: first..self.next_step() }, true)
            }
            None => {}
        }
        false
    }

    pub fn for_loop(&mut self, statement: &'a ast::StmtFor) {
        self.value(&statement.iter);
        self.assign(&statement.target, Value::Unknown);
        self.optional_block(&[], &statement.body);
        self.optional_block(&[], &statement.orelse);
    }

    pub fn while_loop(&mut self, statement: &'a ast::StmtWhile) {
        let condition = self.condition(&statement.test);
        self.optional_block(&condition.if_true, &statement.body);
        self.optional_block(&[], &statement.orelse);
    }

    /// Reads a block that may not run. What it binds counts even if it ends in `break`.
    fn optional_block(&mut self, tests: &[(Test, bool)], body: &'a [Stmt]) {
        let (outer, start) = (self.guard, self.scopes.start_branch());
        self.assume_all(tests);
        self.block(body);
        self.guard = outer;
        let bindings = self.scopes.end_branch(start);
        self.join(vec![bindings, Bindings::default()]);
    }

    pub fn match_statement(&mut self, statement: &'a ast::StmtMatch) {
        let (outer, before) = (self.guard, self.reads());
        self.value(&statement.subject);
        let subject = self.unless_ordinary(before);
        let mut branches = vec![Bindings::default()];
        for case in &statement.cases {
            self.assume_all(&subject.if_true);
            branches.extend(self.branch(|reader| {
                reader.visit_pattern(&case.pattern);
                if let Some(test) = &case.guard {
                    let condition = reader.condition(test);
                    reader.assume_all(&condition.if_true);
                }
                reader.block(&case.body)
            }));
            self.guard = outer;
        }
        self.join(branches);
    }
}

/// Whether catching these is a way to ask what a library offers.
fn probes(caught: &[Box<str>], imports: bool) -> bool {
    let mut names = caught.iter().map(|name| &**name);
    names.any(|name| PROBING_ERRORS.contains(&name) || (imports && CATCH_ALLS.contains(&name)))
}

/// Whether a handler ends by raising or exiting, which leaves the failure a failure.
fn gives_up(handler: &[Stmt]) -> bool {
    let callee = |expr: &Expr, name: &str| {
        written_name(expr.as_call_expr().map_or(expr, |call| &call.func)) == name
    };
    match handler.last() {
        Some(Stmt::Raise(raise)) => !raise.exc.as_ref().is_some_and(|it| callee(it, "SkipTest")),
        Some(Stmt::Expr(last)) => callee(&last.value, "exit"),
        _ => false,
    }
}

fn is_import(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Import(_) | Stmt::ImportFrom(_))
}

fn is_lone_import(body: &[Stmt]) -> bool {
    match body {
        [Stmt::Import(import)] => import.names.len() == 1,
        [Stmt::ImportFrom(import)] => import.names.len() == 1,
        _ => false,
    }
}
