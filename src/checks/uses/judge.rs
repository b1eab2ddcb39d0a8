//! Runs a user's operations against both wheels, and tells where the two part ways.
//!
//! Each operation gets a value on each side. What follows from a failed operation is unreached, so a cause is
//! told once, where it first fails.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use super::cases::Cases;
use super::guards::{Guards, Runs};
use super::guesses::{Guesser, Question};
use super::steps::{Evaluation, Step};
use super::subclasses;
use super::values::{Failure, Kind, Value, World};
use crate::package::{Object, Package, split_last};
use crate::pair::{Pair, Side};
use crate::python::ModuleName;
use crate::python::interface::symbols::Limit;
use crate::python::operations::{Action, Operation, OperationId, Operations};
use crate::report::{Effect, Reached, code};

/// One module of a user, between two versions of a wheel.
pub struct Site<'a> {
    /// With the user's modules added, this one included.
    pub packages: Pair<&'a Package>,
    /// The changed wheel's top-level names, on either side.
    pub roots: &'a BTreeSet<String>,
    pub project: &'a str,
    pub versions: Pair<&'a str>,
    pub module: &'a ModuleName,
    /// The limits that left some of this module's uses unchecked.
    pub limits_reached: RefCell<BTreeSet<Limit>>,
}

/// A use that the upgrade affects.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found {
    pub effect: Effect,
    pub line: u32,
    pub column: u32,
    /// As the changed wheel spells it.
    pub object: String,
    pub parameter: Option<String>,
    pub message: String,
    pub advice: Option<String>,
}

#[derive(Default)]
pub struct Judged {
    pub found: Vec<Found>,
    /// How many uses of the changed wheel were checked.
    pub uses: usize,
    pub reached: Reached,
    pub limits_reached: BTreeSet<Limit>,
}

/// What an operation would come to if nothing guarded it.
#[derive(Clone)]
pub struct Verdict {
    pub effect: Effect,
    pub object: String,
    pub parameter: Option<String>,
    pub message: String,
    pub advice: Option<String>,
}

impl Verdict {
    pub fn new(effect: Effect, object: &str, message: String) -> Self {
        Self { effect, object: object.to_owned(), parameter: None, message, advice: None }
    }
}

impl<'a> Site<'a> {
    pub(super) fn world(&'a self, side: Side) -> World<'a> {
        World {
            package: self.packages[side],
            roots: self.roots,
            limits_reached: &self.limits_reached,
        }
    }
}

struct Judge<'a> {
    site: &'a Site<'a>,
    operations: &'a Operations,
    guards: Guards<'a>,
    /// Those of the operations so far.
    values: Vec<Pair<Value<'a>>>,
    /// What stands for an operation's value where that is one of several, or not fully known.
    cases: BTreeMap<OperationId, Cases<'a>>,
    /// For each operation, the class of the last instance that its value was got from.
    origins: Vec<Option<Object<'a>>>,
    awaited: BTreeSet<OperationId>,
    /// The wheel's modules that this file imports.
    imported: BTreeSet<&'a str>,
    /// The modules that this file imports, and that only the old wheel has.
    lost_modules: BTreeSet<String>,
    /// The line and name of each use.
    uses: BTreeSet<(u32, String)>,
    reached: Reached,
    /// Whether each line that has an operation runs with the new wheel.
    lines: BTreeMap<u32, Runs>,
    found: Vec<Found>,
}

pub fn judge(site: &Site, operations: &Operations) -> Judged {
    let mut judge = Judge {
        site,
        operations,
        guards: Guards::new(site, operations),
        values: Vec::with_capacity(operations.operations.len()),
        cases: BTreeMap::new(),
        origins: Vec::new(),
        awaited: BTreeSet::new(),
        imported: BTreeSet::new(),
        lost_modules: BTreeSet::new(),
        uses: BTreeSet::new(),
        reached: Reached::default(),
        lines: BTreeMap::new(),
        found: Vec::new(),
    };
    for operation in &operations.operations {
        if let Action::Await(awaited) = operation.action {
            judge.awaited.insert(awaited);
        }
        judge.imported.extend(imported(operation).filter(|it| site.world(Side::Old).owns(it)));
    }
    for operation in &operations.operations {
        judge.operation(operation);
    }
    if !judge.imported.is_empty() {
        judge.guess();
    }
    judge.reached.modules.extend(judge.imported.iter().map(|&it| it.to_owned()));
    judge.found.extend(subclasses::check(site, &judge.lines));
    let mut seen = BTreeSet::new();
    judge.found.retain(|it| seen.insert((it.line, it.object.clone(), it.parameter.clone())));
    // Once a call breaks, its warnings and defaults are no news.
    let broken = judge.found.iter().filter(|it| it.effect == Effect::Breaks);
    let broken = BTreeSet::from_iter(broken.map(|it| (it.line, it.object.clone())));
    judge.found.retain(|it| {
        it.effect <= Effect::MayBreak || !broken.contains(&(it.line, it.object.clone()))
    });
    Judged {
        found: judge.found,
        uses: judge.uses.len(),
        reached: judge.reached,
        limits_reached: site.limits_reached.take(),
    }
}

