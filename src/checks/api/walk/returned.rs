//! The classes that users get from a public function, whether or not their names are public.

use super::{Walker, is_public};
use crate::checks::api::changes::Names;
use crate::package::{Mro, Object};
use crate::pair::{Pair, Side};
use crate::python::interface::symbols::{Definition, Reference};

impl<'a> Walker<'a> {
    /// Notes each class that both versions of a function return, under its name in the old one.
    pub(super) fn note_returned(&mut self, functions: Pair<Object<'a>>) {
        let returned = functions.map(|object| match &object.symbol.definition {
            Definition::Function(function) => &function.returned[..],
            _ => &[],
        });
        for name in returned.old {
            let is_namesake = |other: &&Reference| other.last_name() == name.last_name();
            let mut namesakes = returned.new.iter().filter(is_namesake);
            if !self.affected.reaches(name)
                && (returned.new.contains(name) || is_public(&name.dotted()))
            {
                continue;
            }
            if let Some(old) = self.packages.old.class_at(name)
                && let Some(new) = namesakes.find_map(|it| self.packages.new.class_at(it))
            {
                self.seen.returned.push((name, Pair::new(old, new)));
            }
        }
    }

    /// If its name is private, only its members matter.
    pub(super) fn compare_returned(&mut self, name: &str, classes: Pair<Object<'a>>) {
        let names = Names::one(name);
        if is_public(name) {
            return self.compare(classes, &names, None);
        }
        if let Some(mros) = Pair::from_fn(|side| Mro::of(self.packages[side], classes[side])).both()
        {
            let inherited = self.can_afford_inherited(&mros.old, classes.old.path);
            let members = mros.old.public_members(..if inherited { usize::MAX } else { 1 });
            self.compare_members(Side::Old, &mros, members.into_values(), &names);
        }
    }
}
