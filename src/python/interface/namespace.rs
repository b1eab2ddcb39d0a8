//! The ways that a module gets names other than by a statement of its own scope: `global`,
//! `globals()`, `sys.modules` and `__getattr__`.

use foldhash::HashMap;
use ruff_python_ast::{Expr, ExprCall, ExprList, ExprSet, ExprTuple, Stmt, StmtFunctionDef};
use ruff_text_size::TextRange;

use super::reader::SymbolReader;
use super::sketch::Term;
use super::sketching::Sketcher;
use super::symbols::{Presence, Symbol};
use crate::python::semantic::{BindingKind, Runs, ScopeId, written_name};
use crate::python::syntax::parsed::blocks;

/// The methods that add to a table.
const MUTATORS: &[&str] = &["update", "setdefault", "append", "extend", "add", "insert"];

/// What one scope does: the module's own, or that of a function in it.
#[derive(Default)]
struct Effects<'a> {
    /// The globals that it sets indirectly, with the line.
    sets: Vec<(&'a str, u32)>,
    calls: Vec<&'a str>,
    /// The literals that each loop's variable goes through, until they are used.
    loops: HashMap<&'a str, &'a [Expr]>,
    /// Whether it sets globals whose names are computed.
    is_dynamic: bool,
    is_module: bool,
}

impl<'a> SymbolReader<'a> {
    /// Keeps a function that may be a `__getattr__`, make one, or answer for one.
    pub fn sketch_function(&mut self, node: &StmtFunctionDef) {
        let is_of_use = |statement: &Stmt| match statement {
            Stmt::FunctionDef(inner) => inner.parameters.len() == 1,
            Stmt::Raise(raise) => {
                raise.exc.as_ref().is_some_and(|e| self.index.callee_name(e) == "AttributeError")
            }
            _ => false,
        };
        if self.classes.is_empty()
            && (node.name.as_str() == "__getattr__" || statements(&node.body).any(is_of_use))
        {
            self.keep_global(&node.name, Sketcher::new(self).function(node));
        }
    }

    /// Keeps a value that may be a `__getattr__`, or one of its tables or messages.
    pub fn sketch_assignment(&mut self, name: &str, value: &Expr) {
        if !self.classes.is_empty() {
            return;
        }
        if name == "__getattr__" || self.is_made_of_names(value) {
            self.keep_global(name, Sketcher::new(self).term(value));
        } else if let Some(earlier) = self.module.sketch.globals.get_mut(name) {
            *earlier = Term::Unknown;
        }
    }

    fn is_made_of_names(&self, value: &Expr) -> bool {
        match value {
            Expr::StringLiteral(_) | Expr::DictComp(_) | Expr::SetComp(_) => true,
            Expr::Dict(dict) => dict.iter_keys().flatten().any(Expr::is_string_literal_expr),
            Expr::Call(call) => match (self.index.callee_name(value), &*call.arguments.args) {
                ("dict", []) => !call.arguments.keywords.is_empty(),
                ("set" | "frozenset" | "tuple" | "list" | "MappingProxyType", [inner]) => {
                    self.is_made_of_names(inner)
                }
                (_, arguments) => arguments.iter().any(|argument| is_name(argument, "__name__")),
            },
            _ => items(value).is_some_and(|items| items.iter().any(Expr::is_string_literal_expr)),
        }
    }

    fn keep_global(&mut self, name: &str, term: Term) {
        if self.presence != Presence::Typing {
            let globals = &mut self.module.sketch.globals;
            // Which of two values holds depends on code that isn't kept.
            let term = if globals.contains_key(name) { Term::Unknown } else { term };
            globals.insert(name.into(), term);
        }
    }

