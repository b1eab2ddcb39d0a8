//! A project's releases, and which of them a version, "latest" or "previous" means.

use std::collections::BTreeMap;
use std::str::FromStr;

use pep440_rs::{Version, VersionSpecifier};

use super::link::Link;
use crate::error::{Error, ErrorKind, Result};
use crate::packaging::{WheelName, normalize_name};

const SDIST_EXTENSIONS: [&str; 6] = [".tar.gz", ".zip", ".tar.bz2", ".tar.xz", ".tgz", ".tar"];
/// How many versions an error offers on each side of one that doesn't exist.
const NEARBY: usize = 3;

pub struct Project {
    name: String,
    /// In PEP 440 order.
    releases: Vec<Release>,
    /// Of the locations that could not be read, which may have had more.
    pub failures: Vec<Error>,
}

#[derive(Clone)]
pub struct Release {
    pub name: String,
    pub version: Version,
    pub wheels: Vec<(WheelName, Link)>,
    /// Whether every file of it is.
    pub is_yanked: bool,
}

impl Project {
    /// Keeps the links that are releases of `name`. Like pip, it passes over versions outside PEP 440.
    pub fn new(name: &str, links: Vec<Link>, failures: Vec<Error>) -> Self {
        let mut releases = BTreeMap::new();
        // Of two files with one name, pip takes the one listed last.
        for link in links.into_iter().rev() {
            let wheel = WheelName::parse(&link.filename).filter(|wheel| wheel.name == name);
            // Older tools wrote the - of a version such as 1.0-1 as _.
            let version = wheel
                .as_ref()
                .map(|wheel| wheel.version.replace('_', "-"))
                .or(sdist_version(&link.filename, name));
            let Some(version) = version.and_then(|version| Version::from_str(&version).ok()) else {
                continue;
            };
            let empty = || Release {
                name: name.to_owned(),
                version: version.clone(),
                wheels: Vec::new(),
                is_yanked: true,
            };
            let release = releases.entry(version.clone()).or_insert_with(empty);
            release.is_yanked &= link.is_yanked();
            release.wheels.extend(wheel.map(|wheel| (wheel, link)));
        }
        Self { name: name.to_owned(), releases: releases.into_values().collect(), failures }
    }

    pub fn is_empty(&self) -> bool {
        self.releases.is_empty()
    }

    /// The release that pip would take for this `==` specifier.
    pub fn matching(&self, wanted: &VersionSpecifier) -> Result<&Release> {
        let matches = self.releases.iter().filter(|release| wanted.contains(&release.version));
        matches
            .max_by_key(|release| (!release.is_yanked, !release.version.any_prerelease()))
            .ok_or_else(|| {
                let at =
                    self.releases.partition_point(|release| release.version < *wanted.version());
                let nearby = self.releases.iter().take(at + NEARBY).skip(at.saturating_sub(NEARBY));
                let nearby: Vec<String> =
                    nearby.map(|release| release.version.to_string()).collect();
                let version = wanted.to_string();
                self.error(
                    format!("{} has no version {}", self.name, version.trim_start_matches('=')),
                    format!("the nearest are {}", nearby.join(", ")),
                )
            })
    }

    fn error(&self, message: String, hint: impl Into<String>) -> Error {
        self.failures
            .iter()
            .cloned()
            .fold(Error::new(ErrorKind::NotFound, message, hint), Error::and)
    }

    /// Of the builds of one version, such as `+cpu` and `+cu121`, the one that is like `other`.
    pub fn same_build<'a>(&'a self, release: &'a Release, other: &Version) -> &'a Release {
        let wanted = release.version.clone().without_local().with_local(other.local().to_vec());
        self.releases
            .iter()
            .find(|build| build.version == wanted && !build.is_yanked)
            .unwrap_or(release)
    }

    /// The releases that "latest" and "previous" choose among.
    pub fn regular(&self, pre: bool) -> impl DoubleEndedIterator<Item = &Release> {
        self.releases
            .iter()
            .filter(move |release| !release.is_yanked && (pre || !release.version.any_prerelease()))
    }

    /// The last regular release, or the last before a given version.
    pub fn last(&self, before: Option<&Version>, pre: bool) -> Result<&Release> {
        let is_earlier = |release: &&Release| before.is_none_or(|before| release.version < *before);
        self.regular(pre).rfind(is_earlier).ok_or_else(|| {
            let place = before.map(|version| format!(" before {version}")).unwrap_or_default();
            let (kind, hint) = match self.releases.iter().rfind(is_earlier) {
                Some(_) if self.regular(true).any(|release| is_earlier(&release)) => {
                    ("only pre-releases", "add --pre")
                }
                Some(_) => ("only yanked releases", "name the versions to compare"),
                None => ("no release", "name two versions or two wheels"),
            };
            self.error(format!("{} has {kind}{place}", self.name), hint)
        })
    }
}

fn sdist_version(filename: &str, name: &str) -> Option<String> {
    let stem = SDIST_EXTENSIONS.iter().find_map(|extension| filename.strip_suffix(extension))?;
    let (at, _) = stem.match_indices('-').find(|&(at, _)| normalize_name(&stem[..at]) == name)?;
    Some(stem[at + 1..].to_owned())
}
