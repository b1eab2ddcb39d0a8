//! Which functions, classes and modules changed, and what each changed line of Python is.
//!
//! The scan makes a [`File`] of each changed Python file. A `Matching` says which old block is
//! which new one, and `compare` then goes through those partners: `alignment` lines up their
//! statements, `placement` says whether a move can change what runs, and `moved_diff` diffs a block
//! against its old self elsewhere. `listing` makes the entries of the section.
//!
//! Namesakes in one file are compared during the scan. [`conclude`] follows the rest across files
//! with `moves`, and asks `names` whether moved code still means the same. For `--object`, `sites`
//! finds where a name is defined, and `excerpt` compares those blocks alone. `reach` says which
//! definitions a user's code leads to.

mod alignment;
mod compare;
pub mod excerpt;
mod file;
mod listing;
mod matching;
mod moved_diff;
mod moves;
mod names;
mod placement;
pub mod reach;
pub mod sites;

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

pub use file::{File, Source};

use crate::checks::api::Private;
use crate::diff::text::Lines;
use crate::package::Package;
use crate::pair::{Pair, Side};
use crate::report::{Audience, Definition, DefinitionStatus, FileChange, LineClass, Structure};
use file::{At, FileSide};
use matching::Matching;
use names::Names;

#[derive(Default)]
pub struct Definitions {
    /// Changed code first, public before private, and tests last.
    pub list: Vec<Definition>,
    pub structures: Structures,
}

/// By each file's entries.
pub type Structures = HashMap<Pair<Option<usize>>, Arc<Structure>>;

/// Settles what needs no other file.
pub fn scan(row: &FileChange, sources: Pair<Option<Source>>, old_text: Option<Lines>) -> File {
    let mut files = [File::new(row, sources, old_text)];
    let Pair { old, new } = &files[0].halves;
    if old.module == new.module && !old.partners.is_empty() && !new.partners.is_empty() {
        let (mut matching, root) = (Matching(&mut files), At { file: 0, block: 0 });
        matching.pair(Pair::new(root, root));
        matching.compare_partners(&mut |_, _, _| false);
    }
    let [mut file] = files;
    file.shrink();
    file
}

pub fn conclude(mut files: Vec<File>, packages: Pair<&Package>, private: Private) -> Definitions {
    files.sort_by_cached_key(|file| {
        let Pair { old, new } = &file.halves;
        if new.path.is_empty() { &old.path } else { &new.path }.clone()
    });
    for (at, file) in files.iter_mut().enumerate() {
        for side in Side::BOTH {
            file.halves[side].partners.iter_mut().flatten().for_each(|partner| partner.file = at);
        }
    }
    let mut matching = Matching(&mut files);
    moves::pair_all(&mut matching, packages);
    let mut names = Names::new(packages, &matching);
    matching.compare_partners(&mut |files, at, read| names.redirects(files, at, read));
    matching.list_unpaired();
    finish(files, packages, private)
}

fn finish(mut files: Vec<File>, packages: Pair<&Package>, private: Private) -> Definitions {
    let mut numbered = Vec::new();
    for (at, file) in files.iter_mut().enumerate() {
        listing::list_whole_module(file);
        for (place, mut definition) in std::mem::take(&mut file.definitions).into_iter().enumerate()
        {
            let side =
                if definition.change == DefinitionStatus::Removed { Side::Old } else { Side::New };
            if definition.audience != Audience::Tests
                && listing::is_public(&definition, packages[side])
                && !private.covers(&definition.object)
            {
                definition.audience = Audience::Public;
            }
            numbered.push((definition, at, place));
        }
    }
    numbered.sort_by_cached_key(|(definition, file, _)| listing::rank(definition, *file));

    let mut places = vec![Vec::new(); files.len()];
    for (sorted, &(_, file, place)) in numbered.iter().enumerate() {
        let length = places[file].len().max(place + 1);
        places[file].resize(length, 0);
        places[file][place] = sorted as u32;
    }
    let parsed = files.into_iter().zip(places).filter(|(file, _)| !file.is_unparsed);
    Definitions {
        structures: parsed
            .map(|(file, places)| (file.entries, structure(file, &places).into()))
            .collect(),
        list: numbered.into_iter().map(|(definition, ..)| definition).collect(),
    }
}

/// `places` says where each of the file's definitions went in the sorted list.
fn structure(mut file: File, places: &[u32]) -> Structure {
    let mut structure = Structure::default();
    for side in Side::BOTH {
        let half = &mut file.halves[side];
        half.close();
        half.relocated.sort_unstable();
        structure.classes[side] = with_blank_lines(half, file.edits.iter().map(|it| it.on(side)));
        structure.relocated[side] = std::mem::take(&mut half.relocated);
        structure.headings[side] = std::mem::take(&mut half.headings);
        structure.headings[side].sort_by_key(|heading| heading.lines.start);
        for place in structure.headings[side].iter_mut().filter_map(|it| it.definition.as_mut()) {
            *place = places[*place as usize];
        }
    }
    file.moved_diffs.sort_by_key(|moved| moved.starts.new);
    Structure { anchors: file.anchors, moved_diffs: file.moved_diffs, ..structure }
}

/// A changed blank line goes with the changed lines around it: it folds if either of them does.
fn with_blank_lines<'a>(
    half: &FileSide,
    edits: impl Iterator<Item = &'a Range<u32>>,
) -> Vec<LineClass> {
    let classes = &half.classes;
    let mut all = Vec::from_iter(classes.iter().map(|class| class.unwrap_or(LineClass::Layout)));
    for edit in edits {
        let Some(changed) = classes.get(edit.start as usize..edit.end as usize) else { continue };
        let mut at = 0;
        for run in changed.chunk_by(|a, b| a.is_none() && b.is_none()) {
            let (start, end) = (at, at + run.len());
            at = end;
            let around = [start.wrapping_sub(1), end].map(|at| {
                let class = (*changed.get(at)?)?;
                let is_relocated = half.relocated.binary_search(&(edit.start + at as u32)).is_ok();
                Some(if is_relocated { LineClass::Moved } else { class })
            });
            if let (None, Some(class)) = (run[0], around.into_iter().flatten().min()) {
                all[edit.start as usize..][start..end].fill(class);
            }
        }
    }
    all
}
