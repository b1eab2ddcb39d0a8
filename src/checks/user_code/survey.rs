//! What is learned of the user's files once, for all the packages that a run holds against them.
//!
//! Each package then costs only as much as the files that name it, and those that import them.

use std::collections::{BTreeSet, HashSet};
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use foldhash::fast::FixedState;

use super::{Code, Finder, UserFile};
use crate::python::interface::symbols::Module;
use crate::python::operations::Operations;
use crate::python::syntax::skim::{self, Import};
use crate::python::{self, ModuleName};
use crate::{limits, ordered};

pub struct Parsed {
    pub code: Code,
    pub symbols: Arc<Module>,
    pub operations: Operations,
}

/// A file that was parsed, or the cause that it wasn't.
pub type Reading = Result<Arc<Parsed>, String>;

/// The hashes of a file's words in order, or why it can't be read.
type Words = Result<Box<[u32]>, String>;

/// Filled as it is asked. Files are known by their places in `Users::files`.
#[derive(Default)]
pub struct Notes {
    words: OnceLock<Vec<Words>>,
    graph: OnceLock<Graph>,
    /// The bytes of source that are kept parsed.
    kept_size: AtomicU64,
}

struct Graph {
    /// For each file, its imports of the user's own modules, with the files that they mean.
    imports: Vec<Vec<(Import, usize)>>,
    importers: Vec<Vec<usize>>,
    readings: Vec<OnceLock<Reading>>,
}

#[derive(Clone, Copy)]
pub struct Survey<'a> {
    pub files: &'a [UserFile],
    pub(super) notes: &'a Notes,
    pub(super) max_size: u64,
}

impl<'a> Survey<'a> {
    /// Whether a file has this name as a word, or imports it if it was skimmed beforehand.
    pub fn names(self, at: usize, name: &str) -> bool {
        let file = &self.files[at];
        if let Some(imports) = &file.imports {
            return imports.iter().any(|it| it.level == 0 && it.module == name);
        }
        let Ok(words) = &self.words()[at] else { return false };
        hashes(name.as_bytes()).all(|hash| words.binary_search(&hash).is_ok())
            && file.read(self.max_size).is_ok_and(|code| skim::has_word(&code.source, name))
    }

    /// False only if every file was read, and none has one of these names.
    pub fn may_name<'n>(self, mut names: impl Iterator<Item = &'n str>) -> bool {
        let places = || 0..self.files.len();
        places().any(|at| self.fault(at).is_some())
            || names.any(|name| places().any(|at| self.names(at, name)))
    }

    /// Why a file can't be read.
    pub fn fault(self, at: usize) -> Option<&'a String> {
        self.words()[at].as_ref().err()
    }

    /// A file's imports of the user's own modules, with the files that they mean.
    pub fn imports(self, at: usize) -> &'a [(Import, usize)] {
        &self.graph().imports[at]
    }

    /// These files, all whose imports lead to one of them, and what any of those imports.
    pub fn around(self, mut due: Vec<usize>) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        while let Some(at) = due.pop() {
            if found.insert(at) {
                due.extend(&self.graph().importers[at]);
            }
        }
        let imported = Vec::from_iter(found.iter().flat_map(|&at| self.imports(at)));
        found.extend(imported.into_iter().map(|it| it.1));
        found
    }

    /// Parses a file as the module `name`, and keeps it as far as a fixed budget of memory allows.
    pub fn parse(self, at: usize, name: &ModuleName) -> Reading {
        let file = &self.files[at];
        let kept = (name.dotted == file.name.dotted).then(|| &self.graph().readings[at]);
        if let Some(reading) = kept.and_then(OnceLock::get) {
            return reading.clone();
        }
        let mut code = file.read(self.max_size)?;
        code.keep_python();
        let parsed =
            python::analyze(&code.source, name, |index| (index.symbols(), index.operations()));
        let reading = parsed.map(|(symbols, operations)| {
            Arc::new(Parsed { code, symbols: symbols.into(), operations })
        });
        let grown = |size: u64| Some(size + file.size).filter(|&it| it <= limits::USER_KEPT);
        if let Some(kept) = kept
            && self
                .notes
                .kept_size
                .fetch_update(Ordering::Relaxed, Ordering::Relaxed, grown)
                .is_ok()
        {
            _ = kept.set(reading.clone());
        }
        reading
    }

    fn words(self) -> &'a [Words] {
        let of_file = |file: &UserFile| {
            if file.imports.is_some() {
                return Ok(Box::default());
            }
            let source = file.read(self.max_size)?.source;
            let mut words = Vec::from_iter(HashSet::<_, FixedState>::from_iter(hashes(&source)));
            words.sort_unstable();
            Ok(words.into())
        };
        let all = || ordered::collect(self.files, |file| file.size, of_file);
        filled(&self.notes.words, all).as_slice()
    }

    fn graph(self) -> &'a Graph {
        filled(&self.notes.graph, || {
            let finder = Finder::new(&Vec::from_iter(self.files));
            let of_file = |file: &UserFile| {
                let own = |import: &Import| {
                    let Import { level, ref module } = *import;
                    let at = finder.find(file, level, module)?;
                    Some((Import { level, module: module.clone() }, at))
                };
                let skimmed = || Some(skim::imports(&file.read(self.max_size).ok()?.source).into());
                let imports = file.imports.clone().or_else(skimmed).unwrap_or_default();
                Vec::from_iter(imports.iter().filter_map(own))
            };
            let imports = ordered::collect(self.files, |file| file.size, of_file);
            let mut importers = vec![Vec::new(); imports.len()];
            for (at, imports) in imports.iter().enumerate() {
                imports.iter().for_each(|&(_, target)| importers[target].push(at));
            }
            let readings = imports.iter().map(|_| OnceLock::new()).collect();
            Graph { imports, importers, readings }
        })
    }
}

/// Works outside the lock, since a thread that waits for parallel work may be given a job that asks too.
fn filled<T>(cell: &OnceLock<T>, work: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = work();
        cell.get_or_init(|| value)
    })
}

/// One for each run of the ASCII characters that a name can have.
fn hashes(text: &[u8]) -> impl Iterator<Item = u32> {
    let words = text.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_');
    words.filter(|word| !word.is_empty()).map(|word| FixedState::default().hash_one(word) as u32)
}
