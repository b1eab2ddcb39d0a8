//! Where the files of a source tree would install.

use foldhash::HashSet;

use crate::snapshot::{Entry, Place};

pub fn place(entries: &mut [Entry]) {
    let packages: HashSet<String> = entries
        .iter()
        .filter_map(|entry| entry.name.strip_suffix("/__init__.py"))
        .filter(|package| !matches!(*package, "tests" | "test" | "docs" | "examples"))
        .map(str::to_owned)
        .collect();
    for entry in entries {
        entry.place = match entry.name.split_once('/') {
            Some(("src", rest)) => Place::At(rest.into()),
            Some((top, _)) if packages.contains(top) => Place::AsNamed,
            _ => Place::Nowhere,
        };
    }
}
