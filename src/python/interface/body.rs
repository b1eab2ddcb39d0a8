//! What a function's body does that its callers can tell: what it calls, warns of and gives back.

use std::collections::BTreeMap;

use foldhash::HashSet;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{CmpOp, Expr, ExprCall, Stmt, StmtFunctionDef, StmtIf};

use super::body_facts::{
    Body, Callee, Forward, Notice, Outcome, OwnCall, Receiver, Returned, Signal,
};
use super::deprecation::{is_identifier, words};
use super::message::{Assigned, note_assignment};
use super::parameter_tests::{Condition, is_direct, is_given, is_omitted};
use super::reader::SymbolReader;
use super::symbols::{Deprecation, Reference};
use crate::python::dotted::top_level;
use crate::python::syntax::parsed::blocks;

/// A longer name would be copied for each use, and no file system holds such a module.
const LONGEST_MODULE: usize = 4096;

/// What some code mentions, leaving out the yields of the functions inside it.
#[derive(Default)]
struct Mentions<'a> {
    /// Whether `names` and `strings` are left empty.
    skips_words: bool,
    names: Vec<&'a str>,
    strings: Vec<&'a str>,
    yields: bool,
    /// The name of `self`, whose calls are then kept.
    receiver: Option<&'a str>,
    own_calls: Vec<OwnCall>,
}

impl<'a> Visitor<'a> for Mentions<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let (yielded, receiver) = (self.yields, self.receiver);
        // The methods of an inner class have a `self` of their own.
        if statement.is_class_def_stmt() {
            self.receiver = None;
        }
        visitor::walk_stmt(self, statement);
        self.receiver = receiver;
        if statement.is_function_def_stmt() {
            self.yields = yielded;
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(_) | Expr::StringLiteral(_) if self.skips_words => return,
            Expr::Name(name) => self.names.push(&name.id),
            Expr::StringLiteral(text) => self.strings.push(text.value.to_str()),
            Expr::Yield(_) | Expr::YieldFrom(_) => self.yields = true,
            Expr::Call(call) => self.own_calls.extend(own_call(call, self.receiver)),
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }
}

struct BodyReader<'r, 'a> {
    reader: &'r mut SymbolReader<'a>,
    node: &'a StmtFunctionDef,
    receiver: Option<&'a str>,
    parameters: HashSet<&'a str>,
    locals: Assigned<'a>,
    /// What it imports for itself.
    imports: BTreeMap<&'a str, Reference>,
    /// The names of `*args` and `**kwargs`, each if the body uses it just once.
    passed_on: [Option<&'a str>; 2],
    body: Body,
}

impl<'a> SymbolReader<'a> {
    pub fn body(&mut self, node: &'a StmtFunctionDef, is_bound: bool) -> Body {
        let mut names = node.parameters.iter().map(|parameter| parameter.name().as_str());
        let receiver = if is_bound { names.next() } else { None };
        let variadics = [&node.parameters.vararg, &node.parameters.kwarg];
        let skips_words = variadics.iter().all(|parameter| parameter.is_none());
        let mut mentions = Mentions { receiver, skips_words, ..Mentions::default() };
        if !skips_words || receiver.is_some() || self.source.text_of(node).contains("yield") {
            mentions.visit_body(&node.body);
        }
        let passed_on = variadics.map(|parameter| {
            let name = parameter.as_ref()?.name.as_str();
            (mentions.names.iter().filter(|used| **used == name).count() == 1).then_some(name)
        });
        let is_empty = node.body.iter().all(|statement| {
            statement.is_pass_stmt()
                || statement.as_expr_stmt().is_some_and(|it| it.value.is_literal_expr())
        });
        let mut body = Body {
            yields: mentions.yields,
            is_placeholder: is_empty,
            may_refuse_extras: variadics
                .into_iter()
                .flatten()
                .any(|parameter| mentions.names.contains(&parameter.name.as_str())),
            own_calls: mentions.own_calls,
            notices: self.declared_notices(node),
            ..Body::default()
        };
        self.read_kind(node, is_bound, &mut body);
        if let Some(Stmt::Return(exit)) = node.body.last()
            && let Some(Expr::Name(name)) = exit.value.as_deref()
        {
            body.returns_receiver =
                body.receiver == Receiver::Instance && receiver == Some(name.id.as_str());
        }
        if node.parameters.kwarg.is_some() {
            let keys = mentions.strings.iter().filter(|text| is_identifier(text));
            body.keywords_read = keys.map(|&key| key.into()).collect();
        }
        let mut reader = BodyReader {
            reader: self,
            node,
            receiver,
            parameters: names.collect(),
            locals: Assigned::default(),
            imports: BTreeMap::new(),
            passed_on,
            body,
        };
        // A helper's category is often a parameter with a default.
        for parameter in node.parameters.iter() {
            if let Some(default @ Expr::Name(_)) = parameter.default() {
                reader.locals.insert(parameter.name(), default);
            }
        }
        reader.block(&node.body, &Condition::default());
        if reader.body.forward.as_ref().is_some_and(|forward| forward.kwargs) {
            reader.body.keywords_read.clear();
        }
        reader.body.shrink_to_fit();
        reader.body
    }

