//! Whether an operation runs with each version of the wheel, and whether its failure is caught.

use std::str::FromStr;

use pep440_rs::{Operator, Version, VersionSpecifier};

use super::judge::Site;
use super::values::{Failure, Kind, Value};
use crate::package::split_last;
use crate::packaging::normalize_name;
use crate::pair::{Pair, Side};
use crate::python::PYTHONS;
use crate::python::operations::{Action, GuardId, OperationId, Operations, Test, VersionOf};
use crate::text::is_among;

/// The names under which a package gives its own version.
const VERSION_NAMES: &str = "VERSION __VERSION__ __version__ __version_info__ __version_tuple__
    version version_info version_tuple";

/// The exceptions that come of a missing name or a call that doesn't bind.
const LOOKUP_ERRORS: &str = "AttributeError ImportError ModuleNotFoundError NameError TypeError";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Runs {
    No,
    Maybe,
    Yes,
}

impl Runs {
    fn when(is_true: bool) -> Self {
        if is_true { Self::Yes } else { Self::No }
    }

    fn opposite(self) -> Self {
        match self {
            Self::No => Self::Yes,
            Self::Maybe => Self::Maybe,
            Self::Yes => Self::No,
        }
    }
}

/// The guards of one module, each decided when the first operation under it is reached.
pub struct Guards<'a> {
    site: &'a Site<'a>,
    operations: &'a Operations,
    states: Vec<Option<State>>,
}

#[derive(Clone, Copy)]
struct State {
    runs: Pair<Runs>,
    /// The innermost `try` body, which may be this guard.
    attempt: Option<GuardId>,
}

impl<'a> Guards<'a> {
    pub fn new(site: &'a Site<'a>, operations: &'a Operations) -> Self {
        Self { site, operations, states: vec![None; operations.guards.len()] }
    }

    /// `values` has those of the operations so far.
    pub fn runs(&mut self, guard: Option<GuardId>, values: &[Pair<Value<'a>>]) -> Pair<Runs> {
        let chain = std::iter::successors(guard, |&id| self.operations.guards[id].outer);
        let undecided: Vec<GuardId> = chain.take_while(|&id| self.states[id].is_none()).collect();
        for id in undecided.into_iter().rev() {
            let guard = &self.operations.guards[id];
            let outer = self.state(guard.outer);
            let runs = Pair::from_fn(|side| {
                let holds = self.test(&guard.test, side, values);
                let is_turned = !guard.holds && !matches!(guard.test, Test::Catches(_));
                outer.runs[side].min(if is_turned { holds.opposite() } else { holds })
            });
            let is_attempt = guard.holds && matches!(guard.test, Test::Catches(_));
            let attempt = if is_attempt { Some(id) } else { outer.attempt };
            self.states[id] = Some(State { runs, attempt });
        }
        self.state(guard).runs
    }

    fn state(&self, guard: Option<GuardId>) -> State {
        let runs = Pair::new(Runs::Yes, Runs::Yes);
        let unguarded = State { runs, attempt: None };
        guard.and_then(|id| self.states[id]).unwrap_or(unguarded)
    }

    /// What each `try` body around a guard catches, the innermost first.
    fn attempts(&self, guard: Option<GuardId>) -> impl Iterator<Item = &'a [Box<str>]> {
        let guards = &self.operations.guards;
        let outer = |&id: &GuardId| self.state(guards[id].outer).attempt;
        let attempts = std::iter::successors(self.state(guard).attempt, outer);
        attempts.filter_map(move |id| match &guards[id].test {
            Test::Catches(names) => Some(&names[..]),
            _ => None,
        })
    }

