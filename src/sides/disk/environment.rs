//! Environments, and where distributions are installed in them.

use std::path::{Path, PathBuf};

use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::packaging::{Record, normalize_name, split_versioned_name};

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

pub fn is_dist_info(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "dist-info")
}

pub fn dist_infos(folder: &Path) -> Vec<PathBuf> {
    children(folder).into_iter().filter(|child| is_dist_info(child)).collect()
}

/// The project and version that a dist-info folder is named for.
pub fn named_for(dist_info: &Path) -> (String, String) {
    let stem = dist_info.file_stem().unwrap_or_default().to_string_lossy();
    let (name, version) = split_versioned_name(&stem);
    (normalize_name(name), version.to_owned())
}

pub fn record(dist_info: &Path) -> Option<Record> {
    Some(Record::parse(&read_small(&dist_info.join("RECORD"))?))
}

/// A regular file that describes others. It is never a link, a pipe or huge.
pub(super) fn read_small(path: &Path) -> Option<Vec<u8>> {
    let metadata = path.symlink_metadata().ok()?;
    if !metadata.is_file() || metadata.len() > limits::METADATA_SIZE {
        return None;
    }
    std::fs::read(path).ok()
}

/// The dist-info folder of a project, in an environment or in a folder that was installed to.
pub fn find(environment: &Path, name: &str) -> Result<PathBuf> {
    const ELSEWHERE: &str = "name its virtual environment or site-packages with --environment";
    let shown = environment.display();
    if !environment.is_dir() {
        let message = format!("there is no environment at {shown}");
        return Err(Error::not_found(message, ELSEWHERE));
    }
    let mut sites = site_packages_of(environment);
    if sites.is_empty() {
        sites.push(environment.to_owned());
    }
    let mut found: Vec<PathBuf> = sites.iter().flat_map(|site| children(site)).collect();
    found.retain(|path| named_for(path).0 == name);
    let is_egg = |path: &PathBuf| {
        path.extension().is_some_and(|end| end == "egg-info" || end == "egg-link" || end == "egg")
    };
    let egg = found.iter().find(|path| is_egg(path)).cloned();
    found.retain(|path| is_dist_info(path) && path.is_dir());
    let (kind, message, hint) = match (&found[..], egg) {
        ([only], _) => return Ok(only.clone()),
        ([first, second, ..], _) => (
            ErrorKind::Input,
            format!("{name} is installed twice, as {} and {}", first.display(), second.display()),
            "give the dist-info folder that you mean as the old side, without --installed",
        ),
        ([], Some(egg)) => (
            ErrorKind::Input,
            format!("{name} is installed as {}, which has no RECORD of its files", egg.display()),
            "install it again with a current pip or uv, or compare its source folder",
        ),
        ([], None) => {
            (ErrorKind::NotFound, format!("{name} is not installed in {shown}"), ELSEWHERE)
        }
    };
    Err(Error::new(kind, message, hint))
}
