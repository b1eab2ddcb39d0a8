//! Lists the user's files on disk.

use std::ffi::OsStr;
use std::fs::{DirEntry, FileType};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::installed::Owners;
use super::{
    Origin, SOURCES, UserFile, Users, cannot_open, has_extension, naming, starts_python_script,
    unread,
};
use crate::error::Result;
use crate::sides::disk::environment;
use crate::sides::disk::gitignore::Ignores;

/// Folders that hold what tools keep, and none of the user's own code.
const TOOL_FOLDERS: &[&str] =
    &[".git", ".hg", ".svn", ".tox", ".nox", ".eggs", ".ipynb_checkpoints", "node_modules"];

/// A project's other files that hold Python. One that doesn't parse as such is reported.
const DIALECTS: &[&str] = &["ipy", "pyx", "wsgi"];

/// As much of a `#!` line as Linux reads.
const SHEBANG_SIZE: u64 = 256;

/// A folder that is being listed.
struct Folder {
    real: Arc<Path>,
    shown: PathBuf,
    /// Who installed each file, if it is a site-packages.
    owners: Option<Owners>,
    /// The real paths of all that the user named. A link into one of them hides nothing.
    named: Vec<PathBuf>,
}

/// Whether a file that was named on its own is Python, as a script with no extension may be.
pub fn is_python(path: &Path) -> bool {
    has_extension(path, SOURCES)
        || has_extension(path, DIALECTS)
        || start_of(path).starts_with(b"#!")
}

/// Nothing, unless it is a regular file.
fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        let _ =
            std::fs::File::open(path).and_then(|it| it.take(SHEBANG_SIZE).read_to_end(&mut start));
    }
    start
}

pub fn add_file(users: &mut Users, named: &Path) -> Result<()> {
    let parent = named.parent().filter(|parent| *parent != Path::new(""));
    let folder = Folder::open(parent.unwrap_or(Path::new(".")))?;
    folder.add(users, &folder.real.join(named.file_name().unwrap_or_default()));

    // It may get the package from its own package's modules, or from the scripts beside it.
    let mut neighbours = Users::default();
    match folder.depth_in_packages(&folder.real.join("__init__.py")) {
        1 => folder.walk(&mut neighbours, false),
        depth => {
            let package = folder.real.ancestors().nth(depth - 2).unwrap_or(&folder.real);
            Folder::open(package)?.walk(&mut neighbours, true);
        }
    }
    users
        .files
        .extend(neighbours.files.into_iter().map(|it| UserFile { is_neighbour: true, ..it }));
    Ok(())
}

pub fn add_folder(users: &mut Users, named: &Path, all_named: &[PathBuf]) -> Result<()> {
    let mut folders = environment::site_packages_of(named);
    if folders.is_empty() || !is_environment(named) {
        folders.push(named.to_owned());
    }
    for path in folders {
        let mut folder = Folder::open(&path)?;
        folder.owners = Owners::of(&folder.real);
        folder.named = all_named.iter().flat_map(|path| path.canonicalize()).collect();
        folder.walk(users, true);
    }
    Ok(())
}

impl Folder {
    fn open(named: &Path) -> Result<Self> {
        let real = named.canonicalize().map_err(|error| cannot_open(named, &error))?;
        let shown = naming::from_current_folder(named);
        Ok(Self { real: real.into(), shown, owners: None, named: Vec::new() })
    }

    fn walk(&self, users: &mut Users, is_deep: bool) {
        // An environment's own .gitignore hides all of it.
        let honours_git = self.owners.is_none() && !self.real.ancestors().any(is_environment);
        let ignores = honours_git.then(|| Ignores::of_user(&self.real));
        // What is still to be looked at, last first, each with the rules of its folder.
        let mut due = self.children(users, &self.real, ignores);
        while let Some((path, kind, ignores)) = due.pop() {
            let is_folder = kind.is_dir() || (kind.is_symlink() && path.is_dir());
            let is_wanted = match is_folder {
                true => is_deep && !is_skipped(&path),
                false => self.may_be_python(&path),
            };
            if !is_wanted || ignores.as_ref().is_some_and(|it| it.has(&path, kind.is_dir())) {
                continue;
            }
            if kind.is_dir() {
                due.extend(self.children(users, &path, ignores.map(|it| it.inside(&path))));
            } else if is_folder {
                self.note_link(users, &path);
            } else if path.extension().is_some() || starts_python_script(&start_of(&path)) {
                self.add(users, &path);
            }
        }
    }

    /// In reverse order of name.
    fn children(
        &self,
        users: &mut Users,
        folder: &Path,
        ignores: Option<Ignores>,
    ) -> Vec<(PathBuf, FileType, Option<Ignores>)> {
        let child = |entry: io::Result<DirEntry>| {
            entry.and_then(|entry| Ok((entry.path(), entry.file_type()?, ignores.clone())))
        };
        let listed = folder.read_dir().and_then(|entries| entries.map(child).collect());
        let mut children: Vec<_> = listed.unwrap_or_else(|error| {
            users
                .unread
                .push(unread(&self.show(folder), &format!("cannot be read: {}", error.kind())));
            Vec::new()
        });
        children.sort_by(|(a, ..), (b, ..)| b.cmp(a));
        children
    }

    /// By its name alone. A script needs no extension.
    fn may_be_python(&self, path: &Path) -> bool {
        let is_in_project = self.owners.is_none();
        has_extension(path, SOURCES)
            || (is_in_project && (has_extension(path, DIALECTS) || path.extension().is_none()))
    }

    /// A link to a folder is never followed.
    fn note_link(&self, users: &mut Users, link: &Path) {
        let is_listed = |real: PathBuf| {
            real.starts_with(&self.real) || self.named.iter().any(|named| real.starts_with(named))
        };
        if !link.canonicalize().is_ok_and(is_listed) {
            let cause = "links to a folder elsewhere, which --used-by must name itself";
            users.unread.push(unread(&self.show(link), cause));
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
        users.files.push(UserFile {
            path,
            name,
            owner,
            size,
            is_neighbour,
            place,
            depth,
            origin,
            imports: None,
            excerpt: None,
        });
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
    environment::is_site_packages(folder)
        || (environment::is_prefix(folder) && !is_shared_with_project(folder))
}

/// After `python -m venv .`, the top of an environment holds a project's code too.
fn is_shared_with_project(prefix: &Path) -> bool {
    let is_projects = |path: PathBuf| {
        has_extension(&path, SOURCES) || path.ends_with("pyproject.toml") || path.ends_with(".git")
    };
    prefix.join("pyvenv.cfg").is_file()
        && prefix
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .any(is_projects)
}
