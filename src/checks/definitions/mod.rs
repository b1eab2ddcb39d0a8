//! Which functions, classes and modules changed, and what each changed line of Python is.
//!
//! The scan makes a [`File`] of each changed Python file. A `Ledger` pairs blocks and compares the
//! partners: `steps` lines up their statements, `order` looks at where their members stand, and
//! `passage` diffs one that moved against its old self. Namesakes in one file are settled during
//! the scan. [`conclude`] then follows the rest across files with `moves`, and asks `names` whether
//! moved code still means the same. `objects` finds the definitions that a user asks for.

mod file;
mod ledger;
mod moves;
mod names;
pub mod objects;
mod order;
mod passage;
mod steps;

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

pub use file::{File, Source};

use crate::checks::api::Private;
use crate::diff::text::Lines;
use crate::package::{Package, enclosing};
use crate::pair::{Pair, Side};
use crate::report::{
    Aspect, Audience, Definition, DefinitionKind, DefinitionStatus, FileChange, LineClass,
    Structure,
};
use file::{At, Half};
use ledger::Ledger;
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
        let (mut ledger, root) = (Ledger(&mut files), At { file: 0, block: 0 });
        ledger.pair(Pair::new(root, root));
        ledger.settle(&mut |_, _, _| false);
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
    let mut ledger = Ledger(&mut files);
    settle_the_rest(&mut ledger, packages);
    finish(files, packages, private)
}

fn settle_the_rest(ledger: &mut Ledger, packages: Pair<&Package>) {
    moves::pair_all(ledger, packages);
    let mut names = Names::new(packages, ledger);
    ledger.settle(&mut |files, at, read| names.redirects(files, at, read));
    ledger.settle_unpaired();
}

fn finish(mut files: Vec<File>, packages: Pair<&Package>, private: Private) -> Definitions {
    let mut numbered = Vec::new();
    for (at, file) in files.iter_mut().enumerate() {
        list_whole_module(file);
        for (place, mut definition) in std::mem::take(&mut file.definitions).into_iter().enumerate()
        {
            let side =
                if definition.change == DefinitionStatus::Removed { Side::Old } else { Side::New };
            if definition.audience != Audience::Tests
                && is_public(&definition, packages[side])
                && !private.covers(&definition.object)
            {
                definition.audience = Audience::Public;
            }
            numbered.push((definition, at, place));
        }
    }
    numbered.sort_by_cached_key(|(definition, file, _)| rank(definition, *file));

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

/// For a module that doesn't parse, or in which only the blank lines between blocks changed.
fn list_whole_module(file: &mut File) {
    let sides = file.halves.as_ref().map(|it| Some((it, None)).filter(|_| !it.path.is_empty()));
    if !file.is_unparsed && (file.is_listed || file.edits.is_empty()) {
        return;
    }
    let mut module = Definition { is_unparsed: file.is_unparsed, ..Definition::of(sides) };
    if sides.both().is_some() && !file.edits.is_empty() {
        module.aspects.push(if file.is_unparsed { Aspect::Code } else { Aspect::Layout });
    }
    if file.is_unparsed {
        module.additions = file.edits.iter().map(|edit| edit.new.len() as u64).sum();
        module.deletions = file.edits.iter().map(|edit| edit.old.len() as u64).sum();
    }
    file.definitions.push(module);
}

/// By its own name, and by that of its module or of a package that offers it.
fn is_public(definition: &Definition, package: &Package) -> bool {
    let has_private_part =
        |name: &str| name.split('.').any(|part| part.starts_with('_') && !part.ends_with("__"));
    let (module, name) = (definition.module(), definition.local_name());
    let head = crate::python::top_level(name);
    let offers = |outer: &str| {
        !has_private_part(outer)
            && names::home(package, outer, head) == Some(format!("{module}.{head}"))
    };
    !has_private_part(name) && (!has_private_part(module) || enclosing(module).any(offers))
}

/// `file` is the place of its file, and those are in order of path.
fn rank(it: &Definition, file: usize) -> impl Ord + use<> {
    let group = match it.change {
        DefinitionStatus::Changed if it.runs_otherwise() => 0,
        DefinitionStatus::Added => 1,
        DefinitionStatus::Removed => 2,
        DefinitionStatus::Changed => 3,
    };
    let is_module = it.kind == DefinitionKind::Module;
    (
        it.audience == Audience::Tests,
        group,
        it.audience,
        is_module && group == 0,
        file,
        it.line,
        !is_module,
    )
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
    file.passages.sort_by_key(|passage| passage.starts.new);
    Structure { anchors: file.anchors, passages: file.passages, ..structure }
}

/// A changed blank line goes with the changed lines around it: it folds if either of them does.
fn with_blank_lines<'a>(
    half: &Half,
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
