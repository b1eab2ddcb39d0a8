//! The packages of the new lock, as users of each changed one.
//!
//! A package can import one that it doesn't declare, so all are fetched: once for the whole run, and
//! only if some pair is compared. `user_code::loaded` then picks the files to judge.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use pep440_rs::{Version, VersionSpecifiers};

use super::parallel::a_few_at_once;
use crate::checks::user_code::{Distribution, UserFile, Users, loaded};
use crate::error::{Error, Result};
use crate::index::lockfile::LockedPackage;
use crate::index::{Index, declarations_of};
use crate::packaging::{Marker, Requirement};
use crate::pair::Pair;
use crate::report::{Conflict, Problem};
use crate::sides::snapshot::Snapshot;

pub struct Dependents {
    /// In order of name, with one entry for each version.
    packages: Vec<Package>,
    files: OnceLock<Vec<UserFile>>,
}

struct Package {
    entry: LockedPackage,
    /// Whether the old lock lacks this version.
    is_new: bool,
    /// What its METADATA requires, or why it could not be fetched.
    requirements: OnceLock<Result<Vec<Requirement>>>,
}

/// The extras that are asked of each package.
type Extras<'a> = BTreeSet<(&'a str, &'a str)>;

impl Dependents {
    pub fn new(locks: &Pair<Vec<LockedPackage>>) -> Self {
        let mut merged: BTreeMap<_, LockedPackage> = BTreeMap::new();
        for entry in &locks.new {
            // PDM repeats a package for each extra, and a requirements file for each include.
            let known =
                merged.entry((&entry.name, &entry.version)).or_insert_with(|| entry.clone());
            known.edges.merge(&entry.edges);
        }
        let old = BTreeSet::from_iter(locks.old.iter().map(|it| (&it.name, it.parsed_version())));
        let package = |entry: LockedPackage| {
            let is_new = !old.contains(&(&entry.name, entry.parsed_version()));
            Package { entry, is_new, requirements: OnceLock::new() }
        };
        Self { packages: merged.into_values().map(package).collect(), files: OnceLock::new() }
    }

    /// The users of a package that the new lock has at this version. `user` is the same each time,
    /// and stands for the lock's editable and local packages.
    pub fn of(
        &self,
        index: &Index,
        (name, version): (&str, &str),
        user: Option<&Users>,
        max_size: u64,
    ) -> Users {
        let files = self.files.get_or_init(|| self.load(index, user, max_size));
        let mut users = Users::default();
        users.files.clone_from(files);
        let (locked, others): (Vec<&Package>, Vec<&Package>) =
            self.packages.iter().partition(|package| package.entry.name == name);
        let versions: Vec<Version> =
            locked.iter().filter_map(|it| it.entry.parsed_version()).collect();
        let extras = self.extras(index);
        for package in others {
            let requirements = match package.requirements.get() {
                Some(Ok(requirements)) => requirements,
                _ if user.is_some() && package.entry.is_folder() => continue,
                Some(Err(cause)) if self.may_lead_to(package, name) => {
                    users.unread.push(package.problem(cause));
                    continue;
                }
                _ => continue,
            };
            let applying = package.applying(requirements, name, index, &extras);
            let unmet = version.parse().map_or(Vec::new(), |version| unmet_by(&applying, &version));
            // A lock with several versions of a package gives each dependent one that suits it.
            if !unmet.is_empty() && versions.iter().any(|it| unmet_by(&applying, it).is_empty()) {
                users.files.retain(|file| !file.owner.as_ref().is_some_and(|it| package.is(it)));
                continue;
            }
            users.conflicts.extend(unmet.into_iter().map(|requirement| Conflict {
                user: package.entry.name.clone(),
                user_version: package.entry.version.clone().unwrap_or_default(),
                requirement,
            }));
        }
        users
    }

    fn load(&self, index: &Index, user: Option<&Users>, max_size: u64) -> Vec<UserFile> {
        let mut locked = Users::default();
        let fetched = a_few_at_once(&self.packages, |package| package.fetch(index));
        for (package, fetched) in self.packages.iter().zip(fetched) {
            package.requirements.get_or_init(|| {
                let (wheel, requirements) = fetched?;
                locked.add_wheel(wheel);
                Ok(requirements)
            });
        }
        let stayed = || self.packages.iter().filter(|package| !package.is_new);
        loaded(locked, user, |owner| !stayed().any(|package| package.is(owner)), max_size)
    }

    /// Whether a package may require `name`, also through others.
    fn may_lead_to(&self, package: &Package, name: &str) -> bool {
        let mut due = vec![package];
        let mut unreached = Vec::from_iter(&self.packages);
        while let Some(package) = due.pop() {
            if package.entry.name == name {
                return true;
            }
            due.extend(unreached.extract_if(.., |other| package.may_require(&other.entry)));
        }
        false
    }

