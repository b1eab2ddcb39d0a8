//! uv's backend ships the named packages of one folder.

use foldhash::HashSet;

use super::Selection;
use crate::sides::source::Files;
use crate::sides::source::paths::{clean, covers, globs, holders, of_module, within};
use crate::sides::source::pyproject::Pyproject;

pub fn select<'a>(files: &'a Files<'a>, pyproject: &'a Pyproject) -> Option<Selection<'a>> {
    let key = |option: &str| format!("tool.uv.build-backend.{option}");
    let root = clean(pyproject.string(&key("module-root")).unwrap_or("src"));
    let mut packages: HashSet<_> = pyproject.strings(&key("module-name")).map(of_module).collect();
    if packages.is_empty() {
        packages.insert(files.namesake(&root)?.to_owned());
    }
    // A leading slash ties an exclusion to the root. uv then matches it against files alone.
    let excluded = ["wheel-exclude", "source-exclude"].map(|it| pyproject.strings(&key(it)));
    let (anchored, loose): (Vec<_>, Vec<_>) =
        excluded.into_iter().flatten().partition(|pattern| pattern.starts_with('/'));
    let (anchored, loose) = (globs(anchored)?, globs(loose.iter().map(|it| format!("**/{it}")))?);
    Some(Selection::new(true, move |name| {
        let path = within(&root, name)?;
        let is_taken = holders(path).any(|holder| packages.contains(holder));
        (is_taken && !anchored.is_match(name) && !covers(&loose, name)).then(|| path.to_owned())
    }))
}
