//! Checks a file against the hashes that a lock lists.

use std::collections::BTreeSet;
use std::path::Path;

use super::hashing::Hashes;
use super::link::{Checksum, Link};
use super::lockfile::unreadable;
use crate::error::{Error, ErrorKind, Result};
use crate::packaging::hasher;
use crate::report::{Check, Problem};

/// Gives a warning if the lock's hashes are all of kinds that can't be computed.
pub fn check_pins(link: &Link, path: &Path, sha256: Option<&str>) -> Result<Option<Problem>> {
    let Link { pinned_hashes, filename, .. } = link;
    if pinned_hashes.is_empty() {
        return Ok(None);
    }
    let mut algorithms = algorithms(pinned_hashes);
    algorithms.retain(|algorithm| hasher(algorithm).is_some());
    if algorithms.is_empty() {
        let message = format!("{filename} was not checked: the lock's hashes are of no known kind");
        // It may not be the file that the lock means.
        return Ok(Some(Problem::new("hash-unchecked", message).hiding(Check::OF_FILES)));
    }
    for algorithm in algorithms {
        let hex = match sha256 {
            Some(known) if algorithm == "sha256" => known.to_owned(),
            _ => {
                let wanted = Checksum { algorithm: algorithm.to_owned(), hex: String::new() };
                let hashes = Hashes::of_file(path, Some(&wanted));
                hashes.map_err(|error| unreadable(path, &error))?.counterpart().to_owned()
            }
        };
        if pinned_hashes.contains(&format!("{algorithm}:{hex}")) {
            return Ok(None);
        }
    }
    Err(Error::new(
        ErrorKind::HashMismatch,
        format!("{filename} has a hash that the lock doesn't list"),
        "check the index, or lock again",
    ))
}

/// Whether the link's own checksum already shows that the file is none of the lock's.
pub fn is_ruled_out(link: &Link) -> bool {
    link.checksum.as_ref().is_some_and(|checksum| {
        algorithms(&link.pinned_hashes) == BTreeSet::from([checksum.algorithm.as_str()])
            && !link.pinned_hashes.contains(&checksum.spelled())
    })
}

/// The same, where a file on disk is read to tell.
pub fn differs(link: &Link) -> bool {
    let on_disk = link.url.as_ref().filter(|url| url.scheme() == "file");
    match on_disk.and_then(|url| url.to_file_path().ok()) {
        Some(path) => check_pins(link, &path, None).is_err(),
        None => is_ruled_out(link),
    }
}

fn algorithms(hashes: &BTreeSet<String>) -> BTreeSet<&str> {
    hashes.iter().filter_map(|hash| hash.split(':').next()).collect()
}
