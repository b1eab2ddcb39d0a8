//! Compares what two wheels declare, by meaning.
//!
//! Each wheel's [`Declarations`] come in, and the report's [`Metadata`] goes out. `fields` and
//! `dependencies` give each value a key that leaves out its spelling, and list the values whose key
//! only one side has. Extras and entry points are plain sets, and are compared here.
//! `restated` and `conditions` mark the changes that come to the same, which prose passes over.

pub mod changelog;
mod conditions;
mod dependencies;
mod fields;
mod restated;

use std::collections::{BTreeMap, BTreeSet};

use crate::packaging::{Declarations, normalize_name};
use crate::pair::Pair;
use crate::report::{EntryPointChange, Extras, Metadata, Problem};

pub fn compare(
    declared: Pair<&Declarations>,
    tags: Pair<&[String]>,
    warnings: &mut Vec<Problem>,
) -> Metadata {
    Metadata {
        fields: fields::compare(declared, tags),
        dependencies: dependencies::compare(declared, warnings),
        extras: extras(declared),
        entry_points: entry_points(declared),
        changelog: None,
        requires_python: declared
            .map(|declared| declared.headers.first("Requires-Python").map(str::to_owned)),
    }
}

fn extras(declared: Pair<&Declarations>) -> Extras {
    let listed = declared.map(|declared| {
        let extras = declared.headers.with_lines("Provides-Extra");
        extras.map(|(name, line)| (normalize_name(name), line)).collect::<BTreeMap<_, _>>()
    });
    let Pair { old: (removed, old_lines), new: (added, new_lines) } = Pair::from_fn(|side| {
        let own = listed[side].iter().filter(|(name, _)| !listed[side.other()].contains_key(*name));
        own.map(|(name, line)| (name.clone(), *line)).unzip()
    });
    Extras { added, removed, lines: Pair::new(old_lines, new_lines) }
}

fn entry_points(declared: Pair<&Declarations>) -> Vec<EntryPointChange> {
    let targets = declared.map(|declared| &declared.entry_points);
    let keys: BTreeSet<_> = targets.old.keys().chain(targets.new.keys()).collect();
    let mut changes = Vec::new();
    for key in keys {
        let found = targets.map(|targets| targets.get(key));
        let Pair { old, new } = found.map(|found| found.map(|(target, _)| target.clone()));
        if old != new {
            let (group, name) = key.clone();
            let lines = found.map(|found| found.map(|&(_, line)| line));
            changes.push(EntryPointChange { group, name, old, new, lines });
        }
    }
    changes
}
