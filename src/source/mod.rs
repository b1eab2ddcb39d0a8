//! Opens a source tree as a [`Snapshot`], without building it.
//!
//! Whatever holds the tree lists its entries, and [`tree`] does the rest: `identity` says which
//! project it is, and `layout` says where each file would install.

mod archive;
mod compression;
mod identity;
mod layout;
mod tar;

pub use archive::{open_tar, open_zip};
pub use compression::Compression;

use crate::limits;
use crate::report::{Problem, WheelInfo};
use crate::snapshot::{self, Entry, Snapshot, Store};

/// The snapshot of a source tree, whose entries are named from its root.
///
/// `info` gives the kind, file name and size. The tree itself gives the rest.
pub fn tree(
    mut info: WheelInfo,
    store: Box<dyn Store>,
    entries: Vec<Entry>,
    mut warnings: Vec<Problem>,
) -> Snapshot {
    let mut entries = snapshot::tidy(&*store, &info.filename, entries, &mut warnings);
    info.unpacked_size = entries.iter().map(|entry| entry.size).sum();
    let files = Files { store: &*store, entries: &entries };
    let stated_metadata = identity::identify(&files, &mut info);
    layout::place(&mut entries);
    Snapshot { info, dist_info: String::new(), stated_metadata, entries, warnings, store }
}

/// A tree's files, for reading the few that describe it.
struct Files<'a> {
    store: &'a dyn Store,
    entries: &'a [Entry],
}

impl Files<'_> {
    fn text(&self, name: &str) -> Option<String> {
        let entry = snapshot::find(self.entries, name)?;
        if entry.is_link || entry.size > limits::METADATA_SIZE {
            return None;
        }
        Some(String::from_utf8_lossy(&self.store.read(entry).ok()?).into_owned())
    }
}
