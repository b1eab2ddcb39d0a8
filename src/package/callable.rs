//! A function among the others of its wheel: what it really takes, and what a call of it gives.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::module::Object;
use super::mro::Mro;
use super::resolve::{Package, Resolution};
use crate::limits::CALLS_FOLLOWED;
use crate::python::interface::body_facts::{Body, Callee, Forward, Outcome, Returned};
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

    fn follow(self, callee: &'a Callee) -> Option<Self> {
        let class = self.class.filter(|_| !matches!(callee, Callee::Named(_)));
        Self::of(
            self.package,
            target(self.package, &self.function.body, self.class, callee)?,
            class,
        )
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
        self.parameters_within(CALLS_FOLLOWED)
    }

    /// Whether its stars are passed on through more functions than are followed.
    pub fn forwards_too_far(self) -> bool {
        if self.function.body.forward.is_none() {
            return false;
        }
        let next = |it: &Self| it.follow(&it.function.body.forward.as_ref()?.callee);
        let chain = std::iter::successors(Some(self), next).take(CALLS_FOLLOWED + 2);
        // A circle repeats its functions, and has no end to miss.
        let bodies: BTreeSet<_> = chain.map(|it| Arc::as_ptr(&it.function.body)).collect();
        bodies.len() == CALLS_FOLLOWED + 2
    }

    fn parameters_within(self, calls_left: usize) -> Option<Vec<Parameter>> {
        let forward = self.function.body.forward.as_ref().filter(|_| calls_left > 0)?;
        let target = self.follow(&forward.callee)?;
        if target.function.body.is_wrapped
            || target.function.is_overloaded
            || self.function.is_overloaded
        {
            return None;
        }
        let mut theirs = target
            .parameters_within(calls_left - 1)
            .unwrap_or_else(|| target.function.parameters.clone());
        let path: Arc<str> = target.object.path.into();
        for parameter in &mut theirs {
            parameter.path.get_or_insert_with(|| path.clone());
            parameter.stub_line = None;
        }
        Some(splice(&self.function.parameters, forward, theirs))
    }
}

/// What a call in this body reaches, if that is in the wheel.
pub fn target<'a>(
    package: &'a Package,
    body: &Arc<Body>,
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
            let is_another = |object: &Object| match &object.symbol.definition {
                Definition::Function(other) => !Arc::ptr_eq(&other.body, body),
                _ => true,
            };
            class?.definitions(name).skip_while(is_another).nth(1)
        }
        Callee::OfClass(class, name) => Mro::of(package, resolve(class)?)?.definitions(name).next(),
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
