//! Requirements, compared project by project within each extra.

use std::collections::{BTreeMap, BTreeSet};

use crate::limits;
use crate::packaging::{Declarations, Marker, specifiers_key};
use crate::pair::{Pair, Side};
use crate::report::{DependencyChange, DependencyStatus};

struct Need {
    demand: String,
    marker: Option<String>,
}

/// What a need's marker and its demand mean.
type Meaning = (String, String);
/// One project's needs within one extra.
type Needs = BTreeMap<Meaning, Need>;

pub fn compare(declared: Pair<&Declarations>) -> Vec<DependencyChange> {
    let mut projects: BTreeMap<(Option<String>, String), Pair<Needs>> = BTreeMap::new();
    for side in Side::BOTH {
        for requirement in declared[side].requirements() {
            let always = requirement.marker.given(None);
            let extras: BTreeSet<&str> =
                requirement.marker.extras().into_iter().take(limits::MARKER_EXTRAS).collect();
            for extra in [None].into_iter().chain(extras.into_iter().map(Some)) {
                let marker = requirement.marker.given(extra);
                if marker == Marker::NEVER || (extra.is_some() && marker == always) {
                    continue;
                }
                let key = (
                    marker.key(),
                    format!("{:?}{}", requirement.extras, specifiers_key(&requirement.constraint)),
                );
                let need = Need {
                    demand: requirement.demand(),
                    marker: (marker != Marker::ALWAYS).then(|| marker.text()),
                };
                projects.entry((extra.map(str::to_owned), requirement.name.clone())).or_default()
                    [side]
                    .insert(key, need);
            }
        }
    }

    let mut changes = Vec::new();
    for ((extra, name), needs) in &projects {
        for pair in differences(needs) {
            let (change, verb) = match (pair.old, pair.new) {
                (None, _) => (DependencyStatus::Added, "added"),
                (_, None) => (DependencyStatus::Removed, "removed"),
                _ => (DependencyStatus::Changed, "changed"),
            };
            let demands = pair.map(|need| Some(need?.demand.clone()));
            let markers = pair.map(|need| need?.marker.clone());
            changes.push(DependencyChange {
                id: format!(
                    "dependency-{verb}:{name}{}",
                    extra.as_ref().map(|extra| format!(":{extra}")).unwrap_or_default()
                ),
                change,
                name: name.clone(),
                extra: extra.clone(),
                old: demands.old,
                new: demands.new,
                old_marker: markers.old,
                new_marker: markers.new,
                is_newly_required: extra.is_none() && needs.old.is_empty(),
            });
        }
    }
    changes
}

/// Pairs what differs: needs with the same demand, then with the same marker, then the rest.
fn differences(needs: &Pair<Needs>) -> Vec<Pair<Option<&Need>>> {
    let mut left = Pair::from_fn(|side| {
        needs[side]
            .iter()
            .filter(|(key, _)| !needs[side.other()].contains_key(key))
            .collect::<Vec<_>>()
    });
    let mut pairs = Vec::new();
    let likenesses: [fn(&Meaning) -> &str; 3] =
        [|(_, demand)| demand, |(marker, _)| marker, |_| ""];
    for likeness in likenesses {
        let mut groups: BTreeMap<&str, Pair<Vec<_>>> = BTreeMap::new();
        for side in Side::BOTH {
            left[side]
                .drain(..)
                .for_each(|entry| groups.entry(likeness(entry.0)).or_default()[side].push(entry));
        }
        for mut group in groups.into_values() {
            while let (Some(&(_, old)), Some(&(_, new))) = (group.old.last(), group.new.last()) {
                pairs.push(Pair::new(Some(old), Some(new)));
                group.as_mut().map(Vec::pop);
            }
            Side::BOTH.into_iter().for_each(|side| left[side].append(&mut group[side]));
        }
    }
    pairs.extend(
        Side::BOTH
            .into_iter()
            .flat_map(|side| left[side].iter().map(move |(_, need)| Pair::only(side, *need))),
    );
    pairs
}
