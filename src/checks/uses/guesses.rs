//! A member of a receiver of unknown type, judged by the evidence of what the receiver is.
//!
//! Each class of the old wheel that has the member, takes the call and has the receiver's other
//! attributes is a candidate. Only those with the best [`Tie`] to the user's file are heard.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::judge::{Site, Verdict};
use super::steps::Step;
use super::values::{Kind, Value};
use crate::package::{DefinitionId, Mro, Object, Resolution, enclosing};
use crate::pair::{Pair, Side};
use crate::python::interface::symbols::Definition;
use crate::python::name_words;
use crate::python::operations::{Action, Call};
use crate::python::stdlib::KnownClass;
use crate::report::{Effect, code};
use crate::text::is_among;

/// A receiver of unknown type is likelier to be one of these than one of the wheel's.
const COMMON_TYPES: &str = "OSError bytes collections.OrderedDict collections.deque
    datetime.datetime dict float int io.TextIOWrapper list logging.Logger pathlib.Path set str threading.Thread";

/// Their methods that give `None`, so that nobody uses the result.
const MUTATORS: &str = "add append clear discard extend insert remove reverse sort update";

/// A name that more classes than this define says nothing of its receiver.
const MOST_OWNERS: usize = 64;

/// A name of one word is seldom another library's too if it is this long.
const RARE_NAME: usize = 8;

/// One read of an attribute whose owner is unknown.
pub struct Question<'q, 'a> {
    pub read: &'a Action,
    pub name: &'a str,
    pub call: Option<(&'a Action, &'a Call)>,
    /// What the code calls the receiver.
    pub receiver: Option<&'a str>,
    /// The attributes that it reads of the same receiver.
    pub siblings: &'q BTreeSet<&'a str>,
    /// The class of the instance that the receiver was got from.
    pub origin: Option<Object<'a>>,
}

/// What connects a class with the receiver, the weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tie {
    None,
    /// A module that the file imports offers the class.
    Offered,
    /// The file has the class, or an instance.
    Seen,
    /// The receiver is named after the class, as `df` is after `DataFrame`.
    Named,
}

struct Candidate<'a> {
    class: Object<'a>,
    tie: Tie,
    /// The definition of the member, which several classes may inherit.
    member: Option<DefinitionId<'a>>,
    /// How many of the receiver's other attributes it has and built-in types lack.
    likeness: usize,
    verdict: Option<Verdict>,
}

/// What one file has to do with the old wheel's classes.
pub struct Guesser<'a> {
    site: &'a Site<'a>,
    imported: BTreeSet<&'a str>,
    seen: BTreeMap<DefinitionId<'a>, Object<'a>>,
    offered: OnceCell<BTreeMap<DefinitionId<'a>, Object<'a>>>,
    is_changed: RefCell<BTreeMap<&'a str, bool>>,
    /// Every question goes through the same classes.
    mros: RefCell<BTreeMap<DefinitionId<'a>, Option<Rc<Mro<'a>>>>>,
}

