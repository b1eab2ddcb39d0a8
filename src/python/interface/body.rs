//! What a function's body does that its callers can tell: what it calls, warns of and gives back.

use ruff_python_ast::{CmpOp, Expr, ExprCall, Stmt, StmtFunctionDef, StmtIf};

use super::body_facts::{
    Body, Callee, Forward, Notice, Outcome, OwnCall, Receiver, Returned, Signal,
};
use super::deprecation::{is_identifier, words};
use super::parameter_tests::{Condition, is_direct, is_given, is_omitted};
use super::reader::SymbolReader;
use super::symbols::Deprecation;
use crate::python::dotted::top_level;
use crate::python::literal::ArgumentTest;
use crate::python::semantic::{BindingId, SemanticIndex};
use crate::python::syntax::parsed::blocks;
use crate::python::syntax::parsed::children;

struct BodyReader<'r, 'a> {
    reader: &'r SymbolReader<'a>,
    index: &'a SemanticIndex<'a>,
    node: &'a StmtFunctionDef,
    receiver: Option<BindingId>,
    /// The names of `*args` and `**kwargs`, each if the body uses it just once.
    passed_on: [Option<&'a str>; 2],
    body: Body,
}

impl<'a> SymbolReader<'a> {
    pub fn body(&self, node: &'a StmtFunctionDef, is_bound: bool) -> Body {
        let (index, scope) = (self.index, self.index.scope_of(node));
        let first = node.parameters.iter().next().filter(|_| is_bound);
        let receiver = first.and_then(|parameter| index.made_by(parameter.name()));
        let variadics = [&node.parameters.vararg, &node.parameters.kwarg].map(|parameter| {
            let name = &parameter.as_ref()?.name;
            Some((name.as_str(), index.mentions(index.made_by(name)?)))
        });
        let passed_on = variadics.map(|it| it.filter(|it| it.1 == 1).map(|(name, _)| name));
        let is_empty = node.body.iter().all(|statement| {
            statement.is_pass_stmt()
                || statement.as_expr_stmt().is_some_and(|it| it.value.is_literal_expr())
        });
        let mut body = Body {
            yields: scope.yields,
            is_placeholder: is_empty,
            may_refuse_extras: variadics.into_iter().flatten().any(|(_, mentions)| mentions > 0),
            notices: self.declared_notices(node),
            passing: self.passing(node, is_bound),
            // A generator's body doesn't run when it is called.
            refusals: if scope.yields { Box::default() } else { self.refusals(node) },
            ..Body::default()
        };
        self.read_kind(node, is_bound, &mut body);
        body.adds_members = body.passing.is_some() && self.adds_members(node);
        if node.parameters.kwarg.is_some() {
            let texts = index.literals[scope.literals.clone()].iter();
            let texts = texts.filter_map(|it| Some(it.as_string_literal_expr()?.value.to_str()));
            body.keywords_read = texts.filter(|text| is_identifier(text)).map(Box::from).collect();
        }
        let mut reader = BodyReader { reader: self, index, node, receiver, passed_on, body };
        let calls = index.calls[scope.calls.clone()].iter();
        reader.body.own_calls = calls.filter_map(|call| reader.own_call(call)).collect();
        reader.body.delegates = node.name.as_str() == "__getattr__"
            && index.calls[scope.calls.clone()].iter().any(|call| reader.asks_another(call));
        let result = node.body.last().and_then(|last| last.as_return_stmt()?.value.as_deref());
        reader.body.returns_receiver = reader.body.receiver == Receiver::Instance
            && result.is_some_and(|it| reader.is_receiver(it));
        reader.block(&node.body, &Condition::default());
        if reader.body.forward.as_ref().is_some_and(|forward| forward.kwargs) {
            reader.body.keywords_read.clear();
        }
        reader.body.shrink_to_fit();
        reader.body
    }

