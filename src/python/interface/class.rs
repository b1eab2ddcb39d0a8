//! Classes: their bases, and the attributes that their methods set.

use std::collections::BTreeSet;

use ruff_python_ast::{Expr, Stmt, StmtClassDef, StmtFunctionDef};

use super::expression::modern_name;
use super::namespace::is_name;
use super::reader::SymbolReader;
use super::symbols::{Attribute, Class, Definition, Limit, Presence, Reference, Symbol};
use crate::limits;
use crate::python::semantic::ScopeId;
use crate::python::syntax::parsed::blocks;

impl<'a> SymbolReader<'a> {
    pub fn class(&mut self, node: &'a StmtClassDef, scope: ScopeId) {
        if self.classes.len() == limits::CLASS_NESTING {
            self.module.limits_reached.insert(Limit::ClassNesting);
            return self.bind(
                &node.name,
                &node.name,
                Definition::Attribute(Attribute::default()),
                None,
            );
        }
        self.declare_type_parameters(node.type_params.as_deref());
        let mut class = Class::default();
        (class.record, class.fields) = self.record(node);
        for base in self.real_bases(node) {
            // A base that a call makes has no name, so the class takes its place.
            if let Some(made) = self.made_class(base) {
                class.bases.extend(made.bases);
                class.members.extend(made.members);
                (class.record, class.fields) = (made.record, made.fields);
                continue;
            }
            let base = base.as_subscript_expr().map_or(base, |generic| &generic.value);
            let base = self.index.resolve(base).and_then(|name| self.followed(&name));
            class.bases.push(base.map(run_time_class));
        }
        // A decorator that only looks like one of attrs may write an `__init__` of any shape.
        let has_unknown_init = class.record.is_none()
            && node.decorator_list.iter().any(|decorator| {
                matches!(
                    self.index.callee_name(&decorator.expression),
                    "s" | "attrs" | "define" | "frozen" | "mutable"
                )
            });
        // This one copies the members into the module.
        self.module.is_dynamic |= node
            .decorator_list
            .iter()
            .any(|it| self.index.callee_name(&it.expression) == "global_enum");
        self.classes.push(class);
        self.definitions(scope, &node.body);
        if has_unknown_init {
            self.add_member("__init__", self.source.line(&node.name), Presence::Always);
        }
        if let Some(mut class) = self.classes.pop() {
            self.read_traits(node, &mut class);
            self.classes.push(class);
        }
        self.slots(&node.body);
        if let Some(class) = self.classes.pop() {
            let deprecation = self
                .deprecating_decorator(&node.decorator_list)
                .or_else(|| self.deprecating_docstring(&node.body));
            self.bind(&node.name, &node.name, Definition::Class(class.into()), deprecation);
        }
    }

    /// `with_metaclass(Meta, Base)` stands for `Base`.
    fn real_bases(&self, node: &'a StmtClassDef) -> &'a [Expr] {
        match node.bases() {
            [base @ Expr::Call(call)] if self.index.callee_name(base) == "with_metaclass" => {
                call.arguments.args.get(1..).unwrap_or(node.bases())
            }
            bases => bases,
        }
    }

    fn slots(&mut self, body: &[Stmt]) {
        let assignments = body.iter().filter_map(Stmt::as_assign_stmt);
        for slots in
            assignments.filter(|assign| self.source.text_of(&assign.targets[0]) == "__slots__")
        {
            let names = match &*slots.value {
                Expr::Tuple(tuple) => &tuple.elts[..],
                Expr::List(list) => &list.elts,
                _ => &[],
            };
            for name in names.iter().filter_map(Expr::as_string_literal_expr) {
                self.add_member(name.value.to_str(), self.source.line(name), Presence::Always);
                if let Some(class) = self.classes.last_mut() {
                    class.traits.unbound.remove(name.value.to_str());
                }
            }
        }
    }

    /// Each `self.name = value` in a method.
    pub fn instance_attributes(&mut self, method: &StmtFunctionDef) {
        let Some(receiver) = method.parameters.iter().next() else { return };
        let presence = if matches!(method.name.as_str(), "__init__" | "__post_init__") {
            Presence::Always
        } else {
            Presence::Incidental
        };
        let mut statements: Vec<&Stmt> = method.body.iter().collect();
        let mut targets: Vec<&Expr> = Vec::new();
        let mut receivers = BTreeSet::from([receiver.name().as_str()]);
        while let Some(statement) = statements.pop() {
            match statement {
                // `__new__` makes the instance itself, and returns it.
                Stmt::Return(it) if method.name.as_str() == "__new__" => {
                    receivers
                        .extend(it.value.iter().filter_map(|it| Some(&*it.as_name_expr()?.id)));
                }
                Stmt::Assign(assign) => targets.extend(&assign.targets),
                Stmt::AnnAssign(assign) => targets.push(&assign.target),
                Stmt::Expr(it) => {
                    if let Expr::Call(call) = &*it.value
                        && let [owner, Expr::StringLiteral(name), _] = &*call.arguments.args
                        && is_name(&call.func, "setattr")
                        && is_name(owner, receiver.name())
                    {
                        self.add_member(
                            name.value.to_str(),
                            self.source.line(name),
                            Presence::Incidental,
                        );
                    }
                }
                _ => statements.extend(blocks(statement).flatten()),
            }
        }
        while let Some(target) = targets.pop() {
            match target {
                Expr::Tuple(tuple) => targets.extend(&tuple.elts),
                Expr::Attribute(attribute)
                    if attribute
                        .value
                        .as_name_expr()
                        .is_some_and(|name| receivers.contains(&*name.id)) =>
                {
                    self.add_member(&attribute.attr, self.source.line(target), presence);
                    if let Some(class) = self.classes.last_mut() {
                        class.traits.set_by_methods.insert(attribute.attr.as_str().into());
                    }
                }
                _ => {}
            }
        }
    }

    fn add_member(&mut self, name: &str, line: u32, presence: Presence) {
        let member = self.scope().entry(name.into()).or_insert(Symbol::variable(line, presence));
        if presence == Presence::Always {
            member.presence = presence;
        }
    }
}

/// A class that derives from `typing.Tuple[int]` derives from `tuple`.
fn run_time_class(base: Reference) -> Reference {
    let name = modern_name(base.last_name());
    let module = match name {
        _ if base.module != "typing" => return base,
        "list" | "dict" | "set" | "frozenset" | "tuple" | "type" | "str" => "builtins",
        "deque" | "defaultdict" => "collections",
        _ => return base,
    };
    Reference { module: module.to_owned(), path: vec![name.to_owned()] }
}
