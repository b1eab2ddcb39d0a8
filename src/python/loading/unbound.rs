//! The names that a module reads, and that nothing in it has bound by then.

use foldhash::HashSet;
use ruff_python_ast::ExprName;

use crate::python::semantic::{Runs, ScopeId, ScopeKind, SemanticIndex};
use crate::python::stdlib;
use crate::text::is_among;

/// Code for Python 2, Windows or a notebook reads these where it knows that they exist.
const FOREIGN_BUILTINS: &str = "StandardError WindowsError _ basestring buffer cmp display execfile
    file get_ipython intern long ngettext raw_input reduce reload unichr unicode xrange";

#[derive(Debug)]
pub struct Unbound {
    pub name: Box<str>,
    pub line: u32,
    pub when: When,
    pub cause: Cause,
    /// Whether some interpreters have a name like it.
    pub may_be_built_in: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum When {
    Import,
    /// On import too, before Python 3.14.
    Annotation,
    /// When a function is called, or a branch taken.
    Later,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Never,
    TooEarly,
    OnlyTyping,
}

impl SemanticIndex<'_> {
    /// Each name once, where it hurts most. `more` are those of annotations, and `called` the
    /// functions that importing calls.
    pub(super) fn unbound_names(
        &self,
        mut more: Vec<Unbound>,
        called: &HashSet<ScopeId>,
    ) -> Vec<Unbound> {
        for read in &self.doubtful_reads {
            let guard = self.guard_at(read.guard);
            let is_unbound = self.made_by(read.name).is_none_or(|id| self.is_absent(id));
            // A fallback is often for a Python that is long gone.
            let is_fallback = guard.runs == Runs::Maybe
                && read.scope == ScopeId::MODULE
                && !guard.earlier_branches.is_empty();
            if !is_unbound
                || is_fallback
                || guard.runs > Runs::Maybe
                || guard.is_assumed
                || guard.catches_other_errors
            {
                continue;
            }
            // The innermost function around it, and whether a generator may put it off.
            let mut scopes = self.outwards(read.scope);
            let function =
                scopes.find(|it| matches!(it.kind, ScopeKind::Function | ScopeKind::Lambda));
            let is_at_once =
                function.is_none() && self.scope(read.scope).kind != ScopeKind::Comprehension;
            let is_run = function.is_none() || called.contains(&read.scope);
            let is_sure = is_run && !read.is_optional && guard.runs == Runs::Always;
            let found =
                self.unbound_read(read.name, if is_sure { When::Import } else { When::Later });
            more.extend(found.filter(|it| it.cause != Cause::TooEarly || (is_sure && is_at_once)));
        }
        more.sort_by_key(|it| (it.when, it.line));
        let mut seen = HashSet::default();
        more.retain(|it| seen.insert(it.name.clone()));
        more
    }

    /// `None` if Python or a type parameter supplies the name.
    pub(super) fn unbound_read(&self, name: &ExprName, when: When) -> Option<Unbound> {
        let id = name.id.as_str();
        if stdlib::is_builtin(id) || self.hidden_names.contains(id) {
            return None;
        }
        let cause = match self.global(id) {
            None => Cause::Never,
            Some(id) if self.guard_of(self.get(id)).runs == Runs::Typing => Cause::OnlyTyping,
            Some(_) => Cause::TooEarly,
        };
        Some(Unbound {
            name: id.into(),
            line: self.source.line(name),
            when,
            cause,
            may_be_built_in: id.starts_with("__") || is_among(FOREIGN_BUILTINS, id),
        })
    }
}
