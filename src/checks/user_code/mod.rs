//! The code that uses a package: files, folders, environments and wheels.
//!
//! [`Users`] lists each [`UserFile`] once for a whole run, and reads none of them until asked.
//! `folder` walks what is on disk, without what git ignores, and `installed` says which
//! distribution owns a file there.
//! `naming` gives each file its name as a module, and a `Finder` says which file an import means.
//! [`Code`] is a file's Python source, which for a notebook is put together from its cells.
//! `loaded` picks the files of a lock's packages that are judged as dependents.
//! A [`Survey`] reads, skims and parses the files once for all the packages of a run.

mod code;
mod finder;
mod folder;
mod installed;
mod loaded;
mod magics;
mod naming;
mod notebook;
mod survey;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use code::Code;
use finder::Finder;
pub use loaded::loaded;
pub use survey::{Parsed, Reading, Survey};

use crate::error::{Error, Result};
use crate::python::ModuleName;
use crate::python::syntax::skim::Import;
use crate::report::{Conflict, Effect, Problem, Use};
use crate::sides::input;
use crate::sides::snapshot::Snapshot;

#[derive(Default)]
pub struct Users {
    pub files: Vec<UserFile>,
    /// What could not even be listed.
    pub unread: Vec<Problem>,
    /// Their requirements that the new version is outside of.
    pub conflicts: Vec<Conflict>,
    notes: survey::Notes,
}

/// A module, a script or a notebook.
#[derive(Clone)]
pub struct UserFile {
    /// As the report shows it.
    pub path: String,
    pub name: ModuleName,
    pub owner: Option<Arc<Distribution>>,
    pub size: u64,
    /// Whether it only lies beside a file that was named, and so is followed but not checked.
    pub is_neighbour: bool,
    /// What it seems to import, if it was skimmed beforehand.
    pub imports: Option<Arc<[Import]>>,
    /// The part of its source that is judged, if not all is.
    excerpt: Option<Arc<[u8]>>,
    /// Its absolute path. The members of a wheel are in a folder named after the wheel.
    place: PathBuf,
    /// How many folders above it its absolute imports start.
    depth: usize,
    origin: Origin,
}

#[derive(Clone)]
enum Origin {
    /// A project's file, with the folder that was named.
    Project(Arc<Path>),
    Installed,
    /// A wheel, and the place of the entry in it.
    Wheel(Arc<Snapshot>, usize),
}

#[derive(Debug)]
pub struct Distribution {
    /// Normalised as in PEP 503.
    pub name: String,
    pub version: String,
}

