//! Classes that have the same ancestors, so that what they inherit is compared once for all.
//!
//! Otherwise a base with a thousand methods and a thousand subclasses takes a million comparisons.

use std::collections::BTreeSet;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Shared, Walker};
use crate::checks::api::changes::{Names, PublicName, Sighting};
use crate::checks::api::private::Private;
use crate::limits;
use crate::package::{ClassMember, DefinitionId, Mro, Object, Package};
use crate::pair::{Pair, Side};
use crate::python::interface::symbols::Definition;
use crate::report::{Problem, code};

/// How the objects that both sides have are to be compared.
#[derive(Default)]
pub struct Plan {
    /// For each object, how many inherited members those before it have, and its family.
    pub objects: Vec<(usize, Option<usize>)>,
    /// The places of each family's classes among the objects.
    pub families: Vec<Vec<usize>>,
    pub inherited_members: usize,
}

impl Plan {
    pub fn of(packages: Pair<&Package>, shared: &[Shared]) -> Self {
        let ancestries: Vec<_> = shared
            .par_iter()
            .map(|(objects, _)| Pair::from_fn(|side| ancestry(packages[side], objects[side])))
            .collect();
        let mut plan = Self::default();
        let mut places = HashMap::default();
        for (at, Pair { old, new }) in ancestries.into_iter().enumerate() {
            let earlier = plan.inherited_members;
            plan.inherited_members += old.1 + new.1;
            let mut family = None;
            if !old.0.is_empty()
                && !new.0.is_empty()
                && plan.inherited_members <= limits::INHERITED_MEMBERS
            {
                let place = *places.entry((old.0, new.0)).or_insert(plan.families.len());
                plan.families.resize(places.len(), Vec::new());
                plan.families[place].push(at);
                family = Some(place);
            }
            plan.objects.push((earlier, family));
        }
        plan
    }
}

/// A class's ancestors, and how many members it and the classes inside it inherit.
fn ancestry<'a>(package: &'a Package, class: Object<'a>) -> (Vec<DefinitionId<'a>>, usize) {
    let Some(mro) = Mro::of(package, class) else { return (Vec::new(), 0) };
    let nested = class.members().filter(|member| member.as_class().is_some());
    let count: usize = nested.map(|nested| ancestry(package, nested).1).sum();
    (mro.classes[1..].iter().map(|(_, it)| it.id()).collect(), count + mro.inherited_count())
}

impl<'a> Walker<'a> {
    /// Compares the inherited members that are alike in every class of a family. Gives the names of
    /// the others, which each class compares for itself.
    pub(super) fn compare_family(
        &mut self,
        family: &[&Shared<'a>],
        private: Private,
    ) -> BTreeSet<&'a str> {
        let mut left = BTreeSet::new();
        let mros = Pair::from_fn(|side| Mro::of(self.packages[side], family[0].0[side])).both();
        let Some(mros) = mros else { return left };
        let mut members = mros.as_ref().map(|mro| mro.public_members(1..));
        let mut changed = Vec::new();
        for (name, old) in members.old {
            match members.new.remove(name) {
                Some(new) if !depends_on_subclass(&mros.old, Pair::new(old, new)) => {
                    let sightings =
                        self.member_changes(Pair::new(old, new), &mros, &Names::default());
                    changed.extend(sightings.into_iter().map(|sighting| (name, sighting)));
                }
                _ => _ = left.insert(name),
            }
        }
        left.extend(members.new.into_keys());
        if !changed.is_empty() {
            self.name_inherited(changed, family, private);
        }
        left
    }

    /// Lists each change under the classes that don't override the member, the shortest names first.
    fn name_inherited(
        &mut self,
        changed: Vec<(&str, Sighting<'a>)>,
        family: &[&Shared<'a>],
        private: Private,
    ) {
        let mut classes: Vec<(&PublicName, Pair<Object>)> = Vec::new();
        for (objects, names) in family {
            classes.extend(names.owners().iter().map(|name| (name, *objects)));
        }
        classes.sort_by_key(|&(name, _)| name);
        let share = (limits::SUBCLASS_NAMES / changed.len()).max(1);
        let mut first_cut_short = None;
        for (member, sighting) in changed {
            let inherits = |class: &Pair<Object>| {
                Side::BOTH.iter().all(|&it| class[it].member(member).is_none())
            };
            let names = classes.iter().filter(|(_, class)| inherits(class));
            let names = names.map(|(name, _)| name.member(member, true));
            // A private name must not use up the room, or its change would be dropped.
            let mut names =
                names.filter(|name| classes.len() <= share || !private.covers(&name.text));
            let listed: Vec<_> = names.by_ref().take(share).collect();
            if names.next().is_some() {
                first_cut_short.get_or_insert(sighting.place.path);
            }
            if !listed.is_empty() {
                self.seen.sightings.push(Sighting { names: listed.into(), ..sighting });
            }
        }
        if let Some(path) = first_cut_short {
            let message = format!(
                "Changes in {} are listed under only some of the subclasses that inherit them: they are past the limit of {} names (SUBCLASS_NAMES)",
                code(path),
                limits::SUBCLASS_NAMES
            );
            self.seen.problems.push(Problem::new("limit-reached", message).at(path));
        }
    }
}

/// Whether it calls what a subclass may override, or lost a value that a subclass may give it.
fn depends_on_subclass(old: &Mro, members: Pair<ClassMember>) -> bool {
    let name = members.old.object.name;
    let had_value = || {
        let mut bases = old.classes[1..].iter();
        bases.any(|(it, _)| it.members.contains_key(name) && !it.traits.unbound.contains(name))
    };
    let follows_calls = |member: ClassMember| {
        matches!(&member.object.symbol.definition, Definition::Function(it)
            if it.body.forward.is_some() || it.body.yields || it.is_async)
    };
    members.into_iter().any(follows_calls)
        || (members.new.class.traits.unbound.contains(name) && had_value())
}
