//! A release as a lock file pins it: a file with the locked hash, from wherever the settings lead,
//! or else from the lock's own URL.

use std::str::FromStr;

use pep440_rs::{Version, VersionSpecifier};
use url::Url;

use super::project::{Project, Release};
use crate::error::{Error, ErrorKind, Result};
use crate::index::Index;
use crate::index::link::Link;
use crate::index::locked_hashes::{differs, is_ruled_out};
use crate::index::lockfile::{LockedPackage, LockedWheel};

impl Index {
    pub(in crate::index) fn locked_release(&self, package: &LockedPackage) -> Result<Release> {
        let LockedPackage { name, hashes, .. } = package;
        let project = if package.installed_files().iter().any(|wheel| wheel.url.is_some()) {
            self.project_with_urls(package)?
        } else {
            self.locked_project(package)?
        };
        let version = package.version.as_deref().unwrap_or_default();
        let pin = VersionSpecifier::from_str(&format!("=={version}")).map_err(|_| {
            Error::input(format!("{version} is no version of {name}"), "correct the lock file")
        })?;
        let mut release = project.matching(&pin)?.clone();
        if package.is_built_from_source || locks_only_sdist(package, &release) {
            release.wheels.clear();
        }
        let needs_wheel = !release.wheels.is_empty() || !package.wheels.is_empty();
        let wheels = release.wheels.iter_mut().map(|(_, link)| link);
        for link in wheels.chain(&mut release.sdists) {
            link.pinned_hashes.clone_from(hashes);
        }
        // A link without such a hash stays, and is checked once its file is here.
        release.wheels.retain(|(_, link)| !is_ruled_out(link));
        release.sdists.retain(|link| !is_ruled_out(link));
        // A folder gives no hashes, and may hold wheels that the lock leaves out.
        if package.wheels.is_empty() && release.wheels.len() > 1 {
            let (others, locked): (Vec<_>, Vec<_>) =
                release.wheels.into_iter().partition(|(_, link)| differs(link));
            release.wheels = if locked.is_empty() { others } else { locked };
        }
        if let Some(sdist) = &package.sdist {
            release.sdists.sort_by_key(|link| link.filename != sdist.filename);
        }
        if release.wheels.is_empty() && (needs_wheel || release.sdists.is_empty()) {
            let kind = if needs_wheel { "wheel" } else { "sdist" };
            return Err(Error::new(
                ErrorKind::HashMismatch,
                format!("no {kind} of {name} {version} has a hash that the lock lists"),
                "check the index, or lock again",
            ));
        }
        Ok(release)
    }

    /// The regular releases after a locked one, oldest first, from where the lock got it.
    pub fn releases_after(&self, package: &LockedPackage) -> Result<Vec<Release>> {
        let pinned = package.parsed_version().ok_or_else(|| {
            let version = package.version.as_deref().unwrap_or_default();
            Error::input(
                format!("{version} is no version of {}", package.name),
                "correct the lock file",
            )
        })?;
        let project = self.locked_project(package)?;
        let public = |version: &Version| version.clone().without_local();
        let later =
            project.regular(self.settings.pre).filter(|it| public(&it.version) > public(&pinned));
        let mut later = Vec::from_iter(later.map(|it| project.same_build(it, &pinned).clone()));
        later.dedup_by(|a, b| a.version == b.version);
        Ok(later)
    }

    /// For a package whose files have URLs in the lock.
    fn project_with_urls(&self, package: &LockedPackage) -> Result<Project> {
        let LockedPackage { name, version, .. } = package;
        let version = version.as_deref().unwrap_or_default();
        let offered = self.project_in_settings(package);
        let links_to = |files: &[LockedWheel]| -> Result<Vec<Link>> {
            let mut links = Vec::new();
            for file in files {
                match offered.as_ref().and_then(|offered| copy_of(file, version, offered)) {
                    Some(copy) => links.push(copy),
                    None => links.extend(self.locked_link(file)?),
                }
            }
            Ok(links)
        };
        let mut links = links_to(package.installed_files())?;
        if links.is_empty() {
            return Err(Error::not_found(
                format!(
                    "no-index forbids the lock's URLs for {name} {version}, \
                     and no file with its hash was found"
                ),
                "give --find-links a folder with that file, or leave out --no-index",
            ));
        }
        if !package.wheels.is_empty() {
            // It is needed only if the other side has no wheel, and the wheel will do without it.
            links.extend(links_to(package.sdist.as_slice()).unwrap_or_default());
        }
        let status = offered.map(|offered| offered.status).unwrap_or_default();
        Ok(Project::new(name, links).with_status(status))
    }

