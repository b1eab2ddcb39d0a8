//! Answers the regressions' questions about required projects from an index or a lock.

use std::collections::BTreeSet;

use crate::checks::regressions::{Installed, Releases};
use crate::index::lockfile::LockedPackage;
use crate::index::{Index, Origin, Request, declarations_of};
use crate::limits;
use crate::packaging::{PythonVersion, has_module_extension, install_path};
use crate::sides::snapshot::Snapshot;

pub struct Required<'a> {
    index: &'a Index,
    lock: &'a [LockedPackage],
    /// The compared project's own entry in a lock.
    requirer: Option<&'a LockedPackage>,
}

impl<'a> Required<'a> {
    /// `None` if the request itself asks no index, so that looking up requirements doesn't start to.
    pub fn of(index: &'a Index, request: &'a Request, lock: &'a [LockedPackage]) -> Option<Self> {
        let requirer = [&request.new].into_iter().chain(&request.old).find_map(|it| match it {
            Origin::Locked(entry) => Some(entry),
            _ => None,
        });
        request.asks_an_index().then_some(Self { index, lock, requirer })
    }

    pub fn in_lock(index: &'a Index, lock: &'a [LockedPackage], entry: &'a LockedPackage) -> Self {
        Self { index, lock, requirer: Some(entry) }
    }

    pub fn releases(this: &Option<Self>) -> Option<&dyn Releases> {
        this.as_ref().map(|it| it as &dyn Releases)
    }
}

impl Releases for Required<'_> {
    fn installed(
        &self,
        project: &str,
        constraints: &BTreeSet<String>,
        pythons: &[PythonVersion],
    ) -> Option<Installed> {
        let candidates = self.index.candidates(project, constraints, self.lock, self.requirer)?;
        for release in candidates.iter().take(limits::RELEASES_TRIED) {
            let wheel = self.index.open_wheel_of(release)?;
            let declared = declarations_of(&wheel).ok()?;
            let required = declared.headers.first("Requires-Python");
            let mut pythons = pythons.to_vec();
            pythons.retain(|python| required.is_none_or(|it| python.meets(it)));
            if !pythons.is_empty() {
                return Some(Installed {
                    version: release.version.to_string(),
                    modules: modules_of(&wheel)?,
                    requirements: declared.requirements().map(|(it, _)| it).collect(),
                    pythons,
                });
            }
        }
        None
    }
}

/// Its top-level modules, with those in the folders that its `.pth` files add to the search path.
fn modules_of(wheel: &Snapshot) -> Option<BTreeSet<String>> {
    let mut folders = BTreeSet::from([String::new()]);
    for entry in wheel.installed() {
        let path = entry.install_path();
        if path.ends_with(".pth") && !path.contains('/') && entry.size <= limits::METADATA_SIZE {
            let bytes = wheel.read(entry).ok()?;
            // A comment or an import line names no folder that the wheel has.
            let folder = |line: &str| format!("{}/", install_path(line.trim_end()));
            folders.extend(String::from_utf8_lossy(&bytes).lines().map(folder));
        }
    }
    let mut modules = BTreeSet::new();
    for path in wheel.installed().map(|it| it.install_path()).filter(|it| has_module_extension(it))
    {
        let starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
        for start in starts.filter(|&start| folders.contains(&path[..start])) {
            modules.extend(path[start..].split(['/', '.']).next().map(str::to_owned));
        }
    }
    Some(modules)
}
