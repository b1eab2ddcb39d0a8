//! Compares an object that both wheels have, and its members if it is a class.

use std::collections::BTreeSet;

use super::Walker;
use crate::checks::api::changes::{Names, Place, Sighting, What};
use crate::checks::api::locations::{self, Locator};
use crate::checks::api::rules::{self, Calling, Difference, ObjectKind, Subject, existence};
use crate::limits;
use crate::package::{Callable, ClassMember, Mro, Object, Resolution};
use crate::pair::{Pair, Side};
use crate::python::interface::symbols::Limit;

/// How a pair of objects is reached.
#[derive(Clone, Copy)]
enum Access<'m, 'a> {
    /// By a module's name, or as a class inside another. A class comes with its bases if affordable.
    Direct(Option<&'m Pair<Mro<'a>>>),
    Member {
        of: &'m Pair<Mro<'a>>,
        is_new_override: bool,
    },
}

impl<'a> Walker<'a> {
    /// For a class in a family, `left` has the inherited members that the family did not compare.
    pub(super) fn compare(
        &mut self,
        objects: Pair<Object<'a>>,
        names: &Names<'a>,
        left: Option<&BTreeSet<&'a str>>,
    ) {
        let mros = Pair::from_fn(|side| Mro::of(self.packages[side], objects[side])).both();
        let with_inherited = Pair::from_fn(|side| {
            mros.as_ref()
                .is_some_and(|mros| self.can_afford_inherited(&mros[side], objects[side].path))
        });
        // The rules for a whole class read all that it inherits.
        let affordable = mros.as_ref().filter(|_| with_inherited.old && with_inherited.new);
        let sightings = self.apply_rules(
            names.last_part(),
            objects,
            objects.new.path,
            Access::Direct(affordable),
            names,
        );
        self.seen.sightings.extend(sightings);
        let Some(mros) = mros else { return };

        let constructors = Pair::from_fn(|side| mros[side].constructor(with_inherited[side]));
        if let Some(Pair { old: (old, old_owner), new: (new, owner) }) = constructors.both() {
            let objects = Pair::new(
                Object { symbol: &old, ..old_owner.object },
                Object { symbol: &new, ..owner.object },
            );
            let names = names.member("__init__", owner.is_inherited);
            let access = Access::Member { of: &mros, is_new_override: false };
            let sightings =
                self.apply_rules("__init__", objects, owner.object.path, access, &names);
            self.seen.sightings.extend(sightings);
        }
        for side in Side::BOTH {
            if mros[side].is_cut_short {
                self.add_limit(Limit::ReferenceSteps, objects[side].path);
            }
            let is_whole = with_inherited[side] && left.is_none();
            let mut members = mros[side].public_members(..if is_whole { usize::MAX } else { 1 });
            if let Some(left) = left {
                // The family passes over a member that either side's class overrides.
                let own = objects.into_iter().flat_map(Object::members).map(|member| member.name);
                for name in own.chain(left.iter().copied()) {
                    if !members.contains_key(name) {
                        members.extend(mros[side].public_member(name).map(|it| (name, it)));
                    }
                }
            }
            self.compare_members(side, &mros, members.into_values(), names);
        }
    }

    /// Every subclass has all of its base's members, so their count can be the square of the source.
    pub(super) fn can_afford_inherited(&mut self, mro: &Mro, path: &'a str) -> bool {
        self.inherited_members += mro.inherited_count();
        let is_affordable = self.inherited_members <= limits::INHERITED_MEMBERS;
        if !is_affordable {
            self.add_limit(Limit::InheritedMembers, path);
        }
        is_affordable
    }

