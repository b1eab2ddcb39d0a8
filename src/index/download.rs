//! Turns a link into an open wheel, through the cache.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::PoisonError;
use std::time::SystemTime;

use sha2::{Digest, Sha256};
use ureq::http::StatusCode;
use url::Url;

use super::Index;
use super::auth::shown;
use super::cache::each_chunk;
use super::http::{Failure, Reply};
use super::link::Link;
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::packaging::{hasher, hex};
use crate::report::Problem;
use crate::wheel::Wheel;

impl Index {
    pub(super) fn open(&self, link: &Link) -> Result<Wheel> {
        let path = match &link.url {
            Some(url) if url.scheme() == "file" => {
                let path = url.to_file_path().unwrap_or_default();
                verify(link, &path, url)?;
                path
            }
            _ => self.cached_or_downloaded(link)?,
        };
        let mut wheel = Wheel::open_as(&path, Path::new(&link.filename))?;
        if !link.pinned_sha256.is_empty() && !link.pinned_sha256.contains(&wheel.sha256()?) {
            return Err(Error::new(
                ErrorKind::HashMismatch,
                format!("{} has a hash that the lock doesn't list", link.filename),
                "check the index, or lock again",
            ));
        }
        (wheel.info.upload_time, wheel.info.yanked) = (link.upload_time.clone(), link.yanked);
        if link.is_yanked() {
            let reason =
                link.yank_reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
            wheel
                .warnings
                .push(Problem::new("yanked", format!("{} is yanked{reason}", link.filename)));
        }
        Ok(wheel)
    }

    fn cached_or_downloaded(&self, link: &Link) -> Result<PathBuf> {
        let downloads = self.downloads.lock();
        let turn = downloads
            .unwrap_or_else(PoisonError::into_inner)
            .entry(link.cache_key.clone())
            .or_default()
            .clone();
        let _turn = turn.lock();
        let cached = self.cache.wheel(link);
        let Some(url) = link.url.as_ref().filter(|_| !self.settings.offline) else {
            return cached.ok_or_else(|| {
                Error::new(
                    ErrorKind::NotFound,
                    format!("{} is not in the cache", link.filename),
                    "run once without --offline",
                )
            });
        };
        // An index never changes a file, but a bare URL can point at tonight's build.
        let can_change = link.checksum.is_none() && link.yanked.is_none();
        if let Some(path) = cached.as_ref().filter(|_| !can_change) {
            return Ok(path.clone());
        }

        let since = cached
            .as_ref()
            .and_then(|path| path.metadata().ok()?.modified().ok())
            .map(httpdate::fmt_http_date);
        let mut headers = vec![("accept-encoding", "identity")];
        headers.extend(since.as_deref().map(|date| ("if-modified-since", date)));
        let saved = self.client.get(url, &headers, |reply| match &cached {
            Some(path) if reply.response.status() == StatusCode::NOT_MODIFIED => Ok(path.clone()),
            _ => self.save(link, url, reply),
        })?;
        saved.ok_or_else(|| {
            Error::new(
                ErrorKind::NotFound,
                format!("{} answered 404 Not Found", shown(url)),
                "check the URL",
            )
        })
    }

    fn save(&self, link: &Link, url: &Url, reply: Reply) -> Result<PathBuf, Failure> {
        let modified =
            reply.header("last-modified").and_then(|date| httpdate::parse_http_date(date).ok());
        let body = reply.response.into_body();
        let mut transfer = self.progress.download_started(&link.filename, body.content_length());
        let mut reader = body.into_reader().take(limits::UNPACKED_SIZE);

        let mut file = self.cache.start()?;
        let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 128 << 10]);
        loop {
            let length =
                reader.read(&mut buffer).map_err(|error| Failure::of_transfer(url, error))?;
            if length == 0 {
                break;
            }
            transfer.advance(length as u64);
            hasher.update(&buffer[..length]);
            file.write_all(&buffer[..length]).map_err(|error| self.cache.unwritable(error))?;
        }
        verify(link, file.path(), url)?;
        // With no hash to go by, this keeps a login page or a cut file out of the cache.
        if link.checksum.is_none() {
            Wheel::open_as(file.path(), Path::new(&shown(url)))?;
        }
        file.as_file()
            .set_modified(modified.unwrap_or(SystemTime::UNIX_EPOCH))
            .map_err(|error| self.cache.unwritable(error))?;
        Ok(self.cache.store_wheel(link, file, &hex(&hasher.finalize()))?)
    }
}

fn verify(link: &Link, path: &Path, url: &Url) -> Result<()> {
    let Some((expected, mut hasher)) =
        link.checksum.as_ref().and_then(|checksum| Some((checksum, hasher(&checksum.algorithm)?)))
    else {
        return Ok(());
    };
    let read = File::open(path).and_then(|file| each_chunk(file, |chunk| hasher.update(chunk)));
    read.map_err(|error| {
        Error::new(
            ErrorKind::Input,
            format!("{} cannot be read: {error}", path.display()),
            "check the path and its permissions",
        )
    })?;
    let actual = hex(&hasher.finalize());
    if actual == expected.hex {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::HashMismatch,
        format!(
            "{} has the {} hash {actual}, but {} was expected",
            shown(url),
            expected.algorithm,
            expected.hex
        ),
        "the file was changed or damaged; if it happens again, tell whoever runs the server",
    ))
}
