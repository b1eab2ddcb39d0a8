//! A function among the others of its wheel: what it really takes, and what a call of it gives.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Mro, Object, Package, Resolution};
use crate::limits::CALLS_FOLLOWED;
use crate::python::interface::body_facts::{
    Body, Callee, Forward, Outcome, Passing, Returned, Wrapper,
};
use crate::python::interface::symbols::{Definition, Function, Parameter, ParameterKind};

#[derive(Clone, Copy)]
pub struct Callable<'a, 'l> {
    package: &'a Package,
    pub object: Object<'a>,
    pub function: &'a Function,
    /// The class that it is called on, which may be a subclass of the one that defines it.
    class: Option<&'l Mro<'a>>,
}

impl<'a, 'l> Callable<'a, 'l> {
    /// `None` if the object is no function.
    pub fn of(
        package: &'a Package,
        object: Object<'a>,
        class: Option<&'l Mro<'a>>,
    ) -> Option<Self> {
        let Definition::Function(function) = &object.symbol.definition else { return None };
        Some(Self { package, object, function, class })
    }

    /// Whether it is reached through a class. A method under a module's name is already bound.
    pub fn is_member(self) -> bool {
        self.class.is_some()
    }

    pub fn follow(self, callee: &'a Callee) -> Option<Self> {
        let class = self.class.filter(|_| !matches!(callee, Callee::Named(_)));
        Self::of(self.package, target(self.package, Some(self.object), self.class, callee)?, class)
    }

    /// Those of its decorators that may change how it is called.
    pub fn opaque_wrappers(self) -> impl Iterator<Item = &'a Wrapper> {
        let wrappers = self.function.body.wrappers.iter();
        wrappers.filter(move |it| self.package.passing_decorator(it).is_none())
    }

    /// Whether a keyword that it doesn't name goes on to a function that does, or that reads it.
    pub fn hands_on(self, keyword: &str) -> bool {
        let next = |it: &Self| {
            let body = &it.function.body;
            let forward = body.forward.as_ref().map(|forward| &forward.callee);
            it.follow(body.rest_goes_to.as_deref().or(forward)?)
        };
        std::iter::successors(Some(self), next).take(CALLS_FOLLOWED).any(|it| {
            it.function.body.keywords_read.contains(keyword)
                || it.function.parameters.iter().any(|parameter| *parameter.name == *keyword)
        })
    }

    pub fn outcome(self) -> Outcome {
        self.outcome_within(&mut { CALLS_FOLLOWED })
    }

    fn outcome_within(self, calls_left: &mut usize) -> Outcome {
        if let Some(outcome) = self.function.body.outcome {
            return outcome;
        }
        let mut agreed = None;
        for returned in &self.function.body.returned {
            let outcome = match returned {
                Returned::Known(outcome) => *outcome,
                Returned::Call(_) if *calls_left == 0 => Outcome::Unknown,
                Returned::Call(callee) => {
                    *calls_left -= 1;
                    self.follow(callee).map_or(Outcome::Unknown, |it| it.outcome_within(calls_left))
                }
            };
            if *agreed.get_or_insert(outcome) != outcome {
                return Outcome::Unknown;
            }
        }
        agreed.unwrap_or(Outcome::Value)
    }

    /// Its parameters, with `*args` and `**kwargs` replaced by those that they are passed on to.
    /// `None` if it passes nothing on to a function that can be read.
    pub fn effective_parameters(self) -> Option<Vec<Parameter>> {
        let is_plain =
            |it: &Self| !it.function.is_overloaded && it.opaque_wrappers().next().is_none();
        let mut chain = self.forwarded_to();
        chain.truncate(chain.iter().take_while(|it| is_plain(it)).count());
        let last = chain.pop().filter(|_| !self.function.is_overloaded)?;
        let mut parameters = last.placed_parameters();
        for link in chain.iter().rev() {
            parameters =
                splice(&link.placed_parameters(), link.function.body.forward.as_ref()?, parameters);
        }
        Some(splice(&self.function.parameters, self.function.body.forward.as_ref()?, parameters))
    }

    /// Whether its stars are passed on through more functions than are followed.
    pub fn forwards_too_far(self) -> bool {
        self.forwarded_to().len() > CALLS_FOLLOWED
    }

    /// The function that gets its stars, the one that gets them from there, and so on.
    fn forwarded_to(self) -> Vec<Self> {
        let mut chain: Vec<Self> = Vec::new();
        while chain.len() <= CALLS_FOLLOWED
            && let last = chain.last().unwrap_or(&self)
            && let Some(forward) = &last.function.body.forward
            && let Some(next) = last.follow(&forward.callee)
            && chain.iter().all(|seen| seen.object.id() != next.object.id())
        {
            chain.push(next);
        }
        chain
    }

    /// Its parameters with their deprecations and their file, for use in another function.
    fn placed_parameters(self) -> Vec<Parameter> {
        let symbol = self.package.with_deprecations(self.object).symbol;
        let Definition::Function(function) = &symbol.definition else { return Vec::new() };
        let path: Arc<str> = self.object.path.into();
        let placed = |parameter: &Parameter| Parameter {
            path: Some(parameter.path.as_ref().unwrap_or(&path).clone()),
            stub_line: None,
            ..parameter.clone()
        };
        function.parameters.iter().map(placed).collect()
    }
}

