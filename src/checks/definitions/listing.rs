//! The list of definitions: an entry for each block that changed, in the order of reading.

use std::ops::Range;
use std::sync::Arc;

use super::file::{At, File, FileSide};
use super::matching::Matching;
use super::names;
use crate::package::{Package, enclosing};
use crate::pair::{Pair, Side};
use crate::python::blocks::{Block, BlockKind};
use crate::python::is_private;
use crate::report::{
    Aspect, Audience, Definition, DefinitionKind, DefinitionStatus, Heading, LineClass, Location,
};

impl Matching<'_> {
    /// With no aspects and no counts yet.
    pub fn definition(&self, at: Pair<Option<At>>) -> Definition {
        let sides = Pair::from_fn(|side| {
            Some((self.half(side, at[side]?), Some(self.block(side, at[side]?))))
        });
        Definition::of(sides)
    }

    /// Ends the work on a block: its definition is listed, and its changed lines get a heading.
    pub fn list(
        &mut self,
        at: Pair<Option<At>>,
        definition: Option<Definition>,
        is_in_place: bool,
    ) {
        let Some(home) = at.new.or(at.old) else { return };
        let place = definition.map(|definition| {
            self.0[home.file].definitions.push(definition);
            self.0[home.file].definitions.len() as u32 - 1
        });
        for side in Side::BOTH {
            let other_end = at[side.other()].filter(|_| !is_in_place).map(|at| {
                let side = side.other();
                let (path, line) = (&self.half(side, at).path, self.block(side, at).line());
                Arc::new(Location::new(side, path, line))
            });
            let Some(at) = at[side] else { continue };
            let (file, block) = (&self.0[at.file], self.block(side, at));
            let mut stretches: Vec<Range<u32>> = Vec::new();
            for line in 0..block.lines.len() {
                let lines = file.halves[side].blocks.with_blanks(block, line);
                match stretches.last_mut() {
                    Some(last) if last.end >= lines.start => last.end = lines.end,
                    _ => stretches.push(lines),
                }
            }
            stretches.retain(|lines| !file.edits_within(side, lines).is_empty());
            let (definition, title) = (place.filter(|_| at.file == home.file), title(block));
            self.0[at.file].is_listed |= place.is_some();
            let half = &mut self.0[at.file].halves[side];
            let headings = stretches.into_iter().map(|lines| Heading {
                lines,
                title: title.clone(),
                definition,
                other_end: other_end.clone(),
            });
            half.headings.extend(headings);
            half.is_done[at.block] = true;
        }
    }
}

pub fn title(block: &Block) -> Box<str> {
    match block.kind {
        BlockKind::Function => ["def ", &block.name].concat().into(),
        BlockKind::Class => ["class ", &block.name].concat().into(),
        BlockKind::Module => "".into(),
    }
}

impl Definition {
    /// Each side that has it gives its file and its block. A module that doesn't parse has none.
    pub(super) fn of(sides: Pair<Option<(&FileSide, Option<&Block>)>>) -> Self {
        let name = |(half, block): (&FileSide, Option<&Block>)| {
            block.map_or_else(|| half.module.clone(), |block| half.dotted(block))
        };
        let (change, (half, block)) = match (sides.old, sides.new) {
            (Some(_), Some(new)) => (DefinitionStatus::Changed, new),
            (None, Some(new)) => (DefinitionStatus::Added, new),
            (Some(old), None) => (DefinitionStatus::Removed, old),
            (None, None) => unreachable!("a definition is on at least one side"),
        };
        let object = name((half, block));
        Self {
            old_object: sides.old.map(name).filter(|old| *old != object),
            object,
            kind: match block.map(|it| it.kind) {
                Some(BlockKind::Function) => DefinitionKind::Function,
                Some(BlockKind::Class) => DefinitionKind::Class,
                Some(BlockKind::Module) | None => DefinitionKind::Module,
            },
            change,
            aspects: Vec::new(),
            path: half.path.clone(),
            line: block.map_or(1, Block::line),
            old_path: sides.old.map(|(half, _)| half.path.clone()),
            old_line: sides.old.map(|(_, block)| block.map_or(1, Block::line)),
            additions: 0,
            deletions: 0,
            used: None,
            module_lengths: sides.map(|it| it.map_or(half, |it| it.0).module.len() as u32),
            audience: if half.is_test { Audience::Tests } else { Audience::Private },
            is_implied: false,
            is_rewritten: false,
            is_unparsed: block.is_none(),
            redirected: Vec::new(),
            asked_as: None,
            first_change: None,
            last_change: None,
        }
    }

    /// Takes changed lines in order, with the old side's first.
    pub(super) fn count(&mut self, side: Side, class: LineClass, lines: impl Iterator<Item = u32>) {
        // With `if a: b`, two logical lines share a physical one.
        for line in lines {
            if self.last_change.replace((side, line)) == Some((side, line)) {
                continue;
            }
            *if side == Side::Old { &mut self.deletions } else { &mut self.additions } += 1;
            if self.first_change.is_none_or(|first| (first.0, first.1) < (class, side)) {
                self.first_change = Some((class, side, line + 1));
            }
        }
    }
}

/// For a module that doesn't parse, or in which only the blank lines between blocks changed.
pub fn list_whole_module(file: &mut File) {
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
pub fn is_public(definition: &Definition, package: &Package) -> bool {
    let (module, name) = (definition.module(), definition.local_name());
    let head = crate::python::top_level(name);
    let offers = |outer: &str| {
        !is_private(outer) && names::home(package, outer, head) == Some(format!("{module}.{head}"))
    };
    !is_private(name) && (!is_private(module) || enclosing(module).any(offers))
}

/// `file` is the place of its file, and those are in order of path.
pub fn rank(it: &Definition, file: usize) -> impl Ord + use<> {
    let group = match it.change {
        DefinitionStatus::Changed if it.changes_code() => 0,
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
