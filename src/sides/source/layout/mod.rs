//! Where the files of a source tree would install.
//!
//! The rules of the tree's build backend decide. Where `backends` can't follow them, the settings
//! still give `hints`, and the usual places are searched.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::backends::{self, Selection};
use super::hints::Hints;
use super::paths::{holders, join, within};
use super::pyproject::Pyproject;
use super::{Files, is_python};
use crate::limits;
use crate::packaging::file_name;
use crate::sides::snapshot::Place;

const USUAL_ROOTS: [&str; 4] = ["src", "", "lib", "python"];
/// Names at the top of a tree that are for its developers, unless the project is named so.
const NOT_SHIPPED: &str = "bench benchmark benchmarks bin build ci conftest debian demo demos dist doc \
    docs documentation example examples fabfile manage noxfile scripts setup tasks test testing tests \
    tools venv versioneer";

pub struct Layout<'a>(Selection<'a>);

impl<'a> Layout<'a> {
    pub fn of(files: &'a Files<'a>, pyproject: &'a Pyproject) -> Self {
        // A build follows a link to a folder, and whldiff doesn't.
        let mut links = files.entries.iter().filter(|entry| entry.is_link);
        let may_link_folder = links.any(|entry| !file_name(&entry.name).contains('.'));
        let selection = backends::select(files, pyproject).and_then(|mut selection| {
            selection.is_complete &= !may_link_folder;
            let has_python = || files.python.iter().any(|name| (selection.place)(name).is_some());
            // Making an sdist can move its packages away from where its settings say.
            let may_be_empty = selection.is_complete && !files.has("PKG-INFO");
            (may_be_empty || has_python()).then_some(selection)
        });
        Self(selection.unwrap_or_else(|| {
            let guess = Guess::of(files, Hints::read(files, pyproject));
            Selection::new(false, move |name| guess.install_path(name))
        }))
    }

    pub fn place_of(&self, name: &str) -> Place {
        match self.install_path(name) {
            Some(path) if path == name => Place::AsNamed,
            Some(path) => Place::At(path.into()),
            None if self.0.is_complete && is_python(name) => Place::Excluded,
            None => Place::Nowhere,
        }
    }

    /// The tree need not hold a file of this name.
    pub fn install_path(&self, name: &str) -> Option<String> {
        let is_by_product = |part: &str| part == "__pycache__" || part.ends_with(".egg-info");
        (self.0.place)(name).filter(|path| !path.is_empty() && !name.split('/').any(is_by_product))
    }

    pub fn generated(&self) -> &[String] {
        &self.0.generated
    }
}

/// Files and folders of a tree, each with the path at which it probably installs.
struct Guess(HashMap<String, String>);

impl Guess {
    fn of(files: &Files, mut hints: Hints) -> Self {
        hints.roots.truncate(limits::IMPORT_ROOTS);
        let mut guess = Self(HashMap::default());
        let roots: Vec<&str> = hints.roots.iter().map(String::as_str).chain(USUAL_ROOTS).collect();
        for name in &hints.names {
            roots.iter().any(|root| guess.add(files, root, name));
        }
        // A package can be the tree's root, but the root itself is never installed.
        let moves = hints.moves.iter().filter(|(from, to)| !(from.is_empty() && to.is_empty()));
        guess.0.extend(moves.cloned());
        if !guess.holds_python(files) {
            guess.search(files, &hints, &roots);
        }
        for name in &hints.modules {
            roots.iter().any(|root| guess.add(files, root, name));
        }
        guess
    }

    fn install_path(&self, name: &str) -> Option<String> {
        let (from, to) = holders(name).filter_map(|holder| self.0.get_key_value(holder)).last()?;
        Some(join(to, within(from, name)?))
    }

    /// Adds the package or module of this name, and tells whether the root holds one.
    fn add(&mut self, files: &Files, root: &str, name: &str) -> bool {
        let is_package = files.has_python_in(&join(root, name));
        let modules = [".py", ".pyi"].map(|ending| format!("{name}{ending}"));
        let mut found: Vec<String> =
            modules.into_iter().filter(|module| files.has(&join(root, module))).collect();
        found.extend(is_package.then(|| name.to_owned()));
        self.0.extend(found.iter().map(|path| (join(root, path), path.clone())));
        !found.is_empty()
    }

    fn search(&mut self, files: &Files, hints: &Hints, roots: &[&str]) {
        let project = files.project.replace('-', "_");
        let namespaced = files.project.replace('-', "/");
        // A stray script in a `src` full of C must not hide the package beside it.
        let is_flat = hints.roots.is_empty()
            && files.has(&format!("{project}/__init__.py"))
            && !files.has_python_in(&join("src", &project));
        let roots = if is_flat { &[""] } else { roots };
        for (index, &root) in roots.iter().enumerate() {
            let tops = Tops::of(files, root);
            let namesake = tops.all().find(|top| top.to_lowercase().replace('-', "_") == project);
            let has_namesake = match namesake {
                Some(namesake) => self.add(files, root, namesake),
                None => !project.is_empty() && self.add(files, root, &namespaced),
            };
            if has_namesake && hints.takes_only_namesake {
                return;
            }
            // Only a folder that is set aside for code holds nothing else.
            let is_set_aside = !root.is_empty() && !files.has(&join(root, "__init__.py"));
            let others = if is_set_aside {
                tops.all().collect()
            } else if root.is_empty() {
                tops.packages
            } else {
                BTreeSet::new()
            };
            self.add_shipped(files, root, others);
            if index + 1 >= hints.roots.len() && self.holds_python(files) {
                return;
            }
        }
        let tops = Tops::of(files, "");
        self.add_shipped(files, "", tops.all().filter(|top| !roots.contains(top)));
    }

    fn add_shipped<'a>(
        &mut self,
        files: &Files,
        root: &str,
        names: impl IntoIterator<Item = &'a str>,
    ) {
        for name in names {
            let is_for_developers = NOT_SHIPPED.split(' ').any(|word| word == name);
            if !name.starts_with("test_") && !is_for_developers {
                self.add(files, root, name);
            }
        }
    }

    fn holds_python(&self, files: &Files) -> bool {
        files.python.iter().any(|name| self.install_path(name).is_some())
    }
}

/// What can be imported from a folder.
#[derive(Default)]
struct Tops<'a> {
    packages: BTreeSet<&'a str>,
    /// Modules, and folders of Python that have no `__init__.py`.
    loose: BTreeSet<&'a str>,
}

impl<'a> Tops<'a> {
    fn of(files: &'a Files, root: &str) -> Self {
        let mut tops = Self::default();
        for path in files.python.iter().filter_map(|name| within(root, name)) {
            let (top, rest) = path.split_once('/').or(path.rsplit_once('.')).unwrap_or_default();
            let name = top.strip_suffix("-stubs").unwrap_or(top);
            if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
                continue;
            }
            let is_package = matches!(rest, "__init__.py" | "__init__.pyi");
            if is_package { &mut tops.packages } else { &mut tops.loose }.insert(top);
        }
        tops
    }

    fn all(&self) -> impl Iterator<Item = &'a str> {
        self.packages.union(&self.loose).copied()
    }
}

#[cfg(test)]
mod tests;
