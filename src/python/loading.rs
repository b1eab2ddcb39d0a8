//! What it takes to import a module: the other modules, and the version of Python.
//!
//! Only a statement that always runs counts as needed. One under `if`, `try`, `with`, a loop or
//! `match` is guarded, whatever the test, and the body of a function is not read.

use foldhash::HashSet;
use ruff_python_ast::visitor::{Visitor, walk_expr, walk_stmt};
use ruff_python_ast::{Expr, ExprContext, Stmt, StmtImportFrom};

use super::novelty::Novelties;
pub use super::novelty::Novelty;
use super::parsed::{ParsedModule, blocks};

#[derive(Debug, Default)]
pub struct Loading {
    pub imports: Vec<Import>,
    /// Each is newer than those before it, or is a module that another project may supply.
    pub novelties: Vec<Novelty>,
    /// The names that it binds in ways that its symbols leave out, as by `with`, `for` or `global`.
    pub loose_names: HashSet<Box<str>>,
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
    pub(super) fn loading(&self) -> Loading {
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
            redirects_imports: effects.redirects_imports,
        }
    }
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
                    for body in blocks(statement) {
                        self.block(body, true);
                    }
                }
            }
        }
    }

    fn import_from(&mut self, import: &StmtImportFrom, is_guarded: bool) {
        let names = import.names.iter().map(|alias| alias.name.as_str());
        self.imports.push(Import {
            module: self.source.absolute(import.level, import.module.as_deref()).into(),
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
