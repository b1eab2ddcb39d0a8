//! The names that a definition's code refers to, as they are written.

use std::collections::{BTreeMap, BTreeSet};

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, Parameters, Stmt};

use super::namespace::is_name;
use crate::limits;
use crate::python::syntax::parsed::ParsedModule;
use crate::python::top_level;

/// A dotted name, and the attribute that is taken from it. The name is empty in `f().x` and for a
/// local variable, and is `super` in `super().x`.
pub type Mention = (String, Option<String>);

/// What a definition's own code refers to.
#[derive(Default)]
pub struct References {
    pub mentions: BTreeSet<Mention>,
    /// Those of the mentions that it calls.
    pub calls: BTreeSet<Mention>,
    /// The absolute name of each thing that a function imports for itself.
    pub imports: BTreeMap<String, String>,
}

impl References {
    pub(super) fn add_function(
        &mut self,
        module: &ParsedModule,
        function: &Stmt,
        parameters: &Parameters,
    ) {
        let mut reader = Reader::new(module);
        reader.assigned.extend(parameters.iter().map(|it| it.name().as_str()));
        reader.visit_stmt(function);
        self.add(reader);
    }

    pub(super) fn add_value(&mut self, module: &ParsedModule, value: &Expr) {
        let mut reader = Reader::new(module);
        reader.visit_expr(value);
        self.add(reader);
    }

    fn add(&mut self, Reader { found, assigned, globals, .. }: Reader) {
        self.imports.extend(found.imports);
        // A local variable hides the module's name of the same spelling.
        let unhidden = |(name, attribute): Mention| {
            let head = top_level(&name);
            let is_local = assigned.contains(head)
                && !globals.contains(head)
                && !self.imports.contains_key(head)
                && !matches!(head, "self" | "cls");
            Some(if is_local { (String::new(), Some(attribute?)) } else { (name, attribute) })
        };
        self.mentions.extend(found.mentions.into_iter().filter_map(unhidden));
        self.calls.extend(found.calls.into_iter().filter_map(unhidden));
    }
}

pub(super) fn mention(expression: &Expr) -> Option<Mention> {
    match expression {
        Expr::Name(name) => Some((name.id.to_string(), None)),
        Expr::Attribute(it) => {
            Some((dotted(&it.value).unwrap_or_default(), Some(it.attr.to_string())))
        }
        Expr::Subscript(generic) => mention(&generic.value),
        _ => None,
    }
}

fn dotted(mut expression: &Expr) -> Option<String> {
    if expression.as_call_expr().is_some_and(|it| is_name(&it.func, "super")) {
        return Some("super".to_owned());
    }
    let mut parts = Vec::new();
    while let Expr::Attribute(it) = expression
        && parts.len() < limits::NAME_PARTS
    {
        parts.push(it.attr.as_str());
        expression = &it.value;
    }
    parts.push(&expression.as_name_expr()?.id);
    parts.reverse();
    Some(parts.join("."))
}

struct Reader<'a> {
    module: &'a ParsedModule<'a>,
    found: References,
    assigned: BTreeSet<&'a str>,
    globals: BTreeSet<&'a str>,
}

impl<'a> Reader<'a> {
    fn new(module: &'a ParsedModule<'a>) -> Self {
        let (found, assigned, globals) = Default::default();
        Self { module, found, assigned, globals }
    }
}

impl<'a> Visitor<'a> for Reader<'a> {
    fn visit_annotation(&mut self, _: &Expr) {}

    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Global(it) => self.globals.extend(it.names.iter().map(|name| name.as_str())),
            Stmt::Import(it) => {
                for alias in &it.names {
                    // `import a.b` binds `a`.
                    let head = top_level(&alias.name);
                    let (name, meant) =
                        alias.asname.as_ref().map_or((head, head), |name| (name, &alias.name));
                    self.found.imports.insert(name.to_owned(), meant.to_owned());
                }
            }
            Stmt::ImportFrom(it) => {
                let module = self.module.module_of(it);
                for alias in &it.names {
                    let name = alias.asname.as_ref().unwrap_or(&alias.name);
                    self.found.imports.insert(name.to_string(), format!("{module}.{}", alias.name));
                }
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(name) if name.ctx.is_store() => _ = self.assigned.insert(&name.id),
            Expr::Call(call) => self.found.calls.extend(mention(&call.func)),
            Expr::Subscript(_) => {}
            _ => self.found.mentions.extend(mention(expression)),
        }
        visitor::walk_expr(self, expression);
    }
}
