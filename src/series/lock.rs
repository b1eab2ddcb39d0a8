//! The packages that differ between two lock files.

use std::collections::BTreeMap;
use std::path::Path;

use pep440_rs::Version;

use super::Job;
use crate::error::Result;
use crate::index::{Origin, Request};
use crate::lockfile::{self, LockedPackage};
use crate::pair::{Pair, Side};
use crate::report::{Change, Outcome, Problem};

pub fn read(paths: Pair<&Path>) -> Result<Pair<Vec<LockedPackage>>> {
    paths.map(lockfile::read).transpose()
}

/// In order of name.
pub fn jobs(locks: &Pair<Vec<LockedPackage>>) -> Vec<Job> {
    let mut packages: BTreeMap<String, Pair<Vec<LockedPackage>>> = BTreeMap::new();
    for side in Side::BOTH {
        for entry in locks[side].iter().cloned() {
            let entries = &mut packages.entry(entry.name.clone()).or_default()[side];
            // PDM repeats a package for each extra, and Pipenv for each group.
            if !entries.iter().any(|known| is_same(known, &entry)) {
                entries.push(entry);
            }
        }
    }
    packages.into_iter().flat_map(|(name, entries)| package_jobs(&name, &entries)).collect()
}

fn version(entry: &LockedPackage) -> Option<Version> {
    entry.version.as_ref()?.parse().ok()
}

fn is_same(a: &LockedPackage, b: &LockedPackage) -> bool {
    let same_version =
        version(a).map_or(a.version == b.version, |parsed| Some(parsed) == version(b));
    let same_files = a.sha256.is_empty() || b.sha256.is_empty() || !a.sha256.is_disjoint(&b.sha256);
    // Formats differ in whether they can say that a release has no wheel.
    let obstacle =
        |entry: &LockedPackage| if entry.sha256.is_empty() { entry.obstacle.clone() } else { None };
    same_version && same_files && obstacle(a) == obstacle(b)
}

/// A lock can hold several versions of one package. Those that changed are paired from the highest down.
fn package_jobs(name: &str, entries: &Pair<Vec<LockedPackage>>) -> Vec<Job> {
    let changed = Pair::from_fn(|side| {
        let differs = |entry: &&LockedPackage| {
            entry.is_unpinned || !entries[side.other()].iter().any(|other| is_same(entry, other))
        };
        let mut changed: Vec<&LockedPackage> = entries[side].iter().filter(differs).collect();
        changed.sort_by_key(|entry| std::cmp::Reverse(version(entry)));
        changed
    });
    let highest = entries.old.iter().max_by_key(|entry| version(entry));
    // A further version of a known package is compared with the highest one there was.
    let pair = |at: usize| {
        Pair::new(changed.old.get(at).copied().or(highest), changed.new.get(at).copied())
    };
    (0..changed.old.len().max(changed.new.len())).map(|at| job(name, pair(at))).collect()
}

fn job(name: &str, entries: Pair<Option<&LockedPackage>>) -> Job {
    let mut outcome = Outcome::of(name, entries.map(|entry| entry?.version.as_deref()));
    match (entries.old, entries.new) {
        (None, _) => outcome.change = Some(Change::Added),
        (_, None) => outcome.change = Some(Change::Removed),
        _ => {}
    }
    if let Some(obstacle) =
        [entries.new, entries.old].into_iter().find_map(|entry| entry?.obstacle.as_ref())
    {
        outcome.error = Some(Problem::new(Outcome::NOT_COMPARED, format!("{name} is {obstacle}")));
        return Job { outcome, request: None };
    }
    let origins = entries.map(|entry| entry.cloned().map(Origin::Locked)).both();
    Job { outcome, request: origins.map(|Pair { old, new }| Request { old: Some(old), new }) }
}
