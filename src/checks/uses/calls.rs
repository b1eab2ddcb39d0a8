//! What becomes of a call: whether it still binds, and whether it still means the same.

use std::collections::BTreeSet;

use super::judge::Verdict;
use super::members::only_name;
use super::values::{Kind, Value, World};
use crate::checks::api::advice::advising_part;
use crate::package::{Call, Callable, Mismatch, Mro, Object, Signature, split_last};
use crate::pair::Pair;
use crate::python::interface::body_facts::{Callee, Outcome, Returned};
use crate::python::interface::symbols::{Definition, Deprecation, Function, Limit, Parameter};
use crate::report::{Effect, code};

/// The types whose values can't be called.
const PLAIN_TYPES: &[&str] = &["bool", "bytes", "dict", "float", "int", "list", "set", "str"];

/// The form of the user's call.
pub struct Arguments<'a> {
    pub positional: usize,
    pub keywords: &'a [Box<str>],
    pub has_star: bool,
    pub has_double_star: bool,
    pub is_awaited: bool,
}

/// What a call reaches with one version of the wheel.
pub struct Target {
    /// As the wheel spells it, or as it spells what the arguments are passed on to.
    pub name: String,
    /// With its effective parameters.
    function: Function,
    /// How many of the call's positional arguments reach those.
    positional: usize,
    outcome: Outcome,
    /// Whether nothing but the parameters decides what it takes.
    is_sure: bool,
    /// That of a constructor, which the name of its class doesn't show.
    deprecation: Option<Deprecation>,
}

impl<'a> World<'a> {
    /// `None` if its parameters can't be seen, or have nothing to do with the wheel.
    pub fn target(self, callee: &Value<'a>, call: &Arguments) -> Option<Target> {
        let (mut target, is_bound) = match callee.kind {
            Kind::Function(function) => (self.function(function, None, &callee.name)?, true),
            Kind::Method { function, class, is_bound } => {
                let mro = self.mro(class);
                (self.function(function, mro.as_ref(), &callee.name)?, is_bound)
            }
            Kind::Initializer { class, is_bound } => {
                (self.constructor(class, &callee.name)?, is_bound)
            }
            Kind::Class(class) => {
                let mro = self.mro(class)?;
                let name = self.class_name(callee, &mro, "__init__")? + ".__init__";
                (self.constructor(class, &name)?, true)
            }
            Kind::Instance { .. } => {
                let method = self.attribute(callee, "__call__");
                let Kind::Method { .. } = method.kind else { return None };
                return self.target(&method, call);
            }
            _ => return None,
        };
        target.positional = call.positional.checked_sub(usize::from(!is_bound))?;
        Some(target)
    }

    fn constructor(self, class: Object<'a>, name: &str) -> Option<Target> {
        let mro = self.mro(class)?;
        // Calling an enum looks a member up.
        if mro.ancestors.contains("Enum") {
            return None;
        }
        let (symbol, member) = mro.constructor(true)?;
        let object = Object { symbol: &symbol, ..member.object };
        let mut target = self.function(object, Some(&mro), name)?;
        let is_written = matches!(member.object.symbol.definition, Definition::Function(_));
        target.is_sure &= is_written || !self.is_made_by_code(class);
        target.outcome = Outcome::Value;
        if class.symbol.deprecation.is_none() {
            target.deprecation = self.package.deprecation(object);
        }
        Some(target)
    }

    fn function(self, object: Object, class: Option<&Mro>, name: &str) -> Option<Target> {
        let marked = self.package.with_deprecations(object);
        let callable =
            Callable::of(self.package, Object { symbol: &marked.symbol, ..object }, class)?;
        self.note_limit(Limit::CallsFollowed, marked.is_cut_short || callable.forwards_too_far());
        let Function { body, source, is_overloaded, .. } = callable.function;
        let name = match body.forward.as_ref().map(|forward| &forward.callee) {
            _ if !name.is_empty() => name.to_owned(),
            Some(Callee::Named(reference)) => self.spelling(reference)?,
            _ => return None,
        };
        let is_only_declared = object.path.ends_with(".pyi") && source.is_none();
        let mut function = callable.function.clone();
        function.parameters = callable.effective_parameters().unwrap_or(function.parameters);
        Some(Target {
            name,
            function,
            positional: 0,
            outcome: callable.outcome(),
            is_sure: !(body.is_wrapped || *is_overloaded || is_only_declared),
            deprecation: None,
        })
    }
}

impl Target {
    pub fn binds(&self, call: &Arguments) -> bool {
        self.mismatches(call).is_empty()
    }

