//! Functions that make other things: decorators that pass a call on as it is, and class factories.

use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_ast::{Expr, ExprCall, Stmt, StmtFunctionDef};

use super::body_facts::{Passing, Wrapper};
use super::deprecation::is_identifier;
use super::namespace::{is_name, statements};
use super::reader::SymbolReader;
use super::symbols::{Class, Definition};
use crate::python::fingerprint;
use crate::python::semantic::BindingKind;
use crate::python::syntax::parsed::children;

/// A decorator's result goes through no more assignments and helpers than this.
const MOST_STEPS: usize = 4;

impl<'a> SymbolReader<'a> {
    pub fn wrapper(&self, decorator: &'a Expr) -> Wrapper {
        let call = decorator.as_call_expr();
        Wrapper {
            fingerprint: fingerprint(ComparableExpr::from(decorator)),
            callee: self.named_callee(call.map_or(decorator, |call| &call.func)),
            is_called: call.is_some(),
            names: call.map(names_in).unwrap_or_default(),
        }
    }

    /// Whether it sets an attribute, other than one such as `__doc__`.
    pub fn adds_members(&self, node: &StmtFunctionDef) -> bool {
        let scope = self.index.scope_of(node);
        let mut stored =
            self.index.stores[scope.stores.clone()].iter().filter_map(|it| it.as_attribute_expr());
        stored.any(|it| !it.attr.starts_with('_'))
            || self.index.calls[scope.calls.clone()].iter().any(|it| is_name(&it.func, "setattr"))
    }

    /// Whether it is a decorator, or makes one, whose result takes what the decorated function takes.
    pub fn passing(&self, node: &'a StmtFunctionDef, is_bound: bool) -> Option<Passing> {
        let is_decorator = |node: &'a StmtFunctionDef, skipped: usize| {
            let Some(wrapped) = node.parameters.iter().nth(skipped) else { return false };
            self.returns_only(node, |result| match self.given_back(result) {
                Some(BindingKind::Parameter(_)) => is_name(self.unwrapped(result), wrapped.name()),
                Some(BindingKind::Function(wrapper)) => self.forwards(wrapper, wrapped.name()),
                _ => false,
            })
        };
        if is_decorator(node, is_bound.into()) {
            return Some(Passing::Decorator);
        }
        let makes_one = self.returns_only(node, |result| {
            matches!(self.given_back(result), Some(BindingKind::Function(it)) if is_decorator(it, 0))
        });
        makes_one.then_some(Passing::Factory)
    }

    fn returns_only(&self, node: &'a StmtFunctionDef, is_right: impl Fn(&'a Expr) -> bool) -> bool {
        let is_right = |it: &'a Stmt| {
            it.as_return_stmt().is_none_or(|it| it.value.as_deref().is_some_and(&is_right))
        };
        node.body.last().is_some_and(|last| last.is_return_stmt() && is_right(last))
            && statements(&node.body).all(is_right)
    }

    fn given_back(&self, result: &'a Expr) -> Option<BindingKind<'a>> {
        Some(self.index.get(self.index.binding(self.unwrapped(result).as_name_expr()?)?).kind)
    }

    /// `f` for `cast(F, f)`, `update_wrapper(f, g)`, `wraps(g)(f)` or a variable that holds one.
    fn unwrapped(&self, mut result: &'a Expr) -> &'a Expr {
        for _ in 0..MOST_STEPS {
            let inner = match result {
                Expr::Name(name) => self.index.local_value_of(name),
                Expr::Call(call) => match self.index.callee_name(&call.func) {
                    "cast" => call.arguments.args.get(1),
                    "update_wrapper" | "wraps" => call.arguments.args.first(),
                    _ => None,
                },
                _ => None,
            };
            let Some(inner) = inner else { break };
            result = inner;
        }
        result
    }

    /// Whether a wrapper calls the function with just what it was given.
    fn forwards(&self, wrapper: &StmtFunctionDef, wrapped: &str) -> bool {
        let (Some(args), Some(kwargs)) = (&wrapper.parameters.vararg, &wrapper.parameters.kwarg)
        else {
            return false;
        };
        let is_untouched = |expr: &Expr, name: &str| {
            let binding = expr.as_name_expr().and_then(|it| self.index.binding(it));
            is_name(expr, name)
                && binding
                    .is_some_and(|id| matches!(self.index.get(id).kind, BindingKind::Parameter(_)))
        };
        let passes_all = |call: &ExprCall| {
            let starred = call.arguments.args.last().and_then(Expr::as_starred_expr);
            call.arguments.len() == wrapper.parameters.len()
                && starred.is_some_and(|it| is_untouched(&it.value, &args.name))
                && matches!(&*call.arguments.keywords, [it] if is_untouched(&it.value, &kwargs.name))
        };
        let is_kwargs = |expr: &Expr| is_name(expr, &kwargs.name);
        let may_edit = |call: &ExprCall| {
            let method = call.func.as_attribute_expr().filter(|it| is_kwargs(&it.value));
            method
                .is_some_and(|it| !matches!(it.attr.as_str(), "get" | "items" | "keys" | "values"))
                || (call.arguments.args.iter().any(is_kwargs) && !is_name(&call.func, "len"))
        };
        let scope = self.index.scope_of(wrapper);
        let calls = &self.index.calls[scope.calls.clone()];
        let mut of_wrapped = calls.iter().filter(|call| is_name(&call.func, wrapped)).peekable();
        let deleted =
            statements(&wrapper.body).filter_map(Stmt::as_delete_stmt).flat_map(|it| &it.targets);
        let mut edited = self.index.stores[scope.stores.clone()].iter().copied().chain(deleted);
        of_wrapped.peek().is_some()
            && of_wrapped.all(|call| passes_all(call))
            && !calls.iter().any(|call| may_edit(call))
            && !edited.any(|it| it.as_subscript_expr().is_some_and(|it| is_kwargs(&it.value)))
    }

    /// Notes the class that the function just read defines and always returns.
    pub fn note_built_class(&mut self, node: &'a StmtFunctionDef) {
        let mut defined = node.body.iter().filter_map(Stmt::as_class_def_stmt);
        let built = defined.find(|class| self.returns_only(node, |it| is_name(it, &class.name)));
        let binding =
            built.filter(|_| self.classes.is_empty()).and_then(|it| self.index.made_by(&it.name));
        let Some(BindingKind::Class(class, scope)) = binding.map(|id| self.index.get(id).kind)
        else {
            return;
        };
        // A class in between keeps its name out of the module.
        self.classes.push(Class::default());
        self.class(class, scope);
        let built = self.classes.pop().and_then(|mut holder| holder.members.pop());
        if let Some(symbol) = self.scope().get_mut(node.name.as_str())
            && let Definition::Function(function) = &mut symbol.definition
        {
            function.builds = built.map(|(_, class)| class.into());
        }
    }
}

/// Its keywords and the names in its strings, if it has such a string.
fn names_in(call: &ExprCall) -> Box<[Box<str>]> {
    let keywords = &call.arguments.keywords;
    let mut parts =
        Vec::from_iter(call.arguments.args.iter().chain(keywords.iter().map(|it| &it.value)));
    let mut names = Vec::new();
    while let Some(part) = parts.pop() {
        parts.extend(children(part));
        let text = part.as_string_literal_expr().map(|it| it.value.to_str());
        names.extend(text.filter(|it| is_identifier(it)).map(Box::from));
    }
    if !names.is_empty() {
        names.extend(keywords.iter().filter_map(|it| it.arg.as_deref().map(Box::from)));
    }
    names.into()
}
