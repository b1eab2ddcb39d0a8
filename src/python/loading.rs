//! What it takes to import a module: the other modules, and the version of Python.
//!
//! Only a statement that always runs, and whose errors nothing catches, counts as needed.

use foldhash::HashSet;
use ruff_python_ast::{Expr, Stmt};

use super::semantic::{Runs, ScopeId, SemanticIndex};
use super::syntax::parsed::blocks;
use super::version_needs::Novelties;
pub use super::version_needs::Novelty;

#[derive(Debug, Default)]
pub struct Loading {
    pub imports: Vec<Import>,
    /// Each is newer than those before it, or is a module that another project may supply.
    pub novelties: Vec<Novelty>,
    /// The names that its functions bind with `global`.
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

impl<'a> SemanticIndex<'a> {
    pub(in crate::python) fn loading(&self) -> Loading {
        let (body, mut imports) = (self.source.body, Vec::new());
        let mut novelties = Novelties::new(self);
        self.read_loading(body, &mut imports, &mut novelties);
        let set = self.stores[self.scope(ScopeId::MODULE).stores.clone()].iter();
        let by_functions = self.set_by_functions.iter().map(|&(id, _)| self.get(id).name.into());
        Loading {
            imports,
            novelties: novelties.found,
            loose_names: by_functions.collect(),
            set_attributes: set
                .filter_map(|it| Some((*it.as_attribute_expr()?.attr).into()))
                .collect(),
            misplaced: late_future(body).or(stray_jump(body, false)).map(|it| self.source.line(it)),
            redirects_imports: self.redirects_imports(),
        }
    }

    fn read_loading(
        &self,
        body: &'a [Stmt],
        imports: &mut Vec<Import>,
        novelties: &mut Novelties<'_, 'a>,
    ) {
        for statement in body {
            novelties.statement(statement);
            let guard = self.guard(statement);
            let is_guarded = guard.runs != Runs::Always || guard.catches_import_errors;
            match statement {
                Stmt::Import(import) => imports.extend(import.names.iter().map(|alias| Import {
                    module: alias.name.as_str().into(),
                    names: Vec::new(),
                    is_star: false,
                    line: self.source.line(alias),
                    is_guarded: is_guarded || import.is_lazy,
                })),
                Stmt::ImportFrom(import) => {
                    let names = || import.names.iter().map(|alias| alias.name.as_str());
                    imports.push(Import {
                        module: self.source.module_of(import).into(),
                        names: names().filter(|&name| name != "*").map(Box::from).collect(),
                        is_star: names().any(|name| name == "*"),
                        line: self.source.line(import),
                        is_guarded: is_guarded || import.is_lazy,
                    });
                }
                Stmt::ClassDef(class) => self.read_loading(&class.body, imports, novelties),
                _ => blocks(statement).for_each(|body| self.read_loading(body, imports, novelties)),
            }
        }
    }

    fn redirects_imports(&self) -> bool {
        let stored =
            self.stores.iter().map(|it| it.as_subscript_expr().map_or(*it, |it| &it.value));
        let methods = self.calls.iter().filter_map(|call| call.func.as_attribute_expr());
        let adders = methods.filter(|it| {
            matches!(&*it.attr, "append" | "extend" | "insert" | "setdefault" | "update")
        });
        self.global("__path__").is_some()
            || stored.chain(adders.map(|it| &*it.value)).any(|it| self.is_import_table(it))
    }

    fn is_import_table(&self, expr: &Expr) -> bool {
        match self.last_name(expr) {
            Some("meta_path" | "__path__") => true,
            Some("modules" | "path") => self.root_module(expr) == Some("sys"),
            _ => false,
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
