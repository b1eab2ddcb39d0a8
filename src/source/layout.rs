//! Where the files of a source tree would install.
//!
//! What `backends` reads from the tree's settings comes first. Where they name nothing, the usual
//! places are searched, as the backends themselves do.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::Files;
use super::backends::{Declared, join, within};
use super::pyproject::Pyproject;
use crate::limits;
use crate::snapshot::{Entry, Place};

const USUAL_ROOTS: [&str; 4] = ["src", "", "lib", "python"];
/// Names at the top of a tree that are for its developers, unless the project is named so.
const NOT_SHIPPED: &str = "bench benchmark benchmarks bin build ci conftest debian demo demos dist doc \
    docs documentation example examples fabfile manage noxfile scripts setup tasks test testing tests \
    tools venv versioneer";

/// Files and folders of a tree, each with the path at which it installs.
pub struct Layout(HashMap<String, String>);

impl Layout {
    pub fn of(files: &Files, pyproject: &Pyproject) -> Self {
        let mut declared = Declared::read(files, pyproject);
        declared.roots.truncate(limits::IMPORT_ROOTS);
        let mut layout = Self(HashMap::default());
        let roots: Vec<&str> =
            declared.roots.iter().map(String::as_str).chain(USUAL_ROOTS).collect();
        for name in &declared.names {
            roots.iter().any(|root| layout.add(files, root, name));
        }
        // A package can be the tree's root, but the root itself is never installed.
        let moves = declared.moves.iter().filter(|(from, to)| !(from.is_empty() && to.is_empty()));
        layout.0.extend(moves.cloned());
        if !layout.holds_python(files) {
            layout.search(files, &declared, &roots);
        }
        layout
    }

    pub fn place(&self, entries: &mut [Entry]) {
        for entry in entries {
            entry.place = self.place_of(&entry.name);
        }
    }

    fn place_of(&self, name: &str) -> Place {
        let is_by_product = |part: &str| part == "__pycache__" || part.ends_with(".egg-info");
        if name.split('/').any(is_by_product) {
            return Place::Nowhere;
        }
        let ends = name.match_indices('/').map(|(end, _)| end).take(limits::NAME_PARTS);
        let holders = [0].into_iter().chain(ends).chain([name.len()]).map(|end| &name[..end]);
        let innermost = holders.filter_map(|holder| self.0.get_key_value(holder)).last();
        match innermost.and_then(|(from, to)| Some(join(to, within(from, name)?))) {
            Some(path) if path == name => Place::AsNamed,
            Some(path) if !path.is_empty() => Place::At(path.into()),
            _ => Place::Nowhere,
        }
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

    fn search(&mut self, files: &Files, declared: &Declared, roots: &[&str]) {
        let project = files.project.replace('-', "_");
        let namespaced = files.project.replace('-', "/");
        // A stray script in a `src` full of C must not hide the package beside it.
        let is_flat = declared.roots.is_empty()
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
            if has_namesake && declared.takes_only_namesake {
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
            if index + 1 >= declared.roots.len() && self.holds_python(files) {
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
        files.python.iter().any(|name| self.place_of(name) != Place::Nowhere)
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
