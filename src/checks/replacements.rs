//! What to write in place of a lost name or parameter, where the API's changes tell.

use std::collections::HashMap;

use foldhash::HashSet;

use crate::package::{Affected, Package, enclosing};
use crate::pair::Pair;
use crate::python::name_words;
use crate::report::{Api, ApiChange, Effect, Use, code};

/// Whether the use may fail, and nothing says yet how to fix it.
pub fn is_wanted(used: &Use) -> bool {
    used.effect <= Effect::MayBreak && used.advice.is_none()
}

/// The names of modules that must be compared to advise on these uses, or `None` if all must.
pub fn names_to_compare<'a>(
    uses: &'a [Use],
    packages: Pair<&'a Package>,
    affected: &Affected<'a>,
) -> Option<HashSet<&'a str>> {
    let mut names = HashSet::default();
    for dotted in uses.iter().filter(|used| is_wanted(used)).map(Use::written_name) {
        let Some(module) = enclosing(dotted).find_map(|it| packages.old.module(it)) else {
            continue;
        };
        let mut inner = dotted[module.name.len()..].split('.').skip(1);
        let Some(name) = inner.next() else {
            // A module is found again by what it held.
            let inside = packages.old.modules_from(dotted);
            let inside = inside.take_while(|it| it.name.starts_with(dotted));
            names.extend(inside.flat_map(|it| affected.public_names(it)));
            continue;
        };
        let is_hidden = || {
            module.name.split('.').any(|part| part.starts_with('_'))
                || !packages.old.public_names(module.name).contains(name)
        };
        // Such a class is compared only on the way from some function that returns it.
        if inner.next().is_some() && is_hidden() {
            return None;
        }
        names.insert(name);
    }
    // A renamed object is among what its module gained.
    let mut gained = Vec::new();
    for sides in
        affected.modules.iter().filter_map(|name| packages.map(|it| it.module(name)).both())
    {
        let Pair { old, new } = sides.map(|it| it.public_names_among(Some(&names)));
        if !old.is_subset(&new) {
            gained.extend(&affected.public_names(sides.new) - &affected.public_names(sides.old));
        }
    }
    names.extend(gained);
    Some(names)
}

/// Gives advice to each use that lacks it, if what it names was renamed or moved.
pub fn add(uses: &mut [Use], api: &Api) {
    let mut renames = HashMap::new();
    for change in api.changes.iter().filter(|change| change.renamed_to.is_some()) {
        for name in change.affected_names() {
            renames.insert((name, change.parameter.as_deref()), change);
        }
    }
    for used in uses.iter_mut().filter(|used| is_wanted(used)) {
        let rename = renames.get(&(used.written_name(), used.parameter.as_deref()));
        used.advice = rename.and_then(|change| advice(change));
    }
}

fn advice(rename: &ApiChange) -> Option<String> {
    let new = rename.renamed_to.as_ref()?;
    let Some(old) = &rename.parameter else { return Some(format!("Use {} instead.", code(new))) };
    // Another parameter in the same place is often a new option, and no new name.
    let letters = |name: &str| name.replace('_', "");
    let is_alike = name_words(old).iter().any(|word| word.len() > 2 && letters(new).contains(word))
        || letters(old).contains(&letters(new));
    Some(match is_alike {
        true => format!("Pass {} instead.", code(new)),
        false => format!("{} now stands in its place.", code(new)),
    })
}
