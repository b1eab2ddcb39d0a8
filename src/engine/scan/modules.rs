//! A Python file as the definitions need it: during a visit, or read again by its path.

use foldhash::HashMap;

use super::inspect::layout;
use super::load::Loader;
use super::row;
use super::visit::Visit;
use crate::checks::definitions::Source;
use crate::diff::pairing::Match;
use crate::package::Layout;
use crate::pair::{Pair, Side};
use crate::python::blocks::Blocks;
use crate::python::{self, ModuleName};
use crate::report::{FileChange, RenameReason};
use crate::sides::snapshot::{Entry, Snapshot};

/// `module` is its name if it can be imported. Any other file is named by its path.
pub fn source(entry: &Entry, module: Option<&ModuleName>, blocks: Option<Blocks>) -> Source {
    let path = entry.install_path();
    let path = crate::packaging::install_path(&path);
    let stem = path.trim_end_matches(".py").trim_end_matches(".pyi").trim_end_matches("/__init__");
    let stem = stem.split_once(".data/").map_or(stem, |(_, inside)| inside);
    let last = stem.rsplit('/').next().unwrap_or(stem);
    Source {
        module: module.map_or_else(|| stem.replace('/', "."), |it| it.dotted.clone()),
        is_test: module.is_none() || last.starts_with("test_") || last.ends_with("_test"),
        blocks,
    }
}

/// A file's place among the entries, its text, and its blocks.
type ReadModule = (usize, Vec<u8>, Source);

/// Parses each file once, however many of its definitions are asked for.
pub struct ModuleReader<'a> {
    loader: Loader<'a>,
    layouts: Pair<Layout>,
    known: HashMap<(Side, String), Option<ReadModule>>,
}

impl<'a> ModuleReader<'a> {
    pub fn new(snapshots: Pair<&'a Snapshot>, max_file_size: u64) -> Self {
        let loader = Loader::new(snapshots, max_file_size);
        Self { loader, layouts: snapshots.map(layout), known: HashMap::default() }
    }

    pub fn read(&mut self, side: Side, path: &str) -> Option<&ReadModule> {
        let key = (side, path.to_owned());
        if !self.known.contains_key(&key) {
            self.known.insert(key.clone(), self.read_once(side, path));
        }
        self.known[&key].as_ref()
    }

    /// Keeps nothing, and so can be called on many threads.
    pub fn read_once(&self, side: Side, path: &str) -> Option<ReadModule> {
        let entries = &self.loader.snapshots[side].entries;
        let at = entries.iter().position(|it| it.name == path && it.later_copies == 0)?;
        let text = self.loader.bytes(side, Some(&entries[at])).ok()?;
        let module = self.layouts[side].module(&entries[at].install_path()).map(|it| it.0);
        let blocks =
            python::analyze(&text, module.as_ref().unwrap_or(&ModuleName::NONE), |it| it.blocks());
        Some((at, text, source(&entries[at], module.as_ref(), blocks.ok().flatten())))
    }

    /// The row of two files, with no lines yet.
    pub fn row(&self, entries: Pair<Option<usize>>) -> Option<FileChange> {
        let names =
            Pair::from_fn(|side| Some(&self.loader.snapshots[side].entries[entries[side]?].name));
        let rename_reason =
            names.both().filter(|it| it.old != it.new).map(|_| RenameReason::Content);
        let found = Match { entries, rename_reason, score: None };
        row::describe(self.loader.snapshots, &Visit::new(self.loader, &found, false), None)
    }
}
