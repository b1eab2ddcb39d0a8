//! Runs a user's operations against both wheels, and tells where the two part ways.
//!
//! Each operation gets a value on each side. What follows from a failed operation is unreached, so a cause is
//! told once, where it first fails.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use super::calls::{self, Arguments};
use super::guards::{Guards, Runs};
use super::values::{Failure, Kind, Value, World};
use super::{names, subclasses};
use crate::package::Package;
use crate::pair::{Pair, Side};
use crate::python::ModuleName;
use crate::python::interface::symbols::Limit;
use crate::python::operations::{Action, Operation, OperationId, Operations};
use crate::report::{Effect, Reached};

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
    guards: Guards<'a>,
    /// Those of the operations so far.
    values: Vec<Pair<Value<'a>>>,
    awaited: BTreeSet<OperationId>,
    imports_wheel: bool,
    /// The modules that this file imports, and that only the old wheel has.
    lost_modules: BTreeSet<String>,
    /// The line and name of each use.
    uses: BTreeSet<(u32, String)>,
    reached: Reached,
    /// Whether each line that has an operation runs with the new wheel.
    lines: BTreeMap<u32, Runs>,
    found: Vec<Found>,
}

/// An operation on both sides, before its guards are heard.
struct Evaluation<'a> {
    values: Pair<Value<'a>>,
    verdicts: Vec<Verdict>,
    /// The wheel's name that it uses, if it uses one.
    used: Option<String>,
}

pub fn judge(site: &Site, operations: &Operations) -> Judged {
    let mut judge = Judge {
        site,
        guards: Guards::new(site, operations),
        values: Vec::with_capacity(operations.operations.len()),
        awaited: BTreeSet::new(),
        imports_wheel: false,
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
        judge.imports_wheel |= imported(operation).is_some_and(|it| site.world(Side::Old).owns(it));
    }
    for operation in &operations.operations {
        judge.operation(operation);
    }
    judge.found.extend(subclasses::check(site, &judge.lines));
    let mut seen = BTreeSet::new();
    judge.found.retain(|it| seen.insert((it.line, it.object.clone(), it.parameter.clone())));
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
        let Evaluation { mut values, mut verdicts, used } = self.evaluate(operation);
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
        for Verdict { mut effect, object, parameter, message, advice } in verdicts {
            if effect == Effect::Breaks && (runs.new == Runs::Maybe || is_swallowed) {
                effect = Effect::MayBreak;
            }
            let Operation { line, column, .. } = *operation;
            self.found.push(Found { effect, line, column, object, parameter, message, advice });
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

    fn each(&self, make: impl Fn(World<'a>, Side) -> Value<'a>) -> Pair<Value<'a>> {
        Pair::from_fn(|side| make(self.site.world(side), side))
    }

    fn evaluate(&self, operation: &'a Operation) -> Evaluation<'a> {
        let derived = |from: OperationId, make: fn(Kind<'a>) -> Option<Kind<'a>>| {
            let values = self.values[from].as_ref();
            let values = values.map(|from| make(from.kind).map_or(from.beyond(), Value::from));
            Evaluation { values, verdicts: Vec::new(), used: None }
        };
        match &operation.action {
            Action::Import(module) | Action::ImportStar(module) => {
                self.lookup(self.each(|world, _| world.import(module)), None)
            }
            Action::ImportFrom { module, name, .. } => {
                self.lookup(self.each(|world, _| world.import_from(module, name)), None)
            }
            Action::Global(name) => {
                let module = &self.site.module.dotted;
                self.lookup(self.each(|world, _| world.global(module, name, Failure::Name)), None)
            }
            Action::Attribute { owner, name } => self.attribute(*owner, name),
            Action::Call { callee, positional, keywords, has_star, has_double_star } => {
                let call = Arguments {
                    positional: *positional,
                    keywords,
                    has_star: *has_star,
                    has_double_star: *has_double_star,
                    is_awaited: self.awaited.contains(&self.values.len()),
                };
                self.call(self.values[*callee].as_ref(), &call)
            }
            Action::InstanceOf(class) => derived(*class, |kind| match kind {
                Kind::Class(class) => Some(Kind::Instance { class, is_exact: false }),
                _ => None,
            }),
            Action::Super { class } => derived(*class, |kind| match kind {
                Kind::Class(class) => Some(Kind::Super(class)),
                _ => None,
            }),
            Action::Await(awaited) => derived(*awaited, |kind| match kind {
                Kind::Awaitable(class) => Some(Kind::Instance { class, is_exact: false }),
                _ => None,
            }),
            Action::Enter(manager) => {
                let managers = self.values[*manager].as_ref();
                self.lookup(self.each(|world, side| world.enter(managers[side])), Some(managers))
            }
            Action::Text(text) => {
                let mut evaluation = self.lookup(self.each(|world, _| world.text(text)), None);
                // A string may be anything, and fails nowhere by itself.
                evaluation.verdicts.retain(|it| it.effect == Effect::Breaks);
                if !evaluation.values.old.exists() {
                    (evaluation.verdicts, evaluation.used) = (Vec::new(), None);
                }
                for verdict in &mut evaluation.verdicts {
                    verdict.effect = Effect::MayBreak;
                }
                Evaluation { values: Pair::default(), ..evaluation }
            }
        }
    }

    /// An operation that asks for a name.
    fn lookup(&self, values: Pair<Value<'a>>, owners: Option<Pair<&Value<'a>>>) -> Evaluation<'a> {
        let verdicts = Vec::from_iter(names::compare(self.site, values.as_ref(), owners));
        let is_use = |it: &&Value| !it.name.is_empty() && !it.is_relayed && !it.has_failed();
        let used = values.as_ref().into_iter().find(is_use);
        Evaluation { used: used.map(|value| value.name.clone()), values, verdicts }
    }

    fn attribute(&self, owner: Option<OperationId>, name: &str) -> Evaluation<'a> {
        let unknown = Pair::default();
        let owners = owner.map_or(&unknown, |owner| &self.values[owner]).as_ref();
        let values = self.each(|world, side| world.attribute(owners[side], name));
        let mut evaluation = self.lookup(values, Some(owners));
        if self.imports_wheel
            && owners.into_iter().all(|it| matches!(it.kind, Kind::Unknown | Kind::Opaque))
        {
            evaluation.verdicts.extend(names::on_unknown_receiver(self.site, name));
        }
        evaluation
    }

    fn call(&self, callees: Pair<&Value<'a>>, call: &Arguments) -> Evaluation<'a> {
        let targets = Pair::from_fn(|side| self.site.world(side).target(callees[side], call));
        let targets = targets.as_ref().map(Option::as_ref);
        let binds = targets.map(|target| target.is_none_or(|target| target.binds(call)));
        let mut values = self.each(|world, side| match binds[side] {
            true => world.result(callees[side]),
            false => Kind::Failed(Failure::Call).into(),
        });
        let verdicts = match (targets.old, targets.new) {
            (old, Some(new)) if !binds.new => calls::refusals(old, new, call),
            (Some(old), Some(new)) if binds.old => calls::changes(Pair::new(old, new), call),
            (Some(_), None) => Vec::from_iter(calls::uncallable(callees)),
            _ => Vec::new(),
        };
        if binds.new && verdicts.iter().any(|verdict| verdict.effect == Effect::Breaks) {
            values.new = Kind::Unknown.into();
        }
        let used = targets.old.map(|target| target.name.trim_end_matches(".__init__").to_owned());
        Evaluation { values, verdicts, used }
    }
}
