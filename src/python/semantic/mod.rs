//! The semantic index of one module: its scopes, bindings and guards. Every reader asks it.
//!
//! One walk, in `statements` and `branches`, follows Python's rules of scope. It gives each name the
//! [`Binding`] that reaches it, and each statement a [`Guard`], and keeps both as small ids in the
//! tree's own nodes. `names` then says what an expression leads to, `possible` what it
//! could lead to at worst, and `constants` whether a test holds.

mod branches;
mod builder;
mod constants;
mod exceptions;
mod names;
mod possible;
mod statements;

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use ruff_python_ast::{self as ast, Expr, HasNodeIndex, Stmt};
use ruff_text_size::TextSize;

pub use constants::{PYTHONS, Reason, mirrored, number};
pub use exceptions::gives_up;
pub use names::{QualifiedName, written_name};

use super::dotted::ModuleName;
use super::syntax::parsed::{self, ParsedModule};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BindingId(u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);

impl BindingId {
    /// What a name's node holds if nothing in the module binds it.
    const UNBOUND: Self = Self(u32::MAX - 8);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl ScopeId {
    pub const MODULE: Self = Self(0);
}

pub struct SemanticIndex<'a> {
    pub(in crate::python) source: &'a ParsedModule<'a>,
    scopes: Vec<Scope<'a>>,
    bindings: Vec<Binding<'a>>,
    guards: Vec<Guard>,
    /// What each name is bound to at the point of the walk, and so in the end by the module.
    visible: HashMap<&'a str, BindingId>,
    /// The modules that `*` is imported from, with where.
    pub(in crate::python) stars: Vec<(String, &'a Stmt)>,
    /// The module's names that a function binds, each with that function.
    pub(in crate::python) set_by_functions: Vec<(BindingId, &'a str)>,
    /// Those of one function stand together, and those outside any function come first.
    pub(in crate::python) calls: Vec<&'a ast::ExprCall>,
    /// In the same order: strings and bytes, without the docstrings that are prose.
    pub(in crate::python) literals: Vec<&'a Expr>,
    /// In the same order: the attributes and items that are set.
    pub(in crate::python) stores: Vec<&'a Expr>,
    /// The names that are read and that nothing binds.
    unbound: Vec<&'a str>,
    /// The reads, outside annotations, that no binding may reach when the code runs.
    pub(in crate::python) doubtful_reads: Vec<DoubtfulRead<'a>>,
    /// The names of type parameters and of `nonlocal` statements, whose bindings a read may not see.
    pub(in crate::python) hidden_names: HashSet<&'a str>,
    pub(in crate::python) postpones_annotations: bool,
    /// For each variable, the bindings that could lead to a risky call, one for each target.
    rivals: HashMap<(ScopeId, &'a str), Vec<BindingId>>,
    /// The places in `stars` of the modules that have a risky call, one for each.
    risky_stars: Vec<usize>,
    /// By a search of the text, which may say so wrongly.
    has_global_statement: bool,
    may_rebind_globals: OnceCell<bool>,
}

pub struct DoubtfulRead<'a> {
    pub name: &'a ast::ExprName,
    pub guard: u32,
    pub scope: ScopeId,
    /// Whether a part of its expression, or an early exit, may skip it.
    pub is_optional: bool,
}

pub struct Scope<'a> {
    pub kind: ScopeKind,
    pub parent: ScopeId,
    /// Of a function or a class.
    pub name: &'a str,
    /// Of a module or a class: what its statements bind, in order.
    pub definitions: Vec<BindingId>,
    /// Of a function, with those inside it: its part of the index's lists.
    pub calls: Range<usize>,
    pub literals: Range<usize>,
    pub stores: Range<usize>,
    pub yields: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Module,
    Class,
    Function,
    Lambda,
    Comprehension,
}

pub struct Binding<'a> {
    pub name: &'a str,
    pub kind: BindingKind<'a>,
    /// The scope that owns the name, which with `global` is not where the statement stands.
    pub scope: ScopeId,
    pub start: TextSize,
    guard: u32,
    /// The binding that it replaces in its scope.
    previous: Option<BindingId>,
    /// The binding of an outer scope that it hides.
    shadowed: Option<BindingId>,
    /// The first of the bindings that it replaces, which counts the mentions of them all.
    first: BindingId,
    mentions: u32,
    is_read: bool,
    /// What it is another name for.
    target: Option<Rc<QualifiedName>>,
    /// What it may be, or be an instance of, on any path.
    possible: Option<Rc<QualifiedName>>,
}

