//! Turns a link into an open wheel, through the cache.

use std::io::{Read, Write};
use std::path::Path;
use std::time::SystemTime;

use ureq::http::StatusCode;
use url::Url;

use super::client::{Failure, Reply};
use crate::error::{Error, ErrorKind, Result};
use crate::index::Index;
use crate::index::cache::{CachedWheel, not_cached};
use crate::index::hashing::Hashes;
use crate::index::link::Link;
use crate::index::locked_hashes::check_pins;
use crate::index::lockfile::unreadable;
use crate::index::urls::shown;
use crate::limits;
use crate::sides::input;
use crate::sides::snapshot::Snapshot;

impl Index {
    pub(in crate::index) fn open(&self, link: &Link) -> Result<Snapshot> {
        let (path, sha256) = match &link.url {
            Some(url) if url.scheme() == "file" => {
                let path = url.to_file_path().unwrap_or_default();
                let sha256 = check_local(link, &path, url)?;
                (path, sha256)
            }
            _ => {
                let cached =
                    self.downloads.with(&link.cache_key, |()| self.cached_or_downloaded(link))?;
                (cached.path, Some(cached.sha256))
            }
        };
        let mut wheel = input::open_as(&path, Path::new(&link.filename))?;
        wheel.warnings.extend(check_pins(link, &path, sha256.as_deref())?);
        link.describe(&mut wheel);
        Ok(wheel)
    }

    fn cached_or_downloaded(&self, link: &Link) -> Result<CachedWheel> {
        let cached = self.cache.wheel(link);
        let url = match &link.url {
            Some(url) if !self.settings.offline => url,
            _ => return cached.ok_or_else(|| not_cached(&link.filename)),
        };
        let mut since = None;
        if let Some(cached) = &cached {
            // An index never changes a file, but a bare URL can point at tonight's build.
            let can_change = link.checksum.is_none() && link.yanked.is_none();
            if !can_change {
                return Ok(cached.clone());
            }
            let modified = cached.path.metadata().and_then(|file| file.modified());
            since = modified.ok().map(httpdate::fmt_http_date);
        }

        let mut headers = vec![("accept-encoding", "identity")];
        if let Some(date) = &since {
            headers.push(("if-modified-since", date));
        }
        let saved = self.client.get(url, &headers, |reply| match &cached {
            Some(cached) if reply.response.status() == StatusCode::NOT_MODIFIED => {
                Ok(cached.clone())
            }
            _ => self.save(link, url, reply),
        })?;
        saved.ok_or_else(|| {
            Error::not_found(format!("{} answered 404 Not Found", shown(url)), "check the URL")
        })
    }

    fn save(&self, link: &Link, url: &Url, reply: Reply) -> Result<CachedWheel, Failure> {
        let modified =
            reply.header("last-modified").and_then(|date| httpdate::parse_http_date(date).ok());
        let body = reply.response.into_body();
        if let Some(size) = body.content_length()
            && size > limits::LARGE_DOWNLOAD
            && link.filename.ends_with(".whl")
            && !self.settings.partial
        {
            self.progress.large_download(&link.filename, size);
        }
        let mut transfer = self.progress.download_started(&link.filename, body.content_length());
        let mut file = self.cache.partial_file()?;
        let hashes = Hashes::of_stream(
            body.into_reader().take(limits::UNPACKED_SIZE),
            link.checksum.as_ref(),
            |error| Failure::of_transfer(url, error),
            |chunk| {
                transfer.advance(chunk.len() as u64);
                file.write_all(chunk).map_err(|error| self.cache.unwritable(error).into())
            },
        )?;
        verify(link, &hashes, url)?;
        // With no hash to go by, this keeps a login page or a cut file out of the cache.
        if link.checksum.is_none() {
            input::open_as(file.path(), Path::new(&shown(url)))?;
        }
        file.as_file()
            .set_modified(modified.unwrap_or(SystemTime::UNIX_EPOCH))
            .map_err(|error| self.cache.unwritable(error))?;
        Ok(self.cache.store_wheel(link, file, hashes.sha256)?)
    }
}

/// Checks a file on disk against its link's checksum, and gives its SHA-256 if it had to be read.
fn check_local(link: &Link, path: &Path, url: &Url) -> Result<Option<String>> {
    let Some(expected) = &link.checksum else { return Ok(None) };
    let hashes = Hashes::of_file(path, Some(expected)).map_err(|error| unreadable(path, &error))?;
    verify(link, &hashes, url)?;
    Ok(Some(hashes.sha256))
}

fn verify(link: &Link, hashes: &Hashes, url: &Url) -> Result<()> {
    let Some(expected) = &link.checksum else { return Ok(()) };
    let actual = hashes.counterpart();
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
