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
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::link::Link;
use crate::error::{Error, ErrorKind, Result};
use crate::packaging::hex;

/// A change of layout takes a new name, so that releases can share a cache folder.
const LAYOUT: &str = "whldiff-v1";

pub struct Cache {
    pub root: PathBuf,
}

pub fn key(text: &str) -> String {
    hex(&Sha256::digest(text))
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
            fs::remove_dir_all(&self.root).map_err(|error| self.unwritable(error))
        } else {
            Ok(())
        }
    }

    pub(super) fn page(&self, url: &str) -> Option<Vec<Link>> {
        serde_json::from_slice(&fs::read(self.root.join("pages").join(key(url))).ok()?).ok()
    }

    pub(super) fn store_page(&self, url: &str, links: &[Link]) -> Result<()> {
        let mut file = self.start()?;
        let written = serde_json::to_vec(links)
            .map_err(io::Error::from)
            .and_then(|json| file.write_all(&json));
        written
            .and_then(|()| place(file, &self.root.join("pages").join(key(url))))
            .map_err(|error| self.unwritable(error))
    }

    /// The link's wheel, if it is here and undamaged.
    pub(super) fn wheel(&self, link: &Link) -> Option<PathBuf> {
        let is_whole = |path: &PathBuf| {
            let mut hasher = Sha256::new();
            let read =
                File::open(path).and_then(|file| each_chunk(file, |chunk| hasher.update(chunk)));
            read.is_ok() && path.ends_with(hex(&hasher.finalize()))
        };
        entries(&self.folder_of(link)).find(is_whole)
    }

    pub(super) fn start(&self) -> Result<NamedTempFile> {
        let folder = self.root.join("partial");
        // What a killed run left behind.
        let is_stale = |file: &PathBuf| {
            let age = file
                .metadata()
                .and_then(|file| file.created())
                .ok()
                .and_then(|time| time.elapsed().ok());
            age.is_some_and(|age| age > Duration::from_hours(24))
        };
        entries(&folder).filter(is_stale).for_each(|file| _ = fs::remove_file(file));
        let create = |()| tempfile::Builder::new().make_in(&folder, |path| File::create_new(path));
        fs::create_dir_all(&folder).and_then(create).map_err(|error| self.unwritable(error))
    }

    pub(super) fn store_wheel(
        &self,
        link: &Link,
        file: NamedTempFile,
        sha256: &str,
    ) -> Result<PathBuf> {
        let path = self.folder_of(link).join(sha256);
        place(file, &path).map_err(|error| self.unwritable(error))?;
        // A URL without a hash can come to serve other bytes.
        for outdated in entries(&self.folder_of(link)).filter(|other| *other != path) {
            let _ = fs::remove_file(outdated);
        }
        Ok(path)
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

fn place(file: NamedTempFile, path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(file.persist(path).map(drop)?)
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

pub(super) fn each_chunk(mut reader: impl io::Read, mut take: impl FnMut(&[u8])) -> io::Result<()> {
    let mut buffer = vec![0; 128 << 10];
    loop {
        match reader.read(&mut buffer)? {
            0 => return Ok(()),
            length => take(&buffer[..length]),
        }
    }
}
