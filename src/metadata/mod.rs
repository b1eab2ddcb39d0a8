//! Compares what two wheels declare, by meaning.

mod dependencies;
mod fields;

use std::collections::BTreeSet;

use crate::packaging::{Declarations, normalize_name};
use crate::pair::Pair;
use crate::report::{EntryPointChange, Extras, Metadata};

pub fn compare(declared: Pair<&Declarations>, tags: Pair<&[String]>) -> Metadata {
    let extras = declared.map(|declared| {
        declared.headers.all("Provides-Extra").map(normalize_name).collect::<BTreeSet<_>>()
    });
    let entry_points = declared.map(|declared| &declared.entry_points);
    let entry_point = |key: &(String, String)| {
        let Pair { old, new } = entry_points.map(|targets| targets.get(key).cloned());
        (old != new).then(|| EntryPointChange {
            group: key.0.clone(),
            name: key.1.clone(),
            old,
            new,
        })
    };
    Metadata {
        fields: fields::compare(declared.map(|declared| &declared.headers), tags),
        dependencies: dependencies::compare(declared),
        extras: Extras {
            added: extras.new.difference(&extras.old).cloned().collect(),
            removed: extras.old.difference(&extras.new).cloned().collect(),
        },
        entry_points: entry_points
            .into_iter()
            .flat_map(|targets| targets.keys())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .filter_map(entry_point)
            .collect(),
    }
}
