//! Two functions as their callers meet them.

use std::collections::BTreeSet;

use super::difference::Difference;
use crate::package::Callable;
use crate::pair::Pair;
use crate::python::interface::body_facts::Outcome;
use crate::python::interface::symbols::{Function, Parameter, ParameterKind};
use crate::rule::Impact;

/// What only the rest of each wheel can tell about a function.
pub struct Calling {
    pub outcomes: Pair<Outcome>,
    /// The functions with the parameters that they pass on to others, if either does.
    pub effective: Option<Pair<Function>>,
    /// The names in the two definitions, if there are effective functions.
    written: BTreeSet<Box<str>>,
    /// Whether a class now defines a method that it inherited.
    pub is_new_override: bool,
    /// Whether both are reached through a class.
    pub is_member: bool,
    /// Whether every call that bound to the old function worked, whatever it gave to the stars.
    pub took_anything: bool,
}

impl Calling {
    pub fn new(callables: Option<Pair<Callable>>, is_new_override: bool) -> Self {
        let outcomes =
            Pair::from_fn(|side| callables.map_or(Outcome::Unknown, |it| it[side].outcome()));
        let effective = callables.and_then(effective);
        let mut written = BTreeSet::new();
        for callable in callables.filter(|_| effective.is_some()).into_iter().flatten() {
            written.extend(callable.function.parameters.iter().map(|it| it.name.clone()));
        }
        let took_anything = callables.is_some_and(|Pair { old, .. }| {
            let Function { body, source, is_overloaded, .. } = old.function;
            let is_only_declared = old.object.path.ends_with(".pyi") && source.is_none();
            !(body.may_refuse_extras || body.is_wrapped || *is_overloaded || is_only_declared)
        });
        let is_member = callables.is_some_and(|both| both.into_iter().all(Callable::is_member));
        Self { outcomes, effective, written, is_new_override, is_member, took_anything }
    }

    /// A change to a parameter that is only passed on is told where it is written, unless it breaks.
    pub fn is_news(&self, difference: &Difference) -> bool {
        self.effective.is_none()
            || difference.impact == Impact::Breaking
            || difference.parameter.as_deref().is_none_or(|name| self.written.contains(name))
    }
}

fn effective(callables: Pair<Callable>) -> Option<Pair<Function>> {
    let parameters = callables.map(Callable::effective_parameters);
    if parameters.old.is_none() && parameters.new.is_none() {
        return None;
    }
    let functions = Pair::from_fn(|side| {
        let function = callables[side].function.clone();
        Function { parameters: parameters[side].clone().unwrap_or(function.parameters), ..function }
    });
    // Stars that both sides have, and that can be followed on just one, can't be compared.
    let has = |parameters: &[Parameter], kind| parameters.iter().any(|it| it.kind == kind);
    let is_lopsided =
        [ParameterKind::VarPositional, ParameterKind::VarKeyword].iter().any(|&kind| {
            callables.into_iter().all(|it| has(&it.function.parameters, kind))
                && has(&functions.old.parameters, kind) != has(&functions.new.parameters, kind)
        });
    (!is_lopsided).then_some(functions)
}
