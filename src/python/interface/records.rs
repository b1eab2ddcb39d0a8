//! Classes that are made from their fields: dataclasses, attrs, named tuples, typed dicts and
//! pydantic models.

use std::collections::BTreeSet;

use ruff_python_ast::{Expr, Stmt, StmtClassDef};

use super::reader::SymbolReader;
use super::symbols::{Field, Parameter, ParameterKind, Record, RecordKind};

/// What the annotation of a field says, apart from its type.
#[derive(Default)]
struct Qualifiers<'a> {
    is_class_variable: bool,
    is_required: Option<bool>,
    /// A `Field(...)` inside `Annotated`.
    options: Option<&'a Expr>,
}

impl<'a> SymbolReader<'a> {
    /// What a decorator or a `NamedTuple` base generates for the class, and from which fields.
    /// Without either, only its ancestors can tell whether the fields mean anything.
    pub fn record(&mut self, node: &'a StmtClassDef) -> (Option<Record>, Vec<Field>) {
        for decorator in &node.decorator_list {
            let call = Some(&decorator.expression);
            let name = self.index.callee_name(&decorator.expression).to_owned();
            let is_classic = matches!(&*name, "s" | "attrs" | "attributes" | "dataclass");
            let is_modern = matches!(&*name, "define" | "frozen" | "mutable");
            let kind = if (is_classic || is_modern) && self.is_from_attrs(&decorator.expression) {
                RecordKind::Attrs
            } else if name == "dataclass" {
                RecordKind::Dataclass
            } else {
                continue;
            };
            let is_attrs = kind == RecordKind::Attrs;
            let is_on = |option| flag(call, option) == Some(true);
            let eq = flag(call, "eq").or(flag(call, "cmp")).unwrap_or(true);
            let record = Record {
                kind,
                init: flag(call, "init").unwrap_or(true),
                eq,
                order: flag(call, "order").unwrap_or(is_attrs && is_classic && eq),
                frozen: flag(call, "frozen").unwrap_or(name == "frozen"),
                hash: is_on("unsafe_hash") || is_on("hash"),
                slots: flag(call, "slots").unwrap_or(is_modern),
            };
            let is_plain_field = |statement: &Stmt| {
                statement.as_assign_stmt().is_some_and(|assign| self.is_specifier(&assign.value))
            };
            let by_annotation = !is_attrs
                || flag(call, "auto_attribs").unwrap_or_else(|| {
                    name == "dataclass" || (is_modern && !node.body.iter().any(is_plain_field))
                });
            let mut fields = self.fields(node, is_on("kw_only"), by_annotation);
            if is_attrs {
                apply_attrs_rules(&node.body, &mut fields);
            }
            return (Some(record), fields);
        }
        if node.bases().is_empty() {
            return (None, Vec::new());
        }
        let is_named_tuple =
            node.bases().iter().any(|base| self.index.last_name(base) == Some("NamedTuple"));
        (is_named_tuple.then_some(Record::NAMED_TUPLE), self.fields(node, false, true))
    }

    fn is_from_attrs(&self, decorator: &Expr) -> bool {
        let callee = decorator.as_call_expr().map_or(decorator, |call| &call.func);
        let Some(reference) = self.reference_of(callee) else { return false };
        let is_attrs = |name: &str| matches!(name, "attr" | "attrs");
        let is_starred = reference.module == self.source.name.dotted
            && reference.last_name() != "dataclass"
            && self.module.stars.iter().any(|module| is_attrs(module));
        is_starred || reference.dotted().rsplit('.').skip(1).any(is_attrs)
    }

    /// Whether a value describes a field, rather than being its default.
    fn is_specifier(&self, value: &Expr) -> bool {
        value.is_call_expr()
            && matches!(self.index.callee_name(value), "field" | "Field" | "ib" | "attrib" | "attr")
    }

    fn fields(
        &mut self,
        node: &'a StmtClassDef,
        mut keyword_only: bool,
        by_annotation: bool,
    ) -> Vec<Field> {
        let total = node.arguments.as_ref().and_then(|arguments| arguments.find_keyword("total"));
        let is_total = total.and_then(|total| boolean(&total.value)).unwrap_or(true);
        let mut fields = Vec::new();
        for statement in &node.body {
            let (target, annotation, value) = match statement {
                Stmt::AnnAssign(field) => {
                    (&*field.target, Some(&*field.annotation), field.value.as_deref())
                }
                Stmt::Assign(field) if !by_annotation => {
                    (&field.targets[0], None, Some(&*field.value))
                }
                _ => continue,
            };
            if annotation.is_some_and(|marker| self.index.last_name(marker) == Some("KW_ONLY")) {
                keyword_only = true;
            } else if let Expr::Name(name) = target
                && (by_annotation || value.is_some_and(|value| self.is_specifier(value)))
            {
                let line = self.source.line(target);
                fields.extend(self.field(
                    &name.id,
                    line,
                    annotation,
                    value,
                    keyword_only,
                    is_total,
                ));
            }
        }
        fields
    }