    /// `None` for what can't be in the wheel, such as a built-in or a local variable.
    pub fn named_callee(&mut self, expr: &'a Expr) -> Option<Callee> {
        let own = self.source.name.dotted.as_str();
        let mut first = expr;
        while let Expr::Attribute(attribute) = first {
            first = &attribute.value;
        }
        let first = name_of(first)?;
        let is_in_package = match self.resolver.binding(first) {
            Some(target) => top_level(self.resolver.module_of(target)) == top_level(own),
            None => self.has_global(first),
        };
        if !is_in_package {
            return None;
        }
        let target = self.resolver.resolve(expr)?;
        let reference = self.resolver.reference(target)?;
        let is_missing = reference.module == own
            && reference.path.first().is_some_and(|name| !self.has_global(name));
        (!is_missing).then_some(Callee::Named(reference))
    }

    fn has_global(&self, name: &str) -> bool {
        self.definitions.contains(name) || self.module.names.contains_key(name)
    }
}

impl<'a> BodyReader<'_, 'a> {
    fn block(&mut self, statements: &'a [Stmt], condition: &Condition<'a>) {
        let mut condition = condition.clone();
        for statement in statements {
            note_assignment(&mut self.locals, statement);
            match statement {
                Stmt::If(branch) => self.branches(branch, &mut condition),
                Stmt::Expr(alone) => self.value(&alone.value, Some(&condition)),
                Stmt::Assign(assign) => self.value(&assign.value, None),
                Stmt::AnnAssign(assign) => assign.value.iter().for_each(|it| self.value(it, None)),
                Stmt::ImportFrom(import) => {
                    let module = self.reader.source.module_of(import);
                    for alias in import.names.iter().filter(|_| module.len() <= LONGEST_MODULE) {
                        let path = vec![alias.name.to_string()];
                        let name = alias.asname.as_deref().unwrap_or(&alias.name);
                        self.imports.insert(name, Reference { module: module.clone(), path });
                    }
                }
                Stmt::Return(exit) => self.returned(exit.value.as_deref()),
                Stmt::Raise(_) if !condition.is_conditional => {
                    self.body.is_placeholder = true;
                    self.body.may_refuse_extras = true;
                }
                Stmt::FunctionDef(inner) => {
                    let inner = self.reader.nested_warning(&inner.body);
                    self.body.wrapper_warning = self.body.wrapper_warning.take().or(inner);
                }
                Stmt::With(with) => {
                    for item in &with.items {
                        self.value(&item.context_expr, None);
                    }
                    self.block(&with.body, &condition);
                }
                _ => {
                    for (at, body) in blocks(statement).enumerate() {
                        let always_runs = statement.is_try_stmt() && at == 0;
                        let is_conditional = condition.is_conditional || !always_runs;
                        self.block(body, &Condition { is_conditional, ..condition.clone() });
                    }
                }
            }
        }
    }

