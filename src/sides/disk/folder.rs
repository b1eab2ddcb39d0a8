//! A folder as a side: an unpacked wheel, or else a source tree.

use std::path::{Path, PathBuf};

use super::environment::{dist_infos, is_prefix, record};
use super::store::Listing;
use super::{unreadable, walk};
use crate::error::{Error, Result};
use crate::report::{Check, Problem, SideKind, WheelInfo};
use crate::sides::snapshot::Snapshot;
use crate::sides::source;
use crate::sides::wheel;

pub fn open(named: &Path) -> Result<Snapshot> {
    let root = named.canonicalize().map_err(|error| unreadable(named, &error))?;
    let refuse =
        |cause: &str, hint: &str| Error::input(format!("{} {cause}", named.display()), hint);
    if is_prefix(&root) {
        let hint = "compare one of its packages, with --installed NAME --environment DIR";
        return Err(refuse("is a Python environment", hint));
    }
    let dist_info = wheels_dist_info(&root);
    let files = match &dist_info {
        Some(dist_info) => unpacked_files(&root, dist_info)?,
        None => walk::sources(&root)?,
    };
    let filename = named.file_name().or(root.file_name()).unwrap_or(root.as_os_str());
    let mut listing = Listing::new(filename.to_string_lossy().into_owned());
    if dist_info.is_none() && root.join("PKG-INFO").is_file() {
        listing.warnings.extend(ignored_in_sdist(&root, &files, &listing.filename)?);
    }
    for path in files {
        listing.add(walk::name_in(&root, &path), &path)?;
    }

    let Listing { filename, store, entries, warnings, size } = listing;
    if entries.is_empty() {
        let hint = "check the path, and its .gitignore";
        return Err(refuse("is a folder with no files to compare", hint));
    }
    if dist_info.is_some() {
        return wheel::unpacked(filename, size, Box::new(store), entries, warnings);
    }
    let info = WheelInfo { kind: SideKind::Folder, filename, size, ..WheelInfo::default() };
    Ok(source::tree(info, Box::new(store), entries, warnings))
}

/// An sdist often ships files that its own .gitignore names, and a build would use them.
fn ignored_in_sdist(root: &Path, files: &[PathBuf], filename: &str) -> Result<Option<Problem>> {
    let ignored = walk::ignored(root, files)?;
    let Some(first) = ignored.first().map(|path| walk::name_in(root, path)) else {
        return Ok(None);
    };
    let others = match ignored.len() - 1 {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    let message = format!(
        "{filename} is an unpacked sdist, and a .gitignore leaves out {first}{others}; give the archive to compare every file"
    );
    let is_code = |file: &PathBuf| file.extension().is_some_and(|it| it == "py" || it == "pth");
    let hides = if ignored.iter().any(is_code) { Check::OF_FILES } else { &[] };
    Ok(Some(Problem::new("ignored-files", message).hiding(hides)))
}

/// The one dist-info folder, if it is as a wheel holds it and no installer has been at it.
fn wheels_dist_info(root: &Path) -> Option<PathBuf> {
    let [only] = <[PathBuf; 1]>::try_from(dist_infos(root)).ok()?;
    let has = |file| only.join(file).is_file();
    (!only.is_symlink() && has("WHEEL") && !has("INSTALLER")).then_some(only)
}

/// No .gitignore applies to a wheel. Only the bytecode that importing it has left is passed over.
fn unpacked_files(root: &Path, dist_info: &Path) -> Result<Vec<PathBuf>> {
    let record = record(dist_info).unwrap_or_default();
    let mut files = walk::all(root, |folder| !folder.ends_with(".git"))?;
    files.retain(|path| {
        let name = walk::name_in(root, path);
        !super::is_cached_bytecode(&name) || record.hash_of(&name).is_some()
    });
    Ok(files)
}