impl Package {
    /// The body of a decorator that leaves the arguments of what it decorates alone.
    pub fn passing_decorator<'a>(&'a self, wrapper: &'a Wrapper) -> Option<&'a Body> {
        let mut decorator = target(self, None, None, wrapper.callee.as_ref()?)?;
        let mut wanted = if wrapper.is_called { Passing::Factory } else { Passing::Decorator };
        if decorator.as_class().is_some() && wrapper.is_called {
            (decorator, wanted) = (self.definition(decorator, "__call__", 0)?, Passing::Decorator);
        }
        let body = &Callable::of(self, decorator, None)?.function.body;
        (body.passing == Some(wanted)).then_some(body)
    }
}

/// What a call reaches, if that is in the wheel.
pub fn target<'a>(
    package: &'a Package,
    caller: Option<Object>,
    class: Option<&Mro<'a>>,
    callee: &'a Callee,
) -> Option<Object<'a>> {
    let resolve = |reference| match package.resolve(reference) {
        Resolution::Object(object) => Some(object),
        _ => None,
    };
    match callee {
        Callee::Named(reference) => resolve(reference),
        Callee::Own(name) => class?.definitions(name).next(),
        Callee::Super(name) => {
            let owner = |method: Object| (method.module, method.class.map(|class| class.line));
            let own = owner(caller?);
            class?.definitions(name).skip_while(|&other| owner(other) != own).nth(1)
        }
        Callee::OfClass(class, name) => package.definition(resolve(class)?, name, 0),
    }
}

fn splice(own: &[Parameter], forward: &Forward, theirs: Vec<Parameter>) -> Vec<Parameter> {
    use ParameterKind::{Either, KeywordOnly, PositionalOnly, VarKeyword, VarPositional};
    let is_passed_on =
        |kind| (kind == VarPositional && forward.args) || (kind == VarKeyword && forward.kwargs);
    let mut parameters: Vec<_> = own.iter().filter(|it| !is_passed_on(it.kind)).cloned().collect();
    let own_names: BTreeSet<&str> = own.iter().map(|parameter| &*parameter.name).collect();
    for (at, parameter) in theirs.into_iter().enumerate() {
        let is_taken = (parameter.kind.is_positional() && at < forward.positional)
            || forward.keywords.contains(&parameter.name)
            || own_names.contains(&*parameter.name);
        let by_position = forward.args && parameter.kind.is_positional();
        let kind = match (by_position, forward.kwargs && parameter.kind.is_keyword()) {
            _ if is_passed_on(parameter.kind) => parameter.kind,
            _ if is_taken => continue,
            (true, true) => Either,
            (true, false) => PositionalOnly,
            (false, true) => KeywordOnly,
            (false, false) => continue,
        };
        parameters.push(Parameter { kind, ..parameter });
    }
    parameters.sort_by_key(|parameter| match parameter.kind {
        PositionalOnly | Either => 0,
        VarPositional => 1,
        KeywordOnly => 2,
        VarKeyword => 3,
    });
    parameters
}
