//! Package data, which can also ship the modules of a subpackage that no option lists.

use globset::GlobSet;
use toml::Value;

use super::Options;
use crate::packaging::normalize_name;
use crate::sides::source::Files;
use crate::sides::source::paths::globs;
use crate::sides::source::pyproject::{Pyproject, strings};

pub struct Data {
    /// These two match a package's dotted name, a slash, and a path in that package.
    included: GlobSet,
    excluded: GlobSet,
    /// The files of the sdist, if `include-package-data` is on.
    manifest: Option<Manifest>,
}

impl Data {
    pub fn read(files: &Files, pyproject: &Pyproject, options: &Options) -> Option<Self> {
        let patterns = |key| {
            let table = options.get(key).and_then(Value::as_table).into_iter().flatten();
            let stated = table.flat_map(|(package, patterns)| {
                let package = if package.is_empty() { "*" } else { package.as_str() };
                strings(Some(patterns)).map(move |pattern| format!("{package}/{pattern}"))
            });
            // What code computes may match anything.
            let is_anything = key == "package-data" && options.is_computed(key);
            globs(stated.chain(is_anything.then(|| "**".to_owned())))
        };
        let key = "include-package-data";
        let by_default = options.is_computed(key) || pyproject.get("project").is_some();
        let has_manifest = options.get(key).and_then(Value::as_bool).unwrap_or(by_default);
        // setuptools-scm lists every file that git tracks.
        let mut requirements = pyproject.strings("build-system.requires");
        let lists_all = files.has("PKG-INFO")
            || options.is_set("use-scm-version")
            || requirements.any(|it| normalize_name(it).starts_with("setuptools-scm"));
        let commands = files.text("MANIFEST.in").unwrap_or_default();
        Some(Self {
            included: patterns("package-data")?,
            excluded: patterns("exclude-package-data")?,
            manifest: if has_manifest {
                Some(Manifest::parse(&commands, lists_all)?)
            } else {
                None
            },
        })
    }

    /// Whether the file `name` of the tree ships as `path` in this package.
    pub fn ships(&self, package: &str, path: &str, name: &str) -> bool {
        let in_package = format!("{package}/{path}");
        let is_listed = self.manifest.as_ref().is_some_and(|manifest| manifest.lists(name));
        (is_listed || self.included.is_match(&in_package)) && !self.excluded.is_match(&in_package)
    }
}

/// MANIFEST.in, where the last pattern that matches a file decides.
struct Manifest {
    patterns: GlobSet,
    adds: Vec<bool>,
    lists_all: bool,
}

impl Manifest {
    fn parse(text: &str, lists_all: bool) -> Option<Self> {
        let (mut patterns, mut adds) = (Vec::new(), Vec::new());
        for line in text.replace("\\\n", " ").lines() {
            let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
            let command = words.next().unwrap_or_default();
            let (before, after) = match command {
                "include" | "exclude" => (String::new(), ""),
                "global-include" | "global-exclude" => ("**/".to_owned(), ""),
                "recursive-include" | "recursive-exclude" => (format!("{}/**/", words.next()?), ""),
                "graft" | "prune" => (String::new(), "/**"),
                _ => continue,
            };
            patterns.extend(words.map(|word| format!("{before}{word}{after}")));
            adds.resize(patterns.len(), command == "graft" || command.ends_with("include"));
        }
        Some(Self { patterns: globs(patterns)?, adds, lists_all })
    }

    fn lists(&self, name: &str) -> bool {
        self.patterns.matches(name).last().map_or(self.lists_all, |&index| self.adds[index])
    }
}
