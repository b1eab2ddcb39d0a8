//! Whether a method that fitted the old base's method still fits the new one's.

use crate::package::{Call, Callable, Mismatch, Signature};
use crate::pair::Pair;
use crate::python::interface::body_facts::{Body, Outcome, OwnCall};
use crate::python::interface::symbols::{Parameter, ParameterKind};
use crate::report::Effect;

/// How an override stopped fitting.
pub struct Misfit {
    pub effect: Effect,
    pub parameter: Option<String>,
    /// What follows the name of the base's method in a message.
    pub phrase: String,
}

/// A method of the wheel that may call the overridden one on `self`.
pub struct Caller<'a> {
    pub body: &'a Body,
    /// Whether a class before it in the order has a method of the same name.
    pub is_replaced: bool,
}

pub struct Override<'a, 'l> {
    pub name: &'a str,
    /// The user's method, among the new wheel's classes.
    pub own: Callable<'a, 'l>,
    pub bases: Pair<Callable<'a, 'l>>,
    pub callers: &'l Pair<Vec<Caller<'a>>>,
}

impl<'a> Override<'a, '_> {
    pub fn misfit(&self) -> Option<Misfit> {
        // A subclass is free to choose how it is constructed.
        if matches!(self.name, "__init__" | "__new__") {
            return None;
        }
        let mut misfit = self.parameters().or_else(|| self.awaiting())?;
        // A decorator can add or drop arguments, and merged overloads are no one signature.
        for function in [self.own.function, self.bases.old.function, self.bases.new.function] {
            if function.body.is_wrapped || function.is_overloaded {
                misfit.effect = Effect::MayBreak;
            }
        }
        Some(misfit)
    }

    fn refusals(&self, call: &Call<'a>) -> Vec<Mismatch<'a>> {
        Signature(&self.own.function.parameters).bind(call).into_iter().collect()
    }

    fn takes(&self, call: &Call<'a>) -> bool {
        self.refusals(call).is_empty()
    }

    fn parameters(&self) -> Option<Misfit> {
        let declared = self.bases.map(|base| &base.function.parameters[..]);
        let least = declared.map(|parameters| call_with(parameters, |it| it.is_required));
        let most = declared.map(|parameters| call_with(parameters, |it| !it.kind.is_variadic()));
        if !self.takes(&least.old) && !self.takes(&most.old) {
            return None;
        }
        let is_open = declared.map(|parameters| parameters.iter().any(|it| it.kind.is_variadic()));
        // What a method takes through its stars doesn't show in these calls.
        let effect = if is_open.old || is_open.new { Effect::MayBreak } else { Effect::Breaks };

        if let Some(name) = self.newly_refused(&least, declared.new) {
            let by_keyword = self.takes(&keyword_call(declared.new));
            if by_keyword && let Some(misfit) = self.call_in_wheel() {
                return Some(misfit);
            }
            let effect = if by_keyword || is_open.old { Effect::MayBreak } else { Effect::Breaks };
            let phrase = format!("now requires `{name}`, which this override doesn't take");
            return Some(Misfit { effect, parameter: Some(name.to_owned()), phrase });
        }
        if let Some(misfit) = self.call_in_wheel() {
            return Some(misfit);
        }
        if self.takes(&most.old)
            && let Some(Mismatch::Missing(own)) = self.refusals(&most.new).last()
            && !is_open.new
        {
            // The override may have its own name for it, and it needn't be the last that went.
            let is_gone = |old: &&Parameter| declared.new.iter().all(|new| new.name != old.name);
            let name = declared.old.iter().find(is_gone).map_or(*own, |gone| &gone.name);
            let phrase = format!("no longer takes `{name}`, which this override requires");
            return Some(Misfit { effect, parameter: Some(name.to_owned()), phrase });
        }
        let name = self.newly_refused(&most, declared.new)?;
        let own = &self.own.function.parameters;
        if Signature(own).takes(ParameterKind::VarKeyword) || own.iter().any(|it| &*it.name == name)
        {
            return None;
        }
        let phrase = format!("now takes `{name}`, which this override doesn't");
        Some(Misfit { effect: Effect::MayBreak, parameter: Some(name.to_owned()), phrase })
    }

    /// An argument of the new call that the override has no place for, unlike those of the old.
    fn newly_refused(&self, calls: &Pair<Call<'a>>, declared: &'a [Parameter]) -> Option<&'a str> {
        let before = self.refusals(&calls.old);
        let mut refusals = self.refusals(&calls.new).into_iter();
        refusals.find_map(|refusal| match refusal {
            _ if before.contains(&refusal) => None,
            Mismatch::Missing(_) | Mismatch::GivenTwice(_) => None,
            _ => Some(self.name_in(&refusal, declared)),
        })
    }

    fn name_in(&self, refusal: &Mismatch<'a>, declared: &'a [Parameter]) -> &'a str {
        match *refusal {
            Mismatch::UnknownKeyword(name)
            | Mismatch::GivenTwice(name)
            | Mismatch::Missing(name) => name,
            Mismatch::TooManyPositional => {
                let old = &self.bases.old.function.parameters;
                let is_added = |new: &&Parameter| {
                    new.kind.is_positional() && old.iter().all(|old| old.name != new.name)
                };
                let own = self.own.function.parameters.iter().filter(|it| it.kind.is_positional());
                let extra = declared.iter().find(is_added).or(declared.get(own.count()));
                extra.map_or("*args", |parameter| &parameter.name)
            }
        }
    }

    /// A call on `self` in the new wheel that the override refuses, where the old wheel made none.
    fn call_in_wheel(&self) -> Option<Misfit> {
        let calls_in = |caller: &Caller<'a>| -> Vec<Call<'a>> {
            let named = caller.body.own_calls.iter().filter(|call| &*call.name == self.name);
            named.map(form_of).collect()
        };
        if !self.callers.old.iter().flat_map(calls_in).all(|call| self.takes(&call)) {
            return None;
        }
        let declared = &self.bases.new.function.parameters;
        let mut worst: Option<Misfit> = None;
        for caller in &self.callers.new {
            let calls = calls_in(caller);
            let Some(refusal) = calls.iter().flat_map(|call| self.refusals(call)).next() else {
                continue;
            };
            // A method that calls it in two ways may be choosing the one that the override takes.
            let is_sure = !caller.is_replaced && !calls.iter().any(|call| self.takes(call));
            let effect = if is_sure { Effect::Breaks } else { Effect::MayBreak };
            let name = self.name_in(&refusal, declared);
            let phrase = match refusal {
                Mismatch::Missing(_) => {
                    format!("is now called without `{name}`, which this override requires")
                }
                _ => format!("is now called with `{name}`, which this override doesn't take"),
            };
            if worst.as_ref().is_none_or(|worst| effect < worst.effect) {
                worst = Some(Misfit { effect, parameter: Some(name.to_owned()), phrase });
            }
        }
        worst
    }

    fn awaiting(&self) -> Option<Misfit> {
        let is_async = self.bases.map(|base| base.function.is_async);
        if is_async.old == is_async.new || self.own.function.is_async != is_async.old {
            return None;
        }
        // A plain function can return what an async one gives.
        let (outcomes, own) = (self.bases.map(Callable::outcome), self.own.outcome());
        if outcomes.new != Outcome::Unknown && (outcomes.new == outcomes.old || outcomes.new == own)
        {
            return None;
        }
        let is_sure = own != Outcome::Unknown && (is_async.new || outcomes.new != Outcome::Unknown);
        let phrase = if is_async.new {
            "is now async, and this override isn't"
        } else {
            "is no longer async, and this override is"
        };
        let effect = if is_sure { Effect::Breaks } else { Effect::MayBreak };
        Some(Misfit { effect, parameter: None, phrase: phrase.to_owned() })
    }
}

/// The call that gives these parameters, by position where it can.
fn call_with<'a>(parameters: &'a [Parameter], is_given: fn(&Parameter) -> bool) -> Call<'a> {
    let (positional, keywords): (Vec<_>, Vec<_>) =
        parameters.iter().filter(|it| is_given(it)).partition(|it| it.kind.is_positional());
    Call { positional: positional.len(), keywords: keywords.iter().map(|it| &*it.name).collect() }
}

/// The call that gives the required parameters, by keyword where it can.
fn keyword_call(parameters: &[Parameter]) -> Call<'_> {
    let (keywords, positional): (Vec<_>, Vec<_>) =
        parameters.iter().filter(|it| it.is_required).partition(|it| it.kind.is_keyword());
    Call { positional: positional.len(), keywords: keywords.iter().map(|it| &*it.name).collect() }
}

fn form_of(call: &OwnCall) -> Call<'_> {
    Call { positional: call.positional, keywords: call.keywords.iter().map(|it| &**it).collect() }
}
