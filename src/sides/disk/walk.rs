//! Lists a folder. The `ignore` crate's own walker would open a .gitignore that is a pipe or a link.

use std::path::{Path, PathBuf};

use super::environment::is_prefix;
use super::gitignore::Ignores;
use super::unreadable;
use crate::error::Result;

/// Everything under `root` but folders, in a fixed order. `enters` is asked of each folder.
pub fn all(root: &Path, enters: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    walk(root, None, |path, is_folder| !is_folder || enters(path))
}

/// The files of a source tree: without git's own, ignored files, bytecode and environments.
pub fn sources(root: &Path) -> Result<Vec<PathBuf>> {
    walk(root, Some(Ignores::of_side(root)), is_source)
}

/// The files that only a .gitignore keeps out of these [`sources`].
pub fn ignored(root: &Path, sources: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = walk(root, None, is_source)?;
    files.retain(|file| sources.binary_search(file).is_err());
    Ok(files)
}

fn is_source(path: &Path, is_folder: bool) -> bool {
    let is_generated = is_folder && (path.ends_with("__pycache__") || is_prefix(path));
    !is_generated && !path.ends_with(".git")
}

fn walk(
    root: &Path,
    ignores: Option<Ignores>,
    admits: impl Fn(&Path, bool) -> bool,
) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut folders = vec![(root.to_owned(), ignores)];
    while let Some((folder, ignores)) = folders.pop() {
        let failed = |error| unreadable(&folder, &error);
        for child in folder.read_dir().map_err(failed)? {
            let child = child.map_err(failed)?;
            let (path, is_folder) = (child.path(), child.file_type().map_err(failed)?.is_dir());
            let is_ignored = ignores.as_ref().is_some_and(|it| it.has(&path, is_folder));
            if is_ignored || !admits(&path, is_folder) {
                continue;
            }
            if is_folder {
                let inner = ignores.as_ref().map(|it| it.inside(&path));
                folders.push((path, inner));
            } else {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}

/// A path under `root` as an entry's name.
pub fn name_in(root: &Path, path: &Path) -> String {
    let inside = path.strip_prefix(root).unwrap_or(path);
    inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
