//! Whether code that makes names at run time is a reason to doubt that one is gone.
//!
//! Such code that both versions have, and that has no way to know the name, is none.

use super::judge::Site;
use super::values::{Failure, Kind, Value};
use crate::package::{Mro, split_last};
use crate::pair::{Pair, Side};

const PATCH: &str = "code that sets it from outside";

impl<'a> Site<'a> {
    pub(super) fn attribute(&'a self, owners: Pair<&Value<'a>>, name: &str) -> Pair<Value<'a>> {
        let mut values = Pair::from_fn(|side| self.world(side).attribute(owners[side], name));
        match owners.map(|it| it.kind.class()).both() {
            Some(_) if !values.old.exists() || !is_missing(&values.new) => {}
            Some(classes) => {
                let mros = Pair::from_fn(|side| Mro::of(self.packages[side], classes[side]));
                mros.both()
                    .into_iter()
                    .for_each(|mros| settle_member(self, &mut values.new, &mros, name));
            }
            None => settle_global(self, &mut values, Failure::Attribute),
        }
        values
    }
}

fn is_missing(value: &Value) -> bool {
    matches!(value.kind, Kind::Undecided(_) | Kind::Failed(Failure::Attribute | Failure::Import))
}

/// `failure` is what comes of the name's absence from its module.
pub fn settle_global(site: &Site, values: &mut Pair<Value>, failure: Failure) {
    let (module, name) = split_last(&values.new.name);
    let modules = site.packages.map(|package| package.module(module)).both();
    let Some(Pair { old, new }) = modules.filter(|_| is_missing(&values.new)) else { return };
    // What the old code could make, and the user's code names, was there.
    if matches!(values.old.kind, Kind::Undecided(_))
        && old.is_only_dynamic()
        && old.may_supply(name)
    {
        values.old.kind = Kind::Opaque;
    }
    if !values.old.exists() {
        return;
    }
    if site.packages.new.patches_module(module, name, &site.module.dotted) {
        values.new.kind = Kind::Undecided(PATCH);
        return;
    }
    if values.new.has_failed() || !new.is_only_dynamic() {
        return;
    }
    if new.opacity().is_some() && new.has_class_with(name) {
        // The members of an enum are copied into its module.
        values.new.kind = Kind::Opaque;
    } else if (old.opacity().is_some() || old.has_getattr()) && !new.may_supply(name) {
        values.new.kind = Kind::Failed(failure);
    }
}

fn settle_member<'a>(site: &'a Site<'a>, new: &mut Value<'a>, mros: &Pair<Mro<'a>>, name: &str) {
    let supplies = |side: Side| site.packages[side].getattr_may_supply(&mros[side], name);
    if !mros.new.has_unknown_base
        && supplies(Side::Old).is_some()
        && supplies(Side::New) == Some(false)
    {
        new.kind = Kind::Failed(Failure::Attribute);
    }
    if new.has_failed() && site.packages.new.patches_class(&mros.new, name) {
        new.kind = Kind::Undecided(PATCH);
    }
}
