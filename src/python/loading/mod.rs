//! What it takes to import a module: the other modules, and the version of Python.
//!
//! Only a statement that always runs, and whose errors nothing catches, counts as needed.

mod script;
mod unbound;

use std::collections::BTreeMap;

use foldhash::HashSet;
use ruff_python_ast::{Expr, Stmt};

use super::semantic::{BindingKind, Runs, ScopeId, SemanticIndex};
use super::syntax::parsed::blocks;
pub use super::version_needs::Novelty;
use super::{fingerprint, stdlib, top_level};
use script::Script;
pub use unbound::{Cause, Unbound, When};

#[derive(Debug, Default)]
pub struct Loading {
    pub imports: Vec<Import>,
    pub steps: Vec<Step>,
    /// Where each name that precedes an import is first bound. `*` stands for a star import.
    pub early_names: BTreeMap<Box<str>, u32>,
    /// The same for two modules whose steps and early names are, wherever those stand.
    pub order: u64,
    pub unbound: Vec<Unbound>,
    /// Each is newer than those before it, or is a module that another project may supply.
    pub novelties: Vec<Novelty>,
    /// The names that its functions bind with `global`.
    pub loose_names: HashSet<Box<str>>,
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
    /// The offset of its statement.
    pub position: u32,
    pub is_guarded: bool,
}

/// What importing a module does that can fail on another module.
#[derive(Debug)]
pub enum Step {
    /// By its place among the imports.
    Import(usize),
    /// One under a test that the source doesn't decide.
    MayImport {
        at: usize,
        is_caught: bool,
    },
    Read(Box<Read>),
    Try(Box<Try>),
}

/// Attributes that are read of something imported.
#[derive(Debug)]
pub struct Read {
    pub module: String,
    pub path: Vec<String>,
    /// How many parts of the path the import itself took, which are therefore there.
    pub taken: usize,
    pub line: u32,
}

/// A `try` that recovers from a failed import.
#[derive(Debug)]
pub struct Try {
    pub body: Vec<Step>,
    pub fallback: Vec<Step>,
    pub otherwise: Vec<Step>,
    pub catches_all: bool,
    /// Whether it catches only `ModuleNotFoundError`.
    pub spares_names: bool,
}

impl<'a> SemanticIndex<'a> {
    pub(in crate::python) fn loading(&self) -> Loading {
        let body = self.source.body;
        let Script { imports, steps, novelties, unbound, called, .. } = Script::of(self);
        let early_names = self.early_names(&imports);
        let by_functions = self.set_by_functions.iter().map(|&(id, _)| self.get(id).name.into());
        Loading {
            order: order(&steps, &imports, &early_names),
            imports,
            steps,
            early_names,
            unbound: self.unbound_names(unbound, &called),
            novelties: novelties.found,
            loose_names: by_functions.collect(),
            misplaced: late_future(body).or(stray_jump(body, false)).map(|it| self.source.line(it)),
            redirects_imports: self.redirects_imports(),
        }
    }

    fn early_names(&self, imports: &[Import]) -> BTreeMap<Box<str>, u32> {
        let last = imports.iter().rfind(|it| !stdlib::is_module(top_level(&it.module)));
        let last = last.map_or(0, |it| it.position);
        let bindings = self.scope(ScopeId::MODULE).definitions.iter().map(|&id| self.get(id));
        let bound = bindings.filter(|it| {
            self.guard_of(it).runs <= Runs::Maybe && !matches!(it.kind, BindingKind::Annotation(_))
        });
        let stars = imports.iter().filter(|it| it.is_star).map(|it| ("*", it.position));
        let mut early = BTreeMap::new();
        for (name, at) in
            bound.map(|it| (it.name, it.start.into())).chain(stars).filter(|it| it.1 < last)
        {
            early.entry(name.into()).or_insert(at);
        }
        early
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

fn order(steps: &[Step], imports: &[Import], early_names: &BTreeMap<Box<str>, u32>) -> u64 {
    let import = |at: &usize| (&imports[*at].module, &imports[*at].names, imports[*at].is_star);
    let inner = |steps| order(steps, imports, &BTreeMap::new());
    let each = steps.iter().map(|step| match step {
        Step::Import(at) => fingerprint(import(at)),
        Step::MayImport { at, is_caught } => fingerprint((import(at), is_caught)),
        Step::Read(it) => fingerprint((&it.module, &it.path)),
        Step::Try(it) => fingerprint((
            [&it.body, &it.fallback, &it.otherwise].map(|it| inner(it)),
            it.catches_all,
            it.spares_names,
        )),
    });
    let early = early_names
        .iter()
        .map(|(name, &at)| (name, imports.partition_point(|it| it.position <= at)));
    fingerprint((Vec::from_iter(each), Vec::from_iter(early)))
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
