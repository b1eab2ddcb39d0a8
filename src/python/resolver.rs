//! Where the names in a module lead, at the point that a walk of its statements has reached.
//!
//! A [`Target`] is one name added to an earlier target, so an alias of an alias copies nothing.
//! A binding holds from its statement to the end of the module, even one made in a function.

use std::borrow::Cow;

use foldhash::HashMap;
use ruff_python_ast::{Arguments, Expr, ExprCall};
use ruff_text_size::{Ranged, TextRange};

use super::calls;
use super::dotted::{last_part, top_level};
use super::interface::symbols::Reference;
use super::syntax::parsed::ParsedModule;
use crate::limits;

/// A longer dotted name is spelled without its middle.
const LONGEST_SPELLING: usize = 200;

/// A dotted name, which only the resolver that gave it can spell.
#[derive(Clone, Copy)]
pub struct Target(usize);

struct Part<'a> {
    name: Cow<'a, str>,
    origin: Origin,
    first: Target,
    /// The bytes of the dotted name that ends here.
    length: usize,
}

#[derive(Clone, Copy)]
enum Origin {
    Module,
    /// A built-in, or something that this module defines or computes.
    Local,
    AttributeOf(Target),
}

/// Why code doesn't run when its module is imported.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Guard<'a> {
    /// It runs when this function or class is called.
    CallOf(&'a str),
    Method,
    Lambda,
    /// It is under `if __name__ == "__main__"`.
    Main,
}

/// One call.
pub struct Use<'a> {
    /// `None` if what is called has no name, as in `handlers[0]()`.
    pub target: Option<Target>,
    pub arguments: &'a Arguments,
    /// The innermost guard around it.
    pub guard: Option<Guard<'a>>,
    pub line: u32,
}

impl<'a> Use<'a> {
    pub fn argument_values(&self) -> impl Iterator<Item = &'a Expr> + use<'a> {
        let keywords = self.arguments.keywords.iter().map(|keyword| &keyword.value);
        self.arguments.args.iter().chain(keywords)
    }
}

pub struct Resolver<'a> {
    module: &'a ParsedModule<'a>,
    parts: Vec<Part<'a>>,
    bindings: HashMap<&'a str, Target>,
    /// The modules of interest that `*` is imported from, one for each library.
    stars: Vec<Target>,
    guards: Vec<Guard<'a>>,
    /// Each call in a chain asks about the one before it. A new binding voids these answers.
    call_results: HashMap<TextRange, Option<Target>>,
}

impl<'a> Resolver<'a> {
    pub fn new(module: &'a ParsedModule<'a>) -> Self {
        Self {
            module,
            parts: Vec::new(),
            bindings: HashMap::default(),
            stars: Vec::new(),
            guards: Vec::new(),
            call_results: HashMap::default(),
        }
    }

    pub fn module(&mut self, dotted: impl Into<Cow<'a, str>>) -> Target {
        self.add(dotted.into(), Origin::Module)
    }

    pub fn local(&mut self, name: &'a str) -> Target {
        self.add(name.into(), Origin::Local)
    }

    pub fn attribute(&mut self, owner: Target, name: &'a str) -> Target {
        self.add(name.into(), Origin::AttributeOf(owner))
    }

    fn add(&mut self, name: Cow<'a, str>, origin: Origin) -> Target {
        let target = Target(self.parts.len());
        let (first, start) = match origin {
            Origin::AttributeOf(owner) => {
                (self.parts[owner.0].first, self.parts[owner.0].length + 1)
            }
            Origin::Module | Origin::Local => (target, 0),
        };
        self.parts.push(Part { length: start + name.len(), name, origin, first });
        target
    }

    /// With `None`, the name stands for itself again.
    pub fn bind(&mut self, name: &'a str, target: Option<Target>) {
        match target {
            Some(target) => self.bindings.insert(name, target),
            None => self.bindings.remove(name),
        };
        if !self.call_results.is_empty() {
            self.call_results = HashMap::default();
        }
    }

    pub fn import_star(&mut self, module: Target) {
        let library = self.ends(module).0;
        if calls::is_of_interest(library)
            && self.stars.iter().all(|&star| self.ends(star).0 != library)
        {
            self.stars.push(module);
            self.call_results = HashMap::default();
        }
    }

    pub fn enter(&mut self, guard: Guard<'a>) {
        self.guards.push(guard);
    }

    pub fn leave(&mut self) {
        self.guards.pop();
    }

