//! What a tree's settings for its build backend say about where its code is.

use std::sync::LazyLock;

use configparser::ini::Ini;
use regex::Regex;
use toml::Value;

use super::Files;
use super::pyproject::{Pyproject, strings};
use crate::limits;
use crate::packaging::{file_name, normalize_name};
use crate::python::top_level;

/// Paths have no slash at either end, and the root is the empty path.
#[derive(Default)]
pub struct Declared {
    /// Folders that hold top-level packages, as `src` does.
    pub roots: Vec<String>,
    /// Packages and modules to look for in the roots, as paths without `.py`.
    pub names: Vec<String>,
    /// Files and folders, each with the path at which it installs.
    pub moves: Vec<(String, String)>,
    /// Whether the backend, told nothing, takes only the package that is named as the project.
    pub takes_only_namesake: bool,
}

impl Declared {
    pub fn read(files: &Files, pyproject: &Pyproject) -> Self {
        let mut declared = Self::default();
        let backend =
            pyproject.strings("build-system.build-backend").next().unwrap_or("setuptools");
        let backend = backend.split(['.', ':']).next().unwrap_or(backend);
        declared.takes_only_namesake = !matches!(backend, "setuptools" | "pdm");
        declared.flit(pyproject);
        declared.hatch(pyproject);
        declared.maturin(pyproject);
        declared.pdm(pyproject);
        declared.poetry(pyproject);
        declared.scikit_build(pyproject);
        declared.uv(pyproject);
        declared.setuptools(files, pyproject);
        declared
    }