#[derive(Clone, Copy)]
pub enum BindingKind<'a> {
    Import(&'a ast::Alias),
    Function(&'a ast::StmtFunctionDef),
    Class(&'a ast::StmtClassDef, ScopeId),
    /// Without a value if it takes a part of one, as in `a, *b = items`.
    Assignment {
        annotation: Option<&'a Expr>,
        value: Option<&'a Expr>,
    },
    /// `name: type`, which binds nothing at run time.
    Annotation(&'a Expr),
    TypeAlias(&'a ast::StmtTypeAlias),
    /// With its default.
    Parameter(Option<&'a Expr>),
    /// By `for`, `with`, `match`, `:=` or `+=`.
    Incidental,
    /// By `except … as`, until the handler ends.
    Exception,
    Deletion,
    /// After branches. The first is what the interface takes it for: later ones are fallbacks.
    Either(BindingId, BindingId),
}

/// What the statements around a statement decide about it, inside its function or module.
#[derive(Clone, Default)]
pub struct Guard {
    pub runs: Runs,
    /// Whether `runs` rests on a name that other code could change, or on a recent Python.
    pub is_assumed: bool,
    /// Whether it is in any compound statement.
    pub is_nested: bool,
    pub is_in_loop: bool,
    pub catches_import_errors: bool,
    /// Whether the errors that come of a missing attribute or a wrong type are caught.
    pub catches_other_errors: bool,
    /// The branches that come before its own.
    pub earlier_branches: Range<TextSize>,
}

/// Later ones say more surely that it doesn't run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Runs {
    #[default]
    Always,
    Maybe,
    /// Only type checkers read it.
    Typing,
    /// Under `if __name__ == "__main__"`.
    AsScript,
    Never,
}

impl Guard {
    /// Whether it always runs, and any error in it stops the module.
    pub fn is_certain(&self) -> bool {
        self.runs == Runs::Always && !self.catches_import_errors && !self.catches_other_errors
    }
}

/// Lends the module's index to `read`, or says why it has none.
pub fn analyze<T>(
    bytes: &[u8],
    name: &ModuleName,
    read: impl FnOnce(&SemanticIndex) -> T,
) -> Result<T, String> {
    parsed::parse(bytes, name, |source| read(&builder::build(source)))
}

impl<'a> SemanticIndex<'a> {
    pub fn get(&self, id: BindingId) -> &Binding<'a> {
        &self.bindings[id.index()]
    }

    pub fn scope(&self, id: ScopeId) -> &Scope<'a> {
        &self.scopes[id.0 as usize]
    }

    pub fn scope_of(&self, function: &ast::StmtFunctionDef) -> &Scope<'a> {
        self.scope(self.scope_id_of(function))
    }

    pub fn scope_id_of(&self, function: &ast::StmtFunctionDef) -> ScopeId {
        ScopeId(id_in(&*function.parameters).unwrap_or_default())
    }

    pub fn binding_count(&self) -> usize {
        self.bindings.len()
    }

    pub fn guard(&self, statement: &Stmt) -> &Guard {
        &self.guards[id_in(statement).unwrap_or_default() as usize]
    }

    pub fn guard_at(&self, id: u32) -> &Guard {
        &self.guards[id as usize]
    }

    /// What a handler makes of the errors in its `try`.
    pub fn guard_catching(&self, handler: &'a ast::ExceptHandlerExceptHandler) -> Guard {
        Guard::default().catching(&self.caught_by(handler))
    }

    /// Whether a binding gives its name no value when the code runs.
    pub fn is_absent(&self, id: BindingId) -> bool {
        let (binding, guard) = (self.get(id), self.guard_of(self.get(id)));
        let is_typed =
            guard.runs == Runs::Typing && !guard.is_assumed && binding.previous.is_none();
        is_typed
            && binding.scope == ScopeId::MODULE
            && !matches!(binding.kind, BindingKind::Either(..))
    }

    /// Whether a name in an annotation of the module, or of this class, has no value yet.
    pub fn is_unbound_at(&self, name: &ast::ExprName, class: Option<ScopeId>) -> bool {
        if id_in(name).is_some() {
            return self.made_by(name).is_none_or(|id| self.is_absent(id));
        }
        let is_unbound = self.global(&name.id).is_none_or(|last| {
            let first = self.get(self.get(last).first);
            let bound_at = if let BindingKind::Class(it, _) = first.kind {
                it.range.end()
            } else {
                first.start
            };
            self.is_absent(last) || bound_at > name.range.start()
        });
        let mut members = class.into_iter().flat_map(|it| &self.scope(it).definitions);
        is_unbound && !members.any(|&id| self.get(id).name == name.id.as_str())
    }

    pub fn guard_of(&self, binding: &Binding) -> &Guard {
        &self.guards[binding.guard as usize]
    }

    /// The binding that a target, a parameter's or definition's name, or an import's alias makes.
    pub fn made_by(&self, node: &impl HasNodeIndex) -> Option<BindingId> {
        id_in(node).map(BindingId).filter(|&id| id != BindingId::UNBOUND)
    }

    /// The binding that reaches a name. `None` for a built-in, or what only `import *` can supply.
    pub fn binding(&self, name: &ast::ExprName) -> Option<BindingId> {
        if id_in(name).is_some() {
            return self.made_by(name);
        }
        // The walk leaves out plain annotations, and a quoted one is no part of the tree.
        let last = self.global(&name.id)?;
        let earlier = self.history(last).find(|&id| self.get(id).start < name.range.start());
        earlier.or(Some(last))
    }

    /// What a name is bound to once the module has run.
    pub fn global(&self, name: &str) -> Option<BindingId> {
        self.visible.get(name).copied()
    }

    /// What its name was bound to just before.
    pub fn replaced(&self, id: BindingId) -> Option<BindingId> {
        self.get(id).previous.or(self.get(id).shadowed)
    }

    /// The binding of an outer scope that it hides.
    pub fn hidden_by(&self, id: BindingId) -> Option<BindingId> {
        self.get(id).shadowed
    }

    /// How often a variable is named, other than where it is first bound.
    pub fn mentions(&self, id: BindingId) -> u32 {
        self.get(self.get(id).first).mentions
    }

    pub fn is_read(&self, id: BindingId) -> bool {
        self.get(self.get(id).first).is_read
    }

    /// Whether two bindings are of one variable.
    pub fn is_same_variable(&self, one: BindingId, other: BindingId) -> bool {
        self.get(one).first == self.get(other).first
    }

    /// A binding and the few that it replaced last.
    fn history(&self, id: BindingId) -> impl Iterator<Item = BindingId> {
        std::iter::successors(Some(id), |&id| self.get(id).previous).take(16)
    }
}

fn id_in(node: &impl HasNodeIndex) -> Option<u32> {
    node.node_index().load().as_u32()
}
