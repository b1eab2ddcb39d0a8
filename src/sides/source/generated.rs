//! The modules that a tree's build writes, so that the tree need not hold them.

use std::sync::LazyLock;

use regex::Regex;
use toml::Value;

use super::Files;
use super::backends::setuptools::Options;
use super::layout::Layout;
use super::paths::clean;
use super::pyproject::{Pyproject, strings};
use crate::packaging::file_name;
use crate::python::is_version_module;
use crate::sides::snapshot::Generated;

/// Settings that name, from the root of the tree, a file to write the version into.
const VERSION_FILES: [&str; 5] = [
    "tool.setuptools_scm.version_file",
    "tool.setuptools_scm.write_to",
    "tool.vcs-versioning.version_file",
    "tool.vcs-versioning.write_to",
    "tool.versioningit.write.file",
];
/// Build code, and git's list of what isn't source.
#[rustfmt::skip]
const SCRIPTS: [&str; 8] = [
    ".gitignore", "CMakeLists.txt", "build.py", "build.rs", "hatch_build.py", "meson.build",
    "pdm_build.py", "setup.py",
];
const TEMPLATES: [&str; 5] = [".in", ".j2", ".template", ".tmpl", ".tpl"];

pub fn list(files: &Files, pyproject: &Pyproject, layout: &Layout) -> Generated {
    let options = Options::read(files, pyproject);
    let mut in_tree = Vec::from_iter(VERSION_FILES.iter().flat_map(|key| pyproject.strings(key)));
    let scm = options.get("use-scm-version");
    in_tree.extend(["version_file", "write_to"].iter().filter_map(|key| scm?.get(key)?.as_str()));
    let versioned = pyproject.get("tool.poetry-dynamic-versioning.files").and_then(Value::as_table);
    let versioned = versioned.into_iter().flatten();
    in_tree.extend(versioned.filter_map(|(path, it)| it.get("initial-content").and(Some(&**path))));

    let mut paths = layout.generated().to_vec();
    for item in pyproject.items("tool.scikit-build.generate") {
        match item.get("location").and_then(Value::as_str) {
            None | Some("install") => paths.extend(strings(item.get("path")).map(clean)),
            Some("source") => in_tree.extend(strings(item.get("path"))),
            Some(_) => {}
        }
    }
    paths.extend(in_tree.into_iter().filter_map(|name| layout.install_path(&clean(name))));
    Generated { paths: paths.into_iter().collect(), file_names: version_files(files).collect() }
}

/// What build code writes can't be read from it. So a version file counts as generated if such
/// code or a .gitignore names it, or if it has a template such as `version.py.in`.
fn version_files(files: &Files) -> impl Iterator<Item = String> {
    static MODULE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)(\w+)\.py\b").expect("a valid pattern"));
    let texts = files.names().filter_map(|name| match file_name(name) {
        base if SCRIPTS.contains(&base) || base.ends_with(".cmake") => files.text(name),
        base => TEMPLATES.iter().any(|it| base.ends_with(it)).then(|| base.to_owned()),
    });
    texts.flat_map(|text| {
        let named = MODULE.captures_iter(&text).filter(|it| is_version_module(&it[1]));
        Vec::from_iter(named.map(|it| it[0].to_owned()))
    })
}
