//! Reads the members that may hold the new wheel's changelog.

use encoding_rs::UTF_8;

use super::load::Loader;
use crate::checks::metadata::changelog;
use crate::limits;
use crate::pair::{Pair, Side};
use crate::report::{Changelog, Problem, SideKind};

/// The new entries from a changelog file, or else from the description in METADATA.
pub fn find(loader: Loader, warnings: &mut Vec<Problem>) -> Option<Changelog> {
    let versions = loader.snapshots.map(|snapshot| &*snapshot.info.version);
    let is_checkout = loader.snapshots.new.info.kind == SideKind::Folder;
    let entries = loader.snapshots.new.entries.iter();
    let mut files: Vec<_> = entries
        .filter(|entry| {
            entry.later_copies == 0 && !entry.is_link && changelog::is_changelog(&entry.name)
        })
        .collect();
    files.sort_by_key(|entry| entry.name.matches('/').count());
    for entry in files.into_iter().take(limits::CHANGELOG_MEMBERS) {
        let loaded = loader.load(Side::New, Some(entry), false);
        let Some(text) = loaded.as_ref().ok().and_then(|loaded| loaded.content.text()) else {
            let message = format!("{} could not be read as text, so it is not quoted", entry.name);
            warnings.push(Problem::new("changelog-not-read", message).at(&entry.name));
            continue;
        };
        let text = UTF_8.decode(text).0;
        if let Some(found) = changelog::entries_between(&entry.name, &text, versions, is_checkout) {
            return Some(found);
        }
    }

    // A METADATA that can't be read is already reported as a gap in the section.
    let written = loader.snapshots.map(|snapshot| {
        snapshot.core_metadata().filter(|core| core.stated.is_none()).map(|core| core.entry)
    });
    let path = &written.new?.name;
    let bytes = Pair::from_fn(|side| loader.bytes(side, written[side]).unwrap_or_default());
    let texts = bytes.as_ref().map(|bytes| UTF_8.decode(bytes).0);
    changelog::entries_between(path, &texts.new, versions, is_checkout)
        .or_else(|| changelog::latest_entry(path, Pair::new(&texts.old, &texts.new), versions))
}
