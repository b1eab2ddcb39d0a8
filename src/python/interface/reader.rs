//! The state of a walk that collects a module's symbols. Its sibling files read each construct.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;

use super::body_facts::Body;
use super::message::{Assigned, note_assignment};
use super::symbols::{
    Attribute, Class, Definition, Deprecation, Expression, Limit, Module, Presence, Reference,
    Scope, Shape, Symbol,
};
use crate::python::resolver::{Resolver, Target};
use crate::python::syntax::parsed::ParsedModule;

pub struct SymbolReader<'a> {
    pub source: &'a ParsedModule<'a>,
    /// It knows the imports and aliases of the module's own scope.
    pub resolver: Resolver<'a>,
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
    /// What the top level assigns, which a message may be made of.
    pub constants: Assigned<'a>,
    /// The bounds of each `[T]` seen so far.
    pub type_parameters: HashMap<Box<str>, Arc<[Shape]>>,
    /// The functions and classes of the top level, which a body may call before they are read.
    pub definitions: HashSet<&'a str>,
    /// How many parameters of overloads have been merged.
    pub merged_parameters: usize,
    pub presence: Presence,
    pub is_conditional: bool,
    /// Where the `if` or `try` began, while in one of its later branches.
    pub alternative_to: Option<u32>,
}

impl<'a> SymbolReader<'a> {
    pub fn new(source: &'a ParsedModule<'a>) -> Self {
        let mut constants = Assigned::default();
        let mut definitions = HashSet::default();
        for statement in source.body {
            definitions.extend(match statement {
                Stmt::FunctionDef(function) => Some(function.name.as_str()),
                Stmt::ClassDef(class) => Some(class.name.as_str()),
                _ => None,
            });
            note_assignment(&mut constants, statement);
        }
        Self {
            source,
            constants,
            definitions,
            resolver: Resolver::new(source),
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
            is_conditional: false,
            alternative_to: None,
        }
    }

    pub fn scope(&mut self) -> &mut Scope {
        self.classes.last_mut().map_or(&mut self.module.names, |class| &mut class.members)
    }

    /// `None` if the target is past a limit, which the module then records.
    pub fn reference(&mut self, target: Target) -> Option<Reference> {
        let reference = self.resolver.reference(target);
        if reference.is_none() {
            self.module.limits_reached.insert(Limit::NameParts);
        }
        reference
    }

    pub fn bind(
        &mut self,
        name: &'a str,
        node: &impl Ranged,
        definition: Definition,
        deprecation: Option<Deprecation>,
    ) {
        if self.define(name, node, definition, deprecation) && self.classes.is_empty() {
            self.resolver.bind(name, None);
        }
    }

    /// Binds a name that stands for another, as an import or an alias.
    pub fn bind_to(
        &mut self,
        name: &'a str,
        node: &impl Ranged,
        target: Target,
        definition: fn(Box<Reference>) -> Definition,
    ) {
        let definition = match self.reference(target) {
            Some(reference) => definition(reference.into()),
            None => Definition::Attribute(Attribute::default()),
        };
        if self.define(name, node, definition, None) && self.classes.is_empty() {
            self.resolver.bind(name, Some(target));
        }
    }

    /// Says whether the definition was taken. Of several branches that bind a name, the first is:
    /// the rest are usually fallbacks.
    fn define(
        &mut self,
        name: &str,
        node: &impl Ranged,
        definition: Definition,
        deprecation: Option<Deprecation>,
    ) -> bool {
        let symbol = Symbol {
            path: None,
            line: self.source.line(node),
            definition,
            presence: self.presence,
            deprecation,
            is_conditional: self.is_conditional,
            writing: Default::default(),
        };
        let branches_start = self.alternative_to;
        if self.classes.is_empty() && self.presence != Presence::Typing {
            self.module.unassigned.remove(name);
        }
        if let Some(first) = self.scope().get_mut(name) {
            let is_stand_in = symbol.is_conditional
                && matches!(first.definition, Definition::Class(_) | Definition::Function(_))
                && matches!(symbol.definition, Definition::Alias(_) | Definition::Attribute(_));
            let is_fallback = branches_start.is_some_and(|line| first.line >= line);
            if symbol.presence != Presence::Always {
                if first.presence == Presence::Typing {
                    first.presence = symbol.presence;
                }
                return false;
            }
            if is_stand_in || is_fallback {
                first.presence = Presence::Always;
                return false;
            }
        }
        self.scope().insert(name.into(), symbol);
        true
    }
}
