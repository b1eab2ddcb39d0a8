//! Compares an object that both wheels have, and its members if it is a class.

use super::Walker;
use super::returned::returned_classes;
use crate::checks::api::changes::{Place, PublicName};
use crate::checks::api::locations::{self, Locator};
use crate::checks::api::rules::{self, Calling, Difference, ObjectKind, Subject, existence};
use crate::limits;
use crate::package::{Callable, Mro, Object, Resolution};
use crate::pair::{Pair, Side};
use crate::python::interface::symbols::{Definition, Limit};

impl<'a> Walker<'a> {
    /// Users get such a class from a function. If its name is private, only its members matter.
    pub(super) fn compare_returned(&mut self, name: &str, classes: Pair<Object<'a>>) {
        let names = [PublicName::own(name)];
        if !name.split('.').any(|part| part.starts_with('_')) {
            return self.compare(classes, &names);
        }
        let mros = Pair::from_fn(|side| Mro::of(self.packages[side], classes[side]));
        if let Some(mros) = mros.both() {
            let with_inherited = self.can_afford_inherited(&mros.old, classes.old.path);
            self.compare_members(Side::Old, &mros, with_inherited, &names);
        }
    }

    pub(super) fn compare(&mut self, objects: Pair<Object<'a>>, names: &[PublicName]) {
        let Some(name) = names.first().map(PublicName::last_part) else { return };
        let mros = Pair::from_fn(|side| Mro::of(self.packages[side], objects[side])).both();
        let with_inherited = Pair::from_fn(|side| {
            mros.as_ref()
                .is_some_and(|mros| self.can_afford_inherited(&mros[side], objects[side].path))
        });
        // The rules for a whole class read all that it inherits.
        let affordable = mros.as_ref().filter(|_| with_inherited.old && with_inherited.new);
        let calling = self.calling(objects, objects.new.path, None, false);
        self.apply_rules(
            name,
            objects,
            (objects.new.path, &calling),
            affordable,
            names.iter().cloned(),
        );
        let Some(mros) = mros else { return };

        let constructors = Pair::from_fn(|side| mros[side].constructor(with_inherited[side]));
        if let Some(Pair { old: (old, old_owner), new: (new, owner) }) = constructors.both() {
            let names = member_names(names, "__init__", owner.is_inherited);
            let objects = Pair::new(
                Object { symbol: &old, ..old_owner.object },
                Object { symbol: &new, ..owner.object },
            );
            let calling = self.calling(objects, owner.object.path, Some(&mros), false);
            self.apply_rules("__init__", objects, (owner.object.path, &calling), None, names);
        }
        for side in Side::BOTH {
            if mros[side].is_cut_short {
                self.changes.add_limit(Limit::ReferenceSteps, objects[side].path);
            }
            self.compare_members(side, &mros, with_inherited[side], names);
        }
    }

    /// Every subclass has all of its base's members, so their count can be the square of the source.
    fn can_afford_inherited(&mut self, mro: &Mro, path: &'a str) -> bool {
        self.inherited_members += mro.inherited_count();
        if self.inherited_members > limits::INHERITED_MEMBERS {
            self.changes.add_limit(Limit::InheritedMembers, path);
            return false;
        }
        if !self.changes.has_room_for_aliases() {
            self.changes.add_limit(Limit::ChangeAliases, path);
            return false;
        }
        true
    }

    fn compare_members(
        &mut self,
        side: Side,
        mros: &Pair<Mro<'a>>,
        with_inherited: bool,
        class_names: &[PublicName],
    ) {
        let members = match side {
            // A member of a class that both sides share, bases and all, can only be its own match.
            // What is left to do is to follow the class's own methods to what they return.
            Side::Old => {
                mros.old.public_members(with_inherited && !mros.old.has_same_classes(&mros.new))
            }
            // Only additions are left, and a class that both sides share has none.
            Side::New => mros.new.public_members_of(|depth, class| {
                (with_inherited || depth == 0) && !mros.old.includes(class)
            }),
        };
        for (name, member) in members {
            if self.is_trial && !self.changes.is_empty() {
                return;
            }
            let names = member_names(class_names, name, member.is_inherited);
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
                    self.changes.add(existence::undeclared(), side, place, names, leads());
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
                self.changes.add(existence::left_to_instances(), side, place, names, leads);
                continue;
            }
            if side == Side::Old && !member.is_inherited {
                let methods = Pair::new(member.object, other.object);
                self.returned.extend(returned_classes(self.packages, methods));
            }
            // A pair is compared once, and both sides share the symbols of an unchanged file.
            if side == Side::New || std::ptr::eq(member.object.symbol, other.object.symbol) {
                continue;
            }
            let objects = Pair::new(member.object, other.object);
            let is_class = matches!(member.object.symbol.definition, Definition::Class(_));
            // An inherited class can derive from its own outer class, without end.
            if is_class && !member.is_inherited && !other.is_inherited {
                self.compare(objects, &names.collect::<Vec<_>>());
            } else {
                let is_new_override = member.is_inherited && !other.is_inherited;
                let calling = self.calling(objects, objects.new.path, Some(mros), is_new_override);
                // Every subclass meets the same pair, which can only differ in how it is called.
                let is_repeatable =
                    member.is_inherited && other.is_inherited && calling.effective.is_none();
                let key = objects.map(|object| std::ptr::from_ref(object.symbol).addr());
                if is_repeatable && self.unchanged_members.get(&key) == Some(&calling.outcomes) {
                    continue;
                }
                let has_changed =
                    self.apply_rules(name, objects, (objects.new.path, &calling), None, names);
                if is_repeatable && !has_changed {
                    self.unchanged_members.insert(key, calling.outcomes);
                }
            }
        }
    }

    fn calling(
        &mut self,
        objects: Pair<Object>,
        path: &'a str,
        classes: Option<&Pair<Mro>>,
        is_new_override: bool,
    ) -> Calling {
        let callables = Pair::from_fn(|side| {
            Callable::of(self.packages[side], objects[side], classes.map(|both| &both[side]))
        });
        if callables.into_iter().flatten().any(Callable::forwards_too_far) {
            self.changes.add_limit(Limit::CallsFollowed, path);
        }
        Calling::new(callables.both(), is_new_override)
    }

    /// Says whether any rule found a change.
    fn apply_rules(
        &mut self,
        name: &str,
        objects: Pair<Object>,
        (path, calling): (&'a str, &Calling),
        mros: Option<&Pair<Mro>>,
        names: impl Iterator<Item = PublicName> + Clone,
    ) -> bool {
        let symbols = objects.map(|object| object.symbol);
        let subject = Subject::new(name, symbols, mros, &self.types, self.versions, calling);
        let place = Place { path, line: symbols.new.line, name: "", is_method: calling.is_member };
        let mut sides = None;
        for difference in rules::apply(&subject) {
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
            let leads = leads.into_iter().flatten().collect();
            self.changes.add(
                Difference { source, ..difference },
                Side::New,
                place,
                names.clone(),
                leads,
            );
        }
        sides.is_some()
    }
}

/// The names of a member under each name of its class. Most are never needed, so they are lazy.
fn member_names(
    class_names: &[PublicName],
    member: &str,
    is_inherited: bool,
) -> impl Iterator<Item = PublicName> + Clone {
    class_names.iter().map(move |name| name.member(member, is_inherited))
}
