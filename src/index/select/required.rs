//! The wheel that an installer takes for a requirement.

use std::collections::BTreeSet;

use pep440_rs::{Version, VersionSpecifiers};

use super::project::Release;
use crate::index::Index;
use crate::index::lockfile::LockedPackage;
use crate::packaging::is_project_name;
use crate::sides::snapshot::Snapshot;

impl Index {
    /// The releases that an installer would consider, the best first: those of the `lock`, or else
    /// the newest that fit. A project outside the lock is sought where the lock got `requirer`.
    pub fn candidates(
        &self,
        name: &str,
        constraints: &BTreeSet<String>,
        lock: &[LockedPackage],
        requirer: Option<&LockedPackage>,
    ) -> Option<Vec<Release>> {
        // A URL is no list of versions, and one that an untrusted wheel names is never fetched.
        let specifiers: Option<Vec<VersionSpecifiers>> =
            constraints.iter().map(|it| it.parse().ok()).collect();
        let fits = |version: &Version| specifiers.iter().flatten().all(|it| it.contains(version));
        let locked = lock.iter().filter(|entry| entry.name == name);
        let rank = |entry: &&LockedPackage| entry.parsed_version().map(|it| (fits(&it), it));
        if let Some(entry) = locked.max_by_key(rank) {
            let release = entry.obstacle.is_none().then(|| self.locked_release(entry).ok());
            return Some(vec![release??]);
        }
        // The name goes into a URL.
        if specifiers.is_none() || !is_project_name(name) {
            return None;
        }
        let places = requirer.map(|it| it.places.clone()).unwrap_or_default();
        let unlocked = LockedPackage { name: name.to_owned(), places, ..LockedPackage::default() };
        let project = self.locked_project(&unlocked).ok()?;
        let fitting = |pre| project.regular(pre).rev().filter(|it| fits(&it.version));
        // As in pip, pre-releases count when nothing else fits.
        let pre = self.settings.pre || fitting(false).next().is_none();
        Some(fitting(pre).cloned().collect())
    }

    /// `None` if it can't be fetched or has no wheel. What an sdist installs is known only once it is built.
    pub fn open_wheel_of(&self, release: &Release) -> Option<Snapshot> {
        self.open_side(&self.wheel_link(release).ok()?).ok()
    }
}
