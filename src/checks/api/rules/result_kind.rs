//! A function that became a generator or a context manager, or stopped being one.

use super::{Declaration, Difference, Impact, Level, Subject};
use crate::python::interface::body_facts::Outcome;

pub const RULE: Declaration = Declaration {
    id: "result-kind-changed",
    level: Level::Api(Impact::Breaking),
    reason: "What a call gives can no longer be awaited, entered or iterated as it was.",
};

pub fn check(subject: &Subject) -> Vec<Difference> {
    use Outcome::{Generator, Iterator, Unknown, Value};
    let Some(functions) = subject.functions else { return Vec::new() };
    let is_written = functions.into_iter().any(|function| function.body.yields);
    if !is_written
        || functions.old.is_async != functions.new.is_async
        || functions.into_iter().any(|it| it.body.outcome == Some(Unknown))
    {
        return Vec::new();
    }
    let outcomes = subject.calling.outcomes;
    let impact = match (outcomes.old, outcomes.new) {
        (old, new) if old == new => return Vec::new(),
        // A placeholder says nothing of what its overriders give.
        _ if functions.into_iter().any(|it| it.body.is_placeholder) => return Vec::new(),
        (Unknown | Value, Generator) | (Generator, Value) => Impact::Caution,
        (Unknown, _) | (_, Unknown) | (Iterator | Generator, Iterator | Generator) => {
            return Vec::new();
        }
        _ => Impact::Breaking,
    };
    let labels = outcomes.map(|outcome| match outcome {
        Unknown | Value | Iterator => "function",
        Generator => "generator",
        Outcome::ContextManager => "context manager",
        Outcome::Coroutine => "coroutine",
        Outcome::AsyncGenerator => "async generator",
        Outcome::AsyncContextManager => "async context manager",
    });
    let template = "Changed {items} in {owners}";
    vec![Difference::new(&RULE, impact, template).showing(labels)]
}
