//! The arguments that a setup.py writes out in its call of `setup()`.

use foldhash::HashMap;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, ExprCall, Stmt};
use toml::{Table, Value};

use super::parsed::parse;
use crate::python::dotted::ModuleName;

/// Each keyword of `setup()`, with its value as pyproject.toml would spell it, or `None` if code
/// computes it. There is no list unless the file has one such call, of setuptools, without `**`.
pub fn setup_arguments(code: &str) -> Option<Vec<(String, Option<Value>)>> {
    let name = ModuleName { dotted: "setup".to_owned(), is_package: false };
    let arguments = parse(code.as_bytes(), &name, |module| {
        let mut script = Script::default();
        script.visit_body(module.body);
        let ([call], false) = (&script.calls[..], script.has_other_setup) else { return None };
        let keywords = call.arguments.keywords.iter();
        keywords.map(|it| Some((it.arg.as_ref()?.to_string(), script.value(&it.value)))).collect()
    });
    arguments.ok()?
}

#[derive(Default)]
struct Script<'a> {
    calls: Vec<&'a ExprCall>,
    /// Whether `setup` is a wrapper, such as scikit-build's.
    has_other_setup: bool,
    assigned: HashMap<&'a str, &'a Expr>,
    mentions: HashMap<&'a str, usize>,
}

impl<'a> Visitor<'a> for Script<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Assign(it) => {
                if let [Expr::Name(name)] = &it.targets[..] {
                    self.assigned.insert(name.id.as_str(), &it.value);
                }
            }
            Stmt::ImportFrom(it) if it.names.iter().any(|it| it.name.as_str() == "setup") => {
                let module = it.module.as_deref();
                self.has_other_setup |= !matches!(module, Some("setuptools" | "distutils.core"));
            }
            _ => {}
        }
        visitor::walk_stmt(self, statement);
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(name) => *self.mentions.entry(name.id.as_str()).or_default() += 1,
            Expr::Call(call) if callee(call) == Some("setup") => self.calls.push(call),
            _ => {}
        }
        visitor::walk_expr(self, expression);
    }
}

impl<'a> Script<'a> {
    /// What a variable holds, if it is assigned once and used only here, so that nothing changes it.
    fn resolve(&self, expression: &'a Expr) -> &'a Expr {
        let name = expression.as_name_expr().map(|name| name.id.as_str());
        let name = name.filter(|name| self.mentions.get(name) == Some(&2));
        name.and_then(|name| self.assigned.get(name).copied()).unwrap_or(expression)
    }

    fn value(&self, expression: &'a Expr) -> Option<Value> {
        match self.resolve(expression) {
            Expr::BooleanLiteral(it) => Some(it.value.into()),
            Expr::Dict(dict) => {
                let items = dict.items.iter();
                let items = items.map(|it| Some((text(it.key.as_ref()?)?, self.texts(&it.value)?)));
                items.collect::<Option<Table>>().map(Value::Table)
            }
            Expr::Call(call) => self.search(call),
            other => self.texts(other),
        }
    }

    /// A string, or a list of them.
    fn texts(&self, expression: &'a Expr) -> Option<Value> {
        let items = match self.resolve(expression) {
            Expr::List(list) => &list.elts,
            Expr::Tuple(tuple) => &tuple.elts,
            other => return text(other).map(Value::from),
        };
        items.iter().map(text).collect::<Option<Vec<_>>>().map(Value::from)
    }

    /// `find_packages("src")` as `{ find = { where = "src", namespaces = false } }`.
    fn search(&self, call: &'a ExprCall) -> Option<Value> {
        let namespaces = match callee(call)? {
            "find_packages" => false,
            "find_namespace_packages" => true,
            _ => return None,
        };
        let mut find = Table::from_iter([("namespaces".to_owned(), namespaces.into())]);
        for (key, value) in ["where", "exclude", "include"].iter().zip(&call.arguments.args) {
            find.insert((*key).to_owned(), self.texts(value)?);
        }
        for keyword in &call.arguments.keywords {
            find.insert(keyword.arg.as_ref()?.to_string(), self.texts(&keyword.value)?);
        }
        Some(Table::from_iter([("find".to_owned(), find.into())]).into())
    }
}

fn callee(call: &ExprCall) -> Option<&str> {
    match &*call.func {
        Expr::Name(name) => Some(name.id.as_str()),
        Expr::Attribute(it) if it.value.as_name_expr()?.id == "setuptools" => {
            Some(it.attr.as_str())
        }
        _ => None,
    }
}

fn text(expression: &Expr) -> Option<String> {
    Some(expression.as_string_literal_expr()?.value.to_str().to_owned())
}
