//! What an expression leads to, as its author means it: through imports and plain aliases.

use std::rc::Rc;

use ruff_python_ast::{self as ast, Expr};

use super::{Binding, BindingId, BindingKind, ScopeId, ScopeKind, SemanticIndex};
use crate::limits;
use crate::python::dotted::{last_part, top_level};

/// A longer name loses its middle, so that no chain of aliases can make many huge ones.
const LONGEST_NAME: usize = 1000;
const ELIDED: &str = ".….";

/// A dotted name. A built-in has its bare name, and one that starts with a dot has an unknown owner.
#[derive(Clone)]
pub struct QualifiedName {
    dotted: String,
    /// The length of the module's name at its start.
    module_end: usize,
    /// Whether the import that it comes from always runs, and nothing stands in for it.
    pub is_certain: bool,
}

impl QualifiedName {
    pub(super) fn imported(module: &str, member: Option<&str>, is_certain: bool) -> Self {
        let mut name = Self { is_certain, ..Self::bare(module) };
        name.module_end = name.dotted.len();
        member.into_iter().for_each(|member| name.push(member));
        name
    }

    pub(super) fn bare(name: &str) -> Self {
        let mut dotted = String::with_capacity(name.len().min(LONGEST_NAME) + 32);
        dotted += &name[..name.floor_char_boundary(LONGEST_NAME)];
        if dotted.len() < name.len() {
            dotted += ELIDED;
        }
        Self { dotted, module_end: 0, is_certain: true }
    }

    pub(super) fn push(&mut self, name: &str) {
        if self.dotted.len() + name.len() > LONGEST_NAME {
            let last = &name[..name.floor_char_boundary(LONGEST_NAME / 2)];
            let root = &self.root()[..self.root().floor_char_boundary(LONGEST_NAME / 4)];
            (self.dotted, self.module_end) = ([root, ELIDED, last].concat(), 0);
        } else {
            self.dotted.push('.');
            self.dotted += name;
        }
    }

    pub(super) fn uncertain(&self) -> Rc<Self> {
        Rc::new(Self { is_certain: false, ..self.clone() })
    }

    /// With `builtins.open` as `open`.
    pub fn as_str(&self) -> &str {
        let bare = |prefix| self.dotted.strip_prefix(prefix);
        bare("builtins.").or_else(|| bare("__builtins__.")).unwrap_or(&self.dotted)
    }

    pub fn into_string(self) -> String {
        if self.as_str().len() < self.dotted.len() { self.as_str().to_owned() } else { self.dotted }
    }

    pub fn is_builtin(&self) -> bool {
        self.module_end == 0 || self.root() == "builtins"
    }

    pub fn root(&self) -> &str {
        top_level(&self.dotted)
    }

    /// Its module, which is empty for a built-in, and the names after that. `None` if it has too
    /// many parts.
    pub fn split(&self) -> Option<(&str, Vec<String>)> {
        let (module, path) = self.dotted.split_at(self.module_end);
        let parts = path.split('.').filter(|it| !it.is_empty());
        // Very many of these are kept, and most have one part.
        let mut path = Vec::with_capacity(parts.clone().count());
        path.extend(parts.map(String::from));
        let is_whole = path.len() < limits::NAME_PARTS && !self.dotted.contains(ELIDED);
        is_whole.then_some((module, path))
    }
}

