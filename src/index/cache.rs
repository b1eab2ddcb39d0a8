//! Downloaded wheels and index pages on disk.
//!
//! ```text
//! whldiff-v1/pages/KEY          a page's links, as JSON
//! whldiff-v1/wheels/KEY/SHA256  a wheel, named by its own hash so that damage shows
//! whldiff-v1/partial/           files being written, each renamed into place when whole
//! ```

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;
use tempfile::NamedTempFile;

use super::hashing::Hashes;
use super::link::{Link, cache_key};
use crate::error::{Error, ErrorKind, Result};

/// A change of layout takes a new name, so that releases can share a cache folder.
const LAYOUT: &str = "whldiff-v1";
/// An older partial file was left behind by a run that was killed.
const ABANDONED_AFTER: Duration = Duration::from_hours(24);

pub struct Cache {
    pub root: PathBuf,
}

/// A wheel in the cache, whose bytes were just hashed.
#[derive(Clone)]
pub(super) struct CachedWheel {
    pub path: PathBuf,
    pub sha256: String,
}

impl Cache {
    pub fn at(folder: Option<&Path>) -> Result<Self> {
        let no_home = |_| {
            Error::new(
                ErrorKind::Output,
                "there is no home folder to keep a cache in",
                "give --cache-dir",
            )
        };
        let folder = match folder {
            Some(folder) => folder.to_owned(),
            None => etcetera::base_strategy::choose_native_strategy()
                .map_err(no_home)?
                .cache_dir()
                .join("whldiff"),
        };
        Ok(Self { root: folder.join(LAYOUT) })
    }

    /// How many wheels it holds, and how many bytes in all.
    pub fn usage(&self) -> (usize, u64) {
        let wheels: Vec<PathBuf> =
            entries(&self.root.join("wheels")).flat_map(|folder| entries(&folder)).collect();
        let others =
            ["pages", "partial"].into_iter().flat_map(|folder| entries(&self.root.join(folder)));
        let sizes = wheels
            .iter()
            .cloned()
            .chain(others)
            .filter_map(|file| Some(file.metadata().ok()?.len()));
        (wheels.len(), sizes.sum())
    }

    pub fn clear(&self) -> Result<()> {
        if self.root.exists() {
            fs::remove_dir_all(&self.root).map_err(|error| self.unwritable(error))?;
        }
        Ok(())
    }

    pub(super) fn page(&self, url: &str) -> Option<Vec<Link>> {
        serde_json::from_slice(&fs::read(self.root.join("pages").join(cache_key(url))).ok()?).ok()
    }

    pub(super) fn store_page(&self, url: &str, links: &[Link]) -> Result<()> {
        let mut file = self.partial_file()?;
        let written = serde_json::to_vec(links)
            .map_err(io::Error::from)
            .and_then(|json| file.write_all(&json));
        written
            .and_then(|()| place(file, &self.root.join("pages").join(cache_key(url))))
            .map_err(|error| self.unwritable(error))
    }

    /// The link's wheel, if it is here and undamaged.
    pub(super) fn wheel(&self, link: &Link) -> Option<CachedWheel> {
        for path in entries(&self.folder_of(link)) {
            if let Ok(Hashes { sha256, .. }) = Hashes::of_file(&path, None)
                && path.ends_with(&sha256)
            {
                return Some(CachedWheel { path, sha256 });
            }
        }
        None
    }

    /// A file to write, which is removed unless it is stored.
    pub(super) fn partial_file(&self) -> Result<NamedTempFile> {
        let folder = self.root.join("partial");
        for file in entries(&folder) {
            if age(&file).is_some_and(|age| age > ABANDONED_AFTER) {
                let _ = fs::remove_file(file);
            }
        }
        fs::create_dir_all(&folder).map_err(|error| self.unwritable(error))?;
        let file = tempfile::Builder::new().make_in(&folder, |path| File::create_new(path));
        file.map_err(|error| self.unwritable(error))
    }

    pub(super) fn store_wheel(
        &self,
        link: &Link,
        file: NamedTempFile,
        sha256: String,
    ) -> Result<CachedWheel> {
        let path = self.folder_of(link).join(&sha256);
        place(file, &path).map_err(|error| self.unwritable(error))?;
        // A URL without a hash can come to serve other bytes.
        for outdated in entries(&self.folder_of(link)).filter(|other| *other != path) {
            let _ = fs::remove_file(outdated);
        }
        Ok(CachedWheel { path, sha256 })
    }

    fn folder_of(&self, link: &Link) -> PathBuf {
        self.root.join("wheels").join(&link.cache_key)
    }

    pub(super) fn unwritable(&self, error: io::Error) -> Error {
        Error::new(
            ErrorKind::Output,
            format!("cannot write to the cache at {}: {error}", self.root.display()),
            "free some space, or give another --cache-dir",
        )
    }
}

/// The error for a page or wheel that `--offline` needs.
pub(super) fn not_cached(what: &str) -> Error {
    Error::new(
        ErrorKind::NotFound,
        format!("{what} is not in the cache"),
        "run once without --offline",
    )
}

fn place(file: NamedTempFile, path: &Path) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    file.persist(path)?;
    Ok(())
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn age(file: &Path) -> Option<Duration> {
    file.metadata().ok()?.created().ok()?.elapsed().ok()
}
