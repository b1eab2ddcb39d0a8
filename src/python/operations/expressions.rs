//! The operations of an expression, and its value.

use ruff_python_ast::name::Name;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Comprehension, Expr, Pattern};
use ruff_text_size::{Ranged, TextSize};

use super::reader::{OperationReader, Owner};
use super::values::Value;
use super::{Action, Receiver};
use crate::python::fingerprint;
use crate::python::semantic::{ScopeId, written_name};
use crate::python::stdlib::KnownClass;

/// The built-in functions that tests commonly call. The built-in classes are known otherwise.
#[rustfmt::skip]
const BUILTIN_FUNCTIONS: [&str; 12] = [
    "abs", "all", "any", "callable", "isinstance", "issubclass", "len", "max", "min", "print",
    "sorted", "sum",
];

impl OperationReader<'_> {
    pub fn value(&mut self, expr: &Expr) -> Value {
        let value = match expr {
            Expr::Name(name) => self.name(name),
            Expr::Attribute(attribute) => {
                let owner = self.value(&attribute.value);
                self.use_result(&attribute.value);
                self.attribute(
                    owner,
                    Some(&attribute.value),
                    &attribute.attr.id,
                    attribute.attr.start(),
                )
            }
            Expr::Call(call) => self.call(call),
            Expr::Await(awaited) => match self.value(&awaited.value) {
                Value::Operation(operation) => {
                    Value::Operation(self.emit(Action::Await(operation), expr.start()))
                }
                _ => Value::Unknown,
            },
            Expr::Subscript(subscript) => self.subscript(subscript),
            Expr::List(list) => self.display(list.iter().map(|it| (None, it)), false),
            Expr::Dict(dict) => {
                self.display(dict.iter().map(|it| (it.key.as_ref(), &it.value)), true)
            }
            Expr::Named(named) => {
                let value = self.value(&named.value);
                self.assign(&named.target, value);
                value
            }
            Expr::BoolOp(_) | Expr::Compare(_) => self.test_as_value(expr),
            Expr::UnaryOp(unary) if unary.op.is_not() => self.test_as_value(expr),
            Expr::If(choice) => self.conditional(choice),
            Expr::Lambda(lambda) => self.lambda(lambda),
            Expr::ListComp(it) => self.comprehension(&it.generators, None, &it.elt),
            Expr::SetComp(it) => self.comprehension(&it.generators, None, &it.elt),
            Expr::Generator(it) => self.comprehension(&it.generators, None, &it.elt),
            Expr::DictComp(it) => self.comprehension(&it.generators, it.key.as_deref(), &it.value),
            Expr::StringLiteral(text) => {
                if let Some(dotted) = dotted_name(text.value.to_str()) {
                    self.emit(Action::Text(dotted.into()), expr.start());
                }
                Value::Plain
            }
            Expr::NoneLiteral(_) => Value::Unset,
            Expr::BinOp(_) | Expr::UnaryOp(_) | Expr::Yield(_) | Expr::YieldFrom(_) => {
                visitor::walk_expr(self, expr);
                Value::Unknown
            }
            _ => {
                visitor::walk_expr(self, expr);
                Value::Plain
            }
        };
        if matches!(value, Value::Condition(_) | Value::Version { .. }) || self.is_version(value) {
            self.features_read += 1;
        }
        value
    }

    fn name(&mut self, name: &ast::ExprName) -> Value {
        if let Some(id) = self.index.binding(name) {
            let value = self.held_by(id);
            let root =
                value.operation().map_or(value, |operation| Value::Operation(self.root(operation)));
            if self.index.get(id).scope == ScopeId::MODULE
                || matches!(self.action(root), Some(Action::Import(_) | Action::ImportFrom { .. }))
            {
                self.globals_read += 1;
            }
            if matches!(self.action(value), Some(Action::Global(_))) {
                self.mention(&name.id);
            }
            return value;
        }
        if !self.has_star_import
            || BUILTIN_FUNCTIONS.contains(&name.id.as_str())
            || KnownClass::named(&name.id).is_some()
        {
            return Value::Plain;
        }
        self.globals_read += 1;
        Value::Operation(self.emit(Action::Global(name.id.as_str().into()), name.start()))
    }

    pub fn attribute(
        &mut self,
        owner: Value,
        spelled: Option<&Expr>,
        name: &Name,
        at: TextSize,
    ) -> Value {
        if let Some(part) = self.version_attribute(owner, name) {
            return part;
        }
        if let Some(field) = self.field(owner, name) {
            return field;
        }
        if name.starts_with('_') && !name.ends_with("__") {
            self.mention(name);
        }
        // In a class, Python adds the class's name to such a name.
        let is_mangled = self.method.is_some() && name.starts_with("__") && !name.ends_with("__");
        let owner = match owner {
            _ if is_mangled => return Value::Unknown,
            Value::Operation(owner)
                if !self.assigned.contains(&(self.root(owner), name.clone())) =>
            {
                Some(owner)
            }
            Value::Unknown | Value::Unset if !self.expected.contains(name.as_str()) => None,
            _ => return Value::Unknown,
        };
        let receiver = spelled.map(|it| self.receiver_of(it));
        let read = self.emit(Action::Attribute { owner, name: name.as_str().into(), receiver }, at);
        owner.map_or(Value::Unknown, |_| Value::Operation(read))
    }

    pub fn receiver_of(&self, whole: &Expr) -> Receiver {
        let mut named = whole;
        while let Expr::Call(ast::ExprCall { func: inner, .. })
        | Expr::Subscript(ast::ExprSubscript { value: inner, .. }) = named
        {
            named = inner;
        }
        let key = match std::ptr::eq(named, whole) {
            true => fingerprint((self.bodies, self.index.source.text_of(whole))),
            false => fingerprint(self.next_operation()),
        };
        Receiver { last_name: written_name(named).into(), key }
    }

    /// The name, if the expression is one that nothing in this module binds.
    pub fn builtin<'e>(&self, expr: &'e Expr) -> Option<&'e str> {
        let name = expr.as_name_expr()?;
        self.index.binding(name).is_none().then_some(&name.id)
    }

    fn conditional(&mut self, choice: &ast::ExprIf) -> Value {
        let outer = self.guard;
        let condition = self.condition(&choice.test);
        self.assume_all(&condition.if_true);
        let first = self.value(&choice.body);
        self.guard = outer;
        self.assume_all(&condition.if_false);
        let second = self.value(&choice.orelse);
        self.guard = outer;
        self.either(first, second)
    }

    fn lambda(&mut self, lambda: &ast::ExprLambda) -> Value {
        let parameters = || lambda.parameters.iter().flat_map(|parameters| parameters.iter());
        for default in parameters().filter_map(|parameter| parameter.default()) {
            self.value(default);
        }
        let owner = std::mem::replace(&mut self.owner, Owner::Function);
        parameters().for_each(|parameter| self.bind(parameter.name(), Value::Unknown));
        self.value(&lambda.body);
        self.owner = owner;
        Value::Plain
    }

    fn comprehension(&mut self, loops: &[Comprehension], key: Option<&Expr>, item: &Expr) -> Value {
        let outer = self.guard;
        for each in loops {
            self.iterate(&each.iter, &each.target);
            for test in &each.ifs {
                let condition = self.condition(test);
                self.assume_all(&condition.if_true);
            }
        }
        if let Some(key) = key {
            self.value(key);
        }
        let item = self.value(item).operation();
        self.guard = outer;
        item.map_or(Value::Plain, |item| Value::Holding { item, is_mapping: key.is_some() })
    }
}

