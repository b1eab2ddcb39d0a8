//! What it takes to import a module: the other modules, and the version of Python.
//!
//! Only a statement that always runs counts as needed. One under `if`, `try`, `with`, a loop or
//! `match` is guarded, unless its block is known to run, and the body of a function is not read.

use foldhash::HashSet;
use ruff_python_ast::visitor::{Visitor, walk_expr, walk_stmt};
use ruff_python_ast::{Expr, ExprContext, Stmt, StmtImportFrom};

use super::syntax::parsed::{ParsedModule, blocks};
use super::version_needs::Novelties;
pub use super::version_needs::Novelty;

#[derive(Debug, Default)]
pub struct Loading {
    pub imports: Vec<Import>,
    /// Each is newer than those before it, or is a module that another project may supply.
    pub novelties: Vec<Novelty>,
    /// The names that it binds in ways that its symbols leave out, as by `with`, `for` or `global`.
    pub loose_names: HashSet<Box<str>>,
    /// The attributes that it sets on import, which may be names of another module.
    pub set_attributes: HashSet<Box<str>>,
    /// The line of a statement that parses, but that Python refuses to compile where it stands.
    pub misplaced: Option<u32>,
    /// Whether any of its code changes what imports find, as by `sys.path` or `sys.modules`.
    pub redirects_imports: bool,
}

#[derive(Debug)]
pub struct Import {
    /// The absolute name.
    pub module: Box<str>,
    /// What `from` takes from the module, other than `*`.
    pub names: Vec<Box<str>>,
    pub is_star: bool,
    pub line: u32,
    pub is_guarded: bool,
}

impl ParsedModule<'_> {
    pub(in crate::python) fn loading(&self) -> Loading {
        let mut reader =
            Reader { source: self, imports: Vec::new(), novelties: Novelties::new(self) };
        reader.block(self.body, false);
        // The search only spares most modules a walk of their functions, which is what decides.
        let words = ["sys.modules", "sys.path", "meta_path", "__path__", "global "];
        let reads_functions = words.iter().any(|word| self.text.contains(word));
        let mut effects = Effects { reads_functions, ..Effects::default() };
        effects.visit_body(self.body);
        Loading {
            imports: reader.imports,
            novelties: reader.novelties.found,
            loose_names: effects.loose_names,
            set_attributes: effects.set_attributes,
            misplaced: late_future(self.body)
                .or(stray_jump(self.body, false))
                .map(|it| self.line(it)),
            redirects_imports: effects.redirects_imports,
        }
    }
}

/// A `from __future__` import may follow only the docstring and others of its kind.
fn late_future(body: &[Stmt]) -> Option<&Stmt> {
    let is_future = |statement: &&Stmt| {
        let import = statement.as_import_from_stmt();
        import.is_some_and(|it| it.level == 0 && it.module.as_deref() == Some("__future__"))
    };
    let first = body.first().and_then(Stmt::as_expr_stmt);
    let has_docstring = first.is_some_and(|it| it.value.is_string_literal_expr());
    body.iter().skip(has_docstring.into()).skip_while(is_future).find(is_future)
}

/// A `return` outside a function, or a `break` or `continue` outside both a function and a loop.
fn stray_jump(body: &[Stmt], is_in_loop: bool) -> Option<&Stmt> {
    body.iter().find_map(|statement| match statement {
        Stmt::Return(_) => Some(statement),
        Stmt::Break(_) | Stmt::Continue(_) if !is_in_loop => Some(statement),
        Stmt::ClassDef(class) => stray_jump(&class.body, false),
        Stmt::For(it) => stray_jump(&it.body, true).or(stray_jump(&it.orelse, is_in_loop)),
        Stmt::While(it) => stray_jump(&it.body, true).or(stray_jump(&it.orelse, is_in_loop)),
        _ => blocks(statement).find_map(|body| stray_jump(body, is_in_loop)),
    })
}

struct Reader<'a> {
    source: &'a ParsedModule<'a>,
    imports: Vec<Import>,
    novelties: Novelties<'a>,
}

