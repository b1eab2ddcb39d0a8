//! The side that a lock lacks, for a package that it adds or removes.

use std::io;
use std::sync::Arc;

use super::{Borrower, Entry, Snapshot, Store};
use crate::report::WheelInfo;

/// Files of other snapshots. An entry's slot leads to its snapshot and its place there.
#[derive(Debug)]
struct Borrowed(Vec<(Arc<Snapshot>, usize)>);

impl Store for Borrowed {
    fn open(&self, entry: &Entry, read: Borrower) -> io::Result<()> {
        let (owner, at) = &self.0[entry.slot];
        owner.store.open(&owner.entries[*at], read)
    }
}

impl Snapshot {
    /// A project that isn't there: a name, with no version and no files.
    pub fn nothing(name: &str) -> Self {
        Self::supplied_by(name, &[])
    }

    /// A project that isn't there, with what other projects install in its place.
    pub fn supplied_by(name: &str, suppliers: &[Arc<Self>]) -> Self {
        let (mut entries, mut owners) = (Vec::new(), Vec::new());
        for supplier in suppliers {
            for (at, entry) in supplier.entries.iter().enumerate() {
                if entry.installs() && entry.later_copies == 0 {
                    entries.push(Entry::new(entry.install_path().into(), entry.size, owners.len()));
                    owners.push((supplier.clone(), at));
                }
            }
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        entries.dedup_by(|a, b| a.name == b.name);
        let info = WheelInfo { name: name.to_owned(), ..WheelInfo::default() };
        Self::new(info, String::new(), entries, Vec::new(), Box::new(Borrowed(owners)))
    }
}