impl<'e> Visitor<'e> for OperationReader<'_> {
    fn visit_expr(&mut self, expr: &'e Expr) {
        self.value(expr);
    }

    fn visit_pattern(&mut self, pattern: &'e Pattern) {
        visitor::walk_pattern(self, pattern);
        let captured = match pattern {
            Pattern::MatchAs(it) => &it.name,
            Pattern::MatchStar(it) => &it.name,
            Pattern::MatchMapping(it) => &it.rest,
            _ => &None,
        };
        if let Some(name) = captured {
            self.bind(name, Value::Unknown);
        }
    }
}

/// The object that a string names, also in an entry point such as `tool = a.b:c`.
fn dotted_name(text: &str) -> Option<&str> {
    let name = match text.split_once('=') {
        Some((_, target)) if target.contains(':') => target.trim(),
        _ => text,
    };
    let is_name = match name.split_once(':') {
        Some((module, path)) => is_dotted(module) && is_dotted(path),
        None => name.contains('.') && is_dotted(name),
    };
    is_name.then_some(name)
}

pub fn is_dotted(text: &str) -> bool {
    text.split('.').all(|part| {
        part.starts_with(|first: char| !first.is_numeric())
            && part.chars().all(|it| it == '_' || it.is_alphanumeric())
    })
}
