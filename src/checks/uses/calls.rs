//! What becomes of a call: whether it still binds, and whether it still means the same.

use super::judge::Verdict;
use super::targets::Target;
use super::values::{Kind, Value, World};
use crate::checks::api::advice::advising_part;
use crate::package::{Mismatch, split_last};
use crate::pair::Pair;
use crate::python::interface::body_facts::{Outcome, Returned, Wrapper};
use crate::python::interface::symbols::{Definition, Deprecation, Function, Parameter};
use crate::report::{Effect, code};
use crate::text::is_among;

const SENTINELS: &str = "empty missing nodefault notgiven notset novalue sentinel undefined unset";

impl Target<'_> {
    fn shown(&self) -> String {
        code(self.name.trim_end_matches(".__init__"))
    }

    fn verdict(&self, effect: Effect, parameter: Option<&str>, message: String) -> Verdict {
        let parameter = parameter.map(str::to_owned);
        Verdict { parameter, ..Verdict::new(effect, &self.name, message) }
    }
}

/// What a misfit comes to. A decorator is no reason for doubt if the old version had it too, or if
/// it names keywords and the call has none of them.
fn effect_of(old: Option<&Target>, new: &Target, is_of_keyword: bool) -> Effect {
    let Some(old) = old.filter(|_| new.is_sure) else { return Effect::MayBreak };
    let is_idle = |it: &Wrapper| {
        let is_about_others =
            !it.names.is_empty() && it.names.iter().all(|name| new.call.keyword(name).is_none());
        (is_of_keyword && is_about_others)
            || old.wrappers.iter().any(|old| old.fingerprint == it.fingerprint)
    };
    if new.wrappers.iter().all(is_idle) { Effect::Breaks } else { Effect::MayBreak }
}

