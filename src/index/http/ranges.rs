//! Gets parts of a wheel by HTTP range requests, for `--partial`.
//!
//! Hosts differ on HEAD, suffix ranges, several ranges at once and conditional headers. So every
//! request is a GET for one bounded range, and only a 206 with exactly that range counts.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use positioned_io::ReadAt;
use ureq::http::StatusCode;
use url::Url;

use super::client::{Client, Failure, Reply};
use super::spool::Spool;
use crate::error::{Error, ErrorKind, Result};
use crate::index::Index;
use crate::index::link::Link;
use crate::index::locked_hashes::is_ruled_out;
use crate::index::urls::shown;
use crate::limits;
use crate::report::Problem;
use crate::sides::snapshot::Snapshot;
use crate::sides::wheel::{self, RemoteFile};

const UNENCODED: (&str, &str) = ("accept-encoding", "identity");

impl Index {
    /// Opens one side of a pair: in part if that was asked for and can be done, else whole.
    pub(in crate::index) fn open_side(&self, link: &Link) -> Result<Snapshot> {
        let Some(url) = self.url_for_parts(link) else { return self.open(link) };
        if let Some(edition) = probe(&self.client, url) {
            // It loses its name here, so no later run can take it for a wheel.
            let file = self.cache.partial_file()?.into_file();
            let spool = Spool::new(file, edition.length);
            let file = RangedFile {
                client: self.client.clone(),
                url: url.clone(),
                filename: link.filename.clone(),
                spool: spool.map_err(|error| self.cache.unwritable(error))?,
                edition,
                whole: OnceLock::new(),
                failure: OnceLock::new(),
            };
            if let Some(mut wheel) = wheel::open_remote(Arc::new(file), &link.filename)? {
                link.describe(&mut wheel);
                return Ok(wheel);
            }
        }
        let mut wheel = self.open(link)?;
        wheel.warnings.push(downloaded_whole(&link.filename));
        Ok(wheel)
    }

    fn url_for_parts<'a>(&self, link: &'a Link) -> Option<&'a Url> {
        let url = link.url.as_ref().filter(|url| url.scheme() != "file")?;
        let is_wanted = self.settings.partial && !self.settings.offline;
        // A whole download says what is wrong with a file that the lock doesn't list.
        if !is_wanted || !link.filename.ends_with(".whl") || is_ruled_out(link) {
            return None;
        }
        let can_change = link.checksum.is_none() && link.yanked.is_none();
        (can_change || self.cache.wheel(link).is_none()).then_some(url)
    }
}

fn downloaded_whole(filename: &str) -> Problem {
    let message = format!("{filename} was downloaded whole, as its server didn't send parts of it");
    Problem::new("ranges-failed", message)
}

/// What a server says of a file that tells it from another at the same URL.
#[derive(Debug)]
struct Edition {
    length: u64,
    etag: Option<String>,
    modified: Option<String>,
}

impl Edition {
    fn of(reply: &Reply, length: u64) -> Self {
        let header = |name| reply.header(name).map(str::to_owned);
        Self { length, etag: header("etag"), modified: header("last-modified") }
    }

    fn contradicts(&self, other: &Self) -> bool {
        let differ = |a: &Option<String>, b: &Option<String>| a.is_some() && b.is_some() && a != b;
        self.length != other.length
            || differ(&self.etag, &other.etag)
            || differ(&self.modified, &other.modified)
    }
}

/// The range that a reply holds, and the length of the whole file (RFC 9110, section 14.4).
fn content_range(reply: &Reply) -> Option<(Range<u64>, u64)> {
    if reply.response.status() != StatusCode::PARTIAL_CONTENT {
        return None;
    }
    let (unit, rest) = reply.header("content-range")?.split_once(' ')?;
    let (range, length) = rest.split_once('/').filter(|_| unit.eq_ignore_ascii_case("bytes"))?;
    let (first, last) = range.split_once('-')?;
    Some((first.parse().ok()?..last.parse::<u64>().ok()?.checked_add(1)?, length.parse().ok()?))
}

/// `None` on any failure. If ranges weren't its cause, the whole download meets it and reports it.
fn probe(client: &Client, url: &Url) -> Option<Edition> {
    let probed = client.get(url, &[UNENCODED, ("range", "bytes=0-0")], |reply| {
        let Some((Range { start: 0, end: 1 }, length @ 1..=limits::UNPACKED_SIZE)) =
            content_range(&reply)
        else {
            return Ok(None);
        };
        let edition = Edition::of(&reply, length);
        // A reply that is read to its end leaves its connection for the next request.
        let _ = io::copy(&mut reply.response.into_body().into_reader().take(2), &mut io::sink());
        Ok(Some(edition))
    });
    probed.ok()??
}