    /// Adds the names that are set indirectly, once the module's own statements have been read.
    pub fn indirect_names(&mut self) {
        let mut module = Effects { is_module: true, ..Effects::default() };
        let mut functions = HashMap::default();
        let mut pending = self.scan(self.source.body, &mut module);
        if !self.functions_may_set_globals() {
            pending.clear();
        }
        let mut set_by: HashMap<&str, Vec<_>> = HashMap::default();
        for &(id, function) in &self.index.set_by_functions {
            let binding = self.index.get(id);
            let line = self.source.line(&TextRange::empty(binding.start));
            if !matches!(binding.kind, BindingKind::Deletion) {
                set_by.entry(function).or_default().push((binding.name, line));
            }
        }
        let mut later = Vec::new();
        while let Some((name, body)) = pending.pop() {
            let mut effects =
                Effects { sets: set_by.remove(name).unwrap_or_default(), ..Effects::default() };
            let inner = self.scan(body, &mut effects);
            // A `__getattr__` that stores what it serves adds no further names.
            if name != "__getattr__" {
                self.module.is_dynamic |= effects.is_dynamic;
                later.extend(effects.sets.iter().copied());
                pending.extend(inner);
                let (calls, sets): &mut (Vec<_>, Vec<_>) = functions.entry(name).or_default();
                calls.extend(effects.calls);
                sets.extend(effects.sets);
            }
        }
        self.module.is_dynamic |= module.is_dynamic;
        while let Some(called) = module.calls.pop() {
            if let Some((calls, sets)) = functions.remove(called) {
                module.calls.extend(calls);
                module.sets.extend(sets);
            }
        }
        for (name, line) in module.sets {
            let was_unassigned = self.module.unassigned.remove(name);
            let names = &mut self.module.names;
            let symbol =
                names.entry(name.into()).or_insert(Symbol::variable(line, Presence::Always));
            if was_unassigned || symbol.presence == Presence::Typing {
                symbol.presence = Presence::Always;
            } else if symbol.presence == Presence::Deleted {
                symbol.presence = Presence::Incidental;
            }
            self.forget_global(name);
        }
        // An import doesn't find these, but a table among them may change.
        for (name, _) in later {
            self.forget_global(name);
        }
    }

    /// Most modules' functions need no look, as they name neither the namespace nor a table.
    fn functions_may_set_globals(&self) -> bool {
        let index = self.index;
        let is_named = |name: &str| index.global(name).is_some_and(|id| index.mentions(id) > 0);
        let in_functions = &index.calls[index.scope(ScopeId::MODULE).calls.end..];
        let is_reflection = |call: &&ExprCall| {
            matches!(written_name(&call.func), "globals" | "vars" | "setattr" | "exec")
        };
        !index.set_by_functions.is_empty()
            || self.module.sketch.globals.keys().any(|name| is_named(name))
            || in_functions.iter().any(is_reflection)
            || memchr::memmem::find(self.source.text.as_bytes(), b"modules[").is_some()
    }

    fn forget_global(&mut self, name: &str) {
        if let Some(term) = self.module.sketch.globals.get_mut(name) {
            *term = Term::Unknown;
        }
    }

    /// Notes what a scope does, and gives the functions and classes inside it.
    fn scan(&mut self, body: &'a [Stmt], effects: &mut Effects<'a>) -> Vec<(&'a str, &'a [Stmt])> {
        let (mut inner, index) = (Vec::new(), self.index);
        for statement in statements(body).filter(|it| index.guard(it).runs <= Runs::Maybe) {
            match statement {
                Stmt::FunctionDef(node) => inner.push((node.name.as_str(), &node.body[..])),
                Stmt::ClassDef(node) => {
                    inner.push((node.name.as_str(), &node.body[..]));
                    // Its body runs at once.
                    effects.calls.push(node.name.as_str());
                }
                Stmt::For(node) => {
                    if let (Expr::Name(name), Some(items)) = (&*node.target, items(&node.iter)) {
                        effects.loops.insert(&name.id, items);
                    }
                }
                Stmt::Assign(node) => {
                    for target in &node.targets {
                        self.store(target, effects);
                    }
                    // What is done with the namespace under another name isn't followed. A second
                    // entry in `sys.modules` only lets others import it by that name.
                    effects.is_dynamic |= self.is_namespace(&node.value, effects)
                        || (self.is_own_module(&node.value)
                            && node.targets.iter().any(|it| self.module_key(it).is_none()));
                    if let Expr::Call(call) = &*node.value {
                        self.scan_call(call, effects);
                    }
                }
                Stmt::AugAssign(node) => {
                    if let Expr::Name(name) = &*node.target {
                        self.forget_global(&name.id);
                    }
                }
                Stmt::Expr(node) => {
                    if let Expr::Call(call) = &*node.value {
                        self.scan_call(call, effects);
                    }
                }
                _ => {}
            }
        }
        inner
    }

    fn store(&mut self, target: &'a Expr, effects: &mut Effects<'a>) {
        match target {
            _ if self.is_own_module(target) => effects.is_dynamic = true,
            Expr::Subscript(item) if self.is_namespace(&item.value, effects) => {
                self.store_under(&item.slice, effects);
            }
            Expr::Subscript(item) => {
                if let Expr::Name(table) = &*item.value {
                    self.forget_global(&table.id);
                }
            }
            Expr::Attribute(member) if self.is_own_module(&member.value) => {
                match member.attr.as_str() {
                    "__class__" => effects.is_dynamic = true,
                    name => effects.sets.push((name, self.source.line(target))),
                }
            }
            _ => {
                for target in items(target).unwrap_or_default() {
                    self.store(target, effects);
                }
            }
        }
    }

