//! Functions, methods, properties and overloads.

use std::collections::BTreeMap;
use std::sync::Arc;

use ruff_python_ast::{AnyParameterRef, ExprLambda, Parameters, StmtFunctionDef};

use super::body_facts::{Body, Outcome, Receiver};
use super::reader::SymbolReader;
use super::symbols::{
    Attribute, Definition, Expression, Function, Limit, Overload, Parameter, ParameterKind, Storage,
};
use crate::limits;

impl<'a> SymbolReader<'a> {
    pub fn function(&mut self, node: &'a StmtFunctionDef) {
        self.declare_type_parameters(node.type_params.as_deref());
        let decorators = || {
            node.decorator_list
                .iter()
                .map(|decorator| self.index.callee_name(&decorator.expression))
        };
        let has = |name| decorators().any(|decorator| decorator == name);
        // Only as `@name.getter`: other libraries have decorators of these names.
        let extends = |part: &str| {
            let targets = node
                .decorator_list
                .iter()
                .filter_map(|decorator| decorator.expression.as_attribute_expr());
            targets.into_iter().any(|target| {
                target.attr.as_str() == part
                    && self.index.last_name(&target.value) == Some(node.name.as_str())
            })
        };
        let (is_overload, is_setter, is_deleter, is_static) = (
            has("overload"),
            extends("setter"),
            extends("deleter") || extends("getter"),
            has("staticmethod"),
        );
        let is_method = !self.classes.is_empty();
        let storage = if is_method { decorators().find_map(storage_by) } else { None };
        if is_method && !is_static {
            self.instance_attributes(node);
        }

        if is_setter || is_deleter {
            let earlier =
                self.scope().get_mut(node.name.as_str()).map(|symbol| &mut symbol.definition);
            if is_setter && let Some(Definition::Attribute(property)) = earlier {
                property.storage = Storage::Property;
            }
            // It can also extend a base class's property.
            if !self.scope().contains_key(node.name.as_str()) {
                self.bind(
                    &node.name,
                    &node.name,
                    Definition::Attribute(Attribute::default()),
                    None,
                );
            }
            return;
        }
        let mut body = self.body(node, is_method && !is_static);
        if is_overload {
            body.notices.clear();
        }
        let deprecation = body.own_deprecation();

        let can_merge = self.merged_parameters <= limits::OVERLOAD_PARAMETERS;
        let earlier = self.scope().get(node.name.as_str()).map(|symbol| &symbol.definition);
        let overloads = match earlier {
            Some(Definition::Function(earlier)) if earlier.is_overloaded => {
                if !can_merge {
                    self.module.limits_reached.insert(Limit::OverloadParameters);
                    return;
                }
                let earlier = (**earlier).clone();
                self.merged_parameters += earlier.parameters.len() + earlier.overloads.len();
                Some(earlier)
            }
            _ => None,
        };

        let returns = node.returns.as_ref().map(|returns| self.annotation(returns));
        let definition = if let Some(storage) = storage {
            Definition::Attribute(Attribute {
                annotation: returns,
                storage,
                getter: Some(self.shared_getter(body)),
                ..Attribute::default()
            })
        } else {
            let body = Arc::new(body);
            let parameters = self.parameters(&node.parameters, is_method && !is_static, &node.name);
            let mut forms = overloads.as_ref().map(|it| it.overloads.clone()).unwrap_or_default();
            let form = || {
                Arc::new(Overload {
                    parameters: parameters.as_slice().into(),
                    returns: returns.clone(),
                })
            };
            forms.extend(is_overload.then(form));
            let is_open = parameters.iter().any(|parameter| parameter.kind.is_variadic());
            let implementation = (overloads.is_some() && !is_overload && is_open).then(form);
            let function = Function {
                parameters,
                returns,
                returns_line: node.returns.as_deref().map(|returns| self.source.line(returns)),
                is_async: node.is_async,
                is_overloaded: is_overload,
                body: body.clone(),
                ..Function::default()
            };
            let function = match overloads {
                Some(overloads) if is_overload => merge(overloads, function),
                // An implementation that takes anything says less than its overloads do.
                Some(overloads) if is_open => overloads,
                _ => function,
            };
            Definition::Function(Box::new(Function {
                overloads: forms,
                implementation,
                body,
                ..function
            }))
        };
        self.bind(&node.name, &node.name, definition, deprecation);
    }

    /// The properties of generated code all do the same. A body that may lead to a warning is
    /// known by its address, so it is never shared.
    fn shared_getter(&mut self, body: Body) -> Arc<Body> {
        let body = Body { wrappers: Box::default(), ..body };
        if !body.notices.is_empty() || !body.handovers.is_empty() {
            return Arc::new(body);
        }
        self.last_getter.take_if(|last| **last != body);
        self.last_getter.get_or_insert_with(|| Arc::new(body)).clone()
    }

    /// Only its parameters are read.
    pub fn lambda(&mut self, node: &ExprLambda) -> Function {
        let parameters = node.parameters.as_ref().map(|all| self.parameters(all, false, ""));
        let body =
            Body { outcome: Some(Outcome::Unknown), may_refuse_extras: true, ..Body::default() };
        Function {
            parameters: parameters.unwrap_or_default(),
            body: body.into(),
            ..Function::default()
        }
    }

