//! Environments, and which distribution installed each of their files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Distribution, SOURCES, has_extension};
use crate::limits;
use crate::packaging::{Record, normalize_name, split_versioned_name};

/// The distribution of each source file, by its path in site-packages.
pub struct Owners(HashMap<PathBuf, Arc<Distribution>>);

impl Owners {
    /// `None` if the folder is not one that distributions are installed in.
    pub fn of(folder: &Path) -> Option<Self> {
        let mut infos = children(folder);
        infos.retain(|child| has_extension(child, &["dist-info"]));
        let is_project = ["pyproject.toml", ".git"].iter().any(|name| folder.join(name).exists());
        if !is_site_packages(folder) && (infos.is_empty() || is_project) {
            return None;
        }
        let mut owners = HashMap::new();
        for info in infos {
            let stem = info.file_stem().unwrap_or_default().to_string_lossy();
            let (name, version) = split_versioned_name(&stem);
            let owner = Distribution { name: normalize_name(name), version: version.to_owned() };
            let owner = Arc::new(owner);
            // Without a RECORD, its files are still checked, under no distribution's name.
            for path in record(&info.join("RECORD")).unwrap_or_default().paths() {
                if has_extension(Path::new(path), SOURCES) {
                    owners.insert(path.into(), owner.clone());
                }
            }
        }
        Some(Self(owners))
    }

    pub fn of_file(&self, path: &Path) -> Option<Arc<Distribution>> {
        self.0.get(path).cloned()
    }
}

fn record(path: &Path) -> Option<Record> {
    let metadata = path.metadata().ok()?;
    if !metadata.is_file() || metadata.len() > limits::METADATA_SIZE {
        return None;
    }
    Some(Record::parse(&std::fs::read(path).ok()?))
}

pub fn is_site_packages(folder: &Path) -> bool {
    folder.ends_with("site-packages") || folder.ends_with("dist-packages")
}

/// Whether a folder is the top of a virtual or conda environment.
pub fn is_prefix(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").is_file() || folder.join("conda-meta").is_dir()
}

/// Where an environment installs to, or nothing if the folder is no environment.
pub fn site_packages_of(folder: &Path) -> Vec<PathBuf> {
    if !is_prefix(folder) {
        return Vec::new();
    }
    let mut libraries = children(&folder.join("lib"));
    libraries.push(folder.join("Lib"));
    libraries.retain(|library| !library.is_symlink());
    let folders = libraries.iter().map(|library| library.join("site-packages"));
    folders.filter(|folder| folder.is_dir()).collect()
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut children: Vec<_> = entries.map(|entry| entry.path()).collect();
    children.sort();
    children
}