/// Why a call doesn't bind to the new target.
pub fn mismatches(old: Option<&Target>, new: &Target) -> Vec<Verdict> {
    let named = old.unwrap_or(new);
    let shown = named.shown();
    let mut mismatches = new.mismatches();
    // A renamed parameter is both unknown and missing, and is one thing to mend.
    if mismatches.iter().any(|mismatch| !matches!(mismatch, Mismatch::Missing(_))) {
        mismatches.retain(|mismatch| !matches!(mismatch, Mismatch::Missing(_)));
    }
    let mut verdicts = Vec::new();
    for mismatch in mismatches {
        let mut effect = effect_of(old, new, matches!(mismatch, Mismatch::UnknownKeyword(_)));
        let (parameter, message) = match mismatch {
            Mismatch::TooManyPositional => {
                let most = new.by_position().count();
                let extra = old.and_then(|old| old.by_position().nth(most));
                let noun = if most == 1 { "argument" } else { "arguments" };
                let given = new.call.positional.len();
                let message = format!("{shown} now takes {most} positional {noun}, not {given}.");
                (extra.map(|parameter| &*parameter.name), message)
            }
            Mismatch::UnknownKeyword(name) if new.parameter(name).is_some() => {
                (Some(name), format!("{shown} now takes {} only by position.", code(name)))
            }
            Mismatch::UnknownKeyword(name) => {
                // It may have been the decorator that took it all along.
                if !new.wrappers.is_empty() && named.parameter(name).is_none() {
                    effect = Effect::MayBreak;
                }
                (Some(name), format!("{shown} no longer takes {}.", code(name)))
            }
            Mismatch::GivenTwice(name) => {
                (Some(name), format!("{shown} now gets {} by position too.", code(name)))
            }
            Mismatch::Missing(name) => {
                if !new.wrappers.is_empty() {
                    effect = Effect::MayBreak;
                }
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
pub fn changes(targets: Pair<&Target>) -> Vec<Verdict> {
    if let Some(verdict) = [refused, awaiting, moved].iter().find_map(|rule| rule(targets)) {
        return vec![verdict];
    }
    let Pair { old, new } = targets;
    let shown = old.shown();
    let mut verdicts = Vec::from_iter(mistyped(Some(old), new));
    if let (None, Some(warning)) = (&old.deprecation, &new.deprecation) {
        let verdict = old.verdict(Effect::Deprecated, None, format!("{shown} is deprecated."));
        verdicts.push(Verdict { advice: advice(warning), ..verdict });
    }
    for parameter in &old.function.parameters {
        let (name, quoted) = (&*parameter.name, code(&parameter.name));
        let Some(passed) = old.argument(name) else {
            verdicts.extend(changed_default(targets, parameter));
            continue;
        };
        if let Some(warning) = new.deprecation_of(name) {
            let is_met = warning.when.as_ref().and_then(|test| new.meets(passed, test));
            if old.deprecation_of(name).is_none() && is_met != Some(false) {
                let message = match (warning.is_partial, is_met) {
                    (false, _) => format!("{quoted} of {shown} is deprecated."),
                    (_, Some(_)) => format!("This value of {quoted} in {shown} is deprecated."),
                    (_, None) => format!("Some uses of {quoted} in {shown} are deprecated."),
                };
                let verdict = old.verdict(Effect::Deprecated, Some(name), message);
                verdicts.push(Verdict { advice: advice(warning), ..verdict });
            }
        }
    }
    for &(name, _) in &new.call.keywords {
        if (old.parameter(name).is_some() || old.deprecation_of(name).is_some())
            && new.parameter(name).is_none()
            && new.deprecation_of(name).is_none()
            && !new.known_keywords.contains(&name)
        {
            let message =
                format!("{shown} no longer names {}, and may refuse or ignore it.", code(name));
            verdicts.push(old.verdict(Effect::MayBreak, Some(name), message));
        }
    }
    verdicts
}

/// Such a default says nothing of the value that is used.
fn is_sentinel(text: &str) -> bool {
    if text.starts_with(['"', '\'']) {
        return matches!(text.trim_matches(['"', '\'']), "deprecated" | "warn");
    }
    let name = split_last(text).1;
    let word = name.to_lowercase().replace('_', "");
    name.starts_with('_') || is_among(SENTINELS, word.trim_end_matches("()"))
}

fn changed_default(Pair { old, new }: Pair<&Target>, parameter: &Parameter) -> Option<Verdict> {
    let (name, call) = (&*parameter.name, &new.call);
    let written = Pair::new(parameter.default.as_ref()?, new.parameter(name)?.default.as_ref()?);
    let Pair { old: before, new: after } =
        Pair::new(old.value_of(written.old), new.value_of(written.new));
    if before.meaning == after.meaning
        || [&before, &after, written.old, written.new].iter().any(|it| is_sentinel(&it.text))
        || call.has_star
        || call.has_double_star
        || new.argument(name).is_some()
        || new.deprecation_of(name).is_some()
    {
        return None;
    }
    let [before, after] = [before, after].map(|it| code(&it.text));
    let message = format!(
        "The default of {} in {} changed from {before} to {after}.",
        code(name),
        old.shown()
    );
    Some(old.verdict(Effect::Changed, Some(name), message))
}

/// An argument, or a whole call, for which only the new body raises.
fn refused(Pair { old, new }: Pair<&Target>) -> Option<Verdict> {
    let (refusal, name, is_sure) = new.refusal()?;
    let was_refused = |it: &Option<(Box<str>, _)>| it.as_ref().map(|it| &*it.0) == name;
    let had_test = old.function.body.refusals.iter().any(|it| was_refused(&it.argument));
    // The old version may have refused an argument of unknown value in some other way.
    let is_new = is_sure
        || name.is_some_and(|name| {
            old.deprecation_of(name).is_some() || new.parameter(name).is_none()
        });
    if old.refusal().is_some()
        || (had_test && !is_sure)
        || !is_new
        || (name.is_none() && old.function.body.is_placeholder)
    {
        return None;
    }
    let message = match name {
        Some(name) => format!("{} now raises an error for this {}.", old.shown(), code(name)),
        None => format!("{} now only raises an error.", old.shown()),
    };
    let effect = if is_sure { effect_of(Some(old), new, true) } else { Effect::MayBreak };
    let advice = refusal.advice.as_deref().and_then(advising_part);
    Some(Verdict { advice, ..old.verdict(effect, name, message) })
}

/// The first positional argument that reaches another parameter, and not one that was only renamed.
fn moved(Pair { old, new }: Pair<&Target>) -> Option<Verdict> {
    // A renamed parameter can live on as a keyword, for old callers.
    let is_alias = |before: &Parameter, now: &Parameter| {
        !now.kind.is_positional()
            && (now.deprecation.is_some() || (before.is_required && !now.is_required))
    };
    let mut pairs = old.by_position().zip(new.by_position()).enumerate();
    let (at, before, after, effect) = pairs.find_map(|(at, (before, after))| {
        let is_plain =
            |it: &Target, parameter: &Parameter| it.world.is_plain(parameter.annotation.as_deref());
        let effect = if before.name == after.name {
            return None;
        } else if new.parameter(&before.name).is_some_and(|it| !is_alias(before, it))
            || old.parameter(&after.name).is_some()
        {
            if old.is_sure {
                effect_of(Some(old), new, false)
            } else {
                new.is_sure.then_some(Effect::MayBreak)?
            }
        } else if is_plain(old, before)? != is_plain(new, after)? {
            Effect::MayBreak
        } else {
            return None;
        };
        Some((at, before, after, effect))
    })?;
    let message = format!(
        "Argument {} of {} now reaches {}, not {}.",
        at + 1,
        old.shown(),
        code(&after.name),
        code(&before.name)
    );
    Some(old.verdict(effect, Some(&before.name), message))
}

/// Arguments that the new version's types rule out, where its parameters take them.
pub fn mistyped<'a>(old: Option<&'a Target<'a>>, new: &'a Target<'a>) -> Option<Verdict> {
    let named = old.unwrap_or(new);
    if let Some((parameter, class)) = new.foreign_literal()
        && old.is_none_or(|old| old.foreign_literal().is_none())
    {
        let name = parameter.name.trim_start_matches('*');
        let message =
            format!("{} now wants one of its own objects here, not a {class}.", named.shown());
        return Some(named.verdict(Effect::MayBreak, Some(name), message));
    }
    // Where the code takes any arguments, only its overloads say which it means.
    let fits_none = |target: &'a Target<'a>| {
        let Function { overloads, implementation, .. } = &target.function;
        implementation.is_some() && target.world.fitting(overloads, &target.call).next().is_none()
    };
    let has_spare = new.by_position().count() < new.call.positional.len()
        || new.call.keywords.iter().any(|it| !new.known_keywords.contains(&it.0));
    (has_spare && fits_none(new) && old.is_some_and(|old| !fits_none(old))).then(|| {
        let message = format!("These arguments fit no overload of {} now.", named.shown());
        named.verdict(Effect::MayBreak, None, message)
    })
}

fn awaiting(Pair { old, new }: Pair<&Target>) -> Option<Verdict> {
    if old.function.is_async == new.function.is_async || old.outcome == new.outcome {
        return None;
    }
    // A plain function can return what an async one gives.
    let (is_sure, change) = match (new.function.is_async, new.outcome) {
        (true, _) if new.call.is_awaited => return None,
        (true, Outcome::AsyncContextManager | Outcome::AsyncGenerator)
            if old.outcome == Outcome::Unknown =>
        {
            return None;
        }
        (true, _) => (true, "is now async"),
        (false, Outcome::Unknown) if old.outcome != Outcome::Coroutine => return None,
        (false, outcome) => {
            let gives_plain = new.world.is_plain(new.function.returns.as_deref()) == Some(true);
            (outcome != Outcome::Unknown || gives_plain, "is no longer async")
        }
    };
    let is_sure = is_sure && new.is_sure && new.wrappers.is_empty();
    let effect = if is_sure { Effect::Breaks } else { Effect::MayBreak };
    Some(old.verdict(effect, None, format!("{} {change}.", old.shown())))
}

/// A call of what was a function, and is now a property or a plain value.
pub fn uncallable<'a>(world: World<'a>, callees: Pair<&Value<'a>>) -> Option<Verdict> {
    let (Kind::Function(_) | Kind::Method { .. }) = callees.old.kind else { return None };
    let Definition::Attribute(new) = &callees.new.definition?.symbol.definition else {
        return None;
    };
    let is_plain = world.is_plain(new.annotation.as_deref()) == Some(true)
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
