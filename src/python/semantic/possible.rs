//! What an expression could lead to at worst, for the findings.
//!
//! Unlike `names`, this sees through instances and `getattr`, and of several bindings takes the
//! one that makes a risky call.

use std::rc::Rc;

use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::Ranged;

use super::{Binding, BindingId, BindingKind, QualifiedName, ScopeId, SemanticIndex};
use crate::limits;
use crate::python::dotted::{last_part, top_level};
use crate::python::risky_calls;
use crate::python::syntax::parsed::literal_text;

impl QualifiedName {
    pub(in crate::python) fn is_risky_call(&self) -> bool {
        risky_calls::effect(self.as_str()).is_some()
    }

    pub(super) fn riskier<'n>(
        a: &'n Option<Rc<Self>>,
        b: &'n Option<Rc<Self>>,
    ) -> &'n Option<Rc<Self>> {
        let risk = |name: &Option<Rc<Self>>| name.as_ref().map(|it| risky_calls::risk(it.as_str()));
        if b.is_some() && risk(b) > risk(a) { b } else { a }
    }
}

impl<'a> SemanticIndex<'a> {
    /// What could run if the expression were called. The result of a call counts as what was called,
    /// so that a session's method is its class's.
    pub fn resolve_possible(&self, expr: &Expr) -> Option<QualifiedName> {
        let mut root = None;
        let likeliest = self.possible_within(expr, limits::NAME_PARTS, &mut |name| {
            root = Some(name);
            self.possible_name(name)
        });
        let Some(root) = root else { return likeliest };
        let rivals = self.rivals_of(root);
        if rivals.is_empty() || likeliest.as_ref().is_some_and(QualifiedName::is_risky_call) {
            return likeliest;
        }
        let with = |rival: QualifiedName| {
            let lead = &mut |name: &ast::ExprName| {
                if name.range == root.range { rival.clone() } else { self.possible_name(name) }
            };
            self.possible_within(expr, limits::NAME_PARTS, lead)
        };
        rivals.into_iter().filter_map(with).find(QualifiedName::is_risky_call).or(likeliest)
    }

    pub(super) fn add_star(&mut self, module: &str, statement: &'a Stmt) {
        if risky_calls::risk(module) > 0 {
            self.risky_stars.retain(|&at| top_level(&self.stars[at].0) != top_level(module));
            self.risky_stars.push(self.stars.len());
        }
        self.stars.push((module.to_owned(), statement));
    }