    pub fn guard(&self) -> Option<Guard<'a>> {
        self.guards.last().copied()
    }

    pub fn use_of(&mut self, call: &'a ExprCall) -> Use<'a> {
        Use {
            target: self.resolve(&call.func),
            arguments: &call.arguments,
            guard: self.guard(),
            line: self.module.line(call),
        }
    }

    /// Where an expression leads, seeing through `__import__` and `getattr`.
    pub fn resolve(&mut self, expr: &'a Expr) -> Option<Target> {
        match expr {
            Expr::Name(name) => Some(self.name(&name.id)),
            Expr::Attribute(attribute) => {
                let owner = self.resolve(&attribute.value).unwrap_or_else(|| self.local(""));
                Some(self.attribute(owner, &attribute.attr))
            }
            Expr::Call(call) => {
                if let Some(&known) = self.call_results.get(&call.range()) {
                    return known;
                }
                let result = self.result_of(call);
                self.call_results.insert(call.range(), result);
                result
            }
            _ => None,
        }
    }

    /// As [`Resolver::resolve`], but only for names joined by dots.
    pub fn resolve_dotted(&mut self, expr: &'a Expr) -> Option<Target> {
        let mut first = expr;
        while let Expr::Attribute(attribute) = first {
            first = &attribute.value;
        }
        if first.is_name_expr() { self.resolve(expr) } else { None }
    }

    pub fn binding(&self, name: &str) -> Option<Target> {
        self.bindings.get(name).copied()
    }

    /// The module of the target's [`Reference`].
    pub fn module_of(&self, target: Target) -> &str {
        let first = &self.parts[self.parts[target.0].first.0];
        if matches!(first.origin, Origin::Module) { &first.name } else { &self.module.name.dotted }
    }

    pub fn name(&mut self, name: &'a str) -> Target {
        if let Some(&target) = self.bindings.get(name) {
            return target;
        }
        let offers = |star: &Target| calls::is_notable(&format!("{}.{name}", self.spell(*star)));
        match self.stars.iter().copied().find(offers) {
            Some(star) => self.attribute(star, name),
            None => self.local(name),
        }
    }

    fn result_of(&mut self, call: &'a ExprCall) -> Option<Target> {
        let text =
            |at: usize| Some(call.arguments.args.get(at)?.as_string_literal_expr()?.value.to_str());
        let callee = self.resolve(&call.func)?;
        if !self.looks_up_a_name(callee) {
            // A method of a session or client counts as its class's.
            return Some(callee);
        }
        if self.ends(callee).1 == "getattr" {
            let owner = self.resolve(call.arguments.args.first()?)?;
            return Some(self.attribute(owner, text(1)?));
        }
        Some(self.module(text(0)?))
    }

    /// Whether calling it gives the module or attribute that a string names.
    pub fn looks_up_a_name(&self, callee: Target) -> bool {
        matches!(self.ends(callee).1, "__import__" | "import_module" | "getattr")
            && matches!(&*self.spell(callee), "__import__" | "importlib.import_module" | "getattr")
    }

    /// `Optional` for `t.Optional`, and for a name imported from `typing.Optional`.
    pub fn last_name<'e>(&'e self, expr: &'e Expr) -> Option<&'e str> {
        match expr {
            Expr::Attribute(attribute) => Some(&attribute.attr),
            Expr::Name(name) => match self.bindings.get(&*name.id) {
                Some(target) => Some(&self.parts[target.0].name),
                None => Some(&name.id),
            },
            _ => None,
        }
    }

    /// As [`Resolver::last_name`], for something that may be called with arguments.
    pub fn callee_name<'e>(&'e self, expr: &'e Expr) -> &'e str {
        self.last_name(expr.as_call_expr().map_or(expr, |call| &call.func)).unwrap_or_default()
    }

    /// The first and last name of a target, each cut to a length that no known name has.
    pub fn ends(&self, target: Target) -> (&str, &str) {
        let last = &self.parts[target.0];
        let first = &self.parts[last.first.0].name;
        let first = &first[..first.floor_char_boundary(LONGEST_SPELLING)];
        let last = &last.name
            [last.name.ceil_char_boundary(last.name.len().saturating_sub(LONGEST_SPELLING))..];
        (top_level(first), last_part(last))
    }

    /// The dotted name, with a built-in under its bare name.
    pub fn spell(&self, target: Target) -> String {
        let dotted = if self.parts[target.0].length > LONGEST_SPELLING {
            let (first, last) = self.ends(target);
            format!("{first}.….{last}")
        } else {
            let mut names: Vec<&str> =
                self.parts_backwards(target).map(|part| &*part.name).collect();
            names.reverse();
            names.join(".")
        };
        if !dotted.starts_with("builtins.") && !dotted.starts_with("__builtins__.") {
            return dotted;
        }
        dotted.trim_start_matches("builtins.").trim_start_matches("__builtins__.").to_owned()
    }

    /// The target as data that outlives the tree, or `None` if it has too many parts.
    pub fn reference(&self, target: Target) -> Option<Reference> {
        if self.parts_backwards(target).nth(limits::NAME_PARTS).is_some() {
            return None;
        }
        let names =
            || self.parts_backwards(target).filter(|part| !matches!(part.origin, Origin::Module));
        let mut path = Vec::with_capacity(names().count());
        path.extend(names().map(|part| String::from(&*part.name)));
        path.reverse();
        Some(Reference { module: self.module_of(target).to_owned(), path })
    }

    /// Where names joined by dots lead, even in an expression that is not part of the module.
    pub fn reference_of(&self, mut expr: &Expr) -> Option<Reference> {
        let mut attributes = Vec::new();
        while let Expr::Attribute(attribute) = expr {
            attributes.push(attribute.attr.to_string());
            expr = &attribute.value;
        }
        let name = expr.as_name_expr()?.id.as_str();
        let mut reference = match self.bindings.get(name) {
            Some(&target) => self.reference(target)?,
            None => {
                Reference { module: self.module.name.dotted.clone(), path: vec![name.to_owned()] }
            }
        };
        reference.path.reserve_exact(attributes.len());
        reference.path.extend(attributes.into_iter().rev());
        Some(reference)
    }

    fn parts_backwards(&self, target: Target) -> impl Iterator<Item = &Part<'a>> {
        std::iter::successors(Some(&self.parts[target.0]), |part| match part.origin {
            Origin::AttributeOf(owner) => Some(&self.parts[owner.0]),
            Origin::Module | Origin::Local => None,
        })
    }
}