    /// `members` are those of one side. Of the new side, only what was added is left to find.
    pub(super) fn compare_members(
        &mut self,
        side: Side,
        mros: &Pair<Mro<'a>>,
        members: impl Iterator<Item = ClassMember<'a>>,
        class_names: &Names<'a>,
    ) {
        for member in members {
            let name = member.object.name;
            let names = class_names.member(name, member.is_inherited);
            let other = mros[side.other()].public_member(name);
            let may_be_unbound =
                side == Side::Old && other.is_none_or(|it| it.class.traits.unbound.contains(name));
            let lost_its_value =
                may_be_unbound && mros.new.only_declares(name) && mros.old.binds(name);
            let other = other.filter(|_| !lost_its_value);
            let Some(other) = other else {
                let other = if lost_its_value {
                    Resolution::Missing
                } else if side == Side::New
                    && mros.new.is_tuple_field(name)
                    && mros.old.has_computed_base()
                {
                    // The old fields were computed, and are most likely the same.
                    continue;
                } else {
                    mros[side.other()].other_member(name)
                };
                let kind = ObjectKind::of(member.object.symbol);
                // An inherited member also comes and goes with the bases of its class.
                let leads = || {
                    vec![
                        locations::definition(side, member.object),
                        locations::definition(Side::New, mros.new.object()),
                    ]
                };
                let place = Place::of_member(member.object, name);
                if side == Side::Old
                    && matches!(other, Resolution::Missing)
                    && mros.old.only_declares(name)
                {
                    self.add(existence::undeclared(), side, place, names, leads());
                } else {
                    self.one_sided(side, &other, kind, place, names, leads);
                }
                continue;
            };
            if may_be_unbound
                && mros.old.has_class_variable(name)
                && mros.new.only_instances_have(name)
            {
                let leads = vec![
                    locations::definition(Side::Old, member.object),
                    locations::definition(Side::New, other.object),
                ];
                let place = Place::of_member(member.object, name);
                self.add(existence::left_to_instances(), side, place, names, leads);
                continue;
            }
            if side == Side::New {
                continue;
            }
            let objects = Pair::new(member.object, other.object);
            if !member.is_inherited {
                self.note_returned(objects);
            }
            // An inherited class can derive from its own outer class, without end.
            if member.object.as_class().is_some() && !member.is_inherited && !other.is_inherited {
                self.compare(objects, &names, None);
            } else {
                let sightings = self.member_changes(Pair::new(member, other), mros, &names);
                self.seen.sightings.extend(sightings);
            }
        }
    }

    pub(super) fn member_changes(
        &mut self,
        members: Pair<ClassMember<'a>>,
        mros: &Pair<Mro<'a>>,
        names: &Names<'a>,
    ) -> Vec<Sighting<'a>> {
        let objects = members.map(|member| member.object);
        if self.affected.spares(objects) {
            return Vec::new();
        }
        let is_new_override = members.old.is_inherited && !members.new.is_inherited;
        let access = Access::Member { of: mros, is_new_override };
        self.apply_rules(objects.old.name, objects, objects.new.path, access, names)
    }

    /// `path` is that of the new object.
    fn apply_rules(
        &mut self,
        name: &str,
        objects: Pair<Object>,
        path: &'a str,
        access: Access,
        names: &Names<'a>,
    ) -> Vec<Sighting<'a>> {
        let (mros, classes, is_new_override) = match access {
            Access::Direct(mros) => (mros, None, false),
            Access::Member { of, is_new_override } => (None, Some(of), is_new_override),
        };
        let marked = Pair::from_fn(|side| self.packages[side].with_deprecations(objects[side]));
        let objects =
            Pair::from_fn(|side| Object { symbol: &marked[side].symbol, ..objects[side] });
        let callables = Pair::from_fn(|side| {
            Callable::of(self.packages[side], objects[side], classes.map(|both| &both[side]))
        });
        if marked.old.is_cut_short
            || marked.new.is_cut_short
            || callables.into_iter().flatten().any(Callable::forwards_too_far)
        {
            self.add_limit(Limit::CallsFollowed, path);
        }
        let calling = Calling::new(callables.both(), is_new_override);
        let symbols = objects.map(|object| object.symbol);
        let subject = Subject::new(name, symbols, mros, &self.types, self.versions, &calling);
        let place = Place { path, line: symbols.new.line, name: "", is_method: calling.is_member };
        let mut sides = None;
        let sighting = |difference: Difference| {
            let Pair { old, new } = sides
                .get_or_insert_with(|| Pair::from_fn(|side| Locator::new(side, objects[side])));
            let whole = new.whole(&difference);
            let source = (whole.path != path).then(|| (whole.path.clone(), whole.line));
            let leads = [
                new.part(&difference),
                old.part(&difference),
                Some(whole),
                Some(old.whole(&difference)),
            ];
            let what = What::Change(Side::New, Difference { source, ..difference });
            Sighting {
                what,
                place,
                names: names.clone(),
                leads: leads.into_iter().flatten().collect(),
            }
        };
        rules::apply(&subject).map(sighting).collect()
    }
}
