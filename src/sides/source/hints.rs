//! What a tree's settings say about where its code is, when `backends` can't tell all of it.

use std::sync::LazyLock;

use regex::Regex;

use super::Files;
use super::backends::setuptools::Options;
use super::paths::{clean, of_module};
use super::pyproject::{Pyproject, pairs, strings};
use crate::packaging::{file_name, normalize_name};
use crate::python::top_level;

#[derive(Default)]
pub struct Hints {
    /// Folders that hold top-level packages, as `src` does.
    pub roots: Vec<String>,
    /// Packages and modules to look for in the roots, as paths without `.py`.
    pub names: Vec<String>,
    /// More such names, which don't spare a search for the packages beside them.
    pub modules: Vec<String>,
    /// Files and folders, each with the path at which it installs.
    pub moves: Vec<(String, String)>,
    /// Whether the backend, told nothing, takes only the package that is named as the project.
    pub takes_only_namesake: bool,
}

impl Hints {
    pub fn read(files: &Files, pyproject: &Pyproject) -> Self {
        let takes_only_namesake = !matches!(pyproject.backend(), None | Some("setuptools" | "pdm"));
        let mut hints = Self { takes_only_namesake, ..Self::default() };
        hints.maturin(pyproject);
        hints.scikit_build(pyproject);
        hints.setuptools(files, pyproject);
        hints
    }

    fn add_roots<'a>(&mut self, folders: impl IntoIterator<Item = &'a str>) {
        self.roots.extend(folders.into_iter().map(clean));
    }

    fn add_modules<'a>(&mut self, dotted_names: impl IntoIterator<Item = &'a str>) {
        self.names.extend(dotted_names.into_iter().map(of_module).filter(|path| !path.is_empty()));
    }

    fn maturin(&mut self, pyproject: &Pyproject) {
        self.add_roots(pyproject.strings("tool.maturin.python-source"));
        self.add_modules(pyproject.strings("tool.maturin.module-name").map(top_level));
        self.add_modules(pyproject.strings("tool.maturin.python-packages"));
    }

    fn scikit_build(&mut self, pyproject: &Pyproject) {
        let packages = pyproject.get("tool.scikit-build.wheel.packages");
        for path in strings(packages).map(clean) {
            self.moves.push((path.clone(), file_name(&path).to_owned()));
        }
        self.moves.extend(pairs(packages).map(|(to, from)| (clean(from), clean(to))));
    }

    fn setuptools(&mut self, files: &Files, pyproject: &Pyproject) {
        let options = Options::read(files, pyproject);
        for (package, folder) in pairs(options.get("package-dir")) {
            self.add_package_dir(package, folder);
        }
        let packages = options.get("packages");
        self.add_roots(strings(packages.and_then(|it| it.get("find")?.get("where"))));
        self.setup_py(&files.text("setup.py").unwrap_or_default());
        if !self.egg_info(files) {
            self.add_modules(strings(packages));
            self.modules.extend(strings(options.get("py-modules")).map(of_module));
        }
    }

    fn add_package_dir(&mut self, package: &str, folder: &str) {
        match package {
            "" => self.add_roots([folder]),
            _ => self.moves.push((clean(folder), of_module(package))),
        }
    }

    /// A `package_dir` that is written out as a dict of strings, even outside the call of `setup()`.
    fn setup_py(&mut self, code: &str) {
        static DICT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?m)^[^#\n]*\bpackage_dir["']?\s*[=:]\s*\{([^}]*)\}"#)
                .expect("a valid pattern")
        });
        static ITEM: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"["']([^"'\n]*)["']\s*:\s*["']([^"'\n]*)["']\s*(?:,|$)"#)
                .expect("a valid pattern")
        });
        if let Some(dict) = DICT.captures(code) {
            ITEM.captures_iter(&dict[1]).for_each(|item| self.add_package_dir(&item[1], &item[2]));
        }
    }

    /// An sdist's egg-info lies in the root of its packages, and names them. Tells if there is one.
    fn egg_info(&mut self, files: &Files) -> bool {
        let lists = files.names().filter_map(|name| {
            let egg = name.strip_suffix(".egg-info/top_level.txt")?;
            let (root, project) = egg.rsplit_once('/').unwrap_or(("", egg));
            (normalize_name(project) == files.project).then_some((name, root))
        });
        let Some((list, root)) = lists.min_by_key(|(name, _)| name.len()) else { return false };
        self.add_roots([root]);
        self.add_modules(files.text(list).unwrap_or_default().lines());
        true
    }
}
