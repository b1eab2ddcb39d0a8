//! The state of reading a module's definitions. Its sibling files read each kind.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use ruff_python_ast::Expr;
use ruff_text_size::{Ranged, TextRange};

use super::body_facts::Body;
use super::symbols::{
    Class, Definition, Deprecation, Expression, Limit, Module, Presence, Reference, Scope, Shape,
    Symbol,
};
use crate::python::semantic::{Guard, QualifiedName, SemanticIndex};
use crate::python::syntax::parsed::ParsedModule;

pub struct SymbolReader<'a> {
    pub source: &'a ParsedModule<'a>,
    pub index: &'a SemanticIndex<'a>,
    pub module: Module,
    /// The classes being read, the innermost last.
    pub classes: Vec<Class>,
    /// Generated code repeats a few expressions very many times.
    pub annotations: HashMap<&'a str, Arc<Expression>>,
    pub values: HashMap<&'a str, Arc<Expression>>,
    pub type_names: RefCell<HashSet<Arc<Reference>>>,
    /// What each quoted annotation parses as.
    pub quoted: RefCell<HashMap<Box<str>, Option<Rc<Expr>>>>,
    pub last_getter: Option<Arc<Body>>,
    /// The bounds of each `[T]` seen so far.
    pub type_parameters: HashMap<Box<str>, Arc<[Shape]>>,
    /// How many parameters of overloads have been merged.
    pub merged_parameters: usize,
    /// Of the binding being read.
    pub presence: Presence,
    pub guard: Guard,
}

impl<'a> SymbolReader<'a> {
    pub fn new(index: &'a SemanticIndex<'a>) -> Self {
        Self {
            source: index.source,
            index,
            module: Module::default(),
            classes: Vec::new(),
            annotations: HashMap::default(),
            values: HashMap::default(),
            type_names: RefCell::default(),
            quoted: RefCell::default(),
            last_getter: None,
            type_parameters: HashMap::default(),
            merged_parameters: 0,
            presence: Presence::Always,
            guard: Guard::default(),
        }
    }

    pub fn scope(&mut self) -> &mut Scope {
        self.classes.last_mut().map_or(&mut self.module.names, |class| &mut class.members)
    }

    /// Where names joined by dots lead. A built-in counts as a name of this module.
    pub fn reference_of(&self, expr: &Expr) -> Option<Reference> {
        self.reference_to(&self.index.resolve(expr)?)
    }

    pub fn reference_to(&self, name: &QualifiedName) -> Option<Reference> {
        let (module, path) = name.split()?;
        let is_unhidden =
            |name: &String| self.index.global(name).is_none() && self.index.stars.is_empty();
        let is_builtin =
            module.is_empty() || (module == "builtins" && path.first().is_some_and(is_unhidden));
        let module = if is_builtin { &self.source.name.dotted } else { module };
        Some(Reference { module: module.to_owned(), path })
    }

    /// As [`Self::reference_to`], and records the limit if the name is past it.
    pub fn followed(&mut self, name: &QualifiedName) -> Option<Reference> {
        let reference = self.reference_to(name);
        if reference.is_none() {
            self.module.limits_reached.insert(Limit::NameParts);
        }
        reference
    }

    /// Of several branches that bind a name, the first counts: the rest are usually fallbacks.
    pub fn bind(
        &mut self,
        name: &str,
        node: &impl Ranged,
        definition: Definition,
        deprecation: Option<Deprecation>,
    ) {
        let symbol = Symbol {
            definition,
            deprecation,
            is_conditional: !self.guard.is_certain(),
            ..Symbol::variable(self.source.line(node), self.presence)
        };
        if self.classes.is_empty() && self.presence != Presence::Typing {
            self.module.unassigned.remove(name);
        }
        let (source, Guard { is_nested, earlier_branches, .. }) = (self.source, self.guard.clone());
        let line = |at| source.line(&TextRange::empty(at));
        let first = match self.scope().entry(name.into()) {
            indexmap::map::Entry::Vacant(place) => {
                place.insert(symbol);
                return;
            }
            indexmap::map::Entry::Occupied(place) => place.into_mut(),
        };
        let is_stand_in = is_nested
            && matches!(first.definition, Definition::Class(_) | Definition::Function(_))
            && matches!(symbol.definition, Definition::Alias(_) | Definition::Attribute(_));
        let is_fallback = !earlier_branches.is_empty()
            && (line(earlier_branches.start)..line(earlier_branches.end)).contains(&first.line);
        match (first.presence, symbol.presence) {
            (Presence::Deleted, Presence::Incidental) => *first = symbol,
            (_, Presence::Always) if is_stand_in || is_fallback => {
                first.presence = Presence::Always
            }
            (_, Presence::Always) => *first = symbol,
            (Presence::Typing, presence) => first.presence = presence,
            _ => {}
        }
    }
}