impl<'a> Reader<'a> {
    fn block(&mut self, body: &'a [Stmt], is_guarded: bool) {
        for statement in body {
            self.novelties.statement(statement, is_guarded);
            match statement {
                Stmt::Import(import) => {
                    for alias in &import.names {
                        let (module, line) = (alias.name.as_str().into(), self.source.line(alias));
                        let is_guarded = is_guarded || import.is_lazy;
                        self.imports.push(Import {
                            module,
                            names: Vec::new(),
                            is_star: false,
                            line,
                            is_guarded,
                        });
                    }
                }
                Stmt::ImportFrom(import) => self.import_from(import, is_guarded),
                Stmt::ClassDef(class) => self.block(&class.body, is_guarded),
                _ => {
                    let certain = self.certain_block(statement);
                    for (at, body) in blocks(statement).enumerate() {
                        self.block(body, is_guarded || certain != Some(at));
                    }
                }
            }
        }
    }

    /// Which of a statement's blocks always runs, and lets its errors through.
    fn certain_block(&self, statement: &Stmt) -> Option<usize> {
        let is = |expr: &Expr, name| self.novelties.standard_name(expr).as_deref() == Some(name);
        match statement {
            Stmt::With(with) => {
                let mut calls = with.items.iter().map(|item| item.context_expr.as_call_expr());
                let only_hides_warnings = calls
                    .all(|call| call.is_some_and(|it| is(&it.func, "warnings.catch_warnings")));
                only_hides_warnings.then_some(0)
            }
            Stmt::If(choice) if is(&choice.test, "typing.TYPE_CHECKING") => {
                choice.elif_else_clauses.first()?.test.is_none().then_some(1)
            }
            _ => None,
        }
    }

    fn import_from(&mut self, import: &StmtImportFrom, is_guarded: bool) {
        let names = import.names.iter().map(|alias| alias.name.as_str());
        self.imports.push(Import {
            module: self.source.module_of(import).into(),
            names: names.filter(|&name| name != "*").map(Box::from).collect(),
            is_star: import.names.iter().any(|alias| alias.name.as_str() == "*"),
            line: self.source.line(import),
            is_guarded: is_guarded || import.is_lazy,
        });
    }
}

#[derive(Default)]
struct Effects {
    reads_functions: bool,
    is_in_definition: bool,
    /// Whether the statement is an assignment, whose targets the module's symbols have.
    is_assigning: bool,
    loose_names: HashSet<Box<str>>,
    set_attributes: HashSet<Box<str>>,
    redirects_imports: bool,
}

impl<'a> Visitor<'a> for Effects {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let outer = self.is_in_definition;
        self.is_assigning = matches!(statement, Stmt::Assign(_) | Stmt::AnnAssign(_));
        match statement {
            Stmt::FunctionDef(_) | Stmt::ClassDef(_) if !self.reads_functions => return,
            Stmt::FunctionDef(_) | Stmt::ClassDef(_) => self.is_in_definition = true,
            Stmt::Global(global) => {
                self.loose_names.extend(global.names.iter().map(|name| name.as_str().into()));
            }
            _ => {}
        }
        walk_stmt(self, statement);
        self.is_in_definition = outer;
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        let bound = match expr {
            Expr::Name(name) if name.ctx == ExprContext::Store && !self.is_assigning => Some(name),
            Expr::Named(named) => named.target.as_name_expr(),
            Expr::Starred(rest) if rest.ctx == ExprContext::Store => rest.value.as_name_expr(),
            _ => None,
        };
        if let Some(name) = bound
            && !self.is_in_definition
        {
            self.loose_names.insert(name.id.as_str().into());
        }
        if let Expr::Attribute(member) = expr
            && member.ctx == ExprContext::Store
            && !self.is_in_definition
        {
            self.set_attributes.insert(member.attr.as_str().into());
        }
        let changed = match expr {
            Expr::Name(name) if name.ctx == ExprContext::Store => Some(expr),
            Expr::Subscript(item) if item.ctx == ExprContext::Store => Some(&*item.value),
            Expr::Attribute(member) if member.ctx == ExprContext::Store => Some(expr),
            Expr::Attribute(method) => {
                let adders = ["append", "extend", "insert", "setdefault", "update"];
                adders.contains(&method.attr.as_str()).then_some(&*method.value)
            }
            _ => None,
        };
        self.redirects_imports |= changed.is_some_and(is_import_table);
        walk_expr(self, expr);
    }
}

fn is_import_table(expr: &Expr) -> bool {
    match expr {
        Expr::Name(name) => name.id == "__path__",
        Expr::Attribute(member) => match member.attr.as_str() {
            "meta_path" | "__path__" => true,
            "modules" | "path" => {
                member.value.as_name_expr().is_some_and(|it| it.id.trim_matches('_') == "sys")
            }
            _ => false,
        },
        _ => false,
    }
}
