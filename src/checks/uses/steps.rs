//! One operation on one value of each side, before its guards are heard.

use super::judge::{Site, Verdict};
use super::targets::Arguments;
use super::types::Passed;
use super::values::{Failure, Kind, Value, World};
use super::{calls, dynamic, names};
use crate::pair::{Pair, Side};
use crate::python::operations::{Action, Argument, Call};
use crate::report::Effect;

#[derive(Default)]
pub struct Evaluation<'a> {
    pub values: Pair<Value<'a>>,
    pub verdicts: Vec<Verdict>,
    /// The wheel's name that it uses, if it uses one.
    pub used: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Step<'s, 'a> {
    pub site: &'a Site<'a>,
    /// Those of the operations so far.
    pub values: &'s [Pair<Value<'a>>],
    pub is_awaited: bool,
}

impl<'a> Step<'_, 'a> {
    fn each(self, make: impl Fn(World<'a>, Side) -> Value<'a>) -> Pair<Value<'a>> {
        Pair::from_fn(|side| make(self.site.world(side), side))
    }

    /// `operand` is what the action works on. It is unknown if there is none.
    pub fn evaluate(self, action: &'a Action, operand: Pair<&Value<'a>>) -> Evaluation<'a> {
        let site = self.site;
        let plain = |values| Evaluation { values, ..Evaluation::default() };
        let derived = |make: fn(Kind<'a>) -> Option<Kind<'a>>| {
            plain(operand.map(|from| make(from.kind).map_or(from.beyond(), Value::from)))
        };
        match action {
            Action::Import(module) | Action::ImportStar(module) => {
                self.lookup(self.each(|world, _| world.import(module)), None)
            }
            Action::ImportFrom { module, name, .. } => {
                let mut values = self.each(|world, _| world.import_from(module, name));
                dynamic::settle_global(site, &mut values, Failure::Import);
                self.lookup(values, None)
            }
            Action::Global(name) => {
                let module = &site.module.dotted;
                self.lookup(self.each(|world, _| world.global(module, name, Failure::Name)), None)
            }
            Action::Attribute { name, .. } => {
                self.lookup(site.attribute(operand, name), Some(operand))
            }
            Action::Call(call) => self.call(operand, call),
            Action::Item { key, .. } => {
                plain(self.each(|world, side| world.item(operand[side], self.passed(*key, side))))
            }
            Action::Element(_) => plain(self.each(|world, side| world.element(operand[side]))),
            Action::Part(_, at) => plain(self.each(|world, side| world.part(operand[side], *at))),
            Action::Either(..) => Evaluation::default(),
            Action::InstanceOf(_) => derived(|kind| match kind {
                Kind::Class(class) => Some(Kind::Instance { class, is_exact: false }),
                _ => None,
            }),
            Action::Super { .. } => derived(|kind| match kind {
                Kind::Class(class) => Some(Kind::Super(class)),
                _ => None,
            }),
            Action::Await(_) => derived(|kind| match kind {
                Kind::Awaitable(class) => Some(Kind::Instance { class, is_exact: false }),
                _ => None,
            }),
            Action::Enter(_) => {
                self.lookup(self.each(|world, side| world.enter(operand[side])), Some(operand))
            }
            Action::Text(text) => self.text(text),
        }
    }

    /// An operation that asks for a name.
    fn lookup(self, values: Pair<Value<'a>>, owners: Option<Pair<&Value<'a>>>) -> Evaluation<'a> {
        let verdicts = Vec::from_iter(names::compare(self.site, values.as_ref(), owners));
        let is_use = |it: &&Value| !it.name.is_empty() && !it.is_relayed && !it.has_failed();
        let used = values.as_ref().into_iter().find(is_use);
        Evaluation { used: used.map(|value| value.name.clone()), values, verdicts }
    }

    /// A string may be anything, and fails nowhere by itself.
    fn text(self, text: &str) -> Evaluation<'a> {
        let Evaluation { values, mut verdicts, used } =
            self.lookup(self.each(|world, _| world.text(text)), None);
        if !values.old.exists() {
            return Evaluation::default();
        }
        verdicts.retain(|it| it.effect == Effect::Breaks);
        verdicts.iter_mut().for_each(|verdict| verdict.effect = Effect::MayBreak);
        Evaluation { values: Pair::default(), verdicts, used }
    }

    fn passed(self, argument: Argument, side: Side) -> Passed<'a> {
        let value = argument.operation.and_then(|id| self.values.get(id));
        Passed {
            literal: argument.literal,
            class: value.and_then(|it| it[side].kind.instance_class()),
        }
    }

    pub fn arguments(self, call: &'a Call, side: Side) -> Arguments<'a> {
        Arguments {
            positional: call.positional.iter().map(|it| self.passed(*it, side)).collect(),
            keywords: call
                .keywords
                .iter()
                .map(|(name, it)| (&**name, self.passed(*it, side)))
                .collect(),
            has_star: call.has_star,
            has_double_star: call.has_double_star,
            is_awaited: self.is_awaited,
        }
    }

    fn call(self, callees: Pair<&Value<'a>>, call: &'a Call) -> Evaluation<'a> {
        let calls = Pair::from_fn(|side| self.arguments(call, side));
        let targets =
            Pair::from_fn(|side| self.site.world(side).target(callees[side], &calls[side]));
        let targets = targets.as_ref().map(Option::as_ref);
        let binds = targets.map(|target| target.is_none_or(|target| target.binds()));
        let mut values = self.each(|world, side| match binds[side] {
            true => world.result(callees[side], &calls[side]),
            false => Kind::Failed(Failure::Call).into(),
        });
        let verdicts = match (targets.old, targets.new) {
            (old, Some(new)) if !binds.new => calls::mismatches(old, new),
            (Some(old), Some(new)) if binds.old => calls::changes(Pair::new(old, new)),
            (Some(_), None) => {
                Vec::from_iter(calls::uncallable(self.site.world(Side::New), callees))
            }
            (None, Some(new)) if callees.old.exists() => Vec::from_iter(calls::mistyped(None, new)),
            _ => Vec::new(),
        };
        if binds.new && verdicts.iter().any(|verdict| verdict.effect == Effect::Breaks) {
            values.new = Kind::Unknown.into();
        }
        let used = targets.old.map(|target| target.name.trim_end_matches(".__init__").to_owned());
        Evaluation { values, verdicts, used }
    }
}
