//! Paths and patterns in a tree's settings. A path has no slash at either end, and the root is "".

use globset::{GlobBuilder, GlobSet};

use crate::limits;

/// A path or pattern as entries spell it.
pub fn clean(path: &str) -> String {
    let parts = path.trim().split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    parts.collect::<Vec<_>>().join("/")
}

/// The path of a dotted name, without `.py`.
pub fn of_module(dotted: &str) -> String {
    clean(&dotted.replace('.', "/"))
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

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The root, each folder on the way, and the path itself.
pub fn holders(path: &str) -> impl Iterator<Item = &str> {
    let ends = path.match_indices('/').map(|(end, _)| end).take(limits::NAME_PARTS);
    [0].into_iter().chain(ends).chain([path.len()]).map(|end| &path[..end])
}

/// Patterns of Python's `glob`, where only `**` crosses a slash. `None` if one is malformed.
pub fn globs(patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Option<GlobSet> {
    let mut set = GlobSet::builder();
    for pattern in patterns {
        // Braces are plain characters to Python.
        let pattern = clean(pattern.as_ref()).replace('{', "[{]").replace('}', "[}]");
        set.add(GlobBuilder::new(&pattern).literal_separator(true).build().ok()?);
    }
    set.build().ok()
}

/// Whether a pattern matches the path, or a folder below the root that it lies in.
pub fn covers(patterns: &GlobSet, path: &str) -> bool {
    holders(path).skip(1).any(|holder| patterns.is_match(holder))
}
