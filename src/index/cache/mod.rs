//! Downloaded wheels and index pages on disk.
//!
//! ```text
//! whldiff-v1/pages/KEY          a page's links, status and ETag, as JSON
//! whldiff-v1/wheels/KEY/SHA256  a wheel or sdist, named by its own hash so that damage shows
//! whldiff-v1/partial/           files being written, each renamed into place when whole
//! whldiff-v1/lock               shared by the runs that use the cache: see `eviction`
//! ```

mod eviction;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use url::Url;

use super::hashing::Hashes;
use super::link::{Link, cache_key};
use super::page::Page;
use super::status::Status;
use super::urls::storable;
use crate::error::{Error, ErrorKind, Result};
use eviction::Lease;

/// A layout that can't read this one's files takes a new name.
const LAYOUT: &str = "whldiff-v1";
/// An older partial file was left behind by a killed run, even where no lock can show that.
const ABANDONED_AFTER: Duration = Duration::from_hours(24);

pub struct Cache {
    pub root: PathBuf,
    /// The size in bytes that it is cut back to when it is dropped.
    limit: Option<u64>,
    lease: Lease,
}

/// A wheel in the cache, whose bytes were just hashed.
#[derive(Clone)]
pub(in crate::index) struct CachedWheel {
    pub path: PathBuf,
    pub sha256: String,
}

#[derive(Default, Serialize, Deserialize)]
struct StoredPage {
    links: Vec<Link>,
    status: Status,
    etag: Option<String>,
    /// One for each link, if there is an ETag.
    urls: Vec<String>,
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
        Ok(Self { root: folder.join(LAYOUT), limit: None, lease: Lease::default() })
    }

    pub(in crate::index) fn with_limit(mut self, limit: Option<u64>) -> Self {
        self.limit = limit;
        self
    }

    fn downloads(&self) -> impl Iterator<Item = PathBuf> + use<> {
        entries(&self.root.join("wheels")).flat_map(|folder| entries(&folder))
    }

    /// How many wheels it holds, and how many bytes in all.
    pub fn usage(&self) -> (usize, u64) {
        let wheels: Vec<PathBuf> = self.downloads().collect();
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

    pub(in crate::index) fn page(&self, url: &Url) -> Option<Page> {
        let path = self.page_path(url);
        let text = self.read_text(&path)?;
        let StoredPage { mut links, status, etag, urls } = match serde_json::from_str(&text) {
            Ok(links) => StoredPage { links, status: status_beside(&path)?, ..Default::default() },
            Err(_) => serde_json::from_str(&text).ok()?,
        };
        for (link, target) in links.iter_mut().zip(&urls) {
            link.url = url.join(target).ok();
        }
        let etag = etag.filter(|_| links.iter().all(|link| link.url.is_some()));
        Some(Page { links, status, etag, denial: None })
    }

    pub(in crate::index) fn store_page(&self, url: &Url, page: &Page) -> Result<()> {
        // "Not modified" is of no use without the URLs, so the ETag is kept only with all of them.
        let urls = page.links.iter().map(|link| storable(link.url.as_ref()?, url));
        let (etag, urls) = page.etag.clone().zip(urls.collect::<Option<Vec<_>>>()).unzip();
        let (links, status) = (page.links.clone(), page.status.clone());
        let stored = StoredPage { links, status, etag, urls: urls.unwrap_or_default() };
        self.store_json(&stored, &self.page_path(url))
    }

    fn read_text(&self, path: &Path) -> Option<String> {
        self.lease.begin(&self.root);
        self.lease.note_use(path);
        fs::read_to_string(path).ok()
    }

    fn page_path(&self, url: &Url) -> PathBuf {
        self.root.join("pages").join(cache_key(url.as_str()))
    }

    fn store_json(&self, value: &impl Serialize, path: &Path) -> Result<()> {
        let json = serde_json::to_string(value).map_err(|error| self.unwritable(error.into()))?;
        let mut file = self.partial_file()?;
        let written = file.write_all(json.as_bytes()).and_then(|()| place(file, path));
        written.map_err(|error| self.unwritable(error))?;
        self.lease.note_use(path);
        Ok(())
    }

    /// The link's wheel, if it is here and undamaged.
    pub(in crate::index) fn wheel(&self, link: &Link) -> Option<CachedWheel> {
        self.lease.begin(&self.root);
        for path in entries(&self.folder_of(link)) {
            if let Ok(Hashes { sha256, .. }) = Hashes::of_file(&path, None)
                && path.ends_with(&sha256)
            {
                self.lease.note_use(&path);
                return Some(CachedWheel { path, sha256 });
            }
        }
        None
    }

    /// A file to write, which is removed unless it is stored.
    pub(in crate::index) fn partial_file(&self) -> Result<NamedTempFile> {
        self.lease.begin(&self.root);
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

    pub(in crate::index) fn store_wheel(
        &self,
        link: &Link,
        file: NamedTempFile,
        sha256: String,
    ) -> Result<CachedWheel> {
        let path = self.folder_of(link).join(&sha256);
        place(file, &path).map_err(|error| self.unwritable(error))?;
        self.lease.note_use(&path);
        // A URL without a hash can come to serve other bytes.
        for outdated in entries(&self.folder_of(link)).filter(|other| *other != path) {
            let _ = fs::remove_file(outdated);
        }
        Ok(CachedWheel { path, sha256 })
    }

    fn folder_of(&self, link: &Link) -> PathBuf {
        self.root.join("wheels").join(&link.cache_key)
    }

    pub(in crate::index) fn unwritable(&self, error: io::Error) -> Error {
        Error::new(
            ErrorKind::Output,
            format!("cannot write to the cache at {}: {error}", self.root.display()),
            "free some space, or give another --cache-dir",
        )
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        let Some(limit) = self.limit else { return };
        let lease = std::mem::take(&mut self.lease);
        let files = || self.downloads().chain(entries(&self.root.join("pages"))).collect();
        lease.end(limit, files, &self.root);
    }
}

/// The error for a page or wheel that `--offline` needs.
pub(in crate::index) fn not_cached(what: &str) -> Error {
    Error::not_found(format!("{what} is not in the cache"), "run once without --offline")
}

/// Version 0.1 stored a page as a bare list of links. Any quarantine is in a file beside it.
fn status_beside(page: &Path) -> Option<Status> {
    let Ok(json) = fs::read(page.with_extension("more")) else { return Some(Status::default()) };
    Status::deserialize(&serde_json::from_slice::<serde_json::Value>(&json).ok()?["status"]).ok()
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
