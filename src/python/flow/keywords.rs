//! The keyword arguments that `**` stands for, by name wherever the source gives their names.

use ruff_python_ast::{Expr, ExprCall};

use super::tracer::Tracer;
use super::{Node, Slot};
use crate::limits;
use crate::python::syntax::parsed::literal_text;

/// A keyword and its value. Without a keyword, the value is a mapping of more.
pub type Keyword<'a> = (Option<&'a str>, &'a Expr);

/// The entries of `{"a": x}` or `dict(a=x)`.
fn entries(mapping: &Expr) -> Option<Vec<Keyword<'_>>> {
    match mapping {
        Expr::Dict(dict) => {
            let all = dict.items.iter().map(|item| match &item.key {
                Some(key) => Some((Some(literal_text(key)?), &item.value)),
                None => Some((None, &item.value)),
            });
            all.collect()
        }
        Expr::Call(call) if call.arguments.args.is_empty() => {
            (call.func.as_name_expr()?.id == "dict").then(|| keywords(call))
        }
        _ => None,
    }
}

/// A call's keywords, with those of each mapping that is written out in it.
pub fn keywords(call: &ExprCall) -> Vec<Keyword<'_>> {
    let mut all = Vec::new();
    for keyword in &call.arguments.keywords {
        match keyword.arg.is_none().then(|| entries(&keyword.value)).flatten() {
            Some(entries) => all.extend(entries),
            None => all.push((keyword.arg.as_deref(), &keyword.value)),
        }
    }
    all
}

/// The argument with this keyword or at this position.
pub fn argument<'a>(call: &'a ExprCall, name: &str, position: usize) -> Option<&'a Expr> {
    let named = || keywords(call).into_iter().find(|it| it.0 == Some(name)).map(|it| it.1);
    call.arguments.args.get(position).or_else(named)
}

impl<'a> Tracer<'a> {
    /// The value of a mapping that is written out, whose entries are kept for a later `**variable`.
    pub fn mapping(&mut self, variable: &'a Expr, value: &'a Expr) -> Option<Option<Node>> {
        let entries = entries(value).filter(|all| all.iter().all(|it| it.0.is_some()))?;
        let place = self.place(variable).filter(|_| !variable.is_subscript_expr())?;
        self.entries.entry(place).or_default();
        let mut all = None;
        for (key, entry) in entries {
            let node = self.value(entry);
            self.set_entry(place, key, node);
            all = self.join(all, node);
        }
        Some(all)
    }

    pub fn set_entry(&mut self, mapping: Node, key: Option<&'a str>, value: Option<Node>) {
        let is_kwargs = self.is_kwargs(mapping);
        if is_kwargs || self.entries.contains_key(&mapping) {
            let entries = self.entries.entry(mapping).or_default();
            entries.extend(key.zip(value).filter(|_| entries.len() < limits::FLOW_PARAMETERS));
        }
    }

    /// The arguments that `**mapping` gives.
    pub fn spread(&mut self, mapping: &'a Expr, node: Node) -> Vec<(Slot, Node)> {
        let place = self.place(mapping).filter(|_| !mapping.is_subscript_expr());
        let known = place.and_then(|place| self.entries.get(&place));
        let rest = match known {
            _ if self.is_kwargs(node) => Slot::Forwarded,
            Some(_) => Slot::Keyword("**".to_owned()),
            None => Slot::AnyKeyword,
        };
        let known = known.into_iter().flatten();
        let named = known.map(|&(key, value)| (Slot::Keyword(key.to_owned()), value));
        named.chain([(rest, node)]).collect()
    }

    fn is_kwargs(&self, node: Node) -> bool {
        let mut parameters = self.flows.functions[self.function].parameters.iter().rev();
        parameters.find(|it| it.0 == "**").is_some_and(|it| it.1 == node)
    }

    /// What callers pass under one keyword, if the mapping is the function's own `**kwargs`.
    pub fn passed_as(&mut self, mapping: Node, keyword: &str) -> Option<Node> {
        let parameters = &self.flows.functions[self.function].parameters;
        if parameters.len() >= limits::FLOW_PARAMETERS || !self.is_kwargs(mapping) {
            return None;
        }
        if let Some(known) = parameters.iter().find(|it| it.0 == keyword) {
            return Some(known.1);
        }
        let node = self.node();
        self.flows.functions[self.function].parameters.push((keyword.to_owned(), node));
        Some(node)
    }

    /// The same for `kwargs["key"]` or `kwargs.get("key")`.
    pub fn picked(&mut self, mapping: &'a Expr, key: &Expr) -> Option<Node> {
        let key = literal_text(key).filter(|_| mapping.is_name_expr())?;
        let mapping = self.place(mapping)?;
        self.passed_as(mapping, key)
    }
}