    /// What kind of callable its keywords, decorators and return type make it.
    pub fn read_kind(&self, node: &'a StmtFunctionDef, is_bound: bool, body: &mut Body) {
        let (mut decorated, mut wrappers) = (None, Vec::new());
        if is_bound {
            body.receiver = Receiver::Instance;
        }
        for decorator in &node.decorator_list {
            match self.index.callee_name(&decorator.expression) {
                "classmethod" | "abstractclassmethod" => body.receiver = Receiver::Class,
                "contextmanager" => decorated = Some(Outcome::ContextManager),
                "asynccontextmanager" => decorated = Some(Outcome::AsyncContextManager),
                "coroutine" => decorated = Some(Outcome::Coroutine),
                "staticmethod" | "abstractmethod" | "overload" | "override" | "final"
                | "deprecated" | "cache" | "lru_cache" | "wraps" => {}
                _ => wrappers.push(self.wrapper(&decorator.expression)),
            }
        }
        (body.is_wrapped, body.wrappers) = (!wrappers.is_empty(), wrappers.into());
        let annotated = node.returns.as_deref().and_then(|returns| {
            let outermost = returns.as_subscript_expr().map_or(returns, |generic| &generic.value);
            match self.index.last_name(outermost)? {
                "Awaitable" | "Coroutine" | "Future" | "Task" => Some(Outcome::Coroutine),
                "Iterator" | "Generator" => Some(Outcome::Iterator),
                "AsyncIterator" | "AsyncGenerator" | "AsyncIterable" => {
                    Some(Outcome::AsyncGenerator)
                }
                "ContextManager" | "AbstractContextManager" => Some(Outcome::ContextManager),
                "AsyncContextManager" | "AbstractAsyncContextManager" => {
                    Some(Outcome::AsyncContextManager)
                }
                _ => None,
            }
        });
        body.outcome = decorated.or(match (node.is_async, body.yields) {
            // Many decorators turn a generator into something else.
            (_, true) if body.is_wrapped => Some(Outcome::Unknown),
            (true, true) => Some(Outcome::AsyncGenerator),
            (false, true) => Some(Outcome::Generator),
            (true, false) => Some(Outcome::Coroutine),
            (false, false) => annotated,
        });
    }

    fn parameters(&mut self, all: &Parameters, is_bound: bool, function: &str) -> Vec<Parameter> {
        let kinds = [
            (ParameterKind::PositionalOnly, all.posonlyargs.len()),
            (ParameterKind::Either, all.args.len()),
            (ParameterKind::VarPositional, all.vararg.iter().len()),
            (ParameterKind::KeywordOnly, all.kwonlyargs.len()),
            (ParameterKind::VarKeyword, all.kwarg.iter().len()),
        ];
        let kinds = kinds.into_iter().flat_map(|(kind, count)| std::iter::repeat_n(kind, count));
        let has_receiver = is_bound && all.posonlyargs.len() + all.args.len() > 0;
        // Python itself calls these, and never by keyword.
        let is_operator = function.starts_with("__")
            && function.ends_with("__")
            && !matches!(function, "__init__" | "__new__" | "__call__");
        let parameter = |(node, kind): (AnyParameterRef, ParameterKind)| Parameter {
            name: match kind {
                ParameterKind::VarPositional => format!("*{}", node.name()).into(),
                ParameterKind::VarKeyword => format!("**{}", node.name()).into(),
                _ => node.name().as_str().into(),
            },
            line: self.source.line(node.name()),
            path: None,
            stub_line: None,
            kind: if (is_operator
                || (node.name().starts_with("__") && !node.name().ends_with("__")))
                && kind == ParameterKind::Either
            {
                ParameterKind::PositionalOnly
            } else {
                kind
            },
            annotation: node.annotation().map(|annotation| self.annotation(annotation)),
            // A stub's `...` says that there is a default, and not which.
            default: node
                .default()
                .filter(|default| !default.is_ellipsis_literal_expr())
                .map(|default| self.value(default)),
            is_required: !kind.is_variadic() && node.default().is_none(),
            deprecation: None,
        };
        let mut parameters = Vec::with_capacity(all.len() - usize::from(has_receiver));
        parameters.extend(all.iter().zip(kinds).skip(has_receiver.into()).map(parameter));
        parameters
    }
}

/// The kind of property that a decorator makes, if it makes one.
fn storage_by(decorator: &str) -> Option<Storage> {
    let ending = decorator.as_bytes().last_chunk::<8>();
    match decorator {
        "property" | "abstractproperty" => Some(Storage::ReadOnlyProperty),
        "DynamicClassAttribute" => Some(Storage::Property),
        _ if ending.is_some_and(|it| it.eq_ignore_ascii_case(b"property")) => {
            Some(Storage::Property)
        }
        _ => None,
    }
}

/// One signature that takes what either takes: the longer, and the other's extra parameters.
fn merge(first: Function, second: Function) -> Function {
    let (mut longer, shorter) = if second.parameters.len() > first.parameters.len() {
        (second, first)
    } else {
        (first, second)
    };
    // Where overloads differ, there is no one type or default to compare.
    let keep_shared = |ours: &mut Option<Arc<Expression>>, theirs: &Option<Arc<Expression>>| {
        ours.take_if(|ours| theirs.as_ref().is_none_or(|theirs| theirs.meaning != ours.meaning));
    };
    keep_shared(&mut longer.returns, &shorter.returns);
    let mut others: BTreeMap<_, _> =
        shorter.parameters.into_iter().map(|other| (other.name.clone(), other)).collect();
    for parameter in &mut longer.parameters {
        let other = others.remove(&parameter.name);
        parameter.is_required &= other.as_ref().is_some_and(|other| other.is_required);
        if let Some(other) = other {
            keep_shared(&mut parameter.annotation, &other.annotation);
            keep_shared(&mut parameter.default, &other.default);
        }
    }
    longer.parameters.extend(others.into_values().map(|other| Parameter {
        kind: if other.kind == ParameterKind::Either {
            ParameterKind::KeywordOnly
        } else {
            other.kind
        },
        is_required: false,
        ..other
    }));
    longer
}
