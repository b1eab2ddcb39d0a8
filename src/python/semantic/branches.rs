//! Statements of which only some parts run: their guards, and what names are bound to after them.

use indexmap::IndexMap;
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, ExceptHandler, Expr, Stmt};
use ruff_text_size::{Ranged, TextSize};

use super::builder::Builder;
use super::{BindingId, BindingKind, Guard, Reason, Runs};
use crate::python::stdlib::KnownClass;
use crate::python::syntax::parsed::{clauses, is_import};

/// The names that one branch bound, as they are at its end.
pub type Bound<'a> = IndexMap<&'a str, BindingId, foldhash::fast::RandomState>;

impl Guard {
    fn maybe(mut self) -> Self {
        self.runs = self.runs.max(Runs::Maybe);
        self
    }

    fn after_branches(mut self, first: TextSize, own: TextSize) -> Self {
        let earlier = &self.earlier_branches;
        self.earlier_branches = if earlier.is_empty() { first..own } else { earlier.start..own };
        self
    }

    /// An exception that isn't built in could stand for any.
    pub(super) fn catching(mut self, caught: &[&str]) -> Self {
        for &name in caught {
            let is_any =
                matches!(name, "Exception" | "BaseException") || KnownClass::named(name).is_none();
            self.catches_import_errors |=
                is_any || matches!(name, "ImportError" | "ModuleNotFoundError");
            self.catches_other_errors |=
                is_any || matches!(name, "AttributeError" | "NameError" | "TypeError");
        }
        self
    }
}

impl<'a> Builder<'a> {
    /// The guard of a block of the statement at hand, as far as the statements around it decide.
    fn inner(&self) -> Guard {
        Guard { is_nested: true, ..self.index.guards[self.guard as usize].clone() }
    }