    /// What the settings' places offer, if that may stand in for the lock's files. A place that
    /// fails costs nothing, since the lock's URL leads to the same bytes.
    fn project_in_settings(&self, package: &LockedPackage) -> Option<Project> {
        let settings = &self.settings;
        if package.hashes.is_empty() {
            return None;
        }
        // PyPI is only the default, and needn't hear the names of a private index.
        let mut indexes = settings.indexes.clone();
        indexes.retain(|index| settings.is_index_flagged || index.host_str() != Some("pypi.org"));
        self.project_by_priority(&package.name, &indexes, &settings.find_links).ok()
    }

    /// The lock's own URL. Where that is forbidden, the cache may still have a file with its hash.
    fn locked_link(&self, file: &LockedWheel) -> Result<Option<Link>> {
        let Some(url) = &file.url else { return Ok(None) };
        let url = self.locked_location(url)?;
        let is_allowed = self.allows(&url);
        let link = link_to(file, url);
        if is_allowed {
            return Ok(Some(link));
        }
        let is_cached = link.checksum.is_some() && self.cache.wheel(&link).is_some();
        Ok(is_cached.then_some(Link { url: None, ..link }))
    }

    /// Under --no-index, a lock can lead only to files on disk.
    fn allows(&self, url: &Url) -> bool {
        url.scheme() == "file" || !self.settings.no_index
    }

    /// What the settings' places and the lock's places offer.
    pub(in crate::index) fn locked_project(&self, package: &LockedPackage) -> Result<Project> {
        let LockedPackage { name, places, .. } = package;
        let mut find_links = self.settings.find_links.clone();
        let locked = self.locked_locations(&places.find_links)?;
        find_links.extend(locked.into_iter().filter(|url| self.allows(url)));
        if places.no_index {
            return self.project_at(name, &[], &find_links);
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
        if places.index.is_none() {
            return self.project_by_priority(name, &indexes, &find_links);
        }
        self.project_at(name, &indexes, &find_links)
    }

    /// A bad URL here is the fault of a file, and not of an option.
    pub(in crate::index) fn locked_location(&self, text: &str) -> Result<Url> {
        self.settings
            .pairing
            .locked_location(text)
            .map_err(|error| Error::input(error.to_string(), error.hint().unwrap_or_default()))
    }

    fn locked_locations(&self, texts: &[String]) -> Result<Vec<Url>> {
        texts.iter().map(|text| self.locked_location(text)).collect()
    }
}

/// The offered file with this one's name and hash. A name alone doesn't show that it is the same.
fn copy_of(file: &LockedWheel, version: &str, offered: &Project) -> Option<Link> {
    let release = offered.matching(&format!("=={version}").parse().ok()?).ok()?;
    let links = release.wheels.iter().map(|(_, link)| link).chain(&release.sdists);
    let namesakes = links.filter(|link| file.filename.eq_ignore_ascii_case(&link.filename));
    let mut pinned = namesakes.map(|it| Link { pinned_hashes: file.hashes.clone(), ..it.clone() });
    pinned.find(|link| !file.hashes.is_empty() && !differs(link))
}

/// Whether an installer would take the sdist, whatever wheels the release has. A lock that lists any
/// other hash may mean a wheel that has been replaced, which must not pass.
fn locks_only_sdist(package: &LockedPackage, release: &Release) -> bool {
    let is_of_sdist = |hash: &String| {
        let mut checksums = release.sdists.iter().filter_map(|link| link.checksum.as_ref());
        checksums.any(|checksum| *hash == checksum.spelled())
    };
    let LockedPackage { wheels, sdist, hashes, .. } = package;
    wheels.is_empty() && (sdist.is_some() || (!hashes.is_empty() && hashes.iter().all(is_of_sdist)))
}

/// The lock's name for the file wins over the URL's.
fn link_to(wheel: &LockedWheel, url: Url) -> Link {
    let link = Link { filename: wheel.filename.clone(), ..Link::to(url) };
    link.with_checksums(wheel.hashes.iter().filter_map(|hash| hash.split_once(':')))
}