    fn mismatches<'t>(&'t self, call: &Arguments<'t>) -> BTreeSet<Mismatch<'t>> {
        let keywords = call.keywords.iter().map(|keyword| &**keyword).collect();
        let form = Call { positional: self.positional, keywords };
        let mut mismatches = Signature(&self.function.parameters).bind(&form);
        let still_takes = |name: &str| self.function.deprecated_keywords.contains_key(name);
        // A keyword that is still taken under its old name may stand for any parameter.
        let may_give_any = call.has_double_star || call.keywords.iter().any(|it| still_takes(it));
        mismatches.retain(|mismatch| match mismatch {
            Mismatch::Missing(name) => {
                let is_positional = self.parameter(name).is_some_and(|it| it.kind.is_positional());
                !(may_give_any || (call.has_star && is_positional))
            }
            Mismatch::UnknownKeyword(name) => !still_takes(name),
            _ => true,
        });
        mismatches
    }

    fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.function.parameters.iter().find(|parameter| &*parameter.name == name)
    }

    fn by_position(&self) -> impl Iterator<Item = &Parameter> {
        self.function.parameters.iter().filter(|it| it.kind.is_positional()).take(self.positional)
    }

    fn is_given(&self, name: &str, call: &Arguments) -> bool {
        call.keywords.iter().any(|keyword| &**keyword == name)
            || self.by_position().any(|parameter| &*parameter.name == name)
    }

    fn deprecation_of(&self, name: &str) -> Option<&Deprecation> {
        let own = self.parameter(name).and_then(|parameter| parameter.deprecation.as_ref());
        own.or(self.function.deprecated_keywords.get(name))
    }

    fn shown(&self) -> String {
        code(self.name.trim_end_matches(".__init__"))
    }

    fn verdict(&self, effect: Effect, parameter: Option<&str>, message: String) -> Verdict {
        let parameter = parameter.map(str::to_owned);
        Verdict { parameter, ..Verdict::new(effect, &self.name, message) }
    }
}

/// Why a call doesn't bind to the new target.
pub fn refusals(old: Option<&Target>, new: &Target, call: &Arguments) -> Vec<Verdict> {
    let effect = if new.is_sure && old.is_some() { Effect::Breaks } else { Effect::MayBreak };
    let named = old.unwrap_or(new);
    let shown = named.shown();
    let mut mismatches = new.mismatches(call);
    // A renamed parameter is both unknown and missing, and is one thing to mend.
    if mismatches.iter().any(|mismatch| !matches!(mismatch, Mismatch::Missing(_))) {
        mismatches.retain(|mismatch| !matches!(mismatch, Mismatch::Missing(_)));
    }
    let mut verdicts = Vec::new();
    for mismatch in mismatches {
        let (parameter, message) = match mismatch {
            Mismatch::TooManyPositional => {
                let most = new.by_position().count();
                let extra = old.and_then(|old| old.by_position().nth(most));
                let noun = if most == 1 { "argument" } else { "arguments" };
                let given = new.positional;
                let message = format!("{shown} now takes {most} positional {noun}, not {given}.");
                (extra.map(|parameter| &*parameter.name), message)
            }
            Mismatch::UnknownKeyword(name) if new.parameter(name).is_some() => {
                (Some(name), format!("{shown} now takes {} only by position.", code(name)))
            }
            Mismatch::UnknownKeyword(name) => {
                (Some(name), format!("{shown} no longer takes {}.", code(name)))
            }
            Mismatch::GivenTwice(name) => {
                (Some(name), format!("{shown} now gets {} by position too.", code(name)))
            }
            Mismatch::Missing(name) => {
                (Some(name), format!("{shown} now requires {}.", code(name)))
            }
        };
        let warning = old.zip(parameter).and_then(|(old, name)| old.deprecation_of(name));
        let advice = warning.and_then(advice);
        verdicts.push(Verdict { advice, ..named.verdict(effect, parameter, message) });
    }
    verdicts
}

