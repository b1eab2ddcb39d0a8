//! Which files each build backend puts in a wheel, by that backend's own rules.
//!
//! Each module reads one backend's settings and gives a [`Selection`]. It gives none where only a
//! build could tell, or where the build would fail, and `layout` then searches the tree instead.

mod flit;
mod hatch;
mod pdm;
mod poetry;
pub mod setuptools;
mod uv;

use super::Files;
use super::pyproject::Pyproject;

/// From a file's name in the tree to the path at which it installs, if it does.
type Placer<'a> = Box<dyn Fn(&str) -> Option<String> + 'a>;
type Backend = for<'a> fn(&'a Files<'a>, &'a Pyproject) -> Option<Selection<'a>>;

pub struct Selection<'a> {
    pub place: Placer<'a>,
    /// Whether the settings say it all. Build code, such as a hook, can ship other files too.
    pub is_complete: bool,
    /// Install paths of the files and folders that the build writes, or copies a second time.
    pub generated: Vec<String>,
}

impl<'a> Selection<'a> {
    pub fn new(is_complete: bool, place: impl Fn(&str) -> Option<String> + 'a) -> Self {
        Self { place: Box::new(place), is_complete, generated: Vec::new() }
    }
}

/// Each backend's top-level module, the table of its settings, and its rules.
const BACKENDS: [(&str, &str, Backend); 6] = [
    ("setuptools", "tool.setuptools", setuptools::select),
    ("flit_core", "tool.flit", flit::select),
    ("hatchling", "tool.hatch.build", hatch::select),
    ("pdm", "tool.pdm.build", pdm::select),
    ("poetry", "tool.poetry", poetry::select),
    ("uv_build", "tool.uv.build-backend", uv::select),
];

pub fn select<'a>(files: &'a Files<'a>, pyproject: &'a Pyproject) -> Option<Selection<'a>> {
    let has = |table| pyproject.get(table).is_some();
    let named = match pyproject.backend() {
        None if files.has("setup.py") => Some("setuptools"),
        named => named,
    };
    if let Some((_, _, select)) = BACKENDS.iter().find(|backend| Some(backend.0) == named) {
        return select(files, pyproject);
    }
    if has("tool.maturin") || has("tool.scikit-build") {
        return None;
    }
    // A backend that isn't known may wrap the one whose settings are there, and add to it.
    match BACKENDS.iter().find(|backend| has(backend.1)) {
        Some(&(module, _, select)) if named.is_some() || module != "setuptools" => {
            Some(Selection { is_complete: false, ..select(files, pyproject)? })
        }
        _ if named.is_none() => setuptools::select(files, pyproject),
        _ => None,
    }
}
