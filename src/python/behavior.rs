//! What a module does that a reviewer would want to hear of, with import aliases resolved.

use foldhash::HashMap;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, ExprCall, Stmt, StmtExpr, StmtFunctionDef, StmtImportFrom};

use super::calls;
use super::fingerprint::fingerprint;
use super::resolver::{Guard, Resolver, Target};
use super::scoped_map::ScopedMap;
use super::syntax::parsed::ParsedModule;
use crate::limits;

/// Characters from which an encoded literal is worth a look.
pub(in crate::python) const LARGE_LITERAL: usize = 1024;

#[derive(Debug)]
pub struct Behavior {
    pub kind: BehaviorKind,
    pub line: u32,
    /// The function that is called, or that the data came from.
    pub callee: String,
    /// Equal for the same code anywhere, however it is laid out.
    pub fingerprint: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BehaviorKind {
    RunsHiddenCode,
    ReachesOutAtImport,
    EncodedLiteral,
    /// Some code was not followed. `callee` is a clause that names the limit, to go after a path.
    LimitReached,
}

/// Where a value was decoded or downloaded.
#[derive(Clone)]
struct Taint {
    callee: String,
    fingerprint: u64,
}

/// What the body of the module, or of one function, does.
#[derive(Default)]
struct Body<'a> {
    reaches: Vec<Behavior>,
    /// The names that it calls, which may be the module's own functions.
    calls: Vec<&'a str>,
}

struct Watcher<'a> {
    source: &'a ParsedModule<'a>,
    resolver: Resolver<'a>,
    /// The variables that hold hidden data, and the functions that return it.
    tainted: ScopedMap<'a, Taint>,
    /// The taint of the expression being visited.
    taint: Option<Taint>,
    /// The fingerprint of the text that each name was last set to.
    constants: HashMap<&'a str, u64>,
    /// The fingerprint of the texts in the expression being visited.
    payload: u64,
    /// The class whose body is being visited.
    class: Option<&'a str>,
    /// The module's own body is the one with no guard.
    bodies: HashMap<Option<Guard<'a>>, Body<'a>>,
    behaviors: Vec<Behavior>,
}

impl ParsedModule<'_> {
    /// Docstrings are most of a generated module.
    pub(in crate::python) fn is_prose(&self, statement: &StmtExpr) -> bool {
        statement.value.is_string_literal_expr()
            && self.text_of(statement).as_bytes().windows(2).any(|pair| pair == b". ")
    }

    pub fn behaviors(&self) -> Vec<Behavior> {
        let mut watcher = Watcher {
            source: self,
            resolver: Resolver::new(self),
            tainted: ScopedMap::new(),
            taint: None,
            constants: HashMap::default(),
            payload: 0,
            class: None,
            bodies: HashMap::default(),
            behaviors: Vec::new(),
        };
        watcher.visit_body(self.body);
        // A function can use what is defined below it, which only a second pass knows.
        if !watcher.tainted.is_empty() {
            watcher.behaviors.clear();
            watcher.bodies.clear();
            watcher.visit_body(self.body);
        }

        let mut running = vec![None];
        while let Some(guard) = running.pop() {
            let body = watcher.bodies.remove(&guard).unwrap_or_default();
            watcher.behaviors.extend(body.reaches);
            running.extend(body.calls.into_iter().map(|name| Some(Guard::CallOf(name))));
        }
        watcher.behaviors.sort_by_key(|behavior| behavior.line);
        watcher.behaviors
    }
}

impl<'a> Watcher<'a> {
    /// The dotted name of a target, unless its ends already show that it doesn't matter.
    fn spell_if_of_interest(&self, target: Option<Target>) -> Option<String> {
        let (first, last) = self.resolver.ends(target?);
        if calls::is_of_interest(first) || first == "__builtins__" || calls::is_notable(last) {
            return Some(self.resolver.spell(target?));
        }
        None
    }

