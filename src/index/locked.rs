//! A release as a lock file pins it: by its own URLs where it has them, and always by its hashes.

use std::str::FromStr;

use pep440_rs::VersionSpecifier;
use url::Url;

use super::Index;
use super::link::Link;
use super::project::{Project, Release};
use crate::error::{Error, ErrorKind, Result};
use crate::lockfile::LockedPackage;

impl Index {
    pub(super) fn locked_release(&self, package: &LockedPackage) -> Result<Release> {
        let LockedPackage { name, sha256, .. } = package;
        let project = self.locked_project(package)?;
        let version = package.version.as_deref().unwrap_or_default();
        let pin = VersionSpecifier::from_str(&format!("=={version}")).map_err(|_| {
            Error::new(
                ErrorKind::Input,
                format!("{version} is no version of {name}"),
                "correct the lock file",
            )
        })?;
        let mut release = project.matching(&pin)?.clone();
        if sha256.is_empty() || release.wheels.is_empty() {
            return Ok(release);
        }

        // A link without a SHA-256 stays, and is checked once its file is here.
        release.wheels.retain(|(_, link)| match &link.checksum {
            Some(given) if given.algorithm == "sha256" => sha256.contains(&given.hex),
            _ => true,
        });
        if release.wheels.is_empty() {
            return Err(Error::new(
                ErrorKind::HashMismatch,
                format!("no wheel of {name} {version} has a hash that the lock lists"),
                "check the index, or lock again",
            ));
        }
        for (_, link) in &mut release.wheels {
            link.pinned_sha256.clone_from(sha256);
        }
        Ok(release)
    }

    /// The lock's own URLs, or else what the settings' places and the lock's places offer.
    fn locked_project(&self, package: &LockedPackage) -> Result<Project> {
        let LockedPackage { name, places, wheel_urls, .. } = package;
        if !wheel_urls.is_empty() {
            let links = self.locked_locations(wheel_urls)?.into_iter().map(Link::to).collect();
            return Ok(Project::new(name, links, Vec::new()));
        }
        let mut indexes = self.settings.indexes.clone();
        // Under --no-index there is none, and a lock can't add one.
        if !indexes.is_empty() {
            if !self.settings.is_index_flagged
                && let Some(index) = &places.index
            {
                indexes[0] = self.locked_location(index)?;
            }
            indexes.extend(self.locked_locations(&places.extra_indexes)?);
        }
        let mut find_links = self.settings.find_links.clone();
        find_links.extend(self.locked_locations(&places.find_links)?);
        if places.index.is_none() {
            return self.project_by_priority(name, &indexes, &find_links);
        }
        self.project_at(name, &indexes, &find_links)
    }

    /// A bad URL here is the fault of a file, and not of an option.
    fn locked_location(&self, text: &str) -> Result<Url> {
        self.settings.pairing.locked_location(text).map_err(|error| {
            Error::new(ErrorKind::Input, error.to_string(), error.hint().unwrap_or_default())
        })
    }

    fn locked_locations(&self, texts: &[String]) -> Result<Vec<Url>> {
        texts.iter().map(|text| self.locked_location(text)).collect()
    }
}
