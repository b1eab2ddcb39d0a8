//! The state of the walk that builds the index: its scopes, and what each name is bound to.

use std::collections::VecDeque;

use ruff_python_ast::{self as ast, HasNodeIndex};
use ruff_text_size::{Ranged, TextSize};

use super::branches::Bound;
use super::{
    Binding, BindingId, BindingKind, DoubtfulRead, Guard, QualifiedName, Runs, Scope, ScopeId,
    ScopeKind, SemanticIndex,
};
use crate::python::stdlib;
use crate::python::syntax::parsed::ParsedModule;

pub struct Builder<'a> {
    pub index: SemanticIndex<'a>,
    pub scope: ScopeId,
    pub guard: u32,
    /// Each change to what is visible, with what it replaced, so that a branch or a scope can be
    /// taken back at the cost of only what it bound.
    pub changes: Vec<(&'a str, Option<BindingId>)>,
    /// A body is read once the scope around it is complete, as it is when the function is called.
    pub waiting: VecDeque<(&'a ast::StmtFunctionDef, ScopeId)>,
    /// The names that this scope declares `global` or `nonlocal`, with their owners.
    pub shared: foldhash::HashMap<&'a str, ScopeId>,
    /// Bindings for outer scopes, which must outlast this one.
    pub escaping: Vec<BindingId>,
    /// What the branches of this function that return or raise had bound.
    pub exited: Vec<Bound<'a>>,
    /// The names read here that no binding of this scope reached.
    free: Vec<&'a ast::ExprName>,
    /// Whether a later binding may make one of those local after all.
    pub may_capture: bool,
    /// Whether what is being read is never evaluated where it stands: an annotation, or a dead function.
    pub is_idle: bool,
    /// Whether it is in a part of an expression that may be skipped.
    pub is_optional: bool,
    /// Whether the function has a `return` above this point.
    pub has_returned: bool,
}

pub fn build<'a>(source: &'a ParsedModule<'a>) -> SemanticIndex<'a> {
    let index = SemanticIndex {
        source,
        scopes: Vec::new(),
        bindings: Vec::new(),
        guards: vec![Guard::default()],
        visible: Default::default(),
        stars: Vec::new(),
        set_by_functions: Vec::new(),
        calls: Vec::new(),
        literals: Vec::new(),
        stores: Vec::new(),
        unbound: Vec::new(),
        doubtful_reads: Vec::new(),
        hidden_names: Default::default(),
        postpones_annotations: false,
        rivals: Default::default(),
        risky_stars: Vec::new(),
        has_global_statement: declares_global(source.text),
        may_rebind_globals: Default::default(),
    };
    let (changes, waiting, shared, escaping, exited, free) = Default::default();
    let (scope, guard, may_capture) = (ScopeId::MODULE, 0, false);
    let mut builder = Builder {
        index,
        scope,
        guard,
        changes,
        waiting,
        shared,
        escaping,
        exited,
        free,
        may_capture,
        is_idle: false,
        is_optional: false,
        has_returned: false,
    };
    builder.enter(ScopeKind::Module, "");
    builder.block(source.body);
    builder.close_lists();
    let unbound = std::mem::take(&mut builder.free);
    if builder.index.has_global_statement {
        // What these bind, the other functions may read.
        let waiting = builder.waiting.make_contiguous();
        waiting.sort_by_cached_key(|(function, _)| !declares_global(source.text_of(*function)));
    }
    builder.function_bodies();

    let index = builder.index;
    let set = index.set_by_functions.iter().map(|&(id, _)| (index.get(id).name, id));
    let set: foldhash::HashMap<_, _> = set.collect();
    for name in unbound.into_iter().filter(|&name| index.made_by(name).is_none()) {
        set.get(name.id.as_str()).into_iter().for_each(|id| mark(name, id.0));
    }
    index
}

fn declares_global(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), b"global").any(|at| {
        let before = text[..at].trim_end_matches([' ', '\t']);
        before.ends_with(['\n', ':', ';'])
            && text[at + "global".len()..].starts_with([' ', '\t', '\\'])
    })
}

pub fn mark(node: &impl HasNodeIndex, id: u32) {
    node.node_index().set(id.into());
}

