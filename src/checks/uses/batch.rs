//! Groups the user's files that can be judged together, since they agree on what each name means.

use std::collections::{BTreeMap, VecDeque};

use super::skim::Skimmed;
use crate::limits;

#[derive(Default)]
pub struct Batch<'a> {
    /// The places of the files to judge.
    pub judged: Vec<usize>,
    /// The place of each module that those files are or reach, under each name that it has there.
    pub modules: BTreeMap<&'a str, usize>,
    pub shadowed: &'a [String],
    size: u64,
}

impl<'a> Batch<'a> {
    /// Takes as many files as fit from the start of `due`, and at least one.
    pub fn take(due: &mut &[usize], files: &'a [Skimmed], reexports: &[bool]) -> Self {
        let mut batch = Self::default();
        while let [at, later @ ..] = *due
            && batch.add(*at, files, reexports)
        {
            *due = later;
        }
        batch
    }

    fn add(&mut self, at: usize, files: &'a [Skimmed], reexports: &[bool]) -> bool {
        let is_first = self.judged.is_empty();
        if !is_first && (self.size >= limits::USER_BATCH || *self.shadowed != *files[at].shadowed) {
            return false;
        }
        let mut added = BTreeMap::new();
        let imports_of = |file: usize| files[file].imports.iter().map(|(name, at)| (&**name, *at));
        let mut reached = VecDeque::from([(&*files[at].name.dotted, at)]);
        reached.extend(imports_of(at));
        while let Some((name, file)) = reached.pop_front() {
            match (self.modules.get(name), added.get(name)) {
                (Some(&other), _) if other != file => return false,
                // Python, too, keeps the first module that is imported under a name.
                (Some(_), _) | (_, Some(_)) => {}
                (None, None) => {
                    added.insert(name, file);
                    if reexports[file] {
                        reached.push_back((&files[file].name.dotted, file));
                        reached.extend(imports_of(file));
                    }
                }
            }
        }
        self.modules.extend(added);
        self.judged.push(at);
        self.shadowed = &files[at].shadowed;
        self.size += files[at].file.size;
        true
    }
}