    /// `None` for a `ClassVar`.
    pub fn field(
        &mut self,
        name: &str,
        line: u32,
        annotation: Option<&Expr>,
        value: Option<&Expr>,
        keyword_only: bool,
        is_total: bool,
    ) -> Option<Field> {
        let qualifiers =
            annotation.map(|annotation| self.qualifiers(annotation)).unwrap_or_default();
        if qualifiers.is_class_variable {
            return None;
        }
        let specifier = value.filter(|value| self.is_specifier(value));
        let options = specifier.or(qualifiers.options);
        let first_argument = options.and_then(|call| call.as_call_expr()?.arguments.args.first());
        let default = match value {
            Some(value) if specifier.is_none() => Some(value),
            // To pydantic, `Field(...)` says that there is no default.
            _ => keyword(options, "default")
                .or(first_argument)
                .filter(|default| !default.is_ellipsis_literal_expr()),
        };
        let is_factory = default.is_some_and(|made| self.index.callee_name(made) == "Factory");
        let factory = keyword(options, "default_factory").or(keyword(options, "factory"));
        let alias = keyword(options, "alias").and_then(Expr::as_string_literal_expr);
        let parameter = Parameter {
            name: alias.map_or(name, |alias| alias.value.to_str()).into(),
            line,
            path: None,
            stub_line: None,
            deprecation: None,
            kind: if flag(options, "kw_only").unwrap_or(keyword_only) {
                ParameterKind::KeywordOnly
            } else {
                ParameterKind::Either
            },
            annotation: annotation.map(|annotation| self.annotation(annotation)),
            default: default.filter(|_| !is_factory).map(|default| self.value(default)),
            is_required: qualifiers
                .is_required
                .unwrap_or(is_total && default.or(factory).is_none()),
        };
        Some(Field {
            name: name.into(),
            parameter,
            is_in_init: flag(options, "init") != Some(false),
        })
    }

    fn qualifiers<'e>(&self, mut annotation: &'e Expr) -> Qualifiers<'e> {
        let mut qualifiers = Qualifiers::default();
        if let Some(parsed) = self.unquoted(annotation)
            && !parsed.is_string_literal_expr()
        {
            let Qualifiers { is_class_variable, is_required, .. } = self.qualifiers(&parsed);
            return Qualifiers { is_class_variable, is_required, options: None };
        }
        loop {
            let generic = annotation.as_subscript_expr();
            let arguments = generic.map_or(&[][..], super::expression::arguments);
            match self.index.last_name(generic.map_or(annotation, |generic| &generic.value)) {
                Some("ClassVar") => qualifiers.is_class_variable = true,
                Some("Required") => qualifiers.is_required = Some(true),
                Some("NotRequired") => qualifiers.is_required = Some(false),
                Some("Annotated") => {
                    qualifiers.options = arguments.iter().find(|note| self.is_specifier(note));
                }
                Some("ReadOnly") => {}
                _ => return qualifiers,
            }
            let Some(inner) = arguments.first() else { return qualifiers };
            annotation = inner;
        }
    }
}

/// attrs takes a default from a method under `@name.default`, and drops leading underscores.
fn apply_attrs_rules(body: &[Stmt], fields: &mut [Field]) {
    let mut with_default = BTreeSet::new();
    for method in body.iter().filter_map(Stmt::as_function_def_stmt) {
        for decorator in &method.decorator_list {
            if let Expr::Attribute(part) = &decorator.expression
                && part.attr.as_str() == "default"
                && let Expr::Name(field) = &*part.value
            {
                with_default.insert(field.id.as_str());
            }
        }
    }
    for Field { name, parameter, .. } in fields {
        parameter.is_required &= !with_default.contains(&**name);
        if parameter.name == *name {
            parameter.name = name.trim_start_matches('_').into();
        }
    }
}

pub fn keyword<'a>(call: Option<&'a Expr>, name: &str) -> Option<&'a Expr> {
    Some(&call?.as_call_expr()?.arguments.find_keyword(name)?.value)
}

pub fn flag(call: Option<&Expr>, name: &str) -> Option<bool> {
    boolean(keyword(call, name)?)
}

pub fn boolean(expr: &Expr) -> Option<bool> {
    Some(expr.as_boolean_literal_expr()?.value)
}