    fn branches(&mut self, branch: &'a StmtIf, outer: &mut Condition<'a>) {
        let first = self.tested(&branch.test, outer);
        self.block(&branch.body, &first);
        let otherwise = Condition { is_partial: !is_omitted(&branch.test), ..first };
        for clause in &branch.elif_else_clauses {
            let inner = clause.test.as_ref().map(|test| self.tested(test, outer));
            self.block(&clause.body, inner.as_ref().unwrap_or(&otherwise));
        }
        // What follows an early return runs only for the other values.
        if branch.body.last().is_some_and(Stmt::is_return_stmt) && !otherwise.parameters.is_empty()
        {
            *outer = otherwise;
        }
    }

    fn tested(&self, test: &'a Expr, outer: &Condition<'a>) -> Condition<'a> {
        let mut mentions = Mentions::default();
        mentions.visit_expr(test);
        let kwargs = self.node.parameters.kwarg.as_ref().map(|kwargs| kwargs.name.as_str());
        let mut parameters = Vec::new();
        for &name in &mentions.names {
            if Some(name) == kwargs {
                parameters.push(mentions.strings.first().copied().unwrap_or(name));
            } else if self.parameters.contains(name) {
                parameters.push(name);
            } else if let Some(Expr::Call(call)) = self.locals.get(name)
                && let Some(method) = call.func.as_attribute_expr()
                && kwargs.is_some()
                && name_of(&method.value) == kwargs
                && let Some(Expr::StringLiteral(key)) = call.arguments.args.first()
            {
                parameters.push(key.value.to_str());
            }
        }
        // A key of any other dictionary is only a part of that argument.
        let asks_for_key = test.as_compare_expr().is_some_and(|it| it.ops[..] == [CmpOp::In])
            && !mentions.names.iter().any(|&name| Some(name) == kwargs);
        let is_indirect = outer.is_indirect || (!parameters.is_empty() && !is_direct(test));
        Condition { is_indirect, ..outer.within(parameters, asks_for_key || !is_given(test)) }
    }

    /// A call that stands alone has a condition, since it may be there to warn.
    fn value(&mut self, value: &'a Expr, alone: Option<&Condition<'a>>) {
        let value = value.as_await_expr().map_or(value, |awaited| &awaited.value);
        let Expr::Call(call) = value else { return };
        let warning = alone.and_then(|_| self.reader.warning(call, &self.locals));
        if let Some((condition, signal)) = alone.zip(warning) {
            return self.notice(call, signal, condition);
        }
        let keywords = &call.arguments.keywords;
        let by_keyword = keywords.iter().filter_map(|keyword| {
            name_of(&keyword.value).filter(|name| keyword.arg.as_deref() == Some(name))
        });
        let passed = call.arguments.args.iter().filter_map(name_of).chain(by_keyword);
        let mut passed = passed.filter(|name| self.parameters.contains(name)).peekable();
        let passes_some = passed.peek().is_some();
        let is_passed_on = |at: usize, value: &Expr| {
            self.passed_on[at].is_some() && name_of(value) == self.passed_on[at]
        };
        let starred = call.arguments.args.iter().position(Expr::is_starred_expr);
        let last = call.arguments.args.last().and_then(Expr::as_starred_expr);
        let args = last.is_some_and(|last| is_passed_on(0, &last.value));
        let kwargs = keywords.iter().any(|it| it.arg.is_none() && is_passed_on(1, &it.value));
        if alone.is_none() && !passes_some && !args && !kwargs {
            return;
        }
        let passed: Vec<&str> = passed.collect();
        let Some(callee) = self.callee(call) else { return };
        let positional = call.arguments.args.len() - usize::from(args);
        let unpackings = keywords.iter().filter(|keyword| keyword.arg.is_none()).count();
        if (args || kwargs)
            && starred.is_none_or(|at| at == positional)
            && unpackings == usize::from(kwargs)
        {
            self.body.forward = Some(Box::new(Forward {
                positional: positional - usize::from(matches!(callee, Callee::OfClass(..))),
                keywords: keywords
                    .iter()
                    .filter_map(|it| it.arg.as_deref().map(Box::from))
                    .collect(),
                callee: callee.clone(),
                args,
                kwargs,
            }));
        }
        if let Some(condition) = alone {
            self.notice(call, Signal::Helper(callee.clone()), condition);
        }
        if passes_some {
            self.body.handovers.push((callee, passed.iter().map(|&name| name.into()).collect()));
        }
    }

    fn notice(&mut self, call: &ExprCall, signal: Signal, condition: &Condition) {
        let advice = self.reader.advice(call, &self.locals);
        let text = advice.as_deref().unwrap_or_default();
        let parameters = condition.subjects(text);
        // A warning that is given once, or on some platforms, can still be about the whole.
        let is_about_whole = !condition.is_conditional
            || (condition.parameters.is_empty()
                && words(text).take(3).any(|word| word == self.node.name.as_str()));
        if is_about_whole || !parameters.is_empty() {
            let line = self.reader.source.line(call);
            let deprecation =
                Deprecation { line, advice, is_partial: condition.is_partial && !is_about_whole };
            self.body.notices.push(Notice { signal, parameters, deprecation });
        }
    }

    fn callee(&mut self, call: &'a ExprCall) -> Option<Callee> {
        let is_receiver = |expr: &Expr| self.receiver.is_some() && name_of(expr) == self.receiver;
        if let Expr::Attribute(method) = &*call.func {
            let name = || method.attr.as_str().into();
            if is_receiver(&method.value) {
                return Some(Callee::Own(name()));
            }
            if method.value.as_call_expr().is_some_and(|it| name_of(&it.func) == Some("super")) {
                return (method.attr.id == self.node.name.id).then(|| Callee::Super(name()));
            }
            if call.arguments.args.first().is_some_and(is_receiver)
                && method.attr.id == self.node.name.id
                && let Some(class) = self.reader.resolver.reference_of(&method.value)
            {
                return Some(Callee::OfClass(class, name()));
            }
        }
        if let Some(imported) = name_of(&call.func).and_then(|name| self.imports.get(name)) {
            return Some(Callee::Named(imported.clone()));
        }
        let is_local = |name| self.parameters.contains(name) || self.locals.contains_key(name);
        if name_of(&call.func).is_some_and(is_local) {
            return None;
        }
        self.reader.named_callee(&call.func)
    }

    fn returned(&mut self, value: Option<&'a Expr>) {
        let Some(value) = value else { return };
        self.value(value, None);
        let assigned = name_of(value).and_then(|name| self.locals.get(name).copied());
        let outcome = match assigned.unwrap_or(value) {
            Expr::Call(call) => {
                match (self.callee(call), self.reader.resolver.callee_name(&call.func)) {
                    (Some(callee), _) => return self.body.returned.push(Returned::Call(callee)),
                    (_, "iter" | "map" | "filter" | "zip" | "chain" | "enumerate" | "reversed") => {
                        Outcome::Iterator
                    }
                    (_, "list" | "tuple" | "dict" | "set" | "sorted") => Outcome::Value,
                    (
                        _,
                        "gather" | "ensure_future" | "create_task" | "run_in_executor"
                        | "to_thread",
                    ) => Outcome::Coroutine,
                    _ => Outcome::Unknown,
                }
            }
            Expr::Generator(_) => Outcome::Iterator,
            Expr::List(_) | Expr::Tuple(_) | Expr::Dict(_) | Expr::Set(_) => Outcome::Value,
            Expr::ListComp(_) | Expr::DictComp(_) | Expr::SetComp(_) => Outcome::Value,
            literal if literal.is_literal_expr() && assigned.is_none() => Outcome::Value,
            _ => Outcome::Unknown,
        };
        self.body.returned.push(Returned::Known(outcome));
    }
}

fn own_call(call: &ExprCall, receiver: Option<&str>) -> Option<OwnCall> {
    let (method, arguments) = (call.func.as_attribute_expr()?, &call.arguments);
    if name_of(&method.value)? != receiver? || arguments.args.iter().any(Expr::is_starred_expr) {
        return None;
    }
    let keywords = arguments.keywords.iter().map(|keyword| keyword.arg.as_deref().map(Box::from));
    Some(OwnCall {
        keywords: keywords.collect::<Option<_>>()?,
        name: method.attr.as_str().into(),
        positional: arguments.args.len(),
    })
}

fn name_of(expr: &Expr) -> Option<&str> {
    Some(&expr.as_name_expr()?.id)
}
