//! What a module does that a reviewer would want to hear of, with import aliases resolved.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, ExprCall, Stmt, StmtFunctionDef};

use super::{ParsedModule, calls};

/// Characters from which an encoded literal is worth a look.
const LARGE_LITERAL: usize = 1024;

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
    #[allow(dead_code)]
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
    /// What each name was imported as, or set to.
    aliases: HashMap<&'a str, String>,
    stars: Vec<String>,
    tainted: HashMap<&'a str, Taint>,
    /// The taint of the expression being visited.
    taint: Option<Taint>,
    /// The fingerprint of the text that each name was last set to.
    constants: HashMap<&'a str, u64>,
    /// The fingerprint of the texts in the expression being visited.
    payload: u64,
    /// The class whose body is being visited.
    class: Option<&'a str>,
    /// The function being visited. The module's own body is "".
    current: &'a str,
    bodies: HashMap<&'a str, Body<'a>>,
    behaviors: Vec<Behavior>,
}

fn fingerprint(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl ParsedModule<'_> {
    pub fn behaviors(&self) -> Vec<Behavior> {
        let mut watcher = Watcher {
            source: self,
            aliases: HashMap::default(),
            stars: Vec::new(),
            tainted: HashMap::default(),
            taint: None,
            constants: HashMap::default(),
            payload: 0,
            class: None,
            current: "",
            bodies: HashMap::default(),
            behaviors: Vec::new(),
        };
        watcher.visit_body(self.body);
        // A function can use what is defined below it, which only a second pass knows.
        if !watcher.tainted.is_empty() {
            (watcher.behaviors, watcher.bodies) = Default::default();
            watcher.visit_body(self.body);
        }

        let mut running = vec![""];
        while let Some(name) = running.pop() {
            let body = watcher.bodies.remove(name).unwrap_or_default();
            watcher.behaviors.extend(body.reaches);
            running.extend(body.calls);
        }
        watcher.behaviors.sort_by_key(|act| act.line);
        watcher.behaviors
    }
}

impl<'a> Watcher<'a> {
    /// The dotted name of what an expression refers to, seeing through `__import__` and `getattr`.
    fn resolve(&self, expr: &Expr) -> Option<String> {
        let dotted = match expr {
            Expr::Name(name) => self.aliases.get(&*name.id).cloned().unwrap_or_else(|| {
                let mut starred = self.stars.iter().map(|module| format!("{module}.{}", name.id));
                starred
                    .find(|dotted| calls::is_notable(dotted))
                    .unwrap_or_else(|| name.id.to_string())
            }),
            Expr::Attribute(attribute) => {
                format!("{}.{}", self.resolve(&attribute.value).unwrap_or_default(), attribute.attr)
            }
            Expr::Call(call) => {
                let text = |at: usize| {
                    Some(call.arguments.args.get(at)?.as_string_literal_expr()?.value.to_str())
                };
                match self.resolve(&call.func)?.as_str() {
                    "__import__" | "importlib.import_module" => text(0)?.to_owned(),
                    "getattr" => {
                        format!("{}.{}", self.resolve(call.arguments.args.first()?)?, text(1)?)
                    }
                    // A method of a session or client counts as its class's.
                    class => class.to_owned(),
                }
            }
            _ => return None,
        };
        let bare = dotted.trim_start_matches("builtins.").trim_start_matches("__builtins__.");
        Some(bare[..bare.floor_char_boundary(200)].to_owned())
    }

