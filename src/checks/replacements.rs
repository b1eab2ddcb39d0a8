//! What to write in place of a lost name or parameter, where the API's changes tell.

use std::collections::HashMap;

use crate::python::name_words;
use crate::report::{Api, ApiChange, Effect, Use, code};

/// Whether the use may fail, and nothing says yet how to fix it.
pub fn is_wanted(used: &Use) -> bool {
    used.effect <= Effect::MayBreak && used.advice.is_none()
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
