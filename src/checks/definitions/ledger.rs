//! Compares the blocks that are partners, and writes down what each line and definition is.

use std::ops::Range;

use foldhash::HashMap;

use super::file::{At, File, Half};
use super::steps::{self, Step, Version, class_of};
use super::{order, passage};
use crate::pair::{Pair, Side};
use crate::python::blocks::{BLANK, Block, BlockKind, FreeName};
use crate::report::{
    Aspect, Audience, Definition, DefinitionKind, DefinitionStatus, Heading, LineClass,
};

/// Says whether a name that moved code reads now leads elsewhere.
pub type Redirects<'a> = dyn FnMut(&[File], Pair<At>, Pair<&FreeName>) -> bool + 'a;

/// The files whose blocks can be each other's partners. During the scan that is one file.
pub struct Ledger<'a>(pub &'a mut [File]);

/// What was found in two partners, before it is written down.
#[derive(Default)]
struct Findings {
    aspects: Vec<Aspect>,
    marks: Pair<Vec<(Range<u32>, LineClass)>>,
    anchors: Vec<Pair<u32>>,
    redirected: Option<Box<str>>,
}

impl Ledger<'_> {
    pub fn half(&self, side: Side, at: At) -> &Half {
        &self.0[at.file].halves[side]
    }

    pub fn block(&self, side: Side, at: At) -> &Block {
        &self.half(side, at).blocks.all[at.block]
    }

    pub fn partner(&self, side: Side, at: At) -> Option<At> {
        self.half(side, at).partners[at.block]
    }

    pub fn parent(&self, side: Side, at: At) -> At {
        At { block: self.block(side, at).parent, ..at }
    }

    /// The blocks of one side that have no partner, each before those inside it.
    pub fn unpaired(&self, side: Side) -> Vec<At> {
        let of_file = |(file, it): (usize, &File)| {
            let partners = it.halves[side].partners.iter().enumerate();
            Vec::from_iter(
                partners.filter(|it| it.1.is_none()).map(|(block, _)| At { file, block }),
            )
        };
        self.0.iter().enumerate().flat_map(of_file).collect()
    }

    /// Makes partners of two blocks, and of their members that have the same names.
    pub fn pair(&mut self, roots: Pair<At>) {
        let mut waiting = vec![roots];
        while let Some(at) = waiting.pop() {
            for side in Side::BOTH {
                self.0[at[side].file].halves[side].partners[at[side].block] =
                    Some(at[side.other()]);
            }
            let [old, new] = Side::BOTH.map(|side| {
                let members = self.block(side, at[side]).members.iter();
                let members = members.map(move |&block| At { block, ..at[side] });
                let this = &*self;
                members.filter(move |&it| this.partner(side, it).is_none()).map(move |it| {
                    let block = this.block(side, it);
                    ((block.last_name(), block.kind), it)
                })
            });
            let by_name: HashMap<_, _> = old.collect();
            waiting.extend(new.filter_map(|(key, new)| Some(Pair::new(*by_name.get(&key)?, new))));
        }
    }

    /// Compares all the partners that have not been compared yet.
    pub fn settle(&mut self, redirects: &mut Redirects) {
        for file in 0..self.0.len() {
            for block in 0..self.0[file].halves.new.partners.len() {
                let new = At { file, block };
                if let Some(old) = self.partner(Side::New, new)
                    && !self.half(Side::New, new).is_settled[block]
                {
                    self.compare(Pair::new(old, new), redirects);
                }
            }
        }
    }

    fn versions(&self, at: Pair<At>) -> Pair<Version<'_>> {
        Pair::from_fn(|side| {
            let blocks = &self.half(side, at[side]).blocks;
            Version { blocks, block: &blocks.all[at[side].block] }
        })
    }

    /// Whether the blocks around two partners are partners too.
    fn has_same_home(&self, at: Pair<At>) -> bool {
        self.partner(Side::Old, self.parent(Side::Old, at.old))
            == Some(self.parent(Side::New, at.new))
    }

    fn is_in_place(&self, at: Pair<At>) -> bool {
        let Pair { old, new } = self.versions(at).map(|it| it.block);
        let mut headers = old.headers().zip(new.headers());
        at.old.file == at.new.file
            && (new.kind == BlockKind::Module
                || headers.any(|(old, new)| self.0[at.new.file].is_in_place(Pair::new(old, new))))
    }

    fn compare(&mut self, at: Pair<At>, redirects: &mut Redirects) {
        let versions = self.versions(at);
        let blocks = versions.map(|it| it.block);
        let is_renamed = blocks.old.last_name() != blocks.new.last_name();
        let has_moved = blocks.old.name != blocks.new.name
            || self.half(Side::Old, at.old).module != self.half(Side::New, at.new).module;
        let (is_in_place, has_same_home) = (self.is_in_place(at), self.has_same_home(at));

        let mut found = Findings::default();
        let steps = steps::align(versions, |lines| {
            let reads = Pair::from_fn(|side| {
                let names = &versions[side].blocks.free_names;
                blocks[side].reads_of(lines[side]).map(move |name| &names[name])
            });
            let mut reads = reads.old.zip(reads.new).filter(|_| has_moved);
            let other = reads.find(|&(old, new)| redirects(self.0, at, Pair::new(old, new)));
            if let Some((_, name)) = other {
                found.redirected.get_or_insert_with(|| match name {
                    FreeName::Global(name) | FreeName::Imported(name) => name.clone(),
                    FreeName::OwnClass => "__class__".into(),
                });
            }
            other.is_some()
        });
        found.aspects = steps::aspects(versions, &steps, is_renamed);
        let displaced = order::displaced(self, at, &steps);
        if (found.redirected.is_some() || !displaced.is_empty())
            && found.aspects.first() != Some(&Aspect::Code)
        {
            found.aspects.insert(0, Aspect::Code);
        }

        let mut rows = Vec::new();
        if is_in_place {
            found.note(versions, &steps);
        } else {
            rows = passage::rows(versions, &steps, is_renamed);
            found.marks = passage::marks(&rows);
        }
        // Where a method is decides what it overrides, and a condition whether it is defined.
        let is_contested = |side| {
            let block = blocks[side];
            block.is_rebound
                || block.name.contains('.')
                || block.places.iter().any(|it| it.depth > 0)
        };
        let shows_header = is_renamed
            || (at.new.block > 0 && !has_same_home && Side::BOTH.into_iter().any(is_contested));
        for member in displaced.into_iter().chain(shows_header.then_some(at)) {
            self.show_headers(member);
        }

        let is_changed = !found.aspects.is_empty() || has_moved;
        let mut definition = None;
        if is_changed {
            let mut changed = self.definition(at.map(Some));
            changed.is_implied = has_same_home && !is_renamed && at.new.block > 0;
            (changed.aspects, changed.redirected) = (found.aspects, found.redirected);
            for side in Side::BOTH {
                let file = &self.0[at[side].file];
                for (lines, class) in
                    found.marks[side].iter().filter(|mark| mark.1 > LineClass::Moved)
                {
                    match is_in_place {
                        true => changed.count(side, *class, file.changed(side, lines.clone())),
                        false => changed.count(side, *class, lines.clone()),
                    }
                }
            }
            definition = Some(changed);
        }
        if let Some(changed) =
            definition.as_ref().filter(|it| it.additions + it.deletions > 0 || is_renamed)
            && !is_in_place
        {
            passage::add(self, at, changed, rows);
        }
        self.0[at.new.file].anchors.append(&mut found.anchors);
        for side in Side::BOTH {
            self.write(side, at[side], &found.marks[side], is_in_place);
        }
        self.list(at.map(Some), definition);
    }

    fn write(&mut self, side: Side, at: At, marks: &[(Range<u32>, LineClass)], is_in_place: bool) {
        let span = self.block(side, at).span.clone();
        let file = &mut self.0[at.file];
        let mut is_exposed = false;
        for (lines, class) in marks {
            file.halves[side].mark(lines.clone(), *class);
            let is_blank = || file.halves[side].blocks.hashes(lines) == [BLANK];
            if *class != LineClass::Code
                || file.changed(side, lines.clone()).next().is_some()
                || is_blank()
            {
                continue;
            }
            if is_in_place {
                file.expose(side, lines);
            } else {
                is_exposed = true;
            }
        }
        // Git took a changed line of moved code for an unchanged one of other code.
        if is_exposed && file.changed(side, span.clone()).next().is_none() {
            file.expose(side, &span);
        } else if is_exposed {
            marks.iter().for_each(|it| file.halves[side].mark(it.0.clone(), LineClass::Code));
        }
    }

    fn show_headers(&mut self, at: Pair<At>) {
        for side in Side::BOTH {
            let headers = self.block(side, at[side]).headers().map(|it| (it, LineClass::Code));
            self.write(side, at[side], &Vec::from_iter(headers), true);
        }
    }

    /// Takes each block that has no partner as added or removed.
    pub fn settle_unpaired(&mut self) {
        for side in Side::BOTH {
            for at in self.unpaired(side) {
                let mut definition = self.definition(Pair::only(side, at));
                definition.is_implied =
                    at.block > 0 && self.partner(side, self.parent(side, at)).is_none();
                let (blocks, block) = (&self.half(side, at).blocks, self.block(side, at));
                for (at, line) in block.lines.iter().enumerate() {
                    definition.count(side, class_of(line), blocks.with_blanks(block, at));
                }
                let marks = Vec::from_iter(
                    block.lines.iter().map(|it| (it.physical.clone(), class_of(it))),
                );
                // Git may take some of its lines for those of other code, but not all.
                let span = block.span.clone();
                let file = &mut self.0[at.file];
                let code = || marks.iter().filter(|mark| mark.1 == LineClass::Code);
                if code().next().is_some()
                    && !code().any(|it| file.changed(side, it.0.clone()).next().is_some())
                    && at.block > 0
                {
                    file.expose(side, &span);
                }
                marks.into_iter().for_each(|(lines, class)| file.halves[side].mark(lines, class));
                self.list(Pair::only(side, at), Some(definition));
            }
        }
    }

    /// With no aspects and no counts yet.
    fn definition(&self, at: Pair<Option<At>>) -> Definition {
        let sides = Pair::from_fn(|side| {
            Some((self.half(side, at[side]?), Some(self.block(side, at[side]?))))
        });
        Definition::of(sides)
    }

    /// Ends the work on a block: its definition is listed, and its changed lines get a heading.
    fn list(&mut self, at: Pair<Option<At>>, definition: Option<Definition>) {
        let Some(home) = at.new.or(at.old) else { return };
        let place = definition.map(|definition| {
            self.0[home.file].definitions.push(definition);
            self.0[home.file].definitions.len() as u32 - 1
        });
        for side in Side::BOTH {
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
            });
            half.headings.extend(headings);
            half.is_settled[at.block] = true;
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

