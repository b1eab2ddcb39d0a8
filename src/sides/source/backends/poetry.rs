//! Poetry ships `packages` less `exclude`, and what `include` marks for wheels.

use toml::Value;

use super::Selection;
use crate::sides::source::Files;
use crate::sides::source::paths::{clean, covers, globs, holders, join, within};
use crate::sides::source::pyproject::{Pyproject, strings};

struct Package {
    /// From the root of the tree.
    pattern: String,
    from: String,
    to: String,
}

pub fn select<'a>(files: &'a Files<'a>, pyproject: &'a Pyproject) -> Option<Selection<'a>> {
    let is_for_wheels = |item: &&Value| strings(item.get("format")).any(|it| it == "wheel");
    let path = |item: &Value, key| clean(strings(item.get(key)).next().unwrap_or_default());
    let mut packages: Vec<Package> = pyproject
        .items("tool.poetry.packages")
        .filter(|item| item.get("format").is_none() || is_for_wheels(item))
        .map(|item| {
            let (from, to) = (path(item, "from"), path(item, "to"));
            Package { pattern: join(&from, &path(item, "include")), from, to }
        })
        .collect();
    if packages.is_empty() {
        packages.push(["", "src"].into_iter().find_map(|root| {
            let pattern = files.module_at(&join(root, files.namesake(root)?))?;
            Some(Package { pattern, from: root.to_owned(), to: String::new() })
        })?);
    }
    let packaged = globs(packages.iter().map(|package| &package.pattern))?;
    let included = pyproject.items("tool.poetry.include").filter(is_for_wheels);
    let included = globs(included.map(|item| path(item, "path")))?;
    let excluded = globs(pyproject.strings("tool.poetry.exclude"))?;

    let has_script = pyproject.string("tool.poetry.build").is_some()
        || pyproject.string("tool.poetry.build.script").is_some();
    // Before version 2, an `include` that names no format went into wheels too.
    let unmarked = pyproject.items("tool.poetry.include").filter(|it| it.get("format").is_none());
    let unmarked = globs(unmarked.flat_map(|item| strings(item.get("path").or(Some(item)))))?;
    let is_complete = !has_script && !files.python.iter().any(|name| covers(&unmarked, name));
    Some(Selection::new(is_complete, move |name| {
        let is_included = covers(&included, name);
        match holders(name).flat_map(|holder| packaged.matches(holder)).min() {
            Some(index) if is_included || !covers(&excluded, name) => {
                let Package { from, to, .. } = &packages[index];
                Some(join(to, within(from, name)?))
            }
            _ => is_included.then(|| name.to_owned()),
        }
    }))
}
