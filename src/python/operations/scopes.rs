//! What each name holds, by Python's rules of scope.

use foldhash::HashMap;
use ruff_python_ast::name::Name;

use super::StepId;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Value {
    Unknown,
    /// `None`, or not yet bound. Code that uses such a name expects its other value.
    Unset,
    /// A literal, a built-in or a local function, which no package has a part in.
    Plain,
    Step(StepId),
    /// The result of a test, as an index into the reader's conditions.
    Condition(usize),
    /// An index into the reader's versions, and how many leading numbers were taken from it.
    Version {
        subject: usize,
        parts: Option<usize>,
    },
}

impl Value {
    /// It depends on a version or a feature, in a way that isn't understood.
    pub const FEATURE: Self = Self::Condition(0);

    pub fn step(self) -> Option<StepId> {
        match self {
            Self::Step(step) => Some(step),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Module,
    /// With its index among the reader's classes.
    Class(usize),
    Function,
    Comprehension,
}

pub type ScopeId = usize;
pub const MODULE: ScopeId = 0;

struct Scope {
    kind: Kind,
    parent: ScopeId,
    names: HashMap<Name, Value>,
    /// The names declared `global` or `nonlocal`, with the scope that owns each.
    shared: HashMap<Name, ScopeId>,
}

/// The names that one branch bound, with their values at its end.
pub type Bindings = HashMap<(ScopeId, Name), Value>;

pub struct Scopes {
    all: Vec<Scope>,
    pub current: ScopeId,
    /// Each binding with the value that it replaced, so a branch costs only what it binds.
    changes: Vec<(ScopeId, Name, Option<Value>)>,
}

impl Scopes {
    pub fn new() -> Self {
        let mut scopes = Self { all: Vec::new(), current: MODULE, changes: Vec::new() };
        scopes.enter(Kind::Module);
        scopes
    }

    pub fn enter(&mut self, kind: Kind) {
        let (names, shared) = Default::default();
        self.all.push(Scope { kind, parent: self.current, names, shared });
        self.current = self.all.len() - 1;
    }

    pub fn leave(&mut self) {
        self.current = self.all[self.current].parent;
    }

    pub fn kind(&self) -> Kind {
        self.all[self.current].kind
    }

    /// The innermost scope that is no comprehension. `:=` binds there.
    pub fn statement_scope(&self) -> ScopeId {
        let mut scope = self.current;
        while self.all[scope].kind == Kind::Comprehension {
            scope = self.all[scope].parent;
        }
        scope
    }

    pub fn is_in_function(&self) -> bool {
        self.all[self.statement_scope()].kind == Kind::Function
    }

    pub fn get(&self, scope: ScopeId, name: &str) -> Option<Value> {
        self.all[scope].names.get(name).copied()
    }

    /// The value of a name here, and the scope that has it.
    pub fn find(&self, name: &str) -> Option<(ScopeId, Value)> {
        let mut id = self.current;
        loop {
            let scope = &self.all[id];
            if (id == self.current || !matches!(scope.kind, Kind::Class(_)))
                && let Some(&value) = scope.names.get(name)
            {
                return Some((scope.shared.get(name).copied().unwrap_or(id), value));
            }
            if id == MODULE {
                return None;
            }
            id = scope.shared.get(name).copied().unwrap_or(scope.parent);
        }
    }

    pub fn set(&mut self, scope: ScopeId, name: &Name, value: Value) {
        let replaced = self.all[scope].names.insert(name.clone(), value);
        self.changes.push((scope, name.clone(), replaced));
    }

    /// As [`Scopes::set`], but the end of a branch doesn't undo it.
    pub fn set_for_good(&mut self, scope: ScopeId, name: &Name, value: Value) {
        self.all[scope].names.insert(name.clone(), value);
    }

    /// Declares a name `global` or `nonlocal`.
    pub fn share(&mut self, name: &Name, is_global: bool) {
        if self.current == MODULE {
            return;
        }
        self.all[self.current].names.remove(name);
        let owner = match self.find(name) {
            Some((owner, _)) if !is_global => owner,
            _ => MODULE,
        };
        self.all[self.current].shared.insert(name.clone(), owner);
    }

    pub fn owner_of_shared(&self, name: &str) -> Option<ScopeId> {
        self.all[self.current].shared.get(name).copied()
    }

    pub fn start_branch(&self) -> usize {
        self.changes.len()
    }

    /// Takes back what was bound since the start.
    pub fn end_branch(&mut self, start: usize) -> Bindings {
        let mut bindings = Bindings::default();
        for (scope, name, replaced) in self.changes.drain(start..).rev() {
            let names = &mut self.all[scope].names;
            let last = match replaced {
                Some(value) => names.insert(name.clone(), value),
                None => names.remove(&name),
            };
            bindings.entry((scope, name)).or_insert(last.unwrap_or(Value::Unknown));
        }
        bindings
    }
}