impl Findings {
    /// For a block that git's diff has in one place, so that the diff serves as it is.
    fn note(&mut self, versions: Pair<Version>, steps: &[Step]) {
        self.marks = versions.map(|it| Vec::with_capacity(it.block.lines.len()));
        self.anchors.reserve(2 * steps.len());
        for step in steps {
            match step {
                Step::Same(at, class) => {
                    let lines =
                        Pair::from_fn(|side| versions[side].block.lines[at[side]].physical.clone());
                    for side in Side::BOTH {
                        self.marks[side]
                            .push((lines[side].clone(), class.unwrap_or(LineClass::Layout)));
                    }
                    if class.is_some_and(|it| it != LineClass::Code) {
                        self.anchors.push(lines.as_ref().map(|it| it.start));
                        self.anchors.push(lines.as_ref().map(|it| it.end - 1));
                    }
                }
                Step::Differs(ranges) => {
                    for side in Side::BOTH {
                        let lines = &versions[side].block.lines[ranges[side].clone()];
                        self.marks[side]
                            .extend(lines.iter().map(|it| (it.physical.clone(), class_of(it))));
                    }
                }
            }
        }
    }
}

impl Definition {
    /// Each side that has it gives its file and its block. A module that doesn't parse has none.
    pub(super) fn of(sides: Pair<Option<(&Half, Option<&Block>)>>) -> Self {
        let name = |(half, block): (&Half, Option<&Block>)| {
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
            module_lengths: sides.map(|it| it.map_or(half, |it| it.0).module.len() as u32),
            audience: if half.is_test { Audience::Tests } else { Audience::Private },
            is_implied: false,
            is_rewritten: false,
            is_unparsed: block.is_none(),
            redirected: None,
            first_change: None,
            last_change: None,
        }
    }

    /// Takes changed lines in order, with the old side's first.
    fn count(&mut self, side: Side, class: LineClass, lines: impl Iterator<Item = u32>) {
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