    fn call(&mut self, call: &'a ExprCall) {
        let (outer_taint, outer_payload) = (self.taint.take(), std::mem::take(&mut self.payload));
        self.visit_expr(&call.func);
        let used = self.resolver.use_of(call);
        let mut arguments = used.argument_values();
        if let Some(first) = arguments.next() {
            self.visit_expr(first);
        }
        let code_taint = self.taint.clone();
        for argument in arguments {
            self.visit_expr(argument);
        }
        let callee = self.spell_if_of_interest(used.target).unwrap_or_default();
        // A call is known by the texts that it is given, so renaming a variable makes no new one.
        let identity = fingerprint((&callee, self.payload));
        self.payload = self.payload.wrapping_add(outer_payload);

        if let ("exec" | "eval", Some(taint)) = (callee.as_str(), code_taint) {
            self.behaviors.push(Behavior {
                kind: BehaviorKind::RunsHiddenCode,
                line: used.line,
                callee: taint.callee,
                fingerprint: taint.fingerprint,
            });
        }
        let body = self.bodies.entry(used.guard).or_default();
        if calls::starts_process(&callee) || calls::uses_network(&callee) {
            body.reaches.push(Behavior {
                kind: BehaviorKind::ReachesOutAtImport,
                line: used.line,
                callee: callee.clone(),
                fingerprint: identity,
            });
        }
        if let Expr::Name(name) = &*call.func {
            body.calls.push(&name.id);
            if let Some(returned) = self.tainted.get(&name.id) {
                self.taint = Some(returned.clone());
            }
        }
        if calls::hides_data(&callee) {
            self.taint = Some(Taint { fingerprint: identity, callee });
        }
        self.taint = self.taint.take().or(outer_taint);
    }

    /// What a variable set to this value is another name for, if that could matter.
    fn aliased(&mut self, value: &'a Expr) -> Option<Target> {
        let target = self.resolver.resolve(value)?;
        let dotted = self.spell_if_of_interest(Some(target))?;
        if !calls::is_of_interest(&dotted) {
            return None;
        }
        if let Expr::Call(call) = value
            && !calls::is_client(&dotted)
        {
            let callee = self.resolver.resolve(&call.func)?;
            if !self.resolver.looks_up_a_name(callee) {
                return None;
            }
        }
        Some(target)
    }

    fn assign(&mut self, variables: impl IntoIterator<Item = &'a Expr>, value: &'a Expr) {
        (self.taint, self.payload) = (None, 0);
        self.visit_expr(value);
        let taint = self.taint.take();
        let alias = self.aliased(value);
        for variable in variables {
            // A later assignment clears nothing, since it may be in another branch.
            let name = self.source.text_of(variable);
            if let Some(taint) = &taint {
                self.tainted.insert(name, taint.clone());
                if name.len() > limits::VARIABLE_LENGTH {
                    self.report_long_variable(variable);
                }
            }
            if alias.is_some() {
                self.resolver.bind(name, alias);
            }
            if self.payload != 0 {
                self.constants.insert(name, self.payload);
            }
        }
    }

    fn report_long_variable(&mut self, variable: &Expr) {
        self.behaviors.push(Behavior {
            kind: BehaviorKind::LimitReached,
            line: self.source.line(variable),
            callee: format!(
                "keeps decoded data in a variable longer than the limit of {} bytes (VARIABLE_LENGTH)",
                limits::VARIABLE_LENGTH
            ),
            fingerprint: 0,
        });
    }

    fn read_variable(&mut self, variable: &Expr) {
        let name = self.source.text_of(variable);
        // Each link of a chain is spelled with all before it, so long ones would add up.
        if name.len() > limits::VARIABLE_LENGTH {
            return;
        }
        if self.taint.is_none() {
            self.taint = self.tainted.get(name).cloned();
        }
        if let Some(&constant) = self.constants.get(name) {
            self.payload = self.payload.wrapping_add(constant);
        }
    }

    fn import_from(&mut self, import: &'a StmtImportFrom) {
        let module = self.resolver.module(self.source.module_of(import));
        for alias in &import.names {
            match alias.asname.as_ref().unwrap_or(&alias.name).as_str() {
                "*" => self.resolver.import_star(module),
                name => {
                    let target = self.resolver.attribute(module, &alias.name);
                    self.resolver.bind(name, Some(target));
                }
            }
        }
    }

    fn function(&mut self, function: &'a StmtFunctionDef) {
        for decorator in &function.decorator_list {
            self.visit_decorator(decorator);
            if let Expr::Name(name) = &decorator.expression {
                self.bodies.entry(self.resolver.guard()).or_default().calls.push(&name.id);
            }
        }
        for default in function.parameters.iter().filter_map(|parameter| parameter.default()) {
            self.visit_expr(default);
        }
        let class = self.class.take();
        let guard = match (class, function.name.as_str()) {
            (Some(class), "__init__" | "__new__") => Guard::CallOf(class),
            (Some(_), _) => Guard::Method,
            (None, name) => Guard::CallOf(name),
        };
        if let Guard::CallOf(name @ ("exec" | "eval")) = guard {
            let own = self.resolver.local("<own>");
            self.resolver.bind(name, Some(own));
        }
        self.guarded(guard, |watcher| {
            for parameter in function.parameters.iter() {
                watcher.tainted.remove(parameter.name().as_str());
            }
            watcher.visit_body(&function.body);
        });
        self.class = class;
    }