impl<'a> Builder<'a> {
    pub fn current(&mut self) -> &mut Scope<'a> {
        &mut self.index.scopes[self.scope.0 as usize]
    }

    /// Gives the start of the scope's changes, for [`Self::leave`].
    pub fn enter(&mut self, kind: ScopeKind, name: &'a str) -> usize {
        let SemanticIndex { scopes, calls, literals, stores, .. } = &mut self.index;
        let [calls, literals, stores] =
            [calls.len(), literals.len(), stores.len()].map(|it| it..it);
        let (parent, definitions, yields) = (self.scope, Vec::new(), false);
        self.scope = ScopeId(scopes.len() as u32);
        scopes.push(Scope { kind, parent, name, definitions, calls, literals, stores, yields });
        self.changes.len()
    }

    fn close_lists(&mut self) {
        let SemanticIndex { calls, literals, stores, .. } = &self.index;
        let ends = (calls.len(), literals.len(), stores.len());
        let scope = self.current();
        (scope.calls.end, scope.literals.end, scope.stores.end) = ends;
    }

    /// `escaping` is how many bindings were on their way out when the scope began.
    pub fn leave(&mut self, start: usize, escaping: usize, outer: ScopeId) {
        self.undo(start);
        self.scope = outer;
        for id in self.escaping.split_off(escaping) {
            let Binding { name, scope, start, .. } = *self.index.get(id);
            let earlier = self.index.global(name).filter(|&it| self.index.get(it).scope == scope);
            let merged = earlier.map_or(id, |earlier| self.either(earlier, id, start));
            self.show(name, merged);
            if scope != outer {
                self.escaping.push(id);
            }
        }
    }

    pub fn undo(&mut self, start: usize) {
        for (name, replaced) in self.changes.drain(start..).rev() {
            match replaced {
                Some(id) => self.index.visible.insert(name, id),
                None => self.index.visible.remove(name),
            };
        }
    }

    pub fn show(&mut self, name: &'a str, id: BindingId) {
        self.changes.push((name, self.index.visible.insert(name, id)));
    }

    pub fn bind(
        &mut self,
        name: &'a str,
        node: &(impl HasNodeIndex + Ranged),
        kind: BindingKind<'a>,
    ) -> BindingId {
        self.bind_in(self.shared.get(name).copied().unwrap_or(self.scope), name, node, kind)
    }

    pub fn bind_in(
        &mut self,
        scope: ScopeId,
        name: &'a str,
        node: &(impl HasNodeIndex + Ranged),
        kind: BindingKind<'a>,
    ) -> BindingId {
        let id = BindingId(self.index.bindings.len() as u32);
        mark(node, id.0);
        let replaced = match kind {
            BindingKind::Annotation(_) => self.index.global(name),
            _ => self.index.visible.insert(name, id),
        };
        if !matches!(kind, BindingKind::Annotation(_)) {
            self.changes.push((name, replaced));
        }
        let previous = replaced.filter(|&it| self.index.get(it).scope == scope);
        let earlier = previous.map(|it| self.index.get(it));
        let shadowed = earlier.map_or(replaced, |it| it.shadowed);
        let first = earlier.map_or(id, |it| it.first);
        // A value that can't be followed may well be the old one, wrapped.
        let is_variable = matches!(kind, BindingKind::Assignment { .. } | BindingKind::Incidental);
        let possible = earlier.and_then(|it| it.possible.clone()).filter(|_| is_variable);
        let (start, guard, mentions, target) = (node.start(), self.guard, 0, None);
        self.index.bindings.push(Binding {
            name,
            kind,
            scope,
            start,
            guard,
            previous,
            shadowed,
            first,
            mentions,
            is_read: false,
            target,
            possible,
        });
        self.index.bindings[first.index()].mentions += u32::from(first != id);
        self.may_capture |=
            first == id && shadowed.is_some() && !matches!(kind, BindingKind::Parameter(_));

        let own = self.index.scope(self.scope);
        if scope != self.scope {
            self.escaping.push(id);
        }
        if scope == ScopeId::MODULE && own.kind == ScopeKind::Function {
            self.index.set_by_functions.push((id, own.name));
        } else if let owner = &mut self.index.scopes[scope.0 as usize]
            && matches!(owner.kind, ScopeKind::Module | ScopeKind::Class)
        {
            owner.definitions.push(id);
        }
        id
    }

    /// The binding of a name that may have either of two.
    pub fn either(&mut self, one: BindingId, other: BindingId, start: TextSize) -> BindingId {
        let (a, b) = (self.index.get(one), self.index.get(other));
        if one == other {
            return one;
        }
        // One branch may leave the name to an outer scope.
        let own = if a.scope.0 >= b.scope.0 { a } else { b };
        // What is assigned in one branch only stands in for a definition or an import in the other.
        let is_defined = matches!(
            b.kind,
            BindingKind::Function(_) | BindingKind::Class(..) | BindingKind::Either(..)
        );
        let stands_in = matches!(a.kind, BindingKind::Assignment { .. } | BindingKind::Deletion)
            && (a.target.is_none() || (is_defined && b.target.is_none()));
        let target = if stands_in { &b.target } else { &a.target };
        let merged = Binding {
            kind: BindingKind::Either(one, other),
            start,
            guard: self.guard,
            previous: Some(one.max(other)),
            target: target.as_ref().map(|it| it.uncertain()),
            possible: QualifiedName::riskier(&a.possible, &b.possible).clone(),
            ..*own
        };
        self.index.bindings.push(merged);
        BindingId(self.index.bindings.len() as u32 - 1)
    }

    pub fn read(&mut self, name: &'a ast::ExprName) {
        let mut found = self.index.global(&name.id);
        let is_global = self.shared.get(&*name.id) == Some(&ScopeId::MODULE);
        // The code inside a class doesn't see the class's names.
        while let Some(binding) = found.map(|id| self.index.get(id))
            && ![self.scope, ScopeId::MODULE].contains(&binding.scope)
            && (is_global || self.index.scope(binding.scope).kind == ScopeKind::Class)
        {
            found = binding.shadowed;
        }
        mark(name, found.unwrap_or(BindingId::UNBOUND).0);
        let is_absent = found.is_none_or(|id| self.index.is_absent(id));
        if is_absent && !self.is_idle && !stdlib::is_builtin(&name.id) {
            let Self { guard, scope, .. } = *self;
            let is_optional = self.is_optional || (scope != ScopeId::MODULE && self.has_returned);
            self.index.doubtful_reads.push(DoubtfulRead { name, guard, scope, is_optional });
        }
        if let Some(binding) = found.map(|id| self.index.get(id)) {
            let (first, is_own) = (binding.first, binding.scope == self.scope);
            let first = &mut self.index.bindings[first.index()];
            (first.mentions, first.is_read) = (first.mentions + 1, true);
            if is_own {
                return;
            }
        }
        self.index.unbound.extend(found.is_none().then_some(&*name.id));
        self.free.push(name);
    }

    fn function_bodies(&mut self) {
        let mut waiting = std::mem::take(&mut self.waiting);
        let was_idle = self.is_idle;
        while let Some((function, parent)) = waiting.pop_front() {
            let outer = std::mem::replace(&mut self.scope, parent);
            let (start, escaping) =
                (self.enter(ScopeKind::Function, &function.name), self.escaping.len());
            mark(&*function.parameters, self.scope.0);
            (self.guard, self.may_capture) = (0, false);
            let defined = self
                .index
                .made_by(&function.name)
                .map(|id| self.index.guard_of(self.index.get(id)));
            self.is_idle = was_idle
                || defined.is_some_and(|it| {
                    it.runs > Runs::Maybe
                        || (it.runs == Runs::Maybe && !it.earlier_branches.is_empty())
                });
            self.shared = Default::default();
            self.free.clear();
            self.exited.clear();
            self.has_returned = false;
            for (at, parameter) in function.parameters.iter().enumerate() {
                let id = self.bind(
                    parameter.name(),
                    parameter.name(),
                    BindingKind::Parameter(parameter.default()),
                );
                if at == 0 {
                    self.index.bindings[id.index()].possible =
                        self.index.receiver(function, parent);
                }
            }
            self.block(&function.body);
            if self.may_capture || !self.waiting.is_empty() {
                self.join_exited(0, function.end());
            }
            // A name that is bound anywhere in a function is local in all of it.
            for &name in self.free.iter().filter(|_| self.may_capture) {
                let last = self.index.global(&name.id);
                if let Some(last) = last.filter(|&id| self.index.get(id).scope == self.scope) {
                    mark(name, last.0);
                }
            }
            self.function_bodies();
            self.close_lists();
            self.leave(start, escaping, outer);
        }
    }
}