    /// `None` for what can't be in the wheel, such as a built-in or a local variable.
    pub fn named_callee(&self, expr: &'a Expr) -> Option<Callee> {
        let root = self.index.root_module(expr)?;
        if root != top_level(&self.source.name.dotted) {
            return None;
        }
        self.reference_of(expr).map(Callee::Named)
    }
}

impl<'a> BodyReader<'_, 'a> {
    fn is_receiver(&self, expr: &Expr) -> bool {
        let binding = expr.as_name_expr().and_then(|name| self.index.binding(name));
        binding.zip(self.receiver).is_some_and(|(it, own)| self.index.is_same_variable(it, own))
    }

    /// Whether a call may look a name up on something other than the receiver.
    fn asks_another(&self, call: &ExprCall) -> bool {
        let is_own = |owner: &Expr| {
            self.is_receiver(owner)
                || matches!(self.index.callee_name(owner), "super" | "object" | "type")
        };
        match (&*call.func, self.index.callee_name(&call.func)) {
            (Expr::Attribute(method), "__getattr__" | "__getattribute__") => !is_own(&method.value),
            (_, "getattr") => call.arguments.args.first().is_some_and(|it| !is_own(it)),
            (_, name) => name.contains("getattr"),
        }
    }

    /// Other than the receiver.
    fn is_parameter(&self, name: &str) -> bool {
        let mut parameters = self.node.parameters.iter().skip(self.receiver.is_some().into());
        parameters.any(|parameter| parameter.name() == name)
    }

    fn own_call(&self, call: &ExprCall) -> Option<OwnCall> {
        let (method, arguments) = (call.func.as_attribute_expr()?, &call.arguments);
        if !self.is_receiver(&method.value) || arguments.args.iter().any(Expr::is_starred_expr) {
            return None;
        }
        let keywords =
            arguments.keywords.iter().map(|keyword| keyword.arg.as_deref().map(Box::from));
        Some(OwnCall {
            keywords: keywords.collect::<Option<_>>()?,
            name: method.attr.as_str().into(),
            positional: arguments.args.len(),
        })
    }

