//! The packages of the new lock that require a changed one, as its users.
//!
//! The lock's own graph says who they are. A package that it says nothing of is looked up, once for
//! the whole run and only if some pair is compared.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use pep440_rs::{Version, VersionSpecifiers};

use super::parallel::a_few_at_once;
use crate::checks::user_code::Users;
use crate::error::{Error, Result};
use crate::index::lockfile::LockedPackage;
use crate::index::{Index, declarations_of};
use crate::packaging::{Declarations, Marker, Requirement};
use crate::report::{Conflict, Problem};
use crate::sides::snapshot::Snapshot;

pub struct Dependents {
    /// In order of name, with one entry for each version.
    packages: Vec<Package>,
    /// Whether `--used-by` stands for the lock's editable and local packages.
    has_own_code: bool,
}

struct Package {
    entry: LockedPackage,
    /// What its METADATA requires, or why that is unknown.
    requirements: OnceLock<Result<Vec<Requirement>>>,
}

/// The extras that are asked of each package.
type Extras<'a> = BTreeSet<(&'a str, &'a str)>;

impl Dependents {
    pub fn new(lock: &[LockedPackage], has_own_code: bool) -> Self {
        let mut merged: BTreeMap<_, LockedPackage> = BTreeMap::new();
        for entry in lock {
            // PDM repeats a package for each extra, and a requirements file for each include.
            let known =
                merged.entry((&entry.name, &entry.version)).or_insert_with(|| entry.clone());
            known.edges.merge(&entry.edges);
        }
        let packages =
            merged.into_values().map(|entry| Package { entry, requirements: OnceLock::new() });
        Self { packages: packages.collect(), has_own_code }
    }

    /// The users of a package that the new lock has at this version.
    pub fn of(&self, index: &Index, name: &str, version: &str) -> Users {
        let (locked, others): (Vec<&Package>, Vec<&Package>) =
            self.packages.iter().partition(|package| package.entry.name == name);
        let (mut requiring, mut unknown) = (Vec::new(), Vec::new());
        for package in others {
            match package.is_known_to_require(name, &locked) {
                _ if self.has_own_code && package.entry.is_folder() => {}
                Some(true) => requiring.push(package),
                Some(false) => {}
                None => unknown.push(package),
            }
        }
        let unasked: Vec<_> = unknown.iter().filter(|it| it.requirements.get().is_none()).collect();
        a_few_at_once(&unasked, |package| _ = package.requirements(index));

        let mut users = Users::default();
        let extras = self.extras(index);
        for package in unknown {
            match package.requirements(index) {
                Ok(all) if package.applying(all, name, index, &extras).is_empty() => {}
                Ok(_) => requiring.push(package),
                Err(cause) => users.unread.push(package.problem(cause)),
            }
        }
        requiring.sort_by_key(|package| &package.entry.name);

        let versions: Vec<Version> =
            locked.iter().filter_map(|it| it.entry.parsed_version()).collect();
        let fetched = a_few_at_once(&requiring, |package| package.fetch(index));
        for (package, fetched) in requiring.into_iter().zip(fetched) {
            let (wheel, requirements) = match fetched {
                Ok(fetched) => fetched,
                Err(cause) => {
                    users.unread.push(package.problem(&cause));
                    continue;
                }
            };
            let applying = package.applying(&requirements, name, index, &extras);
            let unmet = version.parse().map_or(Vec::new(), |version| unmet_by(&applying, &version));
            // A lock with several versions of a package gives each dependent one that suits it.
            if !unmet.is_empty()
                && versions.iter().any(|other| unmet_by(&applying, other).is_empty())
            {
                continue;
            }
            users.conflicts.extend(unmet.into_iter().map(|requirement| Conflict {
                user: package.entry.name.clone(),
                user_version: wheel.info.version.clone(),
                requirement,
            }));
            users.add_wheel(wheel);
        }
        users
    }

    /// Those that the lock asks for, and those that the packages which were looked up ask for.
    fn extras(&self, index: &Index) -> Extras<'_> {
        let mut due = Vec::new();
        let mut declared: BTreeMap<&str, Vec<&Requirement>> = BTreeMap::new();
        for Package { entry, requirements } in &self.packages {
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
    /// `locked` holds the entries of the package `name`. `None` if the lock doesn't say.
    fn is_known_to_require(&self, name: &str, locked: &[&Package]) -> Option<bool> {
        let edges = &self.entry.edges;
        if let Some(requires) = &edges.requires {
            return Some(requires.contains(name));
        }
        let mut comments = locked.iter().map(|package| package.entry.edges.required_by.as_ref());
        if comments.clone().flatten().any(|names| names.contains(&self.entry.name)) {
            return Some(true);
        }
        // A line without a `via` comment may have been added by hand.
        (edges.required_by.is_some() && comments.all(|names| names.is_some())).then_some(false)
    }

    fn requirements(&self, index: &Index) -> &Result<Vec<Requirement>> {
        self.requirements
            .get_or_init(|| self.get(|entry| index.locked_declarations(entry).map(requirements_in)))
    }

    fn fetch(&self, index: &Index) -> Result<(Snapshot, Vec<Requirement>)> {
        self.get(|entry| {
            let mut wheel = index.locked_wheel(entry)?;
            let requirements = requirements_in(declarations_of(&wheel)?);
            wheel.store.close_file();
            Ok((wheel, requirements))
        })
    }

    fn get<T>(&self, fetch: impl FnOnce(&LockedPackage) -> Result<T>) -> Result<T> {
        if let Some(obstacle) = &self.entry.obstacle {
            let message = format!("it is {obstacle}");
            return Err(Error::input(message, "give its code to --used-by"));
        }
        fetch(&self.entry)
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

fn requirements_in(declarations: Declarations) -> Vec<Requirement> {
    declarations.requirements().map(|(requirement, _)| requirement).collect()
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