    fn guarded<T>(&mut self, guard: Guard, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.guard, self.index.guards.len() as u32);
        self.index.guards.push(guard);
        let result = read(self);
        self.guard = outer;
        result
    }

    /// Runs `read`, which says if it exits. Gives that and what it bound, which is then undone.
    fn branch(&mut self, guard: Guard, read: impl FnOnce(&mut Self) -> bool) -> (bool, Bound<'a>) {
        let start = self.changes.len();
        let exits = self.guarded(guard, read);
        let names = self.changes[start..].iter().map(|&(name, _)| name);
        let bound = names.filter_map(|name| Some((name, self.index.global(name)?))).collect();
        self.undo(start);
        self.exited.extend(exits.then(|| Bound::clone(&bound)));
        (exits, bound)
    }

    /// Goes on where what the branches that exited since `start` bound may still hold: in a
    /// handler, in `finally`, or in a closure.
    pub fn join_exited(&mut self, start: usize, at: TextSize) {
        if start < self.exited.len() {
            let mut branches = vec![Bound::default()];
            branches.extend_from_slice(&self.exited[start..]);
            let is_own = |id: &mut BindingId| self.index.get(*id).scope == self.scope;
            branches.iter_mut().for_each(|bound| bound.retain(|_, id| is_own(id)));
            self.join(branches, at);
        }
    }

    /// Reads a block as a branch. If an error in it is recovered from, only the imports that open
    /// it are sure to run: the rest may start with a probe, as `get_ipython()` is.
    fn attempt(&mut self, body: &'a [Stmt], guard: Guard, recovers: bool) -> (bool, Bound<'a>) {
        let (imports, rest) = body.split_at(body.iter().take_while(|it| is_import(it)).count());
        let later = if recovers { guard.clone().catching(&["Exception"]) } else { guard.clone() };
        self.branch(guard, |builder| {
            builder.block(imports);
            builder.guarded(later, |builder| builder.block(rest))
        })
    }

    /// Goes on after one of these branches has run.
    fn join(&mut self, branches: Vec<Bound<'a>>, at: TextSize) {
        let total = branches.len();
        let mut joined: IndexMap<_, _, foldhash::fast::RandomState> = IndexMap::default();
        for (name, id) in branches.into_iter().flatten() {
            let (merged, count) = joined.entry(name).or_insert((id, 0));
            (*merged, *count) = (self.either(*merged, id, at), *count + 1);
        }
        for (name, (mut id, count)) in joined {
            // A function's own variable never falls back on an outer one.
            let is_same = |&it: &BindingId| self.index.get(it).scope == self.index.get(id).scope;
            if let Some(earlier) = self.index.global(name).filter(|it| count < total && is_same(it))
            {
                id = self.either(id, earlier, at);
            }
            self.show(name, id);
        }
    }

    pub fn if_statement(&mut self, statement: &'a ast::StmtIf) -> bool {
        // What holds if every test so far has failed.
        let mut rest = self.inner();
        let outer = rest.runs;
        let (mut branches, mut fallbacks) = (Vec::new(), Vec::new());
        let mut first = None;
        for (test, body, start) in clauses(statement) {
            let mut guard = rest.clone();
            if let Some(first) = first {
                guard = guard.after_branches(first, start);
            }
            let mut is_fallback = false;
            if let Some(test) = test {
                self.visit_expr(test);
                // The newer Python's definitions count, whichever way round the test is.
                is_fallback = self.index.asks_for_older_python(test);
                match self.index.decide(test) {
                    Some(decision) => {
                        let dead = if decision.holds { &mut rest } else { &mut guard };
                        dead.runs = dead.runs.max(decision.reason.runs());
                        guard.is_assumed |= decision.is_assumed;
                        rest.is_assumed |= decision.is_assumed;
                        is_fallback = !decision.holds && decision.reason != Reason::Typing;
                    }
                    None => (guard, rest) = (guard.maybe(), rest.maybe()),
                }
            }
            let is_dead = guard.runs > outer.max(Runs::Typing);
            let is_gone = is_dead && guard.runs == Runs::Never && !guard.is_assumed;
            is_fallback |= is_dead;
            // Nothing is left unbound by an `else` that isn't there, if the test is sure to hold.
            let is_skipped = body.is_empty() && guard.runs > outer.max(Runs::Maybe);
            if !is_fallback {
                first.get_or_insert(start);
            }
            let (exits, bound) = self.branch(guard, |builder| builder.block(body));
            if !exits && !is_gone && !is_skipped {
                if is_fallback { &mut fallbacks } else { &mut branches }.push(bound);
            }
        }
        branches.append(&mut fallbacks);
        let exits = branches.is_empty();
        self.join(branches, statement.end());
        exits
    }

    pub fn try_statement(&mut self, statement: &'a ast::StmtTry) -> bool {
        let handlers = || statement.handlers.iter().map(|ExceptHandler::ExceptHandler(it)| it);
        handlers().flat_map(|it| &it.type_).for_each(|classes| self.idly(classes));
        let caught = Vec::from_iter(handlers().flat_map(|it| self.index.caught_by(it)));
        let guard = self.inner().catching(&caught);
        let exited = self.exited.len();
        let (mut exits, tried) =
            self.attempt(&statement.body, guard, !statement.handlers.is_empty());
        let resume =
            |builder: &mut Self| tried.iter().for_each(|(name, &id)| builder.show(name, id));

        let mut handled: Vec<Bound> = Vec::new();
        let (_, reached) = self.branch(self.inner(), |builder| {
            // The body may have got any distance.
            builder.join(vec![tried.clone(), Bound::default()], statement.start());
            builder.join_exited(exited, statement.start());
            for handler in handlers() {
                let guard =
                    builder.inner().maybe().after_branches(statement.start(), handler.start());
                let (exits, bound) = builder.branch(guard, |builder| {
                    if let Some(name) = &handler.name {
                        builder.bind(name, name, BindingKind::Exception);
                    }
                    builder.block(&handler.body)
                });
                handled.extend((!exits).then_some(bound));
            }
            false
        });
        if let Some(first) = handled.first_mut() {
            reached.into_iter().for_each(|(name, id)| _ = first.entry(name).or_insert(id));
        }
        let guard = if statement.handlers.is_empty() { self.inner() } else { self.inner().maybe() };
        let (_, completed) = self.branch(guard, |builder| {
            resume(builder);
            exits |= builder.block(&statement.orelse);
            exits
        });
        let going_on = Vec::from_iter((!exits).then_some(completed).into_iter().chain(handled));
        let always_exits = going_on.is_empty();
        self.join(going_on, statement.end());
        if !statement.finalbody.is_empty() {
            self.join_exited(exited, statement.end());
        }
        self.guarded(self.inner(), |builder| builder.block(&statement.finalbody)) || always_exits
    }

    pub fn with_statement(&mut self, statement: &'a ast::StmtWith) -> bool {
        let mut guard = self.inner();
        let mut may_recover = false;
        for item in &statement.items {
            self.visit_expr(&item.context_expr);
            if let Some(target) = item.optional_vars.as_deref() {
                self.visit_expr(target);
                if let Some(id) = target.as_name_expr().and_then(|it| self.index.made_by(it)) {
                    self.alias(id, &item.context_expr);
                }
            }
            let caught = self.index.suppressed_by(&item.context_expr);
            may_recover |= !caught.is_empty();
            guard = match self.index.callee_name(&item.context_expr) {
                "catch_warnings" | "nullcontext" | "open" => guard,
                _ if !caught.is_empty() => guard.catching(&caught),
                // Any other manager may swallow any error.
                _ => guard.catching(&["Exception"]),
            };
        }
        if !may_recover {
            return self.guarded(guard, |builder| builder.block(&statement.body));
        }
        let exited = self.exited.len();
        let (_, bound) = self.attempt(&statement.body, guard, true);
        self.join(vec![bound, Bound::default()], statement.end());
        self.join_exited(exited, statement.end());
        false
    }

    pub fn loop_statement(&mut self, target: Option<&'a Expr>, body: &'a [Stmt], rest: &'a [Stmt]) {
        let guard = Guard { is_in_loop: true, ..self.inner().maybe() };
        if let Some(target) = target {
            self.guarded(guard.clone(), |builder| builder.visit_expr(target));
        }
        for (guard, block) in [(guard, body), (self.inner().maybe(), rest)] {
            if let Some(last) = block.last() {
                let (_, bound) = self.branch(guard, |builder| builder.block(block));
                self.join(vec![bound, Bound::default()], last.end());
            }
        }
    }

    pub fn match_statement(&mut self, statement: &'a ast::StmtMatch) {
        self.visit_expr(&statement.subject);
        let mut branches = Vec::new();
        for case in &statement.cases {
            let guard = self.inner().maybe().after_branches(statement.start(), case.start());
            let (exits, bound) = self.branch(guard, |builder| {
                builder.visit_pattern(&case.pattern);
                case.guard.iter().for_each(|test| builder.visit_expr(test));
                builder.block(&case.body)
            });
            branches.extend((!exits).then_some(bound));
        }
        branches.push(Bound::default());
        self.join(branches, statement.end());
    }
}
