//! Classes that a call makes: `namedtuple(...)`, `NamedTuple(...)`, `TypedDict(...)` and `Enum(...)`.

use ruff_python_ast::{Expr, ExprList, ExprTuple};

use super::expression::is_literal;
use super::reader::SymbolReader;
use super::records::{flag, keyword};
use super::symbols::{Assigned, Attribute, Class, Definition, Presence, Record, Reference, Symbol};

/// A name that the call lists, with its type or value.
struct Item<'a> {
    name: &'a str,
    node: &'a Expr,
    detail: Option<&'a Expr>,
}

impl<'a> SymbolReader<'a> {
    /// `None` unless the value is such a call, with all of its names written out.
    pub fn made_class(&mut self, value: &'a Expr) -> Option<Class> {
        let arguments = &value.as_call_expr()?.arguments;
        let (module, base) = match self.index.callee_name(value) {
            "namedtuple" | "NamedTuple" => ("typing", "NamedTuple"),
            "TypedDict" => ("typing", "TypedDict"),
            name @ ("Enum" | "IntEnum" | "StrEnum" | "Flag" | "IntFlag") => ("enum", name),
            _ => return None,
        };
        let base = Reference { module: module.to_owned(), path: vec![base.to_owned()] };
        let listed = keyword(Some(value), "field_names").or(keyword(Some(value), "names"));
        let items = items(arguments.args.get(1).or(listed)?)?;
        if arguments.args.len() > 2 || flag(Some(value), "rename") == Some(true) {
            return None;
        }
        let defaults = match keyword(Some(value), "defaults") {
            None | Some(Expr::NoneLiteral(_)) => &[],
            Some(defaults) => elements(defaults)?,
        };
        let is_total = flag(Some(value), "total").unwrap_or(true);
        let mut start = keyword(Some(value), "start").map(|start| self.assigned(start));

        let mut class = Class::default();
        for (at, item) in items.iter().enumerate() {
            let line = self.source.line(item.node);
            let mut attribute = Attribute::default();
            if module == "enum" {
                let assigned = match item.detail {
                    Some(value) => self.assigned(value),
                    None => start.take().unwrap_or(Assigned::Auto),
                };
                class.traits.assigned.push((item.name.into(), assigned));
                if let Some(value) = item.detail.filter(|value| is_literal(value)) {
                    attribute.value = Some(self.value(value));
                }
            } else {
                // The defaults are those of the last fields.
                let default =
                    (at + defaults.len()).checked_sub(items.len()).map(|at| &defaults[at]);
                let field = self.field(item.name, line, item.detail, default, false, is_total)?;
                attribute.annotation.clone_from(&field.parameter.annotation);
                class.fields.push(field);
            }
            let member = Symbol {
                definition: Definition::Attribute(attribute),
                ..Symbol::variable(line, Presence::Always)
            };
            class.members.insert(item.name.into(), member);
        }
        class.record = (base.last_name() == "NamedTuple").then_some(Record::NAMED_TUPLE);
        class.bases.push(Some(base));
        Some(class)
    }
}

fn items(listed: &Expr) -> Option<Vec<Item<'_>>> {
    fn item<'a>(node: &'a Expr, detail: Option<&'a Expr>) -> Option<Item<'a>> {
        Some(Item { name: node.as_string_literal_expr()?.value.to_str(), node, detail })
    }
    match listed {
        Expr::StringLiteral(text) => {
            let names = text.value.to_str().split(',').flat_map(str::split_whitespace);
            Some(names.map(|name| Item { name, node: listed, detail: None }).collect())
        }
        Expr::Dict(dict) => {
            dict.items.iter().map(|entry| item(entry.key.as_ref()?, Some(&entry.value))).collect()
        }
        _ => elements(listed)?
            .iter()
            .map(|element| match elements(element) {
                Some([name, detail]) => item(name, Some(detail)),
                _ => item(element, None),
            })
            .collect(),
    }
}

fn elements(expr: &Expr) -> Option<&[Expr]> {
    match expr {
        Expr::Tuple(ExprTuple { elts, .. }) | Expr::List(ExprList { elts, .. }) => Some(elts),
        _ => None,
    }
}
