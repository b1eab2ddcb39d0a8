//! The packages that differ between two lock files.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Job;
use crate::index::lockfile::{LockedPackage, differences};
use crate::index::{Origin, Request};
use crate::pair::{Pair, Side};
use crate::report::{Change, Outcome, Problem};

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

fn is_same(old: &LockedPackage, new: &LockedPackage) -> bool {
    old.has_version_of(new) && differences(Pair::new(old, new)).is_empty()
}

type Entries<'a> = Pair<Vec<&'a LockedPackage>>;

/// A lock can hold several versions of one package, each for other platforms or Pythons.
fn package_jobs(name: &str, entries: &Pair<Vec<LockedPackage>>) -> Vec<Job> {
    let all: Entries = entries.as_ref().map(|entries| {
        let mut highest_first: Vec<_> = entries.iter().collect();
        highest_first.sort_by_cached_key(|entry| Reverse(entry.parsed_version()));
        highest_first
    });
    let is_upgrade =
        |old: &LockedPackage, new: &LockedPackage| old.parsed_version() <= new.parsed_version();
    let mut left = all.clone();
    take_pairs(&mut left, is_same);
    let mut pairs = take_pairs(&mut left, LockedPackage::has_version_of);
    if left.old.len() != left.new.len() {
        pairs.extend(take_pairs(&mut left, is_upgrade));
    }
    pairs.extend(take_pairs(&mut left, |_, _| true));
    let mut jobs: Vec<Job> =
        pairs.into_iter().map(|pair| job(name, pair.map(Some), None)).collect();

    // The users of a version that comes or goes move from, or to, the nearest one.
    for new in left.new {
        let others = versions(all.new.iter().filter(|other| !std::ptr::eq(**other, new)));
        let note = format!("adds {} beside {others}", versions([&new]));
        let old = all.old.iter().find(|old| is_upgrade(old, new)).or(all.old.last()).copied();
        jobs.push(job(name, Pair::new(old, Some(new)), old.map(|_| note)));
    }
    for old in left.old {
        let note = format!("drops {}, leaving {}", versions([&old]), versions(&all.new));
        let new = all.new.iter().rfind(|new| is_upgrade(old, new)).or(all.new.first()).copied();
        jobs.push(job(name, Pair::new(Some(old), new), new.map(|_| note)));
    }
    jobs
}

/// Takes out each new entry together with the first old one that fits it.
fn take_pairs<'a>(
    left: &mut Entries<'a>,
    fits: impl Fn(&LockedPackage, &LockedPackage) -> bool,
) -> Vec<Pair<&'a LockedPackage>> {
    let mut pairs = Vec::new();
    left.new.retain(|&new| {
        let found = left.old.iter().position(|old| fits(old, new));
        pairs.extend(found.map(|at| Pair::new(left.old.remove(at), new)));
        found.is_none()
    });
    pairs
}

fn versions<'a>(entries: impl IntoIterator<Item = &'a &'a LockedPackage>) -> String {
    let versions = entries.into_iter().map(|entry| entry.version.as_deref().unwrap_or("?"));
    versions.collect::<Vec<_>>().join(" and ")
}

/// `among_versions` says what happened, if the package only gained or lost one of several versions.
fn job(name: &str, entries: Pair<Option<&LockedPackage>>, among_versions: Option<String>) -> Job {
    let mut outcome = Outcome::of(name, entries.map(|entry| entry?.version.as_deref()));
    let compared = entries.both().and_then(to_compare);
    if compared.is_none() {
        outcome.change = Some(match (entries.old, entries.new) {
            (None, _) => Change::Added,
            (_, None) => Change::Removed,
            _ => Change::Relocked,
        });
    }
    let phrases: Vec<String> = among_versions
        .into_iter()
        .chain(entries.both().into_iter().flat_map(differences))
        .collect();
    outcome.lock_change = (!phrases.is_empty()).then(|| phrases.join("; "));
    outcome.lock_line = entries.new.and_then(|entry| entry.line.clone());
    let locked = entries.map(Option::<&LockedPackage>::cloned);
    // A package that moves from an index to a folder is not the project's own.
    let is_own = entries.into_iter().flatten().all(LockedPackage::is_folder);
    (outcome.is_cleared, outcome.is_unreleased) = (is_own, is_own);
    if let Some(obstacle) =
        [entries.new, entries.old].into_iter().find_map(|entry| entry?.obstacle.as_ref())
    {
        outcome.error = Some(Problem::new(Outcome::NOT_COMPARED, format!("{name} is {obstacle}")));
        return Job { outcome, request: None, locked };
    }
    let origins = compared.map(|entries| entries.map(Origin::Locked));
    let request = origins.map(|Pair { old, new }| Request { old: Some(old), new });
    Job { outcome, request, locked }
}

/// `None` if the two entries share files, and none of those was replaced.
fn to_compare(entries: Pair<&LockedPackage>) -> Option<Pair<LockedPackage>> {
    let Pair { old, new } = entries;
    if !old.has_version_of(new) || old.hashes.is_disjoint(&new.hashes) {
        return Some(entries.map(Clone::clone));
    }
    let replaced = Pair::from_fn(|side| {
        let wheels: Vec<_> =
            entries[side].replaced_wheels(entries[side.other()]).into_iter().cloned().collect();
        let hashes = wheels.iter().flat_map(|wheel| wheel.hashes.clone()).collect();
        LockedPackage { wheels, hashes, ..entries[side].clone() }
    });
    (!replaced.new.wheels.is_empty()).then_some(replaced)
}
