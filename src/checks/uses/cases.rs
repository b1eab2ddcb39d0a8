//! Values that may be one of several, such as a union's, and values that only one side describes.
//!
//! An operation on such a value is worked out for each case. It breaks only if all of them do.

use super::judge::{Site, Verdict};
use super::steps::{Evaluation, Step};
use super::values::{Kind, Value};
use crate::package::Object;
use crate::pair::{Pair, Side};
use crate::python::operations::Action;
use crate::report::Effect;

/// A value with more cases than this is unknown.
const MOST_CASES: usize = 8;

#[derive(Clone, Default)]
pub struct Cases<'a> {
    pub all: Vec<Pair<Value<'a>>>,
    /// Whether it may be something else too.
    is_open: bool,
}

impl<'a> Site<'a> {
    /// The class of the same name in the other version.
    pub(super) fn counterpart(&'a self, class: Object<'a>, side: Side) -> Option<Object<'a>> {
        let (own, other) = (self.world(side), self.world(side.other()));
        let name = match own.defines(class) {
            true => own.shortest_name(class)?,
            false => own.package.defined_name(class),
        };
        let Kind::Class(found) = other.text(&name).kind else { return None };
        Some(found)
    }
}

impl<'a> Cases<'a> {
    /// What later operations work on, if that is not just these values. Where one side has lost
    /// track of an instance, or failed to make it, it is taken to be of the other side's class.
    pub fn of(site: &'a Site<'a>, values: &Pair<Value<'a>>) -> Option<Self> {
        let classes = values.as_ref().map(|it| match it.kind {
            Kind::Instance { class, .. } => vec![class],
            _ => it.classes.clone(),
        });
        let is_vague = |side: Side| {
            matches!(values[side].kind, Kind::Opaque | Kind::Unknown | Kind::Union { .. })
        };
        let side = match (classes.old.len(), classes.new.len()) {
            (1.., _) if is_vague(Side::New) || values.new.has_failed() => Side::Old,
            (1.., 1..) if is_vague(Side::Old) => Side::Old,
            (0, 1..) if is_vague(Side::Old) => Side::New,
            _ => return None,
        };
        let mut cases = Self {
            all: Vec::new(),
            is_open: matches!(values[side].kind, Kind::Union { is_closed: false }),
        };
        for &class in classes[side].iter().take(MOST_CASES) {
            let Some(other) = site.counterpart(class, side) else { continue };
            let instance = |it| Kind::Instance {
                class: if it == side { class } else { other },
                is_exact: false,
            };
            cases.all.push(Pair::from_fn(|it| instance(it).into()));
        }
        cases.is_open |= cases.all.len() < classes[side].len();
        (!cases.all.is_empty()).then_some(cases)
    }

    pub fn only(values: &Pair<Value<'a>>) -> Self {
        Self { all: vec![values.clone()], is_open: false }
    }

    /// Adds those of another value. What is unknown or was seen before adds no case.
    pub fn join(&mut self, other: Self) {
        self.is_open |= other.is_open;
        for case in other.all {
            let class = |it: &Pair<Value<'a>>| it.old.kind.instance_class().map(Object::id);
            if class(&case).is_some() && self.all.iter().any(|it| class(it) == class(&case)) {
                continue;
            }
            let is_known = matches!(case.old.kind, Kind::Instance { .. } | Kind::Method { .. });
            match is_known && self.all.len() < MOST_CASES {
                true => self.all.push(case),
                false => self.is_open = true,
            }
        }
    }

    /// An operation on each case that the old version has it for, with the cases of its result.
    pub fn evaluate(&self, step: Step<'_, 'a>, action: &'a Action) -> (Evaluation<'a>, Self) {
        let mut each =
            Vec::from_iter(self.all.iter().map(|case| step.evaluate(action, case.as_ref())));
        // A member that only one class declares is likelier to be meant than a `__getattr__`'s.
        if each.iter().any(|it| it.values.old.exists()) {
            each.retain(|it| {
                !it.values.old.has_failed() && !matches!(it.values.old.kind, Kind::Undecided(_))
            });
        }
        each.iter_mut().filter(|it| it.values.old.has_failed()).for_each(|it| it.verdicts.clear());
        let mut results = Self { all: Vec::new(), is_open: self.is_open };
        for Evaluation { values, .. } in &each {
            results.join(Self::of(step.site, values).unwrap_or_else(|| Self::only(values)));
        }
        let is_sure = !self.is_open && each.len() == 1;
        let verdicts = agreed(each.iter().map(|it| &it.verdicts[..]), self.is_open);
        let all_fail = !self.is_open && each.iter().all(|it| it.values.new.has_failed());
        let first = each.into_iter().next().unwrap_or_default();
        let values = if is_sure || all_fail { first.values } else { Pair::default() };
        (Evaluation { values, verdicts, used: first.used }, results)
    }
}

/// The verdicts of the first case, if each case has one as bad. A member that only some lose is a doubt.
fn agreed<'v>(cases: impl Iterator<Item = &'v [Verdict]> + Clone, is_open: bool) -> Vec<Verdict> {
    let worst = |case: &[Verdict]| case.iter().map(|it| it.effect).min();
    let breaks = |case: &&[Verdict]| worst(case) == Some(Effect::Breaks);
    let Some(first) = cases.clone().find(breaks).or(cases.clone().next()) else {
        return Vec::new();
    };
    let is_sure = !is_open && cases.clone().all(|it| breaks(&it));
    let is_shared = cases.clone().all(|it| !it.is_empty());
    let kept = first
        .iter()
        .filter(|it| is_shared || (it.effect == Effect::Breaks && it.parameter.is_none()))
        .cloned();
    kept.map(|it| Verdict {
        effect: if is_sure { it.effect } else { it.effect.max(Effect::MayBreak) },
        ..it
    })
    .collect()
}
