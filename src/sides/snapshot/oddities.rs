//! Members that pip accepts but a reader should hear about: repeated and unsafe names.

use foldhash::{HashMap, HashMapExt};

use super::entry::Entry;
use super::store::{Store, same_content};
use crate::packaging::leaves_install_folder;
use crate::pair::Pair;
use crate::report::Problem;
use crate::text::escape::is_bidi_control;

/// Sorts by name, and drops directory entries and exact duplicates.
pub fn tidy(
    store: &dyn Store,
    filename: &str,
    mut entries: Vec<Entry>,
    warnings: &mut Vec<Problem>,
) -> Vec<Entry> {
    // One that holds data is kept, so that nothing hides behind a trailing slash.
    entries.retain(|entry| !(entry.name.ends_with('/') && entry.size == 0));
    for [earlier, later] in collisions(&entries) {
        let message =
            format!("{filename} holds {earlier} and then {later}, which can install as one file");
        warnings.push(Problem::new("colliding-names", message).at(later));
    }
    entries.sort_by(|a, b| a.name.cmp(&b.name));

    let mut equal_duplicates = 0;
    let mut kept: Vec<Entry> = Vec::with_capacity(entries.len());
    for mut entry in entries.into_iter().rev() {
        if let Some(later) = kept.last()
            && later.name == entry.name
        {
            if entry.executable == later.executable
                && entry.is_link == later.is_link
                && same_content(Pair::new(store, store), Pair::new(&entry, later))
            {
                equal_duplicates += 1;
                continue;
            }
            entry.later_copies = later.later_copies + 1;
        }
        kept.push(entry);
    }
    kept.reverse();

    if equal_duplicates > 0 {
        let noun = if equal_duplicates == 1 { "member" } else { "members" };
        let message = format!(
            "{filename} repeats {equal_duplicates} {noun} with equal content; each counts once"
        );
        warnings.push(Problem::new("equal-duplicates", message));
    }
    for Entry { name, later_copies, .. } in &kept {
        if *later_copies == 1 {
            let message =
                format!("{filename} holds differing copies of {name}; pip installs the last");
            warnings.push(Problem::new("differing-duplicates", message).at(name));
        }
        if *later_copies == 0
            && let Some(danger) = danger_in_name(name)
        {
            let message = format!("{filename} has a member whose name {danger}: {name}");
            warnings.push(Problem::new("unsafe-name", message).at(name));
        }
    }
    kept
}

/// Different names for one place on some file system, in archive order.
fn collisions(entries: &[Entry]) -> Vec<[&str; 2]> {
    let mut places = HashMap::with_capacity(entries.len());
    let mut collisions = Vec::new();
    for entry in entries {
        if let Some(earlier) = places.insert(entry.install_path().to_lowercase(), &*entry.name)
            && earlier != entry.name
        {
            collisions.push([earlier, &entry.name]);
        }
    }
    collisions
}

fn danger_in_name(name: &str) -> Option<&'static str> {
    if leaves_install_folder(name) {
        Some("can lead out of the install folder")
    } else if name.contains(|c: char| c.is_control() || is_bidi_control(c)) {
        Some("holds a control character")
    } else {
        None
    }
}
