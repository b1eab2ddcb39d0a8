//! Which of the user's files an import means.
//!
//! Nothing says what is on `sys.path`, so the nearest folder that has the module wins: the one
//! where the importer's own name starts, those above it, their `src`, then any other user's.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::{Origin, UserFile};

pub struct Finder<'a> {
    /// The place of each module among the files, by its path without `.py` or `/__init__.py`.
    by_path: HashMap<PathBuf, usize>,
    /// The first module of each name.
    by_name: HashMap<&'a str, usize>,
    /// The last part of every module's name, which rules out most imports at once.
    last_names: HashSet<&'a OsStr>,
}

impl<'a> Finder<'a> {
    pub fn new(files: &[&'a UserFile]) -> Self {
        let (by_path, by_name, last_names) = Default::default();
        let mut finder = Self { by_path, by_name, last_names };
        for (at, file) in files.iter().enumerate().filter(|(_, file)| file.excerpt.is_none()) {
            let (Some(folder), Some(stem)) = (file.place.parent(), file.place.file_stem()) else {
                continue;
            };
            if file.name.is_package {
                finder.by_path.insert(folder.to_owned(), at);
                finder.last_names.extend(folder.file_name());
            } else if file.place.extension() == Some("py".as_ref()) {
                finder.by_path.entry(folder.join(stem)).or_insert(at);
                finder.last_names.insert(stem);
            }
            finder.by_name.entry(&file.name.dotted).or_insert(at);
        }
        finder
    }

    /// The place of the file that `importer` means by `dotted`, written after `level` dots.
    pub fn find(&self, importer: &UserFile, level: usize, dotted: &str) -> Option<usize> {
        let last = dotted.rsplit('.').next()?;
        if !last.is_empty() && !self.last_names.contains(OsStr::new(last)) {
            return None;
        }
        let path = dotted.replace('.', "/");
        let within = |folder: &Path| self.by_path.get(&folder.join(&path)).copied();
        if level > 0 {
            return within(importer.place.ancestors().nth(level)?);
        }
        let mut folders = importer.root().ancestors();
        let nearest =
            folders.find_map(|folder| within(folder).or_else(|| within(&folder.join("src"))));
        nearest.or_else(|| self.by_name.get(dotted).copied())
    }
}

impl UserFile {
    /// The project's own module that this file gets by importing a top-level name, if it has one.
    pub fn own_module(&self, name: &str) -> Option<PathBuf> {
        let Origin::Project(named) = &self.origin else { return None };
        let mut folders = vec![self.root().to_owned()];
        if !named.join("__init__.py").exists() {
            folders.extend([named.to_path_buf(), named.join("src")]);
        }
        for folder in folders {
            let module = folder.join(format!("{name}.py"));
            // A module that imports its own name is surely imported under a longer one.
            let wraps = || super::code::imports_name(&module, name);
            if folder.join(name).join("__init__.py").is_file() {
                return Some(folder.join(name));
            } else if module.is_file() && !wraps() {
                return Some(module);
            }
        }
        None
    }

    /// Files with the same neighbourhood have the same [`UserFile::own_module`].
    pub fn neighbourhood(&self) -> Option<(&OsStr, &OsStr)> {
        let Origin::Project(named) = &self.origin else { return None };
        Some((named.as_os_str(), self.root().as_os_str()))
    }
}