    pub(super) fn note_rival(&mut self, id: BindingId) {
        let binding = &self.bindings[id.index()];
        let Some(target) =
            binding.possible.as_ref().filter(|it| risky_calls::risk(it.as_str()) > 0)
        else {
            return;
        };
        let rivals = self.rivals.entry((binding.scope, binding.name)).or_default();
        // Each library and each risky call has one place, which bounds the list.
        let place = |name: &'_ QualifiedName| match risky_calls::effect(name.as_str()) {
            Some(_) => [name.root(), last_part(name.as_str())].join("."),
            None => name.root().to_owned(),
        };
        let is_other = |it: &BindingId| {
            self.bindings[it.index()].possible.as_deref().map(place) != Some(place(target))
        };
        rivals.retain(is_other);
        rivals.push(id);
    }

    /// The risky things that a name could also stand for: through another branch, a later turn of
    /// a loop, a function that sets it, or `import *`.
    fn rivals_of(&self, name: &ast::ExprName) -> Vec<QualifiedName> {
        if self.rivals.is_empty() && self.risky_stars.is_empty() {
            return Vec::new();
        }
        let binding = self.binding(name).map(|id| self.get(id));
        let is_sure = |it: &&Binding| {
            !matches!(it.kind, BindingKind::Either(..)) && it.start < name.range.start()
        };
        let replaced_until = binding.filter(is_sure).map(|it| it.start).unwrap_or_default();
        let scope = binding.map_or(ScopeId::MODULE, |it| it.scope);
        let rivals = self.rivals.get(&(scope, name.id.as_str())).into_iter().flatten().copied();
        let is_set_by_function =
            |id| self.set_by_functions.binary_search_by_key(&id, |it| it.0).is_ok();
        let live =
            rivals.filter(|&id| self.get(id).start >= replaced_until || is_set_by_function(id));
        let stars = self.risky_stars.iter().map(|&at| &self.stars[at]);
        let stars =
            stars.filter(|(_, star)| scope == ScopeId::MODULE && star.start() >= replaced_until);
        let starred =
            stars.map(|(module, _)| QualifiedName::imported(module, Some(&name.id), true));
        live.filter_map(|id| self.get(id).possible.as_deref().cloned()).chain(starred).collect()
    }

    fn possible_within<'e>(
        &self,
        expr: &'e Expr,
        parts: usize,
        lead: &mut dyn FnMut(&'e ast::ExprName) -> QualifiedName,
    ) -> Option<QualifiedName> {
        let parts = parts.checked_sub(1)?;
        match expr {
            Expr::Name(name) => Some(lead(name)),
            Expr::Attribute(attribute) => {
                let owner = self.possible_within(&attribute.value, parts, lead);
                let mut name = owner.unwrap_or_else(|| QualifiedName::bare(""));
                name.push(&attribute.attr);
                Some(name)
            }
            Expr::Call(call) => {
                let callee = self.possible_within(&call.func, parts, lead)?;
                let text = |at: usize| literal_text(call.arguments.args.get(at)?);
                match callee.as_str() {
                    "getattr" => {
                        let mut name =
                            self.possible_within(call.arguments.args.first()?, parts / 2, lead)?;
                        name.push(text(1)?);
                        Some(name)
                    }
                    "__import__" | "importlib.import_module" => {
                        Some(QualifiedName::imported(text(0)?, None, true))
                    }
                    _ => Some(callee),
                }
            }
            _ => None,
        }
    }

    fn possible_name(&self, name: &ast::ExprName) -> QualifiedName {
        let Some(id) = self.binding(name) else { return QualifiedName::bare(&name.id) };
        // A function may be called at any time after it is defined.
        let (binding, mut possible) = (self.get(id), &None);
        for earlier in self.history(id).map(|id| self.get(id)) {
            possible = QualifiedName::riskier(possible, &earlier.possible);
            if earlier.start < name.range.start() {
                break;
            }
        }
        let is_definition =
            matches!(binding.kind, BindingKind::Function(_) | BindingKind::Class(..));
        match possible {
            Some(possible) => QualifiedName::clone(possible),
            None if matches!(binding.kind, BindingKind::Deletion) => QualifiedName::bare(&name.id),
            None if is_definition || binding.scope == ScopeId::MODULE => self.own(binding),
            None => QualifiedName::bare(""),
        }
    }

    /// What a variable with this value is another name for, or an instance of.
    pub fn aliased(&self, value: &Expr) -> Option<QualifiedName> {
        if let Expr::Call(call) = value {
            let callee =
                self.last_possible_name(&call.func).or_else(|| self.last_name(&call.func))?;
            let looks_up = matches!(callee, "getattr" | "__import__" | "import_module");
            if !looks_up && !risky_calls::makes_an_instance(callee) {
                return None;
            }
        }
        self.resolve_possible(value).filter(|name| !name.root().is_empty())
    }

    /// The last part of [`Self::resolve_possible`] for a name or an attribute, which costs far less.
    /// `None` if only the full answer will do.
    pub fn last_possible_name<'e>(&'e self, expr: &'e Expr) -> Option<&'e str> {
        let Expr::Name(name) = expr else { return self.last_name(expr) };
        if self.rivals_of(name).iter().any(QualifiedName::is_risky_call) {
            return None;
        }
        let history = self.binding(name).into_iter().flat_map(|id| self.history(id));
        let possible =
            history.fold(&None, |best, id| QualifiedName::riskier(best, &self.get(id).possible));
        Some(possible.as_ref().map_or(&name.id, |it| last_part(it.as_str())))
    }
}
