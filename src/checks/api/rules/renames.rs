//! Which removed parameters only changed their names.

use std::collections::BTreeMap;

use super::subject::differing;
use crate::pair::Pair;
use crate::python::interface::symbols::{Function, Parameter, ParameterKind};

/// The new name for each old one. `places` has each parameter's place on the sides that have it.
pub fn find<'a>(
    functions: Pair<&'a Function>,
    places: &[Pair<Option<usize>>],
) -> BTreeMap<&'a str, &'a str> {
    let Pair { old, new } = functions.map(|function| &function.parameters);
    let mut is_added = vec![false; new.len()];
    for at in places.iter().filter(|place| place.old.is_none()).filter_map(|place| place.new) {
        is_added[at] = true;
    }
    let mut renames = BTreeMap::new();
    // A new name stands where the old one did: just after the same parameter.
    let mut next = 0;
    for place in places {
        match (place.old, place.new) {
            (Some(_), Some(kept)) => next = kept + 1,
            (Some(at), None)
                if is_added.get(next) == Some(&true) && is_alike(&old[at], &new[next]) =>
            {
                renames.insert(&*old[at].name, &*new[next].name);
                is_added[next] = false;
                next += 1;
            }
            _ => {}
        }
    }
    renames
}

fn is_alike(old: &Parameter, new: &Parameter) -> bool {
    let both = Pair::new(old, new);
    let shares_word =
        old.name.split('_').take(8).any(|word| new.name.split('_').any(|other| other == word));
    // The order of keywords means little, so they need more in common.
    let is_related = old.kind != ParameterKind::KeywordOnly
        || shares_word
        || (old.annotation.is_some() && new.annotation.is_some());
    let became_keyword =
        (old.kind, new.kind) == (ParameterKind::Either, ParameterKind::KeywordOnly);
    is_related
        && (old.kind.is_positional() == new.kind.is_positional() || (became_keyword && shares_word))
        && old.is_required == new.is_required
        && !old.kind.is_variadic()
        && !both.into_iter().any(|parameter| parameter.name.starts_with('_'))
        && differing(both.map(|parameter| &parameter.default)).is_none()
        // Calls by position give a required one the same argument, whatever its new type.
&& (shares_word || (old.is_required && old.kind.is_positional()) || differing(both.map(|parameter| &parameter.annotation)).is_none())
}
