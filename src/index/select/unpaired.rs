//! One package of a lock on its own: its wheel, and what that declares.

use super::project::Release;
use super::sdists;
use super::wheels::{Candidate, choose, fallbacks};
use crate::error::{Error, Result};
use crate::index::Index;
use crate::index::link::Link;
use crate::index::lockfile::LockedPackage;
use crate::limits;
use crate::packaging::{Declarations, Target, WheelName};
use crate::pair::Pair;
use crate::report::{Check, Problem};
use crate::sides::snapshot::Snapshot;

impl Index {
    pub fn target(&self) -> &Target {
        &self.settings.target
    }

    pub fn locked_wheel(&self, package: &LockedPackage) -> Result<Snapshot> {
        self.open(&self.wheel_link(&self.locked_release(package)?)?)
    }

    /// A package that is only for other platforms is read too.
    pub(super) fn wheel_link(&self, release: &Release) -> Result<Link> {
        best_link(release, self.target()).or_else(|_| best_link(release, &Target::default()))
    }

    /// Its wheel or else its sdist.
    pub fn open_locked(&self, package: &LockedPackage) -> Result<Snapshot> {
        self.open_alone(&self.locked_release(package)?)
    }

    /// The same, with what its index says of it, against nothing.
    pub fn fetch_added(&self, package: &LockedPackage) -> Result<Pair<Snapshot>> {
        let mut wheel = self.open_locked(package)?;
        self.describe_locked(package, &mut wheel);
        wheel.warnings.extend(self.unread_better_wheel(package, &wheel));
        Ok(Pair::new(Snapshot::nothing(&wheel.info.name), wheel))
    }

    pub(in crate::index) fn open_alone(&self, release: &Release) -> Result<Snapshot> {
        let mut wheel = self.open(&self.installed_link(release)?)?;
        self.add_fallbacks(&mut wheel, release)?;
        if release.wheels.is_empty() {
            wheel.warnings.extend(sdists::fallback_warning(Pair::new(None, Some(release)), false));
        }
        Ok(wheel)
    }

    /// Opens the wheels that may be installed in this one's place, and counts the rest.
    pub(super) fn add_fallbacks(&self, wheel: &mut Snapshot, release: &Release) -> Result<()> {
        if self.target().reads_fallbacks
            && !self.settings.partial
            && let Ok(candidates) = Candidate::of_release(release, self.target())
        {
            let links = fallbacks(&candidates, &wheel.info.filename).into_iter();
            wheel.fallbacks = links.map(|link| self.open(link)).collect::<Result<_>>()?;
            wheel.fallbacks.iter_mut().for_each(|fallback| fallback.store.close_file());
        }
        wheel.info.sibling_tags = release.tags();
        let others = release.wheels_beside(&wheel.info.filename);
        wheel.info.other_wheels = others.saturating_sub(wheel.fallbacks.len());
        Ok(())
    }

    /// The file that an installer would take. A package that is only for other platforms is read too.
    pub(in crate::index) fn installed_link(&self, release: &Release) -> Result<Link> {
        let sdist = |error| release.sdists.first().cloned().ok_or(error);
        let anywhere = |_| best_link(release, &Target::default());
        best_link(release, &self.settings.target).or_else(sdist).or_else(anywhere)
    }

    /// Says so if the lock names a wheel that an installer would prefer, and no place offers it.
    pub(in crate::index) fn unread_better_wheel(
        &self,
        package: &LockedPackage,
        read: &Snapshot,
    ) -> Option<Problem> {
        let tier = |filename: &str| Some(self.target().rank(&WheelName::parse(filename)?)?.tier);
        let own = tier(&read.info.filename)?;
        let is_better = |filename: &&String| tier(filename).is_some_and(|it| it < own);
        let better = package.wheels.iter().map(|wheel| &wheel.filename).find(is_better)?;
        let message = format!("{better} would be installed, and was not read: no index offers it");
        Some(Problem::new("wheel-not-found", message).hiding(Check::OF_FILES))
    }
}

fn best_link(release: &Release, target: &Target) -> Result<Link> {
    let candidates = Pair::new(Candidate::given(&[]), Candidate::of_release(release, target)?);
    let best = choose(&candidates, target).new;
    best.cloned()
        .ok_or_else(|| Error::not_found(format!("{} has no wheel", release.name), "lock again"))
}

pub fn declarations_of(wheel: &Snapshot) -> Result<Declarations> {
    let unreadable = |cause: &str| {
        let message = format!("the METADATA of {} {cause}", wheel.info.filename);
        Error::input(message, "tell its publisher")
    };
    let entry = wheel.dist_info_file("METADATA").ok_or_else(|| unreadable("is missing"))?;
    if entry.size > limits::METADATA_SIZE {
        return Err(unreadable("is too large to read"));
    }
    let bytes = wheel.read(entry).map_err(|_| unreadable("is damaged"))?;
    Ok(Declarations::parse(&bytes, b""))
}