impl Users {
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let mut users = Self::default();
        for path in paths {
            let metadata = path.metadata().map_err(|error| cannot_open(path, &error))?;
            if metadata.is_dir() {
                folder::add_folder(&mut users, path, paths)?;
            } else if metadata.is_file() && has_extension(path, &["whl"]) {
                users.add_wheel(input::open(path)?);
            } else if metadata.is_file() && folder::is_python(path) {
                folder::add_file(&mut users, path)?;
            } else {
                let message =
                    format!("{} is no Python file, notebook, folder or wheel", path.display());
                return Err(Error::usage(message, WHAT_TO_NAME));
            }
        }
        // One path may lie inside another, and a neighbour may have been named too.
        users.files.sort_by_key(|file| file.is_neighbour);
        let mut seen = HashSet::new();
        users.files.retain(|file| seen.insert(file.place.clone()));
        Ok(users)
    }

    /// `files` must stay as they are from the first call on, and so must `max_size`.
    pub fn survey(&self, max_size: u64) -> Survey<'_> {
        Survey { files: &self.files, notes: &self.notes, max_size }
    }

    /// Of an excerpt, only a break is told. It is one whatever version the file ran with before.
    pub fn drop_unfounded(&self, uses: &mut Vec<Use>) {
        let excerpts = self.files.iter().filter(|file| file.excerpt.is_some());
        let owners: HashSet<&String> =
            excerpts.flat_map(|it| &it.owner).map(|it| &it.name).collect();
        let is_of_excerpt = |it: &Use| it.user.as_ref().is_some_and(|user| owners.contains(user));
        uses.retain(|it| it.effect == Effect::Breaks || !is_of_excerpt(it));
    }

    /// Those that are no members of a wheel.
    pub fn files_on_disk(self) -> impl Iterator<Item = PathBuf> {
        self.files
            .into_iter()
            .filter(|it| !matches!(it.origin, Origin::Wheel(..)))
            .map(|it| it.place)
    }

    pub fn add_wheel(&mut self, mut wheel: Snapshot) {
        wheel.store.close_file();
        let wheel = Arc::new(wheel);
        let (name, version) = (wheel.info.name.clone(), wheel.info.version.clone());
        let owner = Arc::new(Distribution { name, version });
        for (at, entry) in wheel.entries.iter().enumerate() {
            let installed = entry.install_path();
            let member = Path::new(&*installed);
            let is_script =
                || wheel.head(entry).ok().is_none_or(|head| starts_python_script(&head));
            if entry.later_copies == 0
                && entry.installs()
                && (has_extension(member, SOURCES)
                    || (entry.name.contains(".data/scripts/") && is_script()))
            {
                self.files.push(UserFile {
                    path: entry.name.clone(),
                    name: naming::module_name(member),
                    owner: Some(owner.clone()),
                    size: entry.size,
                    is_neighbour: false,
                    imports: None,
                    excerpt: None,
                    place: Path::new(&wheel.info.filename).join(member),
                    depth: member.components().count(),
                    origin: Origin::Wheel(wheel.clone(), at),
                });
            }
        }
    }
}

impl UserFile {
    /// Its path in an id, which for a distribution's file holds neither its version nor Python's.
    pub fn lasting_path(&self) -> String {
        match &self.origin {
            Origin::Wheel(wheel, _) => wheel.unversioned(&self.path),
            Origin::Installed if self.owner.is_some() => {
                naming::slashed(self.place.strip_prefix(self.root()).unwrap_or(&self.place))
            }
            _ => self.path.clone(),
        }
    }

    /// Whether it shares one folder with all other distributions, once it is installed.
    pub fn is_distributed(&self) -> bool {
        !matches!(self.origin, Origin::Project(_))
    }

    /// Says that its uses are unknown, for a cause whose words follow the file's name.
    pub fn problem(&self, cause: &str) -> Problem {
        match &self.owner {
            Some(owner) => {
                let shown = format!("{} of {} {}", self.path, owner.name, owner.version);
                let subject = format!("{}:{}", owner.name, self.lasting_path());
                unread(&shown, cause).at(&self.path).about(subject)
            }
            None => unread(&self.path, cause),
        }
    }

    /// The folder where its absolute imports start.
    fn root(&self) -> &Path {
        self.place.ancestors().nth(self.depth).unwrap_or(Path::new(""))
    }
}

const SOURCES: &[&str] = &["py", "pyw", "ipynb"];
const WHAT_TO_NAME: &str = "give --used-by the code that uses the package, such as `--used-by .`";

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// Whether a file that starts with these bytes asks for Python to run it.
fn starts_python_script(start: &[u8]) -> bool {
    let line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let names = |program| memchr::memmem::find(line, program).is_some();
    line.starts_with(b"#!")
        && [&b"python"[..], b"pypy", b"uv run", b"pipx run"].into_iter().any(names)
}

fn unread(path: &str, cause: &str) -> Problem {
    Problem::new("user-not-read", format!("{path} {cause}, so its uses were not checked")).at(path)
}

fn cannot_open(path: &Path, error: &std::io::Error) -> Error {
    let path = path.display();
    match error.kind() {
        std::io::ErrorKind::NotFound => {
            Error::not_found(format!("{path} does not exist"), WHAT_TO_NAME)
        }
        _ => Error::input(format!("{path} cannot be read: {error}"), WHAT_TO_NAME),
    }
}
