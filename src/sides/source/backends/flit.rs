//! Flit ships one package or module, from the root or from `src`.

use super::Selection;
use crate::sides::source::Files;
use crate::sides::source::paths::{join, of_module, within};
use crate::sides::source::pyproject::Pyproject;

pub fn select<'a>(files: &'a Files<'a>, pyproject: &'a Pyproject) -> Option<Selection<'a>> {
    let named = pyproject.string("tool.flit.module.name");
    let named = named.or(pyproject.string("tool.flit.metadata.module"));
    let (root, path) = ["", "src"].into_iter().find_map(|root| {
        let name = named.map(of_module).or_else(|| files.namesake(root).map(str::to_owned))?;
        Some((root, files.module_at(&join(root, &name))?))
    })?;
    Some(Selection::new(true, move |name| {
        within(&path, name)?;
        within(root, name).map(str::to_owned)
    }))
}
