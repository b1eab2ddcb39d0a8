//! Classes: their bases, the attributes that their methods set, and dataclass fields.

use ruff_python_ast::{Expr, Stmt, StmtClassDef, StmtFunctionDef};

use super::parsed::blocks;
use super::reader::SymbolReader;
use super::symbols::{
    Attribute, Class, Definition, Limit, Parameter, ParameterKind, Presence, Symbol,
};
use crate::limits;

impl<'a> SymbolReader<'a> {
    pub fn class(&mut self, node: &'a StmtClassDef) {
        if self.classes.len() == limits::CLASS_NESTING {
            self.module.limits_reached.insert(Limit::ClassNesting);
            return self.bind(
                &node.name,
                &node.name,
                Definition::Attribute(Attribute::default()),
                None,
            );
        }
        let mut bases = Vec::new();
        for base in node.bases() {
            let base = base.as_subscript_expr().map_or(base, |generic| &generic.value);
            bases
                .push(self.resolver.resolve_dotted(base).and_then(|target| self.reference(target)));
        }
        let fields = self.fields(node);
        self.classes.push(Class { bases, fields, ..Class::default() });
        self.block(&node.body);
        self.slots(&node.body);
        // attrs writes an `__init__` by rules of its own.
        if node.decorator_list.iter().any(|decorator| {
            matches!(
                self.resolver.callee_name(&decorator.expression),
                "s" | "attrs" | "define" | "frozen" | "mutable"
            )
        }) {
            self.add_member("__init__", self.source.line(&node.name), Presence::Always);
        }
        if let Some(class) = self.classes.pop() {
            let deprecation = self.deprecating_decorator(&node.decorator_list);
            self.bind(&node.name, &node.name, Definition::Class(class.into()), deprecation);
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
        while let Some(statement) = statements.pop() {
            match statement {
                Stmt::Assign(assign) => targets.extend(&assign.targets),
                Stmt::AnnAssign(assign) => targets.push(&assign.target),
                _ => statements.extend(blocks(statement).into_iter().flatten()),
            }
        }
        while let Some(target) = targets.pop() {
            match target {
                Expr::Tuple(tuple) => targets.extend(&tuple.elts),
                Expr::Attribute(attribute)
                    if attribute
                        .value
                        .as_name_expr()
                        .is_some_and(|name| name.id == receiver.name().as_str()) =>
                {
                    self.add_member(&attribute.attr, self.source.line(target), presence);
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

    /// `None` unless `__init__` is generated from the fields.
    fn fields(&mut self, node: &StmtClassDef) -> Option<Vec<Parameter>> {
        let mut decorators = node.decorator_list.iter().map(|decorator| &decorator.expression);
        let decorator =
            decorators.find(|decorator| self.resolver.callee_name(decorator) == "dataclass");
        let is_named_tuple =
            node.bases().iter().any(|base| self.resolver.last_name(base) == Some("NamedTuple"));
        if (decorator.is_none() && !is_named_tuple) || flag(decorator, "init") == Some(false) {
            return None;
        }
        let mut keyword_only = flag(decorator, "kw_only") == Some(true);
        let mut fields = Vec::new();
        for field in node.body.iter().filter_map(Stmt::as_ann_assign_stmt) {
            let outermost = field
                .annotation
                .as_subscript_expr()
                .map_or(&*field.annotation, |generic| &generic.value);
            let options = field
                .value
                .as_deref()
                .filter(|value| matches!(self.resolver.callee_name(value), "field" | "Field"));
            keyword_only |= self.resolver.last_name(outermost) == Some("KW_ONLY");
            if matches!(self.resolver.last_name(outermost), Some("KW_ONLY" | "ClassVar"))
                || flag(options, "init") == Some(false)
            {
                continue;
            }
            let default = if options.is_some() {
                keyword(options, "default")
            } else {
                field.value.as_deref()
            };
            fields.push(Parameter {
                name: self.source.text_of(&*field.target).into(),
                line: self.source.line(&*field.target),
                path: None,
                stub_line: None,
                kind: if flag(options, "kw_only").unwrap_or(keyword_only) {
                    ParameterKind::KeywordOnly
                } else {
                    ParameterKind::Either
                },
                annotation: Some(self.annotation(&field.annotation)),
                default: default.map(|default| self.value(default)),
                is_required: default.or(keyword(options, "default_factory")).is_none(),
                deprecation: None,
            });
        }
        Some(fields)
    }
}

fn keyword<'a>(call: Option<&'a Expr>, name: &str) -> Option<&'a Expr> {
    Some(&call?.as_call_expr()?.arguments.find_keyword(name)?.value)
}

fn flag(call: Option<&Expr>, name: &str) -> Option<bool> {
    Some(keyword(call, name)?.as_boolean_literal_expr()?.value)
}
