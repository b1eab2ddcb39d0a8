//! Lists the user's files on disk.

use std::ffi::OsStr;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::WalkBuilder;

use super::installed::Owners;
use super::{Origin, SOURCES, UserFile, Users, cannot_open, has_extension, naming, unread};
use crate::disk::environment;
use crate::error::Result;

/// Folders that hold what tools keep, and none of the user's own code.
const TOOL_FOLDERS: &[&str] =
    &[".git", ".hg", ".svn", ".tox", ".nox", ".eggs", ".ipynb_checkpoints", "node_modules"];

/// A folder that is being listed.
struct Folder {
    real: Arc<Path>,
    shown: PathBuf,
    /// Who installed each file, if it is a site-packages.
    owners: Option<Owners>,
}

/// Whether a file that was named on its own is Python, as a script with no extension may be.
pub fn is_python(path: &Path) -> bool {
    let mut start = [0; 2];
    let read = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start));
    has_extension(path, SOURCES) || (read.is_ok() && start == *b"#!")
}

pub fn add_file(users: &mut Users, named: &Path) -> Result<()> {
    let parent = named.parent().filter(|parent| *parent != Path::new(""));
    let folder = Folder::open(parent.unwrap_or(Path::new(".")))?;
    folder.add(users, &folder.real.join(named.file_name().unwrap_or_default()));

    // It may get the package from its own package's modules, or from the scripts beside it.
    let mut neighbours = Users::default();
    match folder.depth_in_packages(&folder.real.join("__init__.py")) {
        1 => folder.walk(&mut neighbours, Some(1)),
        depth => {
            let package = folder.real.ancestors().nth(depth - 2).unwrap_or(&folder.real);
            Folder::open(package)?.walk(&mut neighbours, None);
        }
    }
    users
        .files
        .extend(neighbours.files.into_iter().map(|it| UserFile { is_neighbour: true, ..it }));
    Ok(())
}

pub fn add_folder(users: &mut Users, named: &Path) -> Result<()> {
    let mut folders = environment::site_packages_of(named);
    if folders.is_empty() {
        folders.push(named.to_owned());
    }
    for path in folders {
        let mut folder = Folder::open(&path)?;
        folder.owners = Owners::of(&folder.real);
        folder.walk(users, None);
    }
    Ok(())
}

impl Folder {
    fn open(named: &Path) -> Result<Self> {
        let real = named.canonicalize().map_err(|error| cannot_open(named, &error))?;
        Ok(Self { real: real.into(), shown: naming::from_current_folder(named), owners: None })
    }

    fn walk(&self, users: &mut Users, max_depth: Option<usize>) {
        // An environment's own .gitignore hides all of it.
        let honours_git = self.owners.is_none() && !self.real.ancestors().any(is_environment);
        let is_in_repository = self.real.ancestors().any(|folder| folder.join(".git").exists());
        let walk = WalkBuilder::new(&self.real)
            .standard_filters(false)
            .max_depth(max_depth)
            .git_ignore(honours_git)
            .git_exclude(honours_git)
            // Where there is a repository, this stops the search for rules at its top.
            .require_git(is_in_repository)
            .parents(is_in_repository || !self.shown.starts_with(".."))
            .sort_by_file_name(OsStr::cmp)
            .filter_entry(|entry| {
                entry.file_type().is_some_and(|kind| kind.is_file()) || !is_skipped(entry.path())
            })
            .build();
        for entry in walk {
            match entry {
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => {}
                Ok(entry) if entry.path_is_symlink() && entry.path().is_dir() => {
                    if !entry.path().canonicalize().is_ok_and(|real| real.starts_with(&self.real)) {
                        let cause = "links to a folder elsewhere, which --used-by must name itself";
                        users.unread.push(unread(&self.show(entry.path()), cause));
                    }
                }
                Ok(entry) if has_extension(entry.path(), SOURCES) => self.add(users, entry.path()),
                Ok(_) => {}
                Err(error) => {
                    // Any other error is a bad pattern in a .gitignore, which git passes over too.
                    if let Some(cause) = error.io_error() {
                        let path = self.show(path_of(&error).unwrap_or(&self.real));
                        users
                            .unread
                            .push(unread(&path, &format!("cannot be read: {}", cause.kind())));
                    }
                }
            }
        }
    }

    fn add(&self, users: &mut Users, place: &Path) {
        let path = self.show(place);
        let size = match place.metadata() {
            Ok(metadata) if metadata.is_file() => metadata.len(),
            // Opening a pipe would wait for a writer.
            Ok(_) => return users.unread.push(unread(&path, "is no regular file")),
            Err(error) => {
                return users.unread.push(unread(&path, &format!("cannot be read: {error}")));
            }
        };
        let inside = place.strip_prefix(&self.real).unwrap_or(place);
        let (name, depth, origin, owner) = match &self.owners {
            Some(owners) => {
                let depth = inside.components().count();
                (naming::module_name(inside), depth, Origin::Installed, owners.of_file(inside))
            }
            None => {
                let depth = self.depth_in_packages(place);
                let root = place.ancestors().nth(depth).unwrap_or(&self.real);
                // A folder without `__init__.py` can be a package too, so it is part of the name.
                let from_root = match depth {
                    1 => inside.strip_prefix("src").unwrap_or(inside),
                    _ => place.strip_prefix(root).unwrap_or(inside),
                };
                (naming::module_name(from_root), depth, Origin::Project(self.real.clone()), None)
            }
        };
        let (place, is_neighbour) = (place.into(), false);
        users.files.push(UserFile { path, name, owner, size, is_neighbour, place, depth, origin });
    }

    /// How far above a file the folder that holds its outermost package is, or else 1.
    fn depth_in_packages(&self, place: &Path) -> usize {
        let mut depth = 1;
        for (folder, above) in place.ancestors().skip(1).zip(2..) {
            let name = folder.file_name().and_then(OsStr::to_str).unwrap_or_default();
            if !naming::is_identifier(name) {
                break;
            }
            if folder.join("__init__.py").is_file() {
                depth = above;
            } else if !folder.starts_with(&self.real) {
                break;
            }
        }
        depth
    }

    fn show(&self, place: &Path) -> String {
        naming::slashed(&self.shown.join(place.strip_prefix(&self.real).unwrap_or(place)))
    }
}

fn is_skipped(folder: &Path) -> bool {
    TOOL_FOLDERS.iter().any(|name| folder.ends_with(name)) || is_environment(folder)
}

fn is_environment(folder: &Path) -> bool {
    environment::is_site_packages(folder) || environment::is_prefix(folder)
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
}
