//! What a lock says of one package, whatever its format.

use std::collections::BTreeSet;
use std::path::Path;

use percent_encoding::percent_decode_str;

use super::graph::Edges;
use super::source::Source;
use crate::packaging::{file_name, hasher};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LockedPackage {
    /// Normalised.
    pub name: String,
    pub version: Option<String>,
    /// What it is, if it is no published release: "a git checkout of …".
    pub obstacle: Option<String>,
    /// `None` if the format doesn't record it, as PDM's doesn't for an index.
    pub source: Option<Source>,
    /// Empty if the format lists only hashes.
    pub wheels: Vec<LockedWheel>,
    /// `None` unless it comes from an index, and the format names its files.
    pub sdist: Option<LockedWheel>,
    /// The hashes of all its files, each as `algorithm:hex` in lower case.
    pub hashes: BTreeSet<String>,
    /// Whether the lock tells installers to build its sdist, whatever wheels there are.
    pub is_built_from_source: bool,
    pub places: Places,
    pub edges: Edges,
    /// The file and line that pin it.
    pub line: Option<(String, u32)>,
}

impl LockedPackage {
    /// Whether it is installed from a folder of the project: by a relative path, or one that
    /// leads into the current folder.
    pub fn is_folder(&self) -> bool {
        let (Some(source), Some(obstacle)) = (&self.source, &self.obstacle) else { return false };
        let place = source.identity.strip_prefix("file:").unwrap_or(&source.identity);
        let is_archive = [".whl", ".zip", ".tgz", ".tar"].iter().any(|end| place.contains(end));
        let path = Path::new(place.strip_prefix("//").unwrap_or(place));
        let is_here = |here| path.is_relative() || path.starts_with(here);
        std::env::current_dir().is_ok_and(is_here)
            && source.is_direct
            && !place.contains(':')
            && !is_archive
            && !obstacle.contains("checkout of")
    }

    /// The files that an installer chooses among: its wheels, or else its sdist.
    pub fn installed_files(&self) -> &[LockedWheel] {
        if self.wheels.is_empty() { self.sdist.as_slice() } else { &self.wheels }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LockedWheel {
    pub filename: String,
    /// A URL or a path.
    pub url: Option<String>,
    pub hashes: BTreeSet<String>,
}

impl LockedWheel {
    /// `None` unless the URL or path names a wheel.
    pub fn at(place: &str) -> Option<Self> {
        let filename = filename_of(place);
        let wheel = Self { filename, url: Some(place.to_owned()), hashes: hashes_in(place) };
        wheel.filename.ends_with(".whl").then_some(wheel)
    }
}

pub fn filename_of(place: &str) -> String {
    let path = place.split(['#', '?']).next().unwrap_or_default();
    percent_decode_str(file_name(path)).decode_utf8_lossy().into_owned()
}

/// The hashes in a URL's fragment.
pub fn hashes_in(url: &str) -> BTreeSet<String> {
    let fragment = url.split_once('#').unwrap_or_default().1.to_lowercase();
    let fields = fragment.split('&').filter_map(|field| field.split_once('='));
    let hashes = fields.filter(|(key, _)| hasher(key).is_some());
    hashes.map(|(algorithm, hex)| format!("{algorithm}:{hex}")).collect()
}

/// Where the lock says to look, beyond pip's settings. Any `${VAR}` stands as it was written.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Places {
    pub index: Option<String>,
    /// What Poetry or Pipenv calls that index. uv.lock records no names.
    pub index_name: Option<String>,
    pub extra_indexes: Vec<String>,
    pub find_links: Vec<String>,
    pub no_index: bool,
}

/// A URL or a variable as it stands, or a path from the lock's own folder.
pub fn located(place: &str, folder: &Path) -> String {
    if place.contains("://") || place.starts_with("${") {
        place.to_owned()
    } else {
        folder.join(place).display().to_string()
    }
}
