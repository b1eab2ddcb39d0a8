//! What comes out of a value: by a call, a `with`, a subscript or a loop.

use std::sync::Arc;

use super::targets::Arguments;
use super::types::{Container, Fit, Passed, only_name};
use super::values::{Kind, Value, World};
use crate::package::{Callable, Mro, Object, Resolution, Signature};
use crate::python::interface::body_facts::{Callee, Outcome, Returned};
use crate::python::interface::symbols::{
    Definition, Expression, Function, Overload, Shape, TypeAlias,
};

/// A function without annotations is followed through this many others to the class that it makes.
const DEEPEST_RESULT: usize = 3;

impl<'a> World<'a> {
    /// What a call gives, if it binds.
    pub fn result(self, callee: &Value<'a>, call: &Arguments<'a>) -> Value<'a> {
        self.result_within(callee, call, DEEPEST_RESULT)
    }

    fn result_within(self, callee: &Value<'a>, call: &Arguments<'a>, depth: usize) -> Value<'a> {
        let (object, receiver, skipped) = match callee.kind {
            Kind::Class(class) => {
                let mro = Mro::of(self.package, class).unwrap_or_default();
                let is_exact = mro.definitions("__new__").next().is_none();
                return Kind::Instance { class, is_exact }.into();
            }
            Kind::Function(function) => (function, None, 0),
            Kind::Method { function, class, is_bound } => {
                (function, Some(class), usize::from(!is_bound))
            }
            Kind::Initializer { .. } => return Kind::Opaque.into(),
            Kind::View(container) => return Kind::Container(container).into(),
            Kind::Getter(item) => return self.typed([item]),
            _ => return callee.beyond(),
        };
        let Definition::Function(function) = &object.symbol.definition else {
            return Kind::Opaque.into();
        };
        if let Some(symbol) = &function.builds {
            return Kind::Class(Object { symbol, ..object }).into();
        }
        let returns = self.return_types(function, &call.without_first(skipped));
        if let Some(Outcome::ContextManager | Outcome::AsyncContextManager) = function.body.outcome
        {
            let Some(Shape::Named(_, arguments)) = returns.first().and_then(|it| it.shape.as_ref())
            else {
                return Kind::Opaque.into();
            };
            let entered = self.typed(arguments.first()).kind.instance_class();
            return entered.map_or(Kind::Opaque, Kind::Manager).into();
        }
        let gives_receiver = (function.body.returns_receiver && function.body.returned.len() < 2)
            || returns.first().is_some_and(|it| self.is_own_type(it, function));
        let value = match receiver {
            Some(class) if gives_receiver => Kind::Instance { class, is_exact: false }.into(),
            _ if returns.is_empty() => self.inferred(object, function, receiver, depth),
            _ => self.typed(returns.iter().filter_map(|it| it.shape.as_ref())),
        };
        match (value.kind, function.body.outcome) {
            (Kind::Instance { class, .. }, Some(Outcome::Coroutine)) => {
                Kind::Awaitable(class).into()
            }
            (_, None) => value,
            (Kind::Container(_), Some(outcome)) if outcome != Outcome::Coroutine => value,
            _ => Kind::Opaque.into(),
        }
    }

    /// Those of the overloads that the arguments may pick, or else the function's own.
    fn return_types(self, function: &'a Function, call: &Arguments<'a>) -> Vec<&'a Expression> {
        let mut fitting = self.fitting(&function.overloads, call);
        let Some((first, doubts)) = fitting.next() else {
            return Vec::from_iter(function.returns.as_deref());
        };
        // A later one can be picked only by an argument that it takes differently.
        let differs = |other: &&Overload| {
            let theirs = call.placed(&other.parameters).map(|it| it.0.annotation.as_ref());
            let mut pairs = doubts.iter().zip(theirs);
            pairs.any(|(ours, theirs)| {
                ours.is_some_and(|ours| theirs.is_none_or(|it| it.meaning != ours.meaning))
            })
        };
        let picked = [first].into_iter().chain(fitting.map(|it| it.0).filter(differs));
        picked.map(|it| it.returns.as_deref()).collect::<Option<_>>().unwrap_or_default()
    }

    /// The overloads that may take the call, each with the annotation of every argument that may
    /// not fit.
    pub fn fitting(
        self,
        overloads: &'a [Arc<Overload>],
        call: &Arguments<'a>,
    ) -> impl Iterator<Item = (&'a Overload, Vec<Option<&'a Expression>>)> {
        overloads.iter().filter_map(move |overload| {
            if !call.mismatches(Signature(&overload.parameters)).is_empty() {
                return None;
            }
            let doubts = call.placed(&overload.parameters).map(|(parameter, passed)| {
                let annotation = parameter.annotation.as_deref();
                match self.fit(annotation, passed) {
                    Fit::No => None,
                    fit => Some(annotation.filter(|_| fit == Fit::Maybe)),
                }
            });
            Some((&**overload, doubts.collect::<Option<_>>()?))
        })
    }

    /// Whether a return type is `Self`, or a bounded variable that only `self` can decide.
    fn is_own_type(self, returns: &'a Expression, function: &'a Function) -> bool {
        let Some(name) = only_name(returns) else { return false };
        let is_elsewhere = || {
            let mut annotations =
                function.parameters.iter().filter_map(|it| it.annotation.as_ref());
            annotations.any(|it| it.text.contains(name.last_name()))
        };
        name.last_name() == "Self"
            || matches!(self.alias(name), Some(TypeAlias::Variable(bounds)) if bounds.len() == 1 && !is_elsewhere())
    }

    /// What a function without annotations gives, if each `return` is a call that gives one class.
    fn inferred(
        self,
        object: Object<'a>,
        function: &'a Function,
        receiver: Option<Object<'a>>,
        depth: usize,
    ) -> Value<'a> {
        let is_opaque = Callable::of(self.package, object, None)
            .is_none_or(|it| it.opaque_wrappers().next().is_some());
        if depth == 0 || is_opaque {
            return Kind::Opaque.into();
        }
        let named = |name| match self.package.resolve(name) {
            Resolution::Object(it) if !matches!(it.symbol.definition, Definition::Attribute(_)) => {
                self.value_of(it)
            }
            _ => Value::default(),
        };
        let callees: Vec<Value> = match function.returned.len() == function.body.returned.len() {
            true => function.returned.iter().map(named).collect(),
            false => Vec::from_iter(function.body.returned.iter().map(|it| match (it, receiver) {
                (Returned::Call(Callee::Named(name)), _) => named(name),
                (Returned::Call(Callee::Own(name)), Some(class)) => {
                    self.attribute(&Kind::Instance { class, is_exact: false }.into(), name)
                }
                _ => Value::default(),
            })),
        };
        let mut classes = callees.iter().map(|callee| {
            self.result_within(callee, &Arguments::unknown(), depth - 1).kind.instance_class()
        });
        let first = classes.next().flatten();
        match first.filter(|first| classes.all(|it| it.is_some_and(|it| it.id() == first.id()))) {
            Some(class) => Kind::Instance { class, is_exact: false }.into(),
            None => Kind::Opaque.into(),
        }
    }

    /// The target of a `with` or an `async with`.
    pub fn enter(self, manager: &Value<'a>) -> Value<'a> {
        match manager.kind {
            Kind::Instance { .. } => {}
            Kind::Manager(class) => return Kind::Instance { class, is_exact: false }.into(),
            _ => return manager.beyond(),
        }
        let mut method = self.attribute(manager, "__enter__");
        if !method.exists() {
            let other = self.attribute(manager, "__aenter__");
            if other.exists() {
                method = other;
            }
        }
        let kind = match (method.kind, self.result(&method, &Arguments::default()).kind) {
            (Kind::Failed(_), _) => method.kind,
            (_, Kind::Awaitable(class)) => Kind::Instance { class, is_exact: false },
            (_, Kind::Union { .. }) => Kind::Opaque,
            (_, kind) => kind,
        };
        Value { kind, ..method }
    }

    /// `owner[key]`
    pub fn item(self, owner: &Value<'a>, key: Passed<'a>) -> Value<'a> {
        match owner.kind {
            Kind::Container(Container::Items(_))
                if key.literal.is_some_and(|it| it.class == "slice") =>
            {
                owner.kind.into()
            }
            Kind::Container(Container::Items(item)) => self.typed([item]),
            Kind::Container(Container::Mapping([_, value])) => self.typed([value]),
            Kind::Instance { .. } => self.special(owner, "__getitem__", vec![key]),
            Kind::Class(_) => owner.kind.into(),
            _ => owner.beyond(),
        }
    }

    /// What a loop over it gives.
    pub fn element(self, all: &Value<'a>) -> Value<'a> {
        let iterator = match all.kind {
            Kind::Instance { .. } => &self.special(all, "__iter__", Vec::new()),
            _ => all,
        };
        match iterator.kind {
            Kind::Container(Container::Items(item) | Container::Mapping([item, _])) => {
                self.typed([item])
            }
            Kind::Container(Container::Pairs(pair)) => {
                Kind::Container(Container::Tuple(pair)).into()
            }
            _ => all.beyond(),
        }
    }

    /// One of the values that it is unpacked to.
    pub fn part(self, whole: &Value<'a>, at: usize) -> Value<'a> {
        match whole.kind {
            Kind::Container(Container::Tuple(parts)) => self.typed(parts.get(at)),
            _ => self.element(whole),
        }
    }

    fn special(self, owner: &Value<'a>, method: &str, positional: Vec<Passed<'a>>) -> Value<'a> {
        let method = self.attribute(owner, method);
        match method.kind {
            Kind::Method { .. } => {
                self.result(&method, &Arguments { positional, ..Arguments::default() })
            }
            _ => Kind::Unknown.into(),
        }
    }
}

impl<'a> Container<'a> {
    pub fn method(self, name: &str) -> Kind<'a> {
        match (self, name) {
            (Self::Mapping([key, _]), "keys") => Kind::View(Self::Items(key)),
            (Self::Mapping([_, value]), "values") => Kind::View(Self::Items(value)),
            (Self::Mapping(pair), "items") => Kind::View(Self::Pairs(pair)),
            (Self::Mapping([_, item]), "get" | "pop") | (Self::Items(item), "pop") => {
                Kind::Getter(item)
            }
            _ => Kind::Foreign,
        }
    }
}