    /// The exception under which a failure is caught, if it is.
    pub fn catcher(&self, guard: Option<GuardId>, failure: Failure) -> Option<&'a str> {
        let exceptions = match failure {
            Failure::Module => "ModuleNotFoundError ImportError Exception BaseException",
            Failure::Import => "ImportError Exception BaseException",
            Failure::Attribute => "AttributeError Exception BaseException",
            Failure::Name => "NameError Exception BaseException",
            Failure::Call => "TypeError Exception BaseException",
        };
        self.attempts(guard).flatten().map(|name| &**name).find(|name| is_among(exceptions, name))
    }

    /// Whether the innermost guard has asked for an attribute of this name.
    pub fn asks_for(&self, guard: Option<GuardId>, attribute: &str) -> bool {
        guard.map(|id| &self.operations.guards[id]).is_some_and(|guard| {
            guard.holds && matches!(&guard.test, Test::Has { name, .. } if **name == *attribute)
        })
    }

    /// Whether it is in a handler, which may be there for another version.
    pub fn is_in_fallback(&self, guard: Option<GuardId>) -> bool {
        let guards = &self.operations.guards;
        let mut chain = std::iter::successors(guard, |&id| guards[id].outer).map(|id| &guards[id]);
        chain.any(|guard| guard.holds && matches!(guard.test, Test::Fallback { .. }))
    }

    fn test(&self, test: &Test, side: Side, values: &[Pair<Value<'a>>]) -> Runs {
        match test {
            Test::Catches(_) => Runs::Yes,
            Test::TypeChecking => Runs::No,
            Test::Unknown => Runs::Maybe,
            Test::Fallback { tried } => self.fails(tried.clone(), side, values),
            Test::Has { owner, name } => {
                let Some(owner) = values.get(*owner) else { return Runs::Maybe };
                match &self.site.attribute(owner.as_ref(), name)[side] {
                    Value { kind: Kind::Failed(_), .. } => Runs::No,
                    value if value.exists() => Runs::Yes,
                    _ => Runs::Maybe,
                }
            }
            Test::Version { subject, operator, version } => {
                let compare = |actual: &str| compare(actual, *operator, version);
                let is_the_wheels = match subject {
                    VersionOf::Operation(operation) => {
                        values.get(*operation).is_some_and(|value| {
                            let mut names = value.as_ref().into_iter();
                            names.any(|value| is_among(VERSION_NAMES, split_last(&value.name).1))
                        })
                    }
                    VersionOf::Distribution(name) => {
                        normalize_name(name) == normalize_name(self.site.project)
                    }
                    VersionOf::Python => {
                        let answers = PYTHONS.map(|minor| compare(&format!("3.{minor}.1")));
                        let agreed = answers.reduce(|a, b| if a == b { a } else { Runs::Maybe });
                        return agreed.unwrap_or(Runs::Maybe);
                    }
                };
                if is_the_wheels { compare(self.site.versions[side]) } else { Runs::Maybe }
            }
        }
    }

    /// Whether one of the operations of a `try` body fails.
    fn fails(
        &self,
        tried: std::ops::Range<OperationId>,
        side: Side,
        values: &[Pair<Value>],
    ) -> Runs {
        let Some(values) = values.get(tried.clone()) else { return Runs::Maybe };
        let operations = &self.operations.operations[tried];
        let fails_on = |side: Side| {
            values.iter().any(|value| match value[side].kind {
                // A call that binds on neither side was probably misread.
                Kind::Failed(Failure::Call) => !value[side.other()].has_failed(),
                kind => matches!(kind, Kind::Failed(_)),
            })
        };
        if fails_on(side) || fails_on(side.other()) {
            return Runs::when(fails_on(side));
        }
        let is_sure =
            operations.iter().zip(values).all(|(operation, value)| match operation.action {
                // A call that binds can still raise anything else.
                Action::Call(_) => {
                    let caught = self.attempts(operation.guard).next().unwrap_or_default();
                    value[side].exists() && caught.iter().all(|name| is_among(LOOKUP_ERRORS, name))
                }
                Action::Text(_) | Action::Either(..) => true,
                _ => value[side].exists(),
            });
        if is_sure && !operations.is_empty() { Runs::No } else { Runs::Maybe }
    }
}

fn compare(actual: &str, operator: Operator, version: &str) -> Runs {
    let (Ok(actual), Ok(version)) = (Version::from_str(actual), Version::from_str(version)) else {
        return Runs::Maybe;
    };
    match VersionSpecifier::from_version(operator, version) {
        Ok(specifier) => Runs::when(specifier.contains(&actual)),
        Err(_) => Runs::Maybe,
    }
}