impl<'a> SemanticIndex<'a> {
    /// The module's dotted name. Tests and scripts have none to be imported by.
    pub fn own_name(&self) -> &'a str {
        Some(&*self.source.name.dotted).filter(|name| !name.is_empty()).unwrap_or("<own>")
    }

    /// What names joined by dots lead to. `None` for a function's variable.
    pub fn resolve(&self, expr: &Expr) -> Option<QualifiedName> {
        match expr {
            Expr::Attribute(attribute) => {
                let mut name = self.resolve(&attribute.value)?;
                name.push(&attribute.attr);
                Some(name)
            }
            Expr::Name(name) => self.resolve_binding(&name.id, self.meant(name)),
            _ => None,
        }
    }

    /// The same for a name in a text, such as a quoted annotation.
    pub fn resolve_text(&self, dotted: &str) -> Option<QualifiedName> {
        let mut parts = dotted.split('.');
        let first = parts.next()?;
        let mut name = self.resolve_binding(first, self.global(first).map(|id| self.get(id)))?;
        parts.for_each(|part| name.push(part));
        Some(name)
    }

    /// The top-level module of [`Self::resolve`], unless that is a built-in. It costs far less.
    pub fn root_module(&self, mut expr: &Expr) -> Option<&str> {
        while let Expr::Attribute(attribute) = expr {
            expr = &attribute.value;
        }
        let binding = self.meant(expr.as_name_expr()?)?;
        match &binding.target {
            Some(target) => Some(target.root()).filter(|_| target.module_end > 0),
            None => (binding.scope == ScopeId::MODULE).then(|| top_level(self.own_name())),
        }
    }

    /// What an import or an alias is another name for.
    pub fn target<'s>(&self, binding: &'s Binding) -> Option<&'s QualifiedName> {
        binding.target.as_deref()
    }

    /// The top-level modules that it imports, and the names that it reads and doesn't bind.
    pub fn outside_names(&self) -> impl Iterator<Item = &str> {
        let imports = self.bindings.iter().filter(|it| matches!(it.kind, BindingKind::Import(_)));
        let modules = imports.filter_map(|it| Some(it.target.as_ref()?.root()));
        modules
            .chain(self.stars.iter().map(|it| top_level(&it.0)))
            .chain(self.unbound.iter().copied())
    }

    fn resolve_binding(&self, name: &str, binding: Option<&Binding>) -> Option<QualifiedName> {
        let Some(binding) = binding else { return Some(QualifiedName::bare(name)) };
        if let Some(target) = &binding.target {
            return Some(QualifiedName::clone(target));
        }
        let mut scopes = self.outwards(binding.scope);
        scopes.all(|scope| scope.kind == ScopeKind::Class).then(|| self.own(binding))
    }

    /// In `date: date = None`, a class means the module's `date`, and not its own attribute.
    fn meant(&self, name: &ast::ExprName) -> Option<&Binding<'a>> {
        let binding = self.get(self.binding(name)?);
        let is_attribute = self.scope(binding.scope).kind == ScopeKind::Class
            && !matches!(binding.kind, BindingKind::Class(..) | BindingKind::Import(_));
        if is_attribute { binding.shadowed.map(|id| self.get(id)) } else { Some(binding) }
    }

    /// A scope and those around it, but not the module's.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = &super::Scope<'a>> {
        let all = std::iter::successors(Some(self.scope(scope)), |it| Some(self.scope(it.parent)));
        all.take_while(|scope| scope.kind != ScopeKind::Module).take(limits::NAME_PARTS)
    }

    fn scope_name(&self, scope: ScopeId) -> QualifiedName {
        let mut name = QualifiedName::imported(self.own_name(), None, true);
        if scope != ScopeId::MODULE {
            Vec::from_iter(self.outwards(scope)).iter().rev().for_each(|it| name.push(it.name));
        }
        name
    }

    /// The name that a binding has where it is made, such as `pkg.mod.Class.method`.
    pub fn defined(&self, id: BindingId) -> QualifiedName {
        self.own(self.get(id))
    }

    pub(super) fn own(&self, binding: &Binding) -> QualifiedName {
        let mut name = self.scope_name(binding.scope);
        name.push(binding.name);
        name
    }

    /// The class that a function's first parameter stands for, if it is a method.
    pub(super) fn receiver(
        &self,
        function: &ast::StmtFunctionDef,
        scope: ScopeId,
    ) -> Option<Rc<QualifiedName>> {
        let is_method = self.scope(scope).kind == ScopeKind::Class
            && !self.is_decorated(function, "staticmethod");
        is_method.then(|| self.scope_name(scope).into())
    }

    pub fn is_decorated(&self, function: &ast::StmtFunctionDef, name: &str) -> bool {
        function.decorator_list.iter().any(|it| self.callee_name(&it.expression) == name)
    }

    /// `Optional` for `t.Optional`, and for a name imported from `typing.Optional`.
    pub fn last_name<'e>(&'e self, expr: &'e Expr) -> Option<&'e str> {
        match expr {
            Expr::Attribute(attribute) => Some(&attribute.attr),
            Expr::Name(name) => {
                let target = self.meant(name).and_then(|binding| binding.target.as_ref());
                Some(target.map_or(&name.id, |target| last_part(&target.dotted)))
            }
            _ => None,
        }
    }

    /// As [`Self::last_name`], for something that may be called with arguments.
    pub fn callee_name<'e>(&'e self, expr: &'e Expr) -> &'e str {
        self.last_name(expr.as_call_expr().map_or(expr, |call| &call.func)).unwrap_or_default()
    }

    /// Whether a statement is only a text in sentences. Docstrings are most of a generated module.
    pub(in crate::python) fn is_prose(&self, statement: &ast::StmtExpr) -> bool {
        let text = self.source.text_of(statement).as_bytes();
        statement.value.is_string_literal_expr()
            && memchr::memchr_iter(b'.', text).any(|at| text.get(at + 1) == Some(&b' '))
    }
}

/// The last name as it is written, or nothing.
pub fn written_name(expr: &Expr) -> &str {
    match expr {
        Expr::Name(name) => &name.id,
        Expr::Attribute(attribute) => &attribute.attr,
        _ => "",
    }
}
