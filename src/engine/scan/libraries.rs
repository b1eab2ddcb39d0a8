//! Reads what the native libraries of a Linux wheel need.
//!
//! This follows the visits, since what must be read depends on the whole wheel. The old wheel is
//! read only if the new one has a fault that it could excuse.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};

use super::facts::{Facts, Gap};
use super::load::HELD_SIZE;
use crate::checks::regressions::{Library, library_stem, native_names};
use crate::options::Section;
use crate::ordered;
use crate::packaging::Platform;
use crate::packaging::native::{Linkage, is_elf};
use crate::pair::{Pair, Side};
use crate::report::{FileKind, Problem};
use crate::sides::snapshot::{Entry, Snapshot};

/// An ELF file's tables lie close together, so this much is kept on each side of one.
const MARGIN: u64 = HELD_SIZE / 2;

pub fn read<'a>(snapshots: Pair<&'a Snapshot>, facts: &mut Facts<'a>) {
    let platforms = snapshots.map(|snapshot| Platform::oldest_linux(&snapshot.info.tags));
    let Some(platform) = &platforms.new else { return };
    // A tree has no libraries that could excuse a fault.
    if snapshots.old.is_tree() {
        return;
    }
    let natives = |side: Side, with_unchanged: bool, facts: &Facts| -> Vec<&'a Entry> {
        let changed = facts.inspected[side].iter().filter(|file| file.is_native);
        let changed: HashSet<usize> = changed.map(|file| file.entry.slot).collect();
        let may_be_native = |entry: &Entry| match snapshots[side].kind_of(&entry.name) {
            FileKind::Data => entry.executable,
            kind => kind == FileKind::Native,
        };
        let installed = snapshots[side].entries.iter().filter(|entry| entry.later_copies == 0);
        installed
            .filter(|entry| {
                changed.contains(&entry.slot) || (with_unchanged && may_be_native(entry))
            })
            .collect()
    };

    // An unchanged library breaks if the tag promises more, or if one that it needs is gone.
    let with_unchanged = platforms.old != platforms.new
        || !native_names(snapshots.old).is_subset(&native_names(snapshots.new));
    let mut read = Vec::new();
    for (entry, linkage) in linkages(snapshots.new, &natives(Side::New, with_unchanged, facts)) {
        match linkage {
            Ok(linkage) => read.extend(linkage.map(|linkage| (entry, linkage))),
            Err(problem) if problem.code == Problem::NOT_CHECKED => {
                facts.unchecked_libraries.push(problem)
            }
            Err(problem) => facts.gaps.push(Gap { section: Section::Regressions, problem }),
        }
    }
    facts.libraries.new = Library::judge_all(snapshots.new, platform, read);

    let Some(platform) = &platforms.old else { return };
    let faulty = facts.libraries.new.iter().filter(|library| library.breaks_its_tag());
    let faulty: HashSet<&str> = faulty.map(|library| library_stem(&library.entry.name)).collect();
    let mut entries = natives(Side::Old, true, facts);
    // A library without a forerunner may share its fault with any of the old ones.
    if faulty.is_subset(&entries.iter().map(|entry| library_stem(&entry.name)).collect()) {
        entries.retain(|entry| faulty.contains(library_stem(&entry.name)));
    }
    let read = linkages(snapshots.old, &entries).into_iter();
    let read = read.filter_map(|(entry, linkage)| Some((entry, linkage.ok()??))).collect();
    facts.libraries.old = Library::judge_all(snapshots.old, platform, read);
}

/// `None` for a file that isn't ELF.
type Reading = Result<Option<Linkage>, Problem>;

fn linkages<'a>(snapshot: &Snapshot, entries: &[&'a Entry]) -> Vec<(&'a Entry, Reading)> {
    let weight = |entry: &&Entry| entry.size.min(HELD_SIZE);
    ordered::collect(entries, weight, |entry| (*entry, linkage(snapshot, entry)))
}

fn linkage(snapshot: &Snapshot, entry: &Entry) -> Reading {
    let unchecked = |cause: &str| {
        let message = format!("{} {cause}, so it was not checked against the tag", entry.name);
        let problem = Problem::new(Problem::NOT_CHECKED, message).at(&entry.name);
        problem.about(snapshot.unversioned(&entry.name))
    };
    if snapshot.skims(entry) {
        return Err(unchecked("is too large for --partial to fetch"));
    }
    let head = if entry.size <= HELD_SIZE {
        snapshot.read(entry)?
    } else {
        read_range(snapshot, entry, 0..MARGIN)?
    };
    if !is_elf(&head) {
        return Ok(None);
    }
    let mut windows = vec![(0, head)];
    let mut failure = None;
    let linkage = Linkage::read(&mut |range| {
        let range = range.start.min(entry.size)..range.end.min(entry.size);
        let within = |(start, bytes): &(u64, Vec<u8>)| {
            let (from, to) = (range.start.checked_sub(*start)?, range.end - start);
            Some(bytes.get(usize::try_from(from).ok()?..usize::try_from(to).ok()?)?.to_vec())
        };
        if let Some(bytes) = windows.iter().find_map(within) {
            return bytes;
        }
        let start = range.start.saturating_sub(MARGIN);
        match read_range(snapshot, entry, start..range.end + MARGIN) {
            Ok(bytes) => windows.push((start, bytes)),
            Err(problem) => failure = Some(problem),
        }
        windows.last().and_then(within).unwrap_or_default()
    });
    if let Some(problem) = failure {
        return Err(problem);
    }
    linkage.map(Some).map_err(unchecked)
}

fn read_range(snapshot: &Snapshot, entry: &Entry, range: Range<u64>) -> Result<Vec<u8>, Problem> {
    let (mut bytes, mut position) = (Vec::new(), 0);
    snapshot.stream(entry, |chunk| {
        let index = |offset: u64| offset.saturating_sub(position).min(chunk.len() as u64) as usize;
        bytes.extend_from_slice(&chunk[index(range.start)..index(range.end)]);
        position += chunk.len() as u64;
        if position < range.end { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(bytes)
}
