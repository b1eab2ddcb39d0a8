//! Lists a folder. The `ignore` crate's own walker would open a .gitignore that is a pipe or a link.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::environment::{is_prefix, read_small};
use super::unreadable;
use crate::error::Result;

/// Everything under `root` but folders, in a fixed order. `enters` is asked of each folder.
pub fn all(root: &Path, enters: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    walk(root, None, |path, is_folder| !is_folder || enters(path))
}

/// The files of a source tree: without git's own, ignored files, bytecode and environments.
pub fn sources(root: &Path) -> Result<Vec<PathBuf>> {
    let mut rules = Rules::default();
    if let Some(top) = root.ancestors().position(|folder| folder.join(".git").exists()) {
        let way: Vec<&Path> = root.ancestors().take(top + 1).collect();
        for step in way.windows(2).rev() {
            rules.read(step[1]);
            // The repository's rules aren't about a folder that it ignores.
            if rules.ignore(step[0], true) {
                rules = Rules::default();
                break;
            }
        }
    }
    walk(root, Some(rules), is_source)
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
    rules: Option<Rules>,
    admits: impl Fn(&Path, bool) -> bool,
) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut folders = vec![(root.to_owned(), rules)];
    while let Some((folder, mut rules)) = folders.pop() {
        if let Some(rules) = &mut rules {
            rules.read(&folder);
        }
        let failed = |error| unreadable(&folder, &error);
        for child in folder.read_dir().map_err(failed)? {
            let child = child.map_err(failed)?;
            let (path, is_folder) = (child.path(), child.file_type().map_err(failed)?.is_dir());
            let is_ignored = rules.as_ref().is_some_and(|rules| rules.ignore(&path, is_folder));
            if is_ignored || !admits(&path, is_folder) {
                continue;
            }
            if is_folder {
                folders.push((path, rules.clone()));
            } else {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}

/// The .gitignore files that apply in a folder, outermost first.
#[derive(Clone, Default)]
struct Rules(Vec<Rc<Gitignore>>);

impl Rules {
    fn read(&mut self, folder: &Path) {
        let Some(bytes) = read_small(&folder.join(".gitignore")) else { return };
        let mut builder = GitignoreBuilder::new(folder);
        for line in encoding_rs::UTF_8.decode(&bytes).0.lines() {
            // Git passes over a bad pattern too.
            let _ = builder.add_line(None, line);
        }
        self.0.extend(builder.build().map(Rc::new));
    }

    fn ignore(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts = self.0.iter().rev().map(|file| file.matched(path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

/// A path under `root` as an entry's name.
pub fn name_in(root: &Path, path: &Path) -> String {
    let inside = path.strip_prefix(root).unwrap_or(path);
    inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