impl<'a> Guesser<'a> {
    pub fn new<'v>(
        site: &'a Site<'a>,
        imported: BTreeSet<&'a str>,
        values: impl Iterator<Item = &'v Pair<Value<'a>>>,
    ) -> Self
    where
        'a: 'v,
    {
        let classes = values
            .flat_map(|it| it.old.kind.class().into_iter().chain(it.old.classes.iter().copied()));
        let seen = classes
            .filter(|it| site.world(Side::Old).defines(*it))
            .map(|it| (it.id(), it))
            .collect();
        let (offered, is_changed, mros) = Default::default();
        Self { site, imported, seen, offered, is_changed, mros }
    }

    pub fn answer(&self, step: Step<'_, 'a>, question: &Question<'_, 'a>) -> Option<Verdict> {
        let name = question.name;
        if let Some(verdict) = self.lost_mark(name) {
            return Some(verdict);
        }
        if name.starts_with("__") || !self.is_changed(name) {
            return None;
        }
        self.weigh(question, self.candidates(step, question)?)
    }

    fn weigh(
        &self,
        question: &Question<'_, 'a>,
        mut candidates: Vec<Candidate<'a>>,
    ) -> Option<Verdict> {
        let keywords = question.call.map_or(&[][..], |it| &it.1.keywords);
        let is_rare =
            question.name.len() >= RARE_NAME || question.name.trim_matches('_').contains('_');
        let survives = candidates.iter().any(|it| it.verdict.is_none());
        let best = candidates.iter().map(|it| it.tie).max()?;
        // That a file has one class says little of a receiver, unless something else points there.
        let is_backed = best == Tie::Named
            || is_rare
            || !keywords.is_empty()
            || question.origin.is_some()
            || candidates.iter().any(|it| it.likeness > 0);
        candidates.retain(|it| it.tie == best || !is_backed);
        let count = |is_lost: bool| {
            let alike = candidates.iter().filter(|it| it.verdict.is_some() == is_lost);
            BTreeSet::from_iter(alike.map(|it| it.member)).len()
        };
        let (lost, kept) = (count(true), count(false));

        let is_origin =
            |it: &Candidate| question.origin.is_some_and(|origin| origin.id() == it.class.id());
        let size = |it: &Candidate| it.class.as_class().map_or(0, |class| class.members.len());
        let is_offered = |it: &Candidate| self.offered().contains_key(&it.class.id());
        let failing = candidates.into_iter().filter(|it| it.verdict.is_some());
        let first = failing
            .rev()
            .max_by_key(|it| (is_origin(it), it.likeness, is_offered(it), size(it)))?;
        let (tie, is_like) = (first.tie, is_origin(&first) || first.likeness >= 2);
        let verdict = first.verdict?;
        let lost_keyword = keywords.iter().any(|it| verdict.parameter.as_deref() == Some(&it.0));
        // Where only some classes changed, a plain read or a place in a call is too little to go on.
        let is_pointed = lost_keyword
            || (question.call.is_some() && (verdict.parameter.is_none() || tie == Tie::Named));
        if lost < kept + usize::from(!is_backed)
            || (!is_pointed && (kept > 0 || !is_backed))
            || (tie == Tie::None && !lost_keyword && !(is_rare && kept == 0))
            || (keywords.is_empty() && is_built_in(question))
        {
            return None;
        }
        let is_telling = lost_keyword || (is_rare && !survives && question.call.is_some());
        let is_strong = (is_like && tie >= Tie::Offered) || (is_telling && tie >= Tie::Seen);
        if verdict.effect == Effect::MayBreak || (is_strong && kept == 0) {
            return Some(verdict);
        }
        let message =
            format!("{}, and this may be a use of it.", verdict.message.trim_end_matches('.'));
        Some(Verdict { effect: Effect::MayBreak, message, ..verdict })
    }

    /// A private name that the old wheel put on other objects, and that the new one has nowhere.
    fn lost_mark(&self, name: &str) -> Option<Verdict> {
        let Pair { old, new } = self.site.packages;
        let is_lost = name.starts_with('_')
            && name.trim_matches('_').contains('_')
            && new.changed_owners_of(name).is_empty()
            && old.patches(name).iter().any(|it| it.owner.is_none())
            && new.patches(name).is_empty()
            && new.owners_of(name).is_empty();
        let message = format!("{} no longer sets {} on any object.", self.site.project, code(name));
        is_lost.then(|| Verdict::new(Effect::MayBreak, name, message))
    }

    /// Whether some class lost the member, or takes other arguments there. This parses nothing more.
    fn is_changed(&self, name: &'a str) -> bool {
        let form = |owner: Object<'a>| match &owner.member(name)?.symbol.definition {
            Definition::Function(it) => {
                let parameters =
                    it.parameters.iter().map(|it| (&*it.name, it.kind, it.is_required));
                Some((Vec::from_iter(parameters), it.body.refusals.len()))
            }
            _ => None,
        };
        *self.is_changed.borrow_mut().entry(name).or_insert_with(|| {
            let Pair { old, new } = self.site.packages.map(|it| it.changed_owners_of(name));
            let is_kept = |old: &Object<'a>| {
                new.iter().any(|new| new.name == old.name && form(*new) == form(*old))
            };
            old.len() <= MOST_OWNERS && !old.iter().all(is_kept)
        })
    }

    /// `None` if the receiver may as well be of one of the user's own classes.
    fn candidates(
        &self,
        step: Step<'_, 'a>,
        question: &Question<'_, 'a>,
    ) -> Option<Vec<Candidate<'a>>> {
        let old = self.site.world(Side::Old);
        let owners = old.package.owners_of(question.name);
        if question.origin.is_none() && owners.iter().any(|it| !old.defines(*it)) {
            return None;
        }
        let is_shown = |it: &Object| {
            old.defines(*it) && !it.name.starts_with('_') && !it.path.contains("/tests/")
        };
        let mut classes =
            BTreeMap::from_iter(owners.into_iter().filter(is_shown).map(|it| (it.id(), it)));
        classes.extend(self.offered().iter().chain(&self.seen));
        Some(
            classes
                .into_values()
                .filter_map(|class| self.candidate(step, question, class))
                .collect(),
        )
    }

    fn candidate(
        &self,
        step: Step<'_, 'a>,
        question: &Question<'_, 'a>,
        class: Object<'a>,
    ) -> Option<Candidate<'a>> {
        let Pair { old, new } = Pair::from_fn(|side| self.site.world(side));
        let mro_of = || Mro::of(old.package, class).map(Rc::new);
        let mro = self.mros.borrow_mut().entry(class.id()).or_insert_with(mro_of).clone()?;
        let has = |name: &str| mro.classes.iter().any(|it| it.0.members.contains_key(name));
        let lacks = |name: &&str| matches!(mro.other_member(name), Resolution::Missing);
        if !has(question.name) || question.siblings.iter().any(lacks) {
            return None;
        }
        // If the whole class is gone, the receiver is something else.
        let classes = Pair::new(class, self.site.counterpart(class, Side::Old)?);
        let owners = classes.map(|class| Value::from(Kind::Instance { class, is_exact: true }));
        let read = step.evaluate(question.read, owners.as_ref());
        let mut verdicts = read.verdicts;
        // A base may have given way to its subclasses, and a doubt on top of a guess is too little.
        verdicts.retain(|it| {
            it.effect == Effect::Breaks && !new.has_subclass_with(classes.new, question.name)
        });
        if let Some((action, call)) = question.call {
            let called = step.evaluate(action, read.values.as_ref());
            if called.values.old.has_failed() {
                return None;
            }
            let ignores_keywords = |side: Side| {
                let target =
                    self.site.world(side).target(&read.values[side], &step.arguments(call, side));
                target.is_some_and(|it| it.known_keywords.is_empty() && !call.keywords.is_empty())
            };
            // A method that takes anything is no better a guess for taking these keywords.
            if ignores_keywords(Side::Old)
                && (ignores_keywords(Side::New) || !read.values.new.exists())
            {
                return None;
            }
            verdicts.extend(called.verdicts.into_iter().filter(|it| it.effect <= Effect::MayBreak));
        }
        let tie = match self.seen.contains_key(&class.id()) {
            _ if question.receiver.is_some_and(|it| is_named_after(it, class.name)) => Tie::Named,
            true => Tie::Seen,
            false if self.offered().contains_key(&class.id()) => Tie::Offered,
            false => Tie::None,
        };
        let is_telling = |it: &&&str| {
            **it != question.name && has(it) && !common_types().any(|class| class.has(it))
        };
        Some(Candidate {
            class,
            tie,
            member: read.values.old.definition.map(Object::id),
            likeness: question.siblings.iter().filter(is_telling).count(),
            verdict: verdicts.into_iter().next(),
        })
    }

    fn offered(&self) -> &BTreeMap<DefinitionId<'a>, Object<'a>> {
        self.offered.get_or_init(|| {
            let old = self.site.world(Side::Old);
            let names = BTreeSet::from_iter(self.imported.iter().flat_map(|it| enclosing(it)));
            let mut classes = BTreeMap::new();
            for module in names.into_iter().filter_map(|it| old.package.module(it)) {
                for name in module
                    .bindings()
                    .map(|it| it.name)
                    .filter(|it| it.starts_with(char::is_uppercase))
                {
                    if let Resolution::Object(it) = old.package.find(module.name, name)
                        && it.as_class().is_some()
                    {
                        classes.insert(it.id(), it);
                    }
                }
            }
            classes
        })
    }
}

fn common_types() -> impl Iterator<Item = KnownClass> {
    COMMON_TYPES.split_whitespace().filter_map(KnownClass::named)
}

/// Whether a built-in type explains all that is done with the receiver.
fn is_built_in(question: &Question) -> bool {
    let uses_none =
        question.call.is_some_and(|it| it.1.is_result_used) && is_among(MUTATORS, question.name);
    !uses_none
        && common_types()
            .any(|it| it.has(question.name) && question.siblings.iter().all(|other| it.has(other)))
}

/// Whether the last word of a variable is the initials of a class, or how its name ends, cut short or not.
fn is_named_after(variable: &str, class: &str) -> bool {
    let (own, mut words) = (name_words(variable), name_words(class));
    let Some(last) =
        own.last().map(|it| it.trim_end_matches(char::is_numeric)).filter(|it| it.len() > 1)
    else {
        return false;
    };
    let initials = String::from_iter(words.iter().filter_map(|it| it.chars().next()));
    words.retain(|it| !is_among("base mixin", it));
    own.contains(&initials)
        || (0..words.len()).any(|at| {
            let ending = words[at..].concat();
            ending.starts_with(last) && ending.len() - last.len() < words[words.len() - 1].len()
        })
}