struct RangedFile {
    client: Arc<Client>,
    url: Url,
    filename: String,
    edition: Edition,
    spool: Spool,
    /// How the whole download went, if the server stopped sending ranges.
    whole: OnceLock<Result<()>>,
    failure: OnceLock<Error>,
}

/// Without the URL, which can hold a password.
impl std::fmt::Debug for RangedFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "parts of {}", self.filename)
    }
}

impl RangedFile {
    /// On threads of its own, since waiting for a server needs no core.
    fn request_all(&self, requests: &[Range<u64>]) -> Result<()> {
        let next = AtomicUsize::new(0);
        let work = || {
            while self.failure.get().is_none()
                && let Some(range) = requests.get(next.fetch_add(1, Ordering::Relaxed))
            {
                if let Err(error) = self.request(range) {
                    let _ = self.failure.set(error);
                }
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..requests.len().min(limits::RANGES_AT_ONCE) {
                scope.spawn(work);
            }
            work();
        });
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn request(&self, range: &Range<u64>) -> Result<()> {
        if let Some(outcome) = self.whole.get() {
            return outcome.clone();
        }
        let bytes = format!("bytes={}-{}", range.start, range.end - 1);
        let was_sent = self.client.try_get(&self.url, &[UNENCODED, ("range", &bytes)], |reply| {
            match content_range(&reply) {
                Some((sent, length)) if sent == *range => {
                    self.receive(reply, length, std::slice::from_ref(range)).map(|()| true)
                }
                _ => Ok(false),
            }
        });
        match was_sent {
            Ok(true) => Ok(()),
            Err(Failure::Final(error)) if error.kind() != ErrorKind::Network => Err(error),
            _ => self.whole.get_or_init(|| self.request_whole()).clone(),
        }
    }

    fn request_whole(&self) -> Result<()> {
        let pieces = self.spool.requests_over(0..self.edition.length);
        let received = self.client.get(&self.url, &[UNENCODED], |reply| {
            let length = reply.response.body().content_length().unwrap_or(self.edition.length);
            self.receive(reply, length, &pieces)
        });
        received?.ok_or_else(|| self.changed())
    }

    /// Keeps a body that is these pieces in a row, of a file that is said to have this length.
    fn receive(&self, reply: Reply, length: u64, pieces: &[Range<u64>]) -> Result<(), Failure> {
        if self.edition.contradicts(&Edition::of(&reply, length)) {
            return Err(self.changed().into());
        }
        let mut body = reply.response.into_body().into_reader();
        for piece in pieces {
            let mut bytes = vec![0; (piece.end - piece.start) as usize];
            body.read_exact(&mut bytes).map_err(|error| Failure::of_transfer(&self.url, error))?;
            let agrees = self.spool.keep(piece.start, &bytes).map_err(|error| {
                let message = format!("cannot keep parts of {}: {error}", self.filename);
                Error::new(
                    ErrorKind::Output,
                    message,
                    "free some space, or give another --cache-dir",
                )
            })?;
            if !agrees {
                return Err(self.changed().into());
            }
        }
        // Reading the end also leaves the connection for the next request.
        match body.read(&mut [0]) {
            Ok(1) => Err(self.changed().into()),
            _ => Ok(()),
        }
    }

    fn changed(&self) -> Error {
        let message = format!("{} changed while parts of it were being fetched", shown(&self.url));
        Error::input(message, "run again, or leave out --partial")
    }
}

impl ReadAt for RangedFile {
    fn read_at(&self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.spool.read_at(position, buffer)
    }
}

impl RemoteFile for RangedFile {
    fn length(&self) -> u64 {
        self.edition.length
    }

    fn holds(&self, position: u64) -> bool {
        self.spool.holds(position)
    }

    fn fetch(&self, ranges: &[Range<u64>]) -> Result<()> {
        self.request_all(&self.spool.requests_for(ranges))
    }

    fn confirm(&self, telltale: Range<u64>) -> Result<Option<Problem>> {
        // Only a strong ETag promises the same bytes. A date can hold for two files.
        let is_vouched_for = self.edition.etag.as_ref().is_some_and(|tag| !tag.starts_with("W/"));
        let again = if is_vouched_for { Vec::new() } else { self.spool.requests_over(telltale) };
        self.request_all(&again)?;
        Ok(self.whole.get().map(|_| downloaded_whole(&self.filename)))
    }
}