    fn literal(&mut self, expr: &Expr, bytes: &[u8]) {
        self.payload = self.payload.wrapping_add(fingerprint(bytes));
        if bytes.len() < LARGE_LITERAL {
            return;
        }
        let is_digit = |byte: &u8| byte.is_ascii_graphic() || matches!(byte, b'\n' | b'\r');
        let packed: Vec<u8> =
            bytes.split(|&byte| byte == b'\n').flat_map(<[u8]>::trim_ascii).copied().collect();
        let mut is_used = [false; 256];
        for &byte in &packed {
            is_used[usize::from(byte)] = true;
        }
        let variety = is_used.into_iter().filter(|&used| used).count();
        let is_base64_or_hex =
            packed.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+/=-_".contains(byte))
                && variety >= 10
                && packed.iter().any(u8::is_ascii_digit);
        let is_base85 = packed.iter().all(is_digit) && (84..=86).contains(&variety);
        let is_raw = expr.is_bytes_literal_expr() && variety > 200;
        if packed.len() >= LARGE_LITERAL && (is_base64_or_hex || is_base85 || is_raw) {
            self.behaviors.push(Behavior {
                kind: BehaviorKind::EncodedLiteral,
                line: self.source.line(expr),
                callee: String::new(),
                fingerprint: fingerprint(packed),
            });
        }
    }

    /// Visits code that doesn't run where it stands.
    fn guarded(&mut self, guard: Guard<'a>, visit: impl FnOnce(&mut Self)) {
        let scope = self.tainted.enter_scope();
        self.resolver.enter(guard);
        visit(self);
        self.resolver.leave();
        // A function that returns hidden data is itself a source of it.
        if let Guard::CallOf(name) = guard
            && let Some(returned) = self.tainted.get(name).cloned()
        {
            self.tainted.leave_scope(scope);
            self.tainted.insert(name, returned);
        } else {
            self.tainted.leave_scope(scope);
        }
    }
}

impl<'a> Visitor<'a> for Watcher<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Import(import) => {
                for alias in &import.names {
                    if let Some(name) = &alias.asname {
                        let module = self.resolver.module(alias.name.as_str());
                        self.resolver.bind(name, Some(module));
                    }
                }
            }
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => {
                let outer = self.class.replace(&class.name);
                visitor::walk_stmt(self, statement);
                self.class = outer;
            }
            Stmt::Expr(text) if self.source.is_prose(text) => {}
            Stmt::AugAssign(assign) => self.assign([&*assign.target], &assign.value),
            Stmt::For(each) => {
                self.assign([&*each.target], &each.iter);
                self.visit_body(&each.body);
                self.visit_body(&each.orelse);
            }
            Stmt::If(branch) if self.source.is_main_guard(&branch.test) => {
                self.guarded(Guard::Main, |watcher| watcher.visit_body(&branch.body));
                for clause in &branch.elif_else_clauses {
                    self.visit_elif_else_clause(clause);
                }
            }
            Stmt::Assign(assign) => self.assign(&assign.targets, &assign.value),
            Stmt::AnnAssign(assign) => {
                if let Some(value) = &assign.value {
                    self.assign([&*assign.target], value);
                }
            }
            Stmt::With(with) => {
                for item in &with.items {
                    self.assign(item.optional_vars.as_deref(), &item.context_expr);
                }
                self.visit_body(&with.body);
            }
            Stmt::Return(result) => {
                self.taint = None;
                if let Some(value) = &result.value {
                    self.visit_expr(value);
                }
                if let Some(taint) = self.taint.take()
                    && let Some(Guard::CallOf(function)) = self.resolver.guard()
                {
                    self.tainted.insert(function, taint);
                }
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Call(call) => self.call(call),
            Expr::Name(_) | Expr::Attribute(_) => {
                self.read_variable(expr);
                visitor::walk_expr(self, expr);
            }
            Expr::Lambda(_) => {
                self.guarded(Guard::Lambda, |watcher| visitor::walk_expr(watcher, expr))
            }
            Expr::StringLiteral(text) => self.literal(expr, text.value.to_str().as_bytes()),
            Expr::BytesLiteral(bytes) => {
                self.literal(expr, &bytes.value.bytes().collect::<Vec<_>>())
            }
            _ => visitor::walk_expr(self, expr),
        }
    }
}
