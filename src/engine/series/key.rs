//! Tells whether a job is one that an earlier run did, without fetching its wheels.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Job;
use crate::index::Origin;
use crate::index::lockfile::LockedPackage;
use crate::pair::Pair;

/// Both parts are hashes, since keys are stored and a URL can hold a token.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key {
    /// What is compared.
    pub sides: String,
    /// The files that a history's two releases have. A wheel can be uploaded long after its sdist.
    files: String,
}

impl Job {
    /// `None` if it can mean something else tomorrow, as a folder or "the latest release" can.
    pub fn key(&self) -> Option<Key> {
        let mut files = Vec::new();
        let sides = if self.locked != Pair::default() {
            let entry =
                |it: &LockedPackage| format!("{} {:?} {:?}", it.name, it.version, it.hashes);
            let Pair { old, new } = self.locked.as_ref().map(|it| it.as_ref().map(entry));
            format!("{old:?} {new:?} {:?}", self.outcome.lock_change)
        } else {
            let request = self.request.as_ref()?;
            let mut name = |origin| lasting_name(origin, &mut files);
            format!("{} {}", name(request.old.as_ref()?)?, name(&request.new)?)
        };
        files.sort_unstable();
        let hash = |text: String| BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(text));
        Some(Key { sides: hash(sides), files: hash(files.join(" ")) })
    }
}

fn lasting_name<'a>(origin: &'a Origin, files: &mut Vec<&'a str>) -> Option<String> {
    match origin {
        Origin::Release(release) => {
            let links = release.wheels.iter().map(|(_, link)| link).chain(&release.sdists);
            files.extend(links.filter(|link| !link.is_yanked()).map(|link| &*link.filename));
            Some(format!("{}=={}", release.name, release.version))
        }
        Origin::Published(name, Some(pin)) if !pin.operator().is_star() => {
            Some(format!("{name}=={}", pin.version()))
        }
        Origin::Link(link) => {
            let mut url = link.url.clone()?;
            // A new password doesn't make it another file.
            _ = url.set_password(None);
            Some(url.into())
        }
        // Reading a pipe would use it up.
        Origin::Path(path) if path.is_file() => {
            Some(format!("{} {}", path.file_name()?.display(), content_hash(path)?))
        }
        _ => None,
    }
}

fn content_hash(path: &Path) -> Option<String> {
    let (mut file, mut hash) = (BufReader::new(File::open(path).ok()?), Sha256::new());
    loop {
        let bytes = file.fill_buf().ok()?;
        let length = bytes.len();
        if length == 0 {
            return Some(BASE64_URL_SAFE_NO_PAD.encode(hash.finalize()));
        }
        hash.update(bytes);
        file.consume(length);
    }
}