fn imported(operation: &Operation) -> Option<&str> {
    match &operation.action {
        Action::Import(module) | Action::ImportStar(module) | Action::ImportFrom { module, .. } => {
            Some(module)
        }
        _ => None,
    }
}

impl<'a> Judge<'a> {
    fn operation(&mut self, operation: &'a Operation) {
        let runs = self.guards.runs(operation.guard, &self.values);
        let line = self.lines.entry(operation.line).or_insert(Runs::No);
        *line = runs.new.max(*line);
        let Evaluation { mut values, mut verdicts, used } = self.evaluate(&operation.action);
        verdicts.extend(self.unloaded(operation, &values));
        if let (Action::ImportFrom { .. }, Kind::Module(module)) =
            (&operation.action, values.old.kind)
            && self.site.world(Side::Old).owns(module)
        {
            self.imported.insert(module);
        }
        self.uses.extend(used.map(|name| (operation.line, name)));
        let caught = match values.new.kind {
            Kind::Failed(failure) => self.guards.catcher(operation.guard, failure),
            _ => None,
        };
        // What runs only with the new version was written for it, and means what it means there.
        if runs.old < runs.new && !values.new.has_failed() {
            verdicts.retain(|verdict| verdict.effect == Effect::Deprecated);
        }
        // What already failed is news only if the upgrade is what makes it run.
        if values.old.has_failed() && (runs.old, runs.new) != (Runs::No, Runs::Yes) {
            verdicts.clear();
        }
        // A handler of everything is seldom meant for a call that doesn't bind.
        let is_swallowed = matches!(values.new.kind, Kind::Failed(Failure::Call))
            && matches!(caught, Some("Exception" | "BaseException"));
        if runs.new == Runs::No
            || (caught.is_some() && !is_swallowed)
            || self.is_doubt_guarded(operation, &values.new)
            || self.repeats_lost_module(operation, &values.new)
        {
            verdicts.clear();
        }
        for verdict in verdicts {
            self.report(operation, verdict, runs.new == Runs::Maybe || is_swallowed);
        }
        for side in Side::BOTH {
            if runs[side] != Runs::No {
                self.site.world(side).note_reached(&values[side], &mut self.reached);
            }
            if runs[side] == Runs::No && values[side].has_failed() {
                values[side].kind = Kind::Unreached;
            }
        }
        self.values.push(values);
    }

    fn report(&mut self, operation: &Operation, verdict: Verdict, is_doubtful: bool) {
        let Verdict { effect, object, parameter, message, advice } = verdict;
        let effect = if is_doubtful { effect.max(Effect::MayBreak) } else { effect };
        let Operation { line, column, .. } = *operation;
        self.found.push(Found { effect, line, column, object, parameter, message, advice });
    }

    fn step(&self, id: OperationId) -> Step<'_, 'a> {
        Step { site: self.site, values: &self.values, is_awaited: self.awaited.contains(&id) }
    }

