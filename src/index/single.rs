//! One package of a lock on its own: its wheel, or only what that declares.

use std::io::Read;

use super::Index;
use super::choice::Candidate;
use super::http::Failure;
use super::link::Link;
use super::project::Release;
use super::sdists;
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::lockfile::LockedPackage;
use crate::packaging::{Declarations, Target, normalize_name};
use crate::pair::Pair;
use crate::snapshot::Snapshot;

impl Index {
    pub fn target(&self) -> &Target {
        &self.settings.target
    }

    pub fn locked_wheel(&self, package: &LockedPackage) -> Result<Snapshot> {
        self.open(&self.best_link(&self.locked_release(package)?)?)
    }

    /// Its wheel or else its sdist, with what its index says of it, against nothing.
    pub fn fetch_added(&self, package: &LockedPackage) -> Result<Pair<Snapshot>> {
        let mut wheel = self.open_alone(&self.locked_release(package)?)?;
        self.describe_locked(package, &mut wheel);
        Ok(Pair::new(Snapshot::nothing(&wheel.info.name), wheel))
    }

    /// Its best wheel, or else its sdist.
    pub(super) fn open_alone(&self, release: &Release) -> Result<Snapshot> {
        let releases = Pair::new(None, Some(release));
        let mut wheel = match sdists::stand_ins(releases, false).new {
            Some(sdist) => self.open(sdist)?,
            None => self.open(&self.best_link(release)?)?,
        };
        wheel.warnings.extend(sdists::fallback_warning(releases));
        Ok(wheel)
    }

    /// Its METADATA, without a download of the wheel where the index serves that apart (PEP 658).
    pub fn locked_declarations(&self, package: &LockedPackage) -> Result<Declarations> {
        let link = self.best_link(&self.locked_release(package)?)?;
        match self.served_declarations(&link, &package.name) {
            Some(declarations) => Ok(declarations),
            None => declarations_of(&self.open(&link)?),
        }
    }

    fn best_link(&self, release: &Release) -> Result<Link> {
        let candidates = Candidate::of_release(release, &self.settings.target)?;
        let best = candidates.first().and_then(|candidate| candidate.link);
        best.cloned().ok_or_else(|| {
            Error::new(ErrorKind::NotFound, format!("{} has no wheel", release.name), "lock again")
        })
    }

    /// A failure here costs nothing, since the wheel holds the same file.
    fn served_declarations(&self, link: &Link, name: &str) -> Option<Declarations> {
        if let Some(text) = self.cache.metadata(link) {
            return Some(Declarations::parse(text.as_bytes(), b""));
        }
        let mut url = link.url.clone()?;
        // A lock's own URL comes with no word on whether the file is there.
        let may_be_served = link.has_metadata || link.yanked.is_none();
        if !may_be_served || self.settings.offline || url.scheme() == "file" {
            return None;
        }
        url.set_path(&format!("{}.metadata", url.path()));
        let fetched = self.client.get(&url, &[], |reply| {
            let mut bytes = Vec::new();
            let mut body = reply.response.into_body().into_reader().take(limits::METADATA_SIZE);
            body.read_to_end(&mut bytes).map_err(|error| Failure::of_transfer(&url, error))?;
            Ok(bytes)
        });
        let bytes = fetched.ok()??;
        let declarations = Declarations::parse(&bytes, b"");
        // A login page is no package without requirements.
        if bytes.len() as u64 == limits::METADATA_SIZE
            || normalize_name(declarations.headers.first("Name")?) != name
        {
            return None;
        }
        if link.checksum.is_some() {
            let _ = self.cache.store_metadata(link, &String::from_utf8_lossy(&bytes));
        }
        Some(declarations)
    }
}

pub fn declarations_of(wheel: &Snapshot) -> Result<Declarations> {
    let unreadable = |cause: &str| {
        let message = format!("the METADATA of {} {cause}", wheel.info.filename);
        Error::new(ErrorKind::Input, message, "tell its publisher")
    };
    let entry = wheel.dist_info_file("METADATA").ok_or_else(|| unreadable("is missing"))?;
    if entry.size > limits::METADATA_SIZE {
        return Err(unreadable("is too large to read"));
    }
    let bytes = wheel.read(entry).map_err(|_| unreadable("is damaged"))?;
    Ok(Declarations::parse(&bytes, b""))
}