    fn block(&mut self, statements: &'a [Stmt], condition: &Condition<'a>) {
        let mut condition = condition.clone();
        for statement in statements {
            match statement {
                Stmt::If(branch) => self.branches(branch, &mut condition),
                Stmt::Expr(alone) => self.value(&alone.value, Some(&condition)),
                Stmt::Assign(assign) => self.value(&assign.value, None),
                Stmt::AnnAssign(assign) => assign.value.iter().for_each(|it| self.value(it, None)),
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
        let mut tests = outer.tests.clone();
        if let ([(name, ArgumentTest::None)], false) =
            (&first.tests[tests.len()..], branch.test.is_bool_op_expr())
        {
            tests.push((name, ArgumentTest::NotNone));
        }
        let otherwise = Condition { is_partial: !is_omitted(&branch.test), tests, ..first };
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
        let (mut names, mut first_text) = (Vec::new(), None);
        let mut parts = vec![test];
        while let Some(part) = parts.pop() {
            parts.extend(children(part).into_iter().rev());
            names.extend(part.as_name_expr());
            first_text = first_text.or(part.as_string_literal_expr());
        }
        let kwargs = self.node.parameters.kwarg.as_ref().map(|kwargs| kwargs.name.as_str());
        let mut parameters = Vec::new();
        for &node in &names {
            let name = node.id.as_str();
            if Some(name) == kwargs {
                parameters.push(first_text.map_or(name, |text| text.value.to_str()));
            } else if self.is_parameter(name) {
                parameters.push(name);
            } else if let Some(Expr::Call(call)) = self.index.local_value_of(node)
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
            && !names.iter().any(|name| Some(name.id.as_str()) == kwargs);
        let is_indirect = outer.is_indirect || (!parameters.is_empty() && !is_direct(test));
        let tests = self.reader.argument_tests(test, self.node);
        Condition {
            is_indirect,
            ..outer.within(parameters, tests, asks_for_key || !is_given(test))
        }
    }

    /// A call that stands alone has a condition, since it may be there to warn.
    fn value(&mut self, value: &'a Expr, alone: Option<&Condition<'a>>) {
        let value = value.as_await_expr().map_or(value, |awaited| &awaited.value);
        let Expr::Call(call) = value else { return };
        let warning = alone.and_then(|_| self.reader.warning(call));
        if let Some((condition, signal)) = alone.zip(warning) {
            return self.notice(call, signal, condition);
        }
        let keywords = &call.arguments.keywords;
        let by_keyword = keywords.iter().filter_map(|keyword| {
            name_of(&keyword.value).filter(|name| keyword.arg.as_deref() == Some(name))
        });
        let passed = call.arguments.args.iter().filter_map(name_of).chain(by_keyword);
        let is_passed_on = |at: usize, value: &Expr| {
            self.passed_on[at].is_some() && name_of(value) == self.passed_on[at]
        };
        let starred = call.arguments.args.iter().position(Expr::is_starred_expr);
        let last = call.arguments.args.last().and_then(Expr::as_starred_expr);
        let args = last.is_some_and(|last| is_passed_on(0, &last.value));
        let kwargs = keywords.iter().any(|it| it.arg.is_none() && is_passed_on(1, &it.value));
        let own_kwargs = self.node.parameters.kwarg.as_ref().map(|it| it.name.as_str());
        if !kwargs
            && own_kwargs.is_some()
            && keywords.iter().any(|it| it.arg.is_none() && name_of(&it.value) == own_kwargs)
        {
            self.body.rest_goes_to = self.callee(call).map(Box::new);
        }
        if alone.is_none() && passed.clone().next().is_none() && !args && !kwargs {
            return;
        }
        let Some(callee) = self.callee(call) else { return };
        let passed: Vec<Box<str>> =
            passed.filter(|it| self.is_parameter(it)).map(Box::from).collect();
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
        if !passed.is_empty() {
            self.body.handovers.push((callee, passed));
        }
    }

    fn notice(&mut self, call: &ExprCall, signal: Signal, condition: &Condition) {
        let advice = self.reader.advice(call);
        let text = advice.as_deref().unwrap_or_default();
        let parameters = condition.subjects(text);
        // A warning that is given once, or on some platforms, can still be about the whole.
        let is_about_whole = !condition.is_conditional
            || (condition.parameters.is_empty()
                && words(text).take(3).any(|word| word == self.node.name.as_str()));
        if is_about_whole || !parameters.is_empty() {
            let line = self.reader.source.line(call);
            let is_partial = condition.is_partial && !is_about_whole;
            let mut tests = condition.tests.iter().rev();
            let when =
                tests.find(|(name, _)| matches!(&parameters[..], [only] if **only == **name));
            // A warning about arguments that are left out is none about those that are passed.
            let omitted = || {
                condition
                    .tests
                    .iter()
                    .find(|it| it.1 == ArgumentTest::None)
                    .filter(|_| parameters.len() > 1)
            };
            let when = when.or_else(omitted).map(|(_, test)| test.clone().into());
            let deprecation = Deprecation { line, advice, is_partial, when };
            self.body.notices.push(Notice { signal, parameters, deprecation });
        }
    }

    fn callee(&self, call: &'a ExprCall) -> Option<Callee> {
        let is_receiver = |expr: &Expr| self.is_receiver(expr);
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
                && let Some(class) = self.reader.reference_of(&method.value)
            {
                return Some(Callee::OfClass(class, name()));
            }
        }
        self.reader.named_callee(&call.func)
    }

    fn returned(&mut self, value: Option<&'a Expr>) {
        let Some(value) = value else { return };
        self.value(value, None);
        let assigned = value.as_name_expr().and_then(|name| self.index.local_value_of(name));
        let outcome = match assigned.unwrap_or(value) {
            Expr::Call(call) => {
                match (self.callee(call), self.reader.index.callee_name(&call.func)) {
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

fn name_of(expr: &Expr) -> Option<&str> {
    Some(&expr.as_name_expr()?.id)
}