    /// A quick test that spares most calls the building of their dotted name.
    fn may_matter(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Name(name) => {
                let dotted = self.aliases.get(&*name.id).map_or(&*name.id, String::as_str);
                !self.stars.is_empty()
                    || calls::is_of_interest(dotted)
                    || calls::is_notable(dotted)
                    || matches!(dotted, "getattr" | "__builtins__")
            }
            Expr::Attribute(attribute) => {
                calls::is_notable(&attribute.attr) || self.may_matter(&attribute.value)
            }
            Expr::Call(call) => self.may_matter(&call.func),
            _ => false,
        }
    }

    fn call(&mut self, expr: &'a Expr, call: &'a ExprCall) {
        let (outer, outer_payload) = (self.taint.take(), std::mem::take(&mut self.payload));
        self.visit_expr(&call.func);
        let mut arguments = call
            .arguments
            .args
            .iter()
            .chain(call.arguments.keywords.iter().map(|keyword| &keyword.value));
        arguments.next().into_iter().for_each(|first| self.visit_expr(first));
        let code = self.taint.clone();
        arguments.for_each(|argument| self.visit_expr(argument));
        let callee = self
            .may_matter(&call.func)
            .then(|| self.resolve(&call.func))
            .flatten()
            .unwrap_or_default();
        // By the texts that it is given, so that renaming a variable makes no new call.
        let payload = self.payload;
        self.payload = payload.wrapping_add(outer_payload);
        let arguments = || fingerprint((&callee, payload));
        let line = || self.source.line(expr);

        if let ("exec" | "eval", Some(taint)) = (callee.as_str(), code) {
            self.behaviors.push(Behavior {
                kind: BehaviorKind::RunsHiddenCode,
                line: line(),
                callee: taint.callee.clone(),
                fingerprint: taint.fingerprint,
            });
        }
        let body = self.bodies.entry(self.current).or_default();
        body.calls.extend(call.func.as_name_expr().map(|name| name.id.as_str()));
        if calls::starts_process(&callee) || calls::uses_network(&callee) {
            body.reaches.push(Behavior {
                kind: BehaviorKind::ReachesOutAtImport,
                line: line(),
                callee: callee.clone(),
                fingerprint: arguments(),
            });
        }
        if calls::hides_data(&callee) {
            self.taint = Some(Taint { fingerprint: arguments(), callee });
        } else if let Some(returned) =
            call.func.as_name_expr().and_then(|name| self.tainted.get(&*name.id))
        {
            self.taint = Some(returned.clone());
        }
        self.taint = self.taint.take().or(outer);
    }

    fn assign(&mut self, targets: impl IntoIterator<Item = &'a Expr>, value: &'a Expr) {
        (self.taint, self.payload) = (None, 0);
        self.visit_expr(value);
        let (taint, payload) = (self.taint.take(), self.payload);
        let imports = |call: &ExprCall| {
            matches!(
                self.resolve(&call.func).as_deref(),
                Some("__import__" | "importlib.import_module" | "getattr")
            )
        };
        let alias =
            self.may_matter(value).then(|| self.resolve(value)).flatten().filter(|dotted| {
                calls::is_of_interest(dotted)
                    && (value.as_call_expr().is_none_or(imports) || calls::is_client(dotted))
            });
        for target in targets {
            // A later assignment clears nothing, since it may be in another branch.
            let name = self.source.text_of(target);
            self.tainted.extend(taint.clone().map(|taint| (name, taint)));
            self.aliases.extend(alias.clone().map(|dotted| (name, dotted)));
            self.constants.extend((payload != 0).then_some((name, payload)));
        }
    }

    fn function(&mut self, function: &'a StmtFunctionDef) {
        for decorator in &function.decorator_list {
            self.visit_decorator(decorator);
            self.bodies
                .entry(self.current)
                .or_default()
                .calls
                .extend(decorator.expression.as_name_expr().map(|name| name.id.as_str()));
        }
        function
            .parameters
            .iter()
            .filter_map(|parameter| parameter.default())
            .for_each(|default| self.visit_expr(default));
        let class = self.class.take();
        let name = match (class, function.name.as_str()) {
            (Some(class), "__init__" | "__new__") => class,
            (Some(_), _) => "<method>",
            (None, name) => name,
        };
        self.aliases.extend(matches!(name, "exec" | "eval").then(|| (name, "<own>".to_owned())));
        self.deferred(name, |watcher| {
            function
                .parameters
                .iter()
                .for_each(|parameter| _ = watcher.tainted.remove(parameter.name().as_str()));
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
        let variety = packed.iter().collect::<HashSet<_>>().len();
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
    fn deferred(&mut self, name: &'a str, visit: impl FnOnce(&mut Self)) {
        let (outer, tainted) = (std::mem::replace(&mut self.current, name), self.tainted.clone());
        visit(self);
        // A function that returns hidden data is itself a source of it.
        let returned = self.tainted.remove(name).filter(|_| !name.starts_with('<'));
        (self.current, self.tainted) = (outer, tainted);
        self.tainted.extend(returned.map(|taint| (name, taint)));
    }
}

impl<'a> Visitor<'a> for Watcher<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Import(import) => {
                for alias in &import.names {
                    self.aliases.extend(
                        alias.asname.as_ref().map(|name| (name.as_str(), alias.name.to_string())),
                    );
                }
            }
            Stmt::ImportFrom(import) => {
                let module = self.source.absolute(import.level, import.module.as_deref());
                for alias in &import.names {
                    match alias.asname.as_ref().unwrap_or(&alias.name).as_str() {
                        "*" => self.stars.extend(
                            calls::is_of_interest(&module)
                                .then(|| module.clone())
                                .filter(|module| !self.stars.contains(module)),
                        ),
                        name => _ = self.aliases.insert(name, format!("{module}.{}", alias.name)),
                    }
                }
            }
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => {
                let outer = self.class.replace(&class.name);
                visitor::walk_stmt(self, statement);
                self.class = outer;
            }
            // Docstrings are most of a generated module.
            Stmt::Expr(text)
                if text.value.is_string_literal_expr()
                    && self.source.text_of(text).contains(". ") => {}
            Stmt::AugAssign(assign) => self.assign([&*assign.target], &assign.value),
            Stmt::For(each) => {
                self.assign([&*each.target], &each.iter);
                [&each.body, &each.orelse].into_iter().for_each(|body| self.visit_body(body));
            }
            Stmt::If(branch) if self.source.is_main_guard(&branch.test) => {
                self.deferred("<main>", |watcher| watcher.visit_body(&branch.body));
                branch
                    .elif_else_clauses
                    .iter()
                    .for_each(|clause| self.visit_elif_else_clause(clause));
            }
            Stmt::Assign(assign) => self.assign(&assign.targets, &assign.value),
            Stmt::AnnAssign(assign) => {
                assign.value.iter().for_each(|value| self.assign([&*assign.target], value))
            }
            Stmt::With(with) => {
                with.items.iter().for_each(|item| {
                    self.assign(item.optional_vars.as_deref(), &item.context_expr)
                });
                self.visit_body(&with.body);
            }
            Stmt::Return(result) => {
                self.taint = None;
                result.value.iter().for_each(|value| self.visit_expr(value));
                self.tainted.extend(self.taint.take().map(|taint| (self.current, taint)));
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Call(call) => self.call(expr, call),
            Expr::Name(_) | Expr::Attribute(_) => {
                let name = self.source.text_of(expr);
                self.taint = self.taint.take().or_else(|| self.tainted.get(name).cloned());
                self.payload =
                    self.payload.wrapping_add(self.constants.get(name).copied().unwrap_or(0));
                visitor::walk_expr(self, expr);
            }
            Expr::Lambda(_) => {
                self.deferred("<lambda>", |watcher| visitor::walk_expr(watcher, expr))
            }
            Expr::StringLiteral(text) => self.literal(expr, text.value.to_str().as_bytes()),
            Expr::BytesLiteral(bytes) => {
                self.literal(expr, &bytes.value.bytes().collect::<Vec<_>>())
            }
            _ => visitor::walk_expr(self, expr),
        }
    }
}
