//! A release as a lock file pins it: by its own URLs where it has them, and always by its hashes.

use std::str::FromStr;

use pep440_rs::VersionSpecifier;

use super::Index;
use super::link::Link;
use super::project::{Project, Release};
use super::settings::location;
use crate::error::{Error, ErrorKind, Result};
use crate::lockfile::LockedPackage;

impl Index {
    pub(super) fn locked_release(&self, entry: &LockedPackage) -> Result<Release> {
        let LockedPackage { name, places, .. } = entry;
        let locations =
            |texts: &[String]| texts.iter().map(|text| location(text)).collect::<Result<Vec<_>>>();
        let project = if entry.wheel_urls.is_empty() {
            let mut indexes = self.settings.indexes.clone();
            if let (Some(first), Some(index), false) =
                (indexes.first_mut(), &places.index, self.settings.is_index_flagged)
            {
                *first = location(index)?;
            }
            if !indexes.is_empty() {
                indexes.extend(locations(&places.extra_indexes)?);
            }
            self.project_at(
                name,
                &indexes,
                &[self.settings.find_links.clone(), locations(&places.find_links)?].concat(),
            )?
        } else {
            Project::new(
                name,
                locations(&entry.wheel_urls)?.into_iter().map(Link::to).collect(),
                Vec::new(),
            )
        };

        let version = entry.version.as_deref().unwrap_or_default();
        let pin = VersionSpecifier::from_str(&format!("=={version}")).map_err(|_| {
            Error::new(
                ErrorKind::Usage,
                format!("{version} is no version of {name}"),
                "correct the lock file",
            )
        })?;
        let mut release = project.matching(&pin)?.clone();
        if !entry.sha256.is_empty() && !release.wheels.is_empty() {
            let is_pinned = |link: &Link| {
                link.checksum
                    .as_ref()
                    .filter(|given| given.algorithm == "sha256")
                    .is_none_or(|given| entry.sha256.contains(&given.hex))
            };
            release.wheels.retain(|(_, link)| is_pinned(link));
            if release.wheels.is_empty() {
                return Err(Error::new(
                    ErrorKind::HashMismatch,
                    format!("no wheel of {name} {version} has a hash that the lock lists"),
                    "check the index, or lock again",
                ));
            }
            release
                .wheels
                .iter_mut()
                .for_each(|(_, link)| link.pinned_sha256.clone_from(&entry.sha256));
        }
        Ok(release)
    }
}