    fn cases_of(&self, id: OperationId) -> Cases<'a> {
        self.cases.get(&id).cloned().unwrap_or_else(|| Cases::only(&self.values[id]))
    }

    /// Works out the next operation, and notes its cases and its origin.
    fn evaluate(&mut self, action: &'a Action) -> Evaluation<'a> {
        let (id, operand, unknown) = (self.values.len(), action.operand(), Pair::default());
        let (evaluation, cases) = match (action, operand.and_then(|it| self.cases.get(&it))) {
            (&Action::Either(one, other), _) => {
                let mut cases = Cases::default();
                [one, other].into_iter().for_each(|it| cases.join(self.cases_of(it)));
                (Evaluation::default(), Some(cases))
            }
            (_, Some(cases)) => {
                let (evaluation, cases) = cases.evaluate(self.step(id), action);
                // One sure value needs no cases, unless they mend it.
                let is_plain =
                    evaluation.values.old.exists() && !evaluation.values.new.has_failed();
                let cases =
                    if is_plain { Cases::of(self.site, &evaluation.values) } else { Some(cases) };
                (evaluation, cases)
            }
            (_, None) => {
                let operand = operand.map_or(&unknown, |it| &self.values[it]);
                let evaluation = self.step(id).evaluate(action, operand.as_ref());
                let cases = Cases::of(self.site, &evaluation.values);
                (evaluation, cases)
            }
        };
        let cases = cases.filter(|it| !it.all.is_empty());
        let old = cases.as_ref().map_or(&evaluation.values.old, |it| &it.all[0].old);
        let earlier = if let Action::Either(one, other) = *action {
            vec![one, other]
        } else {
            Vec::from_iter(operand)
        };
        let own = old
            .kind
            .instance_class()
            .filter(|it| self.site.world(Side::Old).defines(*it) && !it.name.starts_with('_'));
        self.origins.push(own.or_else(|| earlier.into_iter().find_map(|it| self.origins[it])));
        for (case, side) in
            cases.iter().flat_map(|it| &it.all).flat_map(|it| Side::BOTH.map(|side| (it, side)))
        {
            self.site.world(side).note_reached(&case[side], &mut self.reached);
        }
        self.cases.extend(cases.map(|it| (id, it)));
        evaluation
    }

    /// A submodule that is read as an attribute, and that the file's imports no longer load.
    fn unloaded(&self, operation: &Operation, values: &Pair<Value<'a>>) -> Option<Verdict> {
        let (Action::Attribute { .. }, Kind::Module(module)) = (&operation.action, values.new.kind)
        else {
            return None;
        };
        let (Pair { old, new }, (parent, name)) =
            (self.site.packages, split_last(&values.new.name));
        let owner = new.module(parent).filter(|_| module == values.new.name)?;
        let starts = || self.imported.iter().copied();
        let is_lost = !owner.has_at_run_time(name)
            && !owner.has_getattr()
            && owner.opacity().is_none()
            && !new.may_load(starts(), module)
            && old.may_load(starts(), module);
        let message = format!("Importing {} no longer loads {}.", code(parent), code(module));
        let advice = Some(format!("Add `import {module}`."));
        is_lost.then(|| Verdict { advice, ..Verdict::new(Effect::MayBreak, module, message) })
    }

    /// Judges the attributes of receivers of unknown type, once all else that the file does is known.
    fn guess(&mut self) {
        let all = &self.operations.operations;
        let mut siblings = BTreeMap::<u64, BTreeSet<&str>>::new();
        let mut calls = BTreeMap::new();
        for (id, Operation { action, .. }) in all.iter().enumerate() {
            match action {
                Action::Attribute { name, receiver: Some(it), .. } => {
                    _ = siblings.entry(it.key).or_default().insert(name)
                }
                Action::Call(call) => _ = calls.entry(call.callee).or_insert((id, action, call)),
                _ => {}
            }
        }
        let (guesser, none) = (
            Guesser::new(
                self.site,
                self.imported.clone(),
                self.values.iter().chain(self.cases.values().flat_map(|it| &it.all)),
            ),
            BTreeSet::new(),
        );
        for (id, operation) in all.iter().enumerate() {
            let Action::Attribute { owner, name, receiver } = &operation.action else { continue };
            let is_unknown = |&owner: &OperationId| {
                let kind = self.values[owner].old.kind;
                matches!(kind, Kind::Unknown | Kind::Opaque | Kind::Undecided(_))
                    && !self.cases.contains_key(&owner)
            };
            let runs = self.guards.runs(operation.guard, &self.values);
            if !owner.as_ref().is_none_or(is_unknown)
                || runs.new == Runs::No
                || self.operations.expected.contains(name)
                || receiver.as_ref().is_some_and(|it| self.operations.narrowed.contains(&it.key))
                || self.guards.is_in_fallback(operation.guard)
            {
                continue;
            }
            let call = calls.get(&id);
            let question = Question {
                read: &operation.action,
                name,
                call: call.map(|it| (it.1, it.2)),
                receiver: receiver.as_ref().map(|it| &*it.last_name),
                siblings: receiver.as_ref().map_or(&none, |it| &siblings[&it.key]),
                origin: owner.and_then(|it| self.origins[it]),
            };
            let Some(verdict) = guesser.answer(self.step(call.map_or(id, |it| it.0)), &question)
            else {
                continue;
            };
            let failure =
                if verdict.parameter.is_some() { Failure::Call } else { Failure::Attribute };
            if self.guards.catcher(operation.guard, failure).is_none() {
                self.report(operation, verdict, runs.new == Runs::Maybe);
            }
        }
    }

    /// Whether the user is ready for the absence of a name that can't be decided.
    fn is_doubt_guarded(&self, operation: &Operation, new: &Value) -> bool {
        if new.exists() || new.has_failed() {
            return false;
        }
        match &operation.action {
            Action::Attribute { name, .. } => {
                self.guards.asks_for(operation.guard, name)
                    || self.guards.catcher(operation.guard, Failure::Attribute).is_some()
            }
            Action::Import(_) | Action::ImportFrom { .. } => {
                self.guards.catcher(operation.guard, Failure::Import).is_some()
            }
            _ => false,
        }
    }

    /// Whether it is a further name from a lost module, or a use of one whose import was judged.
    fn repeats_lost_module(&mut self, operation: &Operation, new: &Value) -> bool {
        match new.kind {
            Kind::Failed(Failure::Module) if imported(operation).is_some() => {
                self.lost_modules.insert(new.name.clone());
                matches!(operation.action, Action::ImportFrom { is_first: false, .. })
            }
            Kind::Failed(Failure::Attribute) | Kind::Undecided(_) => {
                self.lost_modules.contains(&new.name)
            }
            _ => false,
        }
    }
}
