//! A project's releases, and which of them a version, "latest" or "previous" means.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::str::FromStr;

use pep440_rs::{Version, VersionSpecifier};

use crate::error::{Error, Result};
use crate::index::link::Link;
use crate::index::status::Status;
use crate::packaging::{WheelName, sdist_rank, sdist_readings, sdist_version};

/// How many versions an error offers on each side of one that doesn't exist.
const NEARBY: usize = 3;

pub struct Project {
    name: String,
    /// In PEP 440 order.
    releases: Vec<Release>,
    pub status: Status,
}

#[derive(Clone)]
pub struct Release {
    pub name: String,
    pub version: Version,
    pub wheels: Vec<(WheelName, Link)>,
    /// The best first.
    pub sdists: Vec<Link>,
    /// Whether every one of its files is yanked.
    pub is_yanked: bool,
    /// One of its files that an index listed, which may be an sdist.
    pub(in crate::index) listed_file: Option<Link>,
    /// The status of its project.
    pub(crate) status: Status,
}

impl Release {
    pub fn tags(&self) -> Vec<String> {
        self.wheels.iter().flat_map(|(name, _)| name.tags()).collect()
    }

    /// How many wheels it has that are not this file.
    pub fn wheels_beside(&self, filename: &str) -> usize {
        let names: BTreeSet<&str> = self.wheels.iter().map(|(_, link)| &*link.filename).collect();
        names.len() - usize::from(names.contains(filename))
    }
}

impl Project {
    /// Keeps the links that are releases of `name`. Like pip, it passes over versions outside PEP 440.
    pub fn new(name: &str, links: Vec<Link>) -> Self {
        let mut releases = BTreeMap::new();
        // Of two files with one name, pip takes the one listed last.
        for link in links.into_iter().rev() {
            let wheel = WheelName::parse(&link.filename).filter(|wheel| wheel.name == name);
            // Older tools wrote the - of a version such as 1.0-1 as _.
            let version = match &wheel {
                Some(wheel) => Version::from_str(&wheel.version.replace('_', "-")).ok(),
                None => sdist_version(&link.filename, name),
            };
            let Some(version) = version else { continue };
            let empty = || Release {
                name: name.to_owned(),
                version: version.clone(),
                wheels: Vec::new(),
                sdists: Vec::new(),
                is_yanked: true,
                listed_file: None,
                status: Status::default(),
            };
            let release = releases.entry(version.clone()).or_insert_with(empty);
            release.is_yanked &= link.is_yanked();
            if release.listed_file.is_none() && link.yanked.is_some() {
                release.listed_file = Some(link.clone());
            }
            let rank = |sdist: &Link| (sdist.is_yanked(), sdist_rank(&sdist.filename));
            if let Some(wheel) = wheel {
                release.wheels.push((wheel, link));
            } else {
                let at = release.sdists.partition_point(|known| rank(known) <= rank(&link));
                release.sdists.insert(at, link);
            }
        }
        let releases = releases.into_values().collect();
        Self { name: name.to_owned(), releases, status: Status::default() }
    }

    pub fn with_status(mut self, status: Status) -> Self {
        for release in &mut self.releases {
            release.status = status.clone();
        }
        Self { status, ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.releases.is_empty()
    }

    /// The release that pip would take for this `==` specifier.
    pub fn matching(&self, wanted: &VersionSpecifier) -> Result<&Release> {
        let matches = self.releases.iter().filter(|release| wanted.contains(&release.version));
        let best =
            matches.max_by_key(|release| (!release.is_yanked, !release.version.any_prerelease()));
        best.ok_or_else(|| self.no_such_version(wanted))
    }

    fn no_such_version(&self, wanted: &VersionSpecifier) -> Error {
        let at = self.releases.partition_point(|release| release.version < *wanted.version());
        let nearby = self.releases.iter().take(at + NEARBY).skip(at.saturating_sub(NEARBY));
        let nearby: Vec<String> = nearby.map(|release| release.version.to_string()).collect();
        let version = wanted.to_string();
        Error::not_found(
            format!("{} has no version {}", self.name, version.trim_start_matches('=')),
            format!("the nearest are {}", nearby.join(", ")),
        )
    }

    /// Of the builds of one version, such as `+cpu` and `+cu121`, the one that is like `other`.
    pub fn same_build<'a>(&'a self, release: &'a Release, other: &Version) -> &'a Release {
        let wanted = release.version.clone().without_local().with_local(other.local().to_vec());
        self.releases
            .iter()
            .find(|build| build.version == wanted && !build.is_yanked)
            .unwrap_or(release)
    }

    /// The releases that "latest" and "previous" choose among. As in pip, pre-releases count
    /// when there is nothing else.
    pub fn regular(&self, pre: bool) -> impl DoubleEndedIterator<Item = &Release> {
        let is_final = |release: &Release| !release.is_yanked && !release.version.any_prerelease();
        let pre = pre || !self.releases.iter().any(is_final);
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
            let error = Error::not_found(format!("{} has {kind}{place}", self.name), hint);
            let has_earlier = self.releases.iter().any(|release| is_earlier(&release));
            if has_earlier { error } else { error.absence() }
        })
    }

    /// The lowest release, even if it is yanked.
    pub fn first(&self) -> Option<&Release> {
        self.releases.first()
    }

    /// The release of just this version, even if it is yanked.
    pub fn exactly(&self, version: &Version) -> Option<&Release> {
        self.releases.iter().find(|release| release.version == *version)
    }
}

/// The links of a place that holds many projects, so that one project's are found without a search.
pub struct Catalog {
    by_project: HashMap<String, Vec<Link>>,
}

impl Catalog {
    pub fn new(links: Vec<Link>) -> Self {
        let mut by_project: HashMap<String, Vec<Link>> = HashMap::new();
        for link in links {
            for name in possible_projects(&link.filename) {
                by_project.entry(name).or_default().push(link.clone());
            }
        }
        Self { by_project }
    }

    /// In the order in which they were listed.
    pub fn links_of(&self, name: &str) -> &[Link] {
        self.by_project.get(name).map_or(&[], Vec::as_slice)
    }
}

pub fn possible_projects(filename: &str) -> BTreeSet<String> {
    if let Some(wheel) = WheelName::parse(filename) {
        return BTreeSet::from([wheel.name]);
    }
    sdist_readings(filename).map(|(name, _)| name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn links(filenames: &[&str]) -> Vec<Link> {
        let link = |filename| Link::to(format!("https://example.org/{filename}").parse().unwrap());
        filenames.iter().map(link).collect()
    }

    #[test]
    fn a_catalog_gives_a_project_only_the_files_that_can_be_its_own() {
        let catalog =
            Catalog::new(links(&["A_b-1-py3-none-any.whl", "a-1-2.zip", "a-b-2.zip", "a.txt"]));
        let files =
            |name| catalog.links_of(name).iter().map(|link| &link.filename).collect::<Vec<_>>();
        assert_eq!(files("a-b"), ["A_b-1-py3-none-any.whl", "a-b-2.zip"]);
        assert_eq!(files("a"), ["a-1-2.zip"]);
        assert_eq!(files("a-1"), ["a-1-2.zip"]);
        assert!(files("b").is_empty());
    }
}