    fn store_under(&mut self, key: &'a Expr, effects: &mut Effects<'a>) {
        let looped = key.as_name_expr().and_then(|name| effects.loops.remove(&*name.id));
        for key in looped.unwrap_or(std::slice::from_ref(key)) {
            match key {
                Expr::StringLiteral(name) => {
                    effects.sets.push((name.value.to_str(), self.source.line(key)));
                }
                _ => effects.is_dynamic = true,
            }
        }
    }

    fn scan_call(&mut self, call: &'a ExprCall, effects: &mut Effects<'a>) {
        let arguments = &*call.arguments.args;
        let keywords = call.arguments.keywords.iter().map(|keyword| &keyword.value);
        let is_handed_namespace =
            arguments.iter().chain(keywords).any(|value| self.is_namespace(value, effects));
        if let Expr::Name(name) = &*call.func {
            effects.calls.push(&name.id);
        }
        if let Expr::Attribute(method) = &*call.func
            && MUTATORS.contains(&method.attr.as_str())
        {
            effects.is_dynamic |= self.is_namespace(&method.value, effects);
            if let Expr::Name(table) = &*method.value {
                self.forget_global(&table.id);
            }
        }
        match (self.index.last_name(&call.func), arguments) {
            (Some("setattr"), [owner, key, _]) if self.is_own_module(owner) => {
                self.store_under(key, effects);
            }
            (Some("exec"), _) => {
                effects.is_dynamic |=
                    is_handed_namespace || (effects.is_module && arguments.len() == 1);
            }
            (
                Some(
                    "__import__" | "eval" | "dict" | "list" | "set" | "sorted" | "format"
                    | "update",
                ),
                _,
            ) => {}
            _ if is_handed_namespace && effects.is_module => {
                let installer = Sketcher::new(self).call(call);
                self.module.sketch.installers.push(installer);
            }
            _ => {}
        }
    }

    /// Whether it is the dictionary of the module's globals.
    fn is_namespace(&self, expr: &Expr, effects: &Effects) -> bool {
        match expr {
            Expr::Call(call) => match (self.index.last_name(&call.func), &*call.arguments.args) {
                (Some("globals"), []) => true,
                (Some("locals" | "vars"), []) => effects.is_module,
                (Some("vars"), [owner]) => self.is_own_module(owner),
                _ => false,
            },
            Expr::Attribute(member) => {
                member.attr.as_str() == "__dict__" && self.is_own_module(&member.value)
            }
            _ => false,
        }
    }

    /// Whether it is `sys.modules[__name__]`, or the module's import of itself.
    fn is_own_module(&self, expr: &Expr) -> bool {
        if let Expr::Name(name) = expr {
            let binding = self.index.binding(name).map(|id| self.index.get(id));
            let target = binding.and_then(|binding| self.index.target(binding));
            return target.is_some_and(|target| target.as_str() == self.source.name.dotted);
        }
        self.module_key(expr).is_some_and(|key| match key {
            Expr::StringLiteral(name) => name.value.to_str() == self.source.name.dotted,
            key => is_name(key, "__name__"),
        })
    }

    /// The `key` of `sys.modules[key]`.
    fn module_key<'e>(&self, expr: &'e Expr) -> Option<&'e Expr> {
        let item = expr.as_subscript_expr()?;
        (self.index.last_name(&item.value) == Some("modules")).then_some(&item.slice)
    }
}

pub fn is_name(expr: &Expr, name: &str) -> bool {
    expr.as_name_expr().is_some_and(|found| found.id == name)
}

pub fn items(expr: &Expr) -> Option<&[Expr]> {
    match expr {
        Expr::Tuple(ExprTuple { elts, .. })
        | Expr::List(ExprList { elts, .. })
        | Expr::Set(ExprSet { elts, .. }) => Some(elts),
        _ => None,
    }
}

/// The statements of one scope in order, with those in its branches and loops.
pub fn statements(body: &[Stmt]) -> impl Iterator<Item = &Stmt> {
    let mut rest = body.iter();
    let mut pending = Vec::new();
    std::iter::from_fn(move || {
        let statement = pending.pop().or_else(|| rest.next())?;
        let earlier = pending.len();
        pending.extend(blocks(statement).flatten());
        pending[earlier..].reverse();
        Some(statement)
    })
}