    /// Those that the lock asks for, and those that its packages ask for.
    fn extras(&self, index: &Index) -> Extras<'_> {
        let mut due = Vec::new();
        let mut declared: BTreeMap<&str, Vec<&Requirement>> = BTreeMap::new();
        for Package { entry, requirements, .. } in &self.packages {
            due.push((&*entry.name, ""));
            due.extend(entry.edges.extras.iter().map(|extra| (&*entry.name, &**extra)));
            if let Some(Ok(requirements)) = requirements.get() {
                let with_extras = requirements.iter().filter(|it| !it.extras.is_empty());
                declared.entry(&entry.name).or_default().extend(with_extras);
            }
        }
        let mut extras = Extras::new();
        while let Some((name, extra)) = due.pop() {
            if !extras.insert((name, extra)) {
                continue;
            }
            for requirement in declared.get(name).into_iter().flatten() {
                if requirement.marker.may_hold(index.target(), &|asked| asked == extra) {
                    due.extend(requirement.extras.iter().map(|it| (&*requirement.name, &**it)));
                }
            }
        }
        extras
    }
}

impl Package {
    fn is(&self, owner: &Distribution) -> bool {
        self.entry.name == owner.name && self.entry.parsed_version() == owner.version.parse().ok()
    }

    /// True unless the lock's graph, or else its own METADATA, says otherwise.
    fn may_require(&self, other: &LockedPackage) -> bool {
        let edges = &self.entry.edges;
        match (&edges.requires, &other.edges.required_by, self.requirements.get()) {
            (Some(requires), ..) => requires.contains(&other.name),
            // A line without a `via` comment may have been added by hand.
            (_, Some(names), _) if edges.required_by.is_some() => names.contains(&self.entry.name),
            (.., Some(Ok(requirements))) => requirements.iter().any(|it| it.name == other.name),
            _ => true,
        }
    }

    fn fetch(&self, index: &Index) -> Result<(Snapshot, Vec<Requirement>)> {
        if let Some(obstacle) = &self.entry.obstacle {
            return Err(Error::input(format!("it is {obstacle}"), "give its code to --used-by"));
        }
        let mut wheel = index.locked_wheel(&self.entry)?;
        let requirements = declarations_of(&wheel)?.requirements().map(|it| it.0).collect();
        wheel.store.close_file();
        Ok((wheel, requirements))
    }

    /// Its requirements of the package `name` that may apply.
    fn applying<'r>(
        &self,
        requirements: &'r [Requirement],
        name: &str,
        index: &Index,
        extras: &Extras,
    ) -> Vec<&'r Requirement> {
        let has_extra = |extra: &str| extras.contains(&(&*self.entry.name, extra));
        let named = requirements.iter().filter(|requirement| requirement.name == name);
        named.filter(|it| it.marker.may_hold(index.target(), &has_extra)).collect()
    }

    fn problem(&self, cause: &Error) -> Problem {
        let LockedPackage { name, version, .. } = &self.entry;
        let shown = version.as_ref().map_or(name.clone(), |version| format!("{name} {version}"));
        let message = format!("{shown} was not checked as a dependent: {}", cause.with_hint());
        let problem = Problem::new("user-not-read", message).about(name.clone());
        Problem { is_failure: cause.is_failed_fetch(), ..problem }
    }
}

/// Of requirements for different Pythons or platforms, it is enough that the version meets one.
fn unmet_by(requirements: &[&Requirement], version: &Version) -> Vec<String> {
    let is_unmet = |requirement: &Requirement| {
        let specifiers = requirement.constraint.parse::<VersionSpecifiers>();
        specifiers.is_ok_and(|specifiers| !specifiers.contains(version))
    };
    // Whichever extras these have are asked for.
    let is_certain = |marker: &Marker| {
        *marker == Marker::ALWAYS
            || marker.extras().into_iter().any(|extra| marker.given(Some(extra)) == Marker::ALWAYS)
    };
    let meets_a_variant = requirements.iter().any(|it| !is_certain(&it.marker) && !is_unmet(it));
    let mut unmet = Vec::new();
    for requirement in requirements {
        let Requirement { name, marker, .. } = requirement;
        if is_unmet(requirement) && (is_certain(marker) || !meets_a_variant) {
            let condition = if *marker == Marker::ALWAYS { "" } else { "; " };
            unmet.push(format!("{name}{}{condition}{}", requirement.demand(), marker.text()));
        }
    }
    unmet
}
