//! Compares what two wheels declare, by meaning.
//!
//! Each wheel's [`Declarations`] come in, and the report's [`Metadata`] goes out. `fields` and
//! `dependencies` give each value a key that leaves out its spelling, and list the values whose key
//! only one side has. Extras and entry points are plain sets, and are compared here.

mod dependencies;
mod fields;

use std::collections::BTreeSet;

use crate::packaging::{Declarations, normalize_name};
use crate::pair::Pair;
use crate::report::{EntryPointChange, Extras, Metadata, Problem};

pub fn compare(
    declared: Pair<&Declarations>,
    tags: Pair<&[String]>,
    warnings: &mut Vec<Problem>,
) -> Metadata {
    Metadata {
        fields: fields::compare(declared.map(|declared| &declared.headers), tags),
        dependencies: dependencies::compare(declared, warnings),
        extras: extras(declared),
        entry_points: entry_points(declared),
    }
}

fn extras(declared: Pair<&Declarations>) -> Extras {
    let Pair { old, new } = declared.map(|declared| {
        declared.headers.all("Provides-Extra").map(normalize_name).collect::<BTreeSet<_>>()
    });
    Extras {
        added: new.difference(&old).cloned().collect(),
        removed: old.difference(&new).cloned().collect(),
    }
}

fn entry_points(declared: Pair<&Declarations>) -> Vec<EntryPointChange> {
    let targets = declared.map(|declared| &declared.entry_points);
    let keys: BTreeSet<_> = targets.old.keys().chain(targets.new.keys()).collect();
    let mut changes = Vec::new();
    for key in keys {
        let Pair { old, new } = targets.map(|targets| targets.get(key).cloned());
        if old != new {
            let (group, name) = key.clone();
            changes.push(EntryPointChange { group, name, old, new });
        }
    }
    changes
}
