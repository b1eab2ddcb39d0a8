//! What a lock says of one package, whatever its format.

use std::collections::BTreeSet;
use std::path::Path;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LockedPackage {
    /// Normalised.
    pub name: String,
    pub version: Option<String>,
    /// What it is, if it is no published release: "a git checkout of …".
    pub obstacle: Option<String>,
    /// Whether the same words can mean another version another day.
    pub is_unpinned: bool,
    /// Its wheels' URLs, each with its hash as a fragment if the lock has one.
    pub wheel_urls: Vec<String>,
    /// The hashes of all its files, in hex.
    pub sha256: BTreeSet<String>,
    pub places: Places,
}

/// Where the lock says to look, beyond pip's settings. Any `${VAR}` stands as it was written.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Places {
    pub index: Option<String>,
    /// What Poetry or Pipenv calls that index. uv.lock records no names.
    pub index_name: Option<String>,
    pub extra_indexes: Vec<String>,
    pub find_links: Vec<String>,
}

/// A URL or a variable as it stands, or a path from the lock's own folder.
pub fn located(place: &str, folder: &Path) -> String {
    if place.contains("://") || place.starts_with("${") {
        place.to_owned()
    } else {
        folder.join(place).display().to_string()
    }
}