    fn add_roots<'a>(&mut self, folders: impl IntoIterator<Item = &'a str>) {
        self.roots.extend(folders.into_iter().map(clean));
    }

    fn add_modules<'a>(&mut self, dotted_names: impl IntoIterator<Item = &'a str>) {
        let paths = dotted_names.into_iter().map(|name| clean(&name.trim().replace('.', "/")));
        self.names.extend(paths.filter(|path| !path.is_empty()));
    }

    /// A file or folder that installs under its last name.
    fn add_package_at(&mut self, path: &str) {
        let path = clean(path);
        let name = file_name(&path).to_owned();
        self.moves.push((path, name));
    }

    /// What a pattern takes in, installed without the first of `roots` that it lies in.
    fn add_included(&mut self, pattern: &str, roots: &[(String, String)]) {
        let path = clean(pattern);
        let moved = roots.iter().find_map(|(root, to)| Some(join(to, within(root, &path)?)));
        if !path.is_empty() {
            self.moves.push((path.clone(), moved.unwrap_or(path)));
        }
    }

    fn flit(&mut self, pyproject: &Pyproject) {
        self.add_modules(pyproject.strings("tool.flit.module.name"));
        self.add_modules(pyproject.strings("tool.flit.metadata.module"));
    }

    fn hatch(&mut self, pyproject: &Pyproject) {
        let key = |option: &str| {
            let for_wheels = format!("tool.hatch.build.targets.wheel.{option}");
            if pyproject.get(&for_wheels).is_some() {
                for_wheels
            } else {
                format!("tool.hatch.build.{option}")
            }
        };
        let stripped = pyproject.strings(&key("sources")).map(|from| (from, ""));
        let sources = stripped.chain(pyproject.pairs(&key("sources")));
        let sources = sources.take(limits::IMPORT_ROOTS);
        let sources: Vec<_> = sources.map(|(from, to)| (clean(from), clean(to))).collect();
        self.add_roots(pyproject.strings(&key("sources")));

        let before = self.moves.len();
        pyproject.strings(&key("packages")).for_each(|path| self.add_package_at(path));
        for path in pyproject.strings(&key("only-include")) {
            self.add_included(path, &sources);
        }
        if self.moves.len() == before {
            for pattern in pyproject.strings(&key("include")) {
                self.add_included(pattern, &sources);
            }
        }
        let forced = pyproject.pairs(&key("force-include"));
        self.moves.extend(forced.map(|(from, to)| (clean(from), clean(to))));
    }

    fn maturin(&mut self, pyproject: &Pyproject) {
        self.add_roots(pyproject.strings("tool.maturin.python-source"));
        self.add_modules(pyproject.strings("tool.maturin.module-name").map(top_level));
        self.add_modules(pyproject.strings("tool.maturin.python-packages"));
    }

    fn pdm(&mut self, pyproject: &Pyproject) {
        let root = pyproject.strings("tool.pdm.build.package-dir").next();
        self.add_roots(root);
        let roots = [(clean(root.unwrap_or("src")), String::new())];
        for pattern in pyproject.strings("tool.pdm.build.includes") {
            self.add_included(pattern, &roots);
        }
    }

    fn poetry(&mut self, pyproject: &Pyproject) {
        let packages = pyproject.get("tool.poetry.packages").and_then(Value::as_array);
        for package in packages.into_iter().flatten() {
            let formats = package.get("format");
            if formats.is_none() || strings(formats).any(|format| format == "wheel") {
                let path = |key| clean(strings(package.get(key)).next().unwrap_or_default());
                let include = path("include");
                self.moves.push((join(&path("from"), &include), join(&path("to"), &include)));
            }
        }
    }

    fn scikit_build(&mut self, pyproject: &Pyproject) {
        let key = "tool.scikit-build.wheel.packages";
        pyproject.strings(key).for_each(|path| self.add_package_at(path));
        self.moves.extend(pyproject.pairs(key).map(|(to, from)| (clean(from), clean(to))));
    }

    fn uv(&mut self, pyproject: &Pyproject) {
        self.add_roots(pyproject.strings("tool.uv.build-backend.module-root"));
        self.add_modules(pyproject.strings("tool.uv.build-backend.module-name"));
    }

    fn setuptools(&mut self, files: &Files, pyproject: &Pyproject) {
        for (package, folder) in pyproject.pairs("tool.setuptools.package-dir") {
            self.add_package_dir(package, folder);
        }
        self.add_roots(pyproject.strings("tool.setuptools.packages.find.where"));
        self.setup_py(&files.text("setup.py").unwrap_or_default());

        let mut config = Ini::new();
        config.set_multiline(true);
        // What can't be read declares nothing, and the usual places are searched.
        config.read(files.text("setup.cfg").unwrap_or_default()).ok();
        let list = |section, key| config.get(section, key).unwrap_or_default().replace(',', "\n");
        for (package, folder) in
            list("options", "package_dir").lines().filter_map(|line| line.split_once('='))
        {
            self.add_package_dir(package.trim(), folder);
        }
        self.add_roots(list("options.packages.find", "where").split_whitespace());

        if self.egg_info(files) {
            return;
        }
        let (packages, modules) = (list("options", "packages"), list("options", "py_modules"));
        let finds =
            packages.contains(':') || pyproject.get("tool.setuptools.packages.find").is_some();
        if !finds {
            self.add_modules(packages.lines().chain(modules.lines()));
            self.add_modules(pyproject.strings("tool.setuptools.packages"));
            self.add_modules(pyproject.strings("tool.setuptools.py-modules"));
        }
    }

    fn add_package_dir(&mut self, package: &str, folder: &str) {
        match package {
            "" => self.add_roots([folder]),
            _ => self.moves.push((clean(folder), clean(&package.replace('.', "/")))),
        }
    }

    /// Only a `package_dir` that is written out as a dict of strings.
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

/// A path as entries spell it. Of a pattern, the folder before its first wildcard.
fn clean(path: &str) -> String {
    let parts = path.trim().split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."));
    parts.take_while(|part| !part.contains(['*', '?', '['])).collect::<Vec<_>>().join("/")
}

pub fn join(folder: &str, rest: &str) -> String {
    if folder.is_empty() || rest.is_empty() {
        format!("{folder}{rest}")
    } else {
        format!("{folder}/{rest}")
    }
}

/// The rest of a path that is the folder or lies in it.
pub fn within<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}
