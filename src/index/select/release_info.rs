//! What an index knows of a release beyond its bytes: yanks, quarantine, provenance, other wheels.
//!
//! A lock records none of that, so its index is asked even when its own URLs give the files.

use url::Url;

use super::project::{Project, Release};
use crate::error::Result;
use crate::index::Index;
use crate::index::link::Link;
use crate::index::locked_hashes::is_ruled_out;
use crate::index::lockfile::LockedPackage;
use crate::report::{Outcome, Problem, Withdrawal};
use crate::sides::snapshot::Snapshot;

/// Why no index lists a release, where that is known.
#[derive(Default)]
struct Unlisted {
    quarantine: Option<Withdrawal>,
    /// Why a page could not be fetched.
    failure: Option<String>,
}

impl Link {
    /// Adds what the listing says of this file.
    pub(in crate::index) fn describe(&self, wheel: &mut Snapshot) {
        wheel.info.upload_time.clone_from(&self.upload_time);
        wheel.info.yanked = self.yanked;
        wheel.info.has_provenance = self.has_provenance;
        if self.is_yanked() {
            let withdrawal = Withdrawal::yanked(self.yank_reason.as_deref());
            let reason = withdrawal.reason.as_ref().map(|reason| format!(": {reason}"));
            let message = format!("{} is yanked{}", self.filename, reason.unwrap_or_default());
            wheel.warnings.push(Problem::new("yanked", message));
            wheel.info.withdrawn.get_or_insert(withdrawal);
        }
    }
}

impl Release {
    /// Adds what the listing says of the release that this wheel belongs to.
    pub(in crate::index) fn describe(&self, wheel: &mut Snapshot) {
        if let Some(quarantine) = self.status.withdrawal() {
            wheel.info.withdrawn = Some(quarantine);
        }
        // A folder holds whichever wheels someone put there, so only a listing's count.
        wheel.info.release_tags.clear();
        for (name, link) in &self.wheels {
            if link.yanked == Some(false) || (self.is_yanked && link.is_yanked()) {
                wheel.info.release_tags.extend(name.tags());
            }
        }
    }
}

impl Index {
    /// Adds what the package's index says of its wheel, wherever that was fetched from.
    pub(in crate::index) fn describe_locked(&self, package: &LockedPackage, wheel: &mut Snapshot) {
        // The release that the wheel was chosen from held only the lock's files.
        wheel.info.release_tags.clear();
        let release = match self.listed_release(package) {
            Ok(release) => release,
            Err(Unlisted { quarantine, failure }) => {
                wheel.info.withdrawn = quarantine.or(wheel.info.withdrawn.take());
                wheel.info.listing_failure = failure;
                return;
            }
        };
        let is_same_file = |link: &&Link| {
            let pinned = Link { pinned_hashes: package.hashes.clone(), ..(*link).clone() };
            link.yanked.is_some() && link.filename == wheel.info.filename && !is_ruled_out(&pinned)
        };
        let listed =
            release.wheels.iter().map(|(_, link)| link).chain(&release.sdists).find(is_same_file);
        if let (Some(link), None) = (listed, wheel.info.yanked) {
            link.describe(wheel);
        }
        release.describe(wheel);
    }

    /// As [`Index::describe_locked`], for a row that has no wheel.
    pub fn describe_row(&self, package: &LockedPackage, outcome: &mut Outcome) {
        let release = match self.listed_release(package) {
            Ok(release) => release,
            Err(Unlisted { quarantine, failure }) => {
                (outcome.withdrawn, outcome.listing_failure) = (quarantine, failure);
                return;
            }
        };
        outcome.is_listed = release.listed_file.is_some();
        if let Some(file) = &release.listed_file
            && release.is_yanked
        {
            outcome.withdrawn = Some(Withdrawal::yanked(file.yank_reason.as_deref()));
        }
        if let Some(quarantine) = release.status.withdrawal() {
            outcome.withdrawn = Some(quarantine);
        }
    }

    /// The whole release as its index lists it.
    fn listed_release(&self, package: &LockedPackage) -> Result<Release, Unlisted> {
        let is_direct = package.source.as_ref().is_some_and(|source| source.is_direct);
        let pin = package.version.as_ref().and_then(|version| format!("=={version}").parse().ok());
        let (Some(pin), false) = (pin, is_direct) else { return Err(Unlisted::default()) };
        let (error, quarantine) = match self.listed_project(package) {
            Ok(project) => match project.matching(&pin) {
                Ok(release) => return Ok(release.clone()),
                Err(error) => (error, project.status.withdrawal()),
            },
            Err(error) => (error, self.emptied.with(&package.name, |status| status.withdrawal())),
        };
        Err(Unlisted { quarantine, failure: error.is_failed_fetch().then(|| error.with_hint()) })
    }

    fn listed_project(&self, package: &LockedPackage) -> Result<Project> {
        let LockedPackage { name, places, .. } = package;
        let wheels = package.installed_files();
        let urls: Vec<&String> = wheels.iter().filter_map(|wheel| wheel.url.as_ref()).collect();
        if urls.is_empty() {
            return self.locked_project(package);
        }
        let mut indexes = self.settings.indexes.clone();
        if !self.settings.no_index && !self.settings.is_index_flagged {
            if let Some(index) = &places.index {
                return self.project_at(name, &[self.locked_location(index)?], &[]);
            }
            // PyPI is only the default, and needn't hear the names of a private index.
            if !urls.into_iter().any(|url| is_file_of_pypi(url)) {
                indexes.retain(|index| index.host_str() != Some("pypi.org"));
            }
        }
        self.project_by_priority(name, &indexes, &self.settings.find_links)
    }
}

fn is_file_of_pypi(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| url.host_str() == Some("files.pythonhosted.org"))
}
