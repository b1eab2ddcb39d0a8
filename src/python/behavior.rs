//! What a module does that a reviewer would want to hear of, with import aliases resolved.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, ExprCall, Stmt};

use super::{Source, calls};

/// Characters from which an encoded literal is worth a look.
const LARGE_LITERAL: usize = 1024;

#[derive(Debug)]
pub struct Act {
    pub kind: ActKind,
    pub line: u32,
    /// The function that is called, or that the data came from.
    pub callee: String,
    /// Equal for the same code anywhere, however it is laid out.
    pub fingerprint: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ActKind {
    RunsHiddenCode,
    ReachesOutAtImport,
    EncodedLiteral,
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
    reaches: Vec<Act>,
    /// The names that it calls, which may be the module's own functions.
    calls: Vec<&'a str>,
}

struct Watcher<'a> {
    source: &'a Source<'a>,
    /// What each name was imported as, or set to.
    aliases: HashMap<&'a str, String>,
    stars: Vec<String>,
    tainted: HashMap<&'a str, Taint>,
    /// The taint of the expression being visited.
    taint: Option<Taint>,
    /// The function being visited. The module's own body is "".
    current: &'a str,
    bodies: HashMap<&'a str, Body<'a>>,
    acts: Vec<Act>,
}

fn fingerprint(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl Source<'_> {
    pub fn acts(&self) -> Vec<Act> {
        let mut watcher = Watcher {
            source: self,
            aliases: HashMap::default(),
            stars: Vec::new(),
            tainted: HashMap::default(),
            taint: None,
            current: "",
            bodies: HashMap::default(),
            acts: Vec::new(),
        };
        watcher.visit_body(self.body);

        let mut running = vec![""];
        while let Some(name) = running.pop() {
            let body = watcher.bodies.remove(name).unwrap_or_default();
            watcher.acts.extend(body.reaches);
            running.extend(body.calls);
        }
        watcher.acts.sort_by_key(|act| act.line);
        watcher.acts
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

    fn call(&mut self, expr: &'a Expr, call: &'a ExprCall) {
        let outer = self.taint.take();
        visitor::walk_expr(self, expr);
        let callee = self.resolve(&call.func).unwrap_or_default();
        let arguments = || {
            let all = call
                .arguments
                .args
                .iter()
                .chain(call.arguments.keywords.iter().map(|keyword| &keyword.value));
            fingerprint((&callee, all.map(ComparableExpr::from).collect::<Vec<_>>()))
        };
        let line = || self.source.line(expr);

        if let ("exec" | "eval", Some(taint)) = (callee.as_str(), &self.taint) {
            self.acts.push(Act {
                kind: ActKind::RunsHiddenCode,
                line: line(),
                callee: taint.callee.clone(),
                fingerprint: taint.fingerprint,
            });
        }
        let body = self.bodies.entry(self.current).or_default();
        body.calls.extend(call.func.as_name_expr().map(|name| name.id.as_str()));
        if calls::starts_process(&callee) || calls::uses_network(&callee) {
            body.reaches.push(Act {
                kind: ActKind::ReachesOutAtImport,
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
        self.taint = None;
        self.visit_expr(value);
        let taint = self.taint.take();
        let is_reference =
            !value.is_call_expr() || self.source.text_of(value).starts_with(['_', 'g', 'i']);
        let alias = self.resolve(value).filter(|dotted| is_reference || calls::is_client(dotted));
        for target in targets {
            let Some(name) = target.as_name_expr().map(|name| name.id.as_str()) else {
                self.visit_expr(target);
                continue;
            };
            self.tainted.remove(name);
            self.tainted.extend(taint.clone().map(|taint| (name, taint)));
            self.aliases.extend(
                alias
                    .clone()
                    .filter(|dotted| calls::is_of_interest(dotted))
                    .map(|dotted| (name, dotted)),
            );
        }
    }

    fn literal(&mut self, expr: &Expr, bytes: &[u8]) {
        let is_digit = |byte: &u8| byte.is_ascii_graphic() || matches!(byte, b'\n' | b'\r');
        let packed: Vec<u8> =
            bytes.split(|&byte| byte == b'\n').flat_map(<[u8]>::trim_ascii).copied().collect();
        let variety = packed.iter().collect::<HashSet<_>>().len();
        let is_base64_or_hex =
            packed.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+/=-_".contains(byte))
                && variety >= 16
                && packed.iter().any(u8::is_ascii_digit);
        let is_base85 = packed.iter().all(is_digit) && (84..=86).contains(&variety);
        let is_raw = expr.is_bytes_literal_expr() && variety > 200;
        if packed.len() >= LARGE_LITERAL && (is_base64_or_hex || is_base85 || is_raw) {
            self.acts.push(Act {
                kind: ActKind::EncodedLiteral,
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
        let returned = self.tainted.remove(name);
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
            Stmt::FunctionDef(function) => {
                function
                    .decorator_list
                    .iter()
                    .for_each(|decorator| self.visit_decorator(decorator));
                function
                    .parameters
                    .iter()
                    .filter_map(|parameter| parameter.default())
                    .for_each(|default| self.visit_expr(default));
                self.deferred(&function.name, |watcher| watcher.visit_body(&function.body));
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
        let is_long = || self.source.text_of(expr).len() >= LARGE_LITERAL;
        match expr {
            Expr::Call(call) => self.call(expr, call),
            Expr::Name(name) if self.taint.is_none() => {
                self.taint = self.tainted.get(&*name.id).cloned()
            }
            Expr::Lambda(_) => {
                self.deferred("<lambda>", |watcher| visitor::walk_expr(watcher, expr))
            }
            Expr::StringLiteral(text) if is_long() => {
                self.literal(expr, text.value.to_str().as_bytes())
            }
            Expr::BytesLiteral(bytes) if is_long() => {
                self.literal(expr, &bytes.value.bytes().collect::<Vec<_>>())
            }
            _ => visitor::walk_expr(self, expr),
        }
    }
}