/// What is different about a call that binds to both targets.
pub fn changes(targets: Pair<&Target>, call: &Arguments) -> Vec<Verdict> {
    if let Some(verdict) = awaiting(targets, call).or_else(|| moved(targets)) {
        return vec![verdict];
    }
    let Pair { old, new } = targets;
    let shown = old.shown();
    let mut verdicts = Vec::new();
    if let (None, Some(warning)) = (&old.deprecation, &new.deprecation) {
        let verdict = old.verdict(Effect::Deprecated, None, format!("{shown} is deprecated."));
        verdicts.push(Verdict { advice: advice(warning), ..verdict });
    }
    for parameter in &old.function.parameters {
        let (name, quoted) = (&*parameter.name, code(&parameter.name));
        let kept = new.parameter(name);
        if !old.is_given(name, call) {
            if let (Some(before), Some(after)) =
                (&parameter.default, kept.and_then(|it| it.default.as_ref()))
                && before.meaning != after.meaning
                // A private name is a sentinel, which says nothing of the value that is used.
                && ![before, after].iter().any(|it| split_last(&it.text).1.starts_with('_'))
                && !(call.has_star || call.has_double_star || new.is_given(name, call))
                && new.deprecation_of(name).is_none()
            {
                let (before, after) = (code(&before.text), code(&after.text));
                let message =
                    format!("The default of {quoted} in {shown} changed from {before} to {after}.");
                verdicts.push(old.verdict(Effect::Changed, Some(name), message));
            }
        } else if let Some(warning) = new.deprecation_of(name) {
            if old.deprecation_of(name).is_none() {
                let message = match warning.is_partial {
                    true => format!("Some uses of {quoted} in {shown} are deprecated."),
                    false => format!("{quoted} of {shown} is deprecated."),
                };
                let verdict = old.verdict(Effect::Deprecated, Some(name), message);
                verdicts.push(Verdict { advice: advice(warning), ..verdict });
            }
        } else if kept.is_none()
            && new.is_given(name, call)
            && !new.function.body.keywords_read.contains(name)
        {
            let message = format!("{shown} no longer names {quoted}, and may refuse or ignore it.");
            verdicts.push(old.verdict(Effect::MayBreak, Some(name), message));
        }
    }
    verdicts
}

/// The first positional argument that reaches another parameter, and not one that was renamed.
fn moved(Pair { old, new }: Pair<&Target>) -> Option<Verdict> {
    let (at, (before, after)) =
        old.by_position().zip(new.by_position()).enumerate().find(|(_, (before, after))| {
            before.name != after.name
                && (new.parameter(&before.name).is_some() || old.parameter(&after.name).is_some())
        })?;
    let message = format!(
        "Argument {} of {} now reaches {}, not {}.",
        at + 1,
        old.shown(),
        code(&after.name),
        code(&before.name)
    );
    let effect = if old.is_sure && new.is_sure { Effect::Breaks } else { Effect::MayBreak };
    Some(old.verdict(effect, Some(&before.name), message))
}

fn awaiting(Pair { old, new }: Pair<&Target>, call: &Arguments) -> Option<Verdict> {
    if old.function.is_async == new.function.is_async || old.outcome == new.outcome {
        return None;
    }
    // A plain function can return what an async one gives.
    let (is_sure, change) = match new.function.is_async {
        true if call.is_awaited => return None,
        true => (true, "is now async"),
        false => (new.outcome != Outcome::Unknown || gives_plain(new), "is no longer async"),
    };
    let effect = if is_sure && new.is_sure { Effect::Breaks } else { Effect::MayBreak };
    Some(old.verdict(effect, None, format!("{} {change}.", old.shown())))
}

fn gives_plain(target: &Target) -> bool {
    let returns = target.function.returns.as_deref().and_then(only_name);
    returns.is_some_and(|name| PLAIN_TYPES.contains(&name.last_name()))
}

/// A call of what was a function, and is now a property or a plain value.
pub fn uncallable(callees: Pair<&Value>) -> Option<Verdict> {
    let (Kind::Function(_) | Kind::Method { .. }) = callees.old.kind else { return None };
    let Definition::Attribute(new) = &callees.new.definition?.symbol.definition else {
        return None;
    };
    let annotated = new.annotation.as_deref().and_then(only_name);
    let is_plain = annotated.is_some_and(|name| PLAIN_TYPES.contains(&name.last_name()))
        || new
            .getter
            .as_ref()
            .is_some_and(|getter| matches!(getter.returned[..], [Returned::Known(Outcome::Value)]));
    let (effect, what) = match (&new.getter, &new.value) {
        (Some(_), _) if is_plain => (Effect::Breaks, "a property"),
        (Some(_), _) => (Effect::MayBreak, "a property"),
        // `None` often holds the place of a function that is set later.
        (None, Some(value)) if &*value.text != "None" => (Effect::Breaks, "a value"),
        (None, _) => return None,
    };
    let name = &callees.old.name;
    Some(Verdict::new(effect, name, format!("{} is now {what}, not a function.", code(name))))
}

fn advice(deprecation: &Deprecation) -> Option<String> {
    advising_part(deprecation.advice.as_deref()?)
}
