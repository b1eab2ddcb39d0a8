//! Compares the blocks that are partners, and gives each of their lines its class.

use std::ops::Range;

use super::alignment::{self, Aligned, Version, class_of};
use super::file::{At, File};
use super::matching::Matching;
use super::{moved_diff, placement};
use crate::pair::{Pair, Side};
use crate::python::blocks::{BLANK, BlockKind, FreeName};
use crate::report::{Aspect, LineClass};

/// Says whether a name that moved code reads now leads elsewhere.
pub type Redirects<'a> = dyn FnMut(&[File], Pair<At>, Pair<&FreeName>) -> bool + 'a;

/// What was found in two partners, before it is written down.
#[derive(Default)]
struct Differences {
    aspects: Vec<Aspect>,
    marks: Pair<Vec<(Range<u32>, LineClass)>>,
    anchors: Vec<Pair<u32>>,
    redirected: Vec<Box<str>>,
}

impl Matching<'_> {
    /// Compares all the partners that have not been compared yet.
    pub fn compare_partners(&mut self, redirects: &mut Redirects) {
        for file in 0..self.0.len() {
            for block in 0..self.0[file].halves.new.partners.len() {
                let new = At { file, block };
                if let Some(old) = self.partner(Side::New, new)
                    && !self.half(Side::New, new).is_done[block]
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
    pub fn has_same_home(&self, at: Pair<At>) -> bool {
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

        let mut found = Differences::default();
        let steps = alignment::align(versions, |lines| {
            let reads = Pair::from_fn(|side| {
                let names = &versions[side].blocks.free_names;
                blocks[side].reads_of(lines[side]).map(move |name| &names[name])
            });
            let mut reads = reads.old.zip(reads.new).filter(|_| has_moved);
            let other = reads.find(|&(old, new)| redirects(self.0, at, Pair::new(old, new)));
            found.redirected.extend(other.map(|(_, name)| name.spelling().into()));
            other.is_some()
        });
        found.redirected.dedup();
        found.aspects = alignment::aspects(versions, &steps, is_renamed);
        let displaced = placement::displaced(self, at, &steps);
        if (!found.redirected.is_empty() || !displaced.is_empty())
            && found.aspects.first() != Some(&Aspect::Code)
        {
            found.aspects.insert(0, Aspect::Code);
        }

        let mut rows = Vec::new();
        if is_in_place {
            found.note(versions, &steps);
        } else {
            rows = moved_diff::rows(versions, &steps, is_renamed);
            found.marks = moved_diff::marks(&rows);
        }
        let shows_header = is_renamed || (!has_same_home && placement::may_matter(self, at));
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
            moved_diff::add(self, at, changed, rows);
        }
        self.0[at.new.file].anchors.append(&mut found.anchors);
        for side in Side::BOTH {
            self.write(side, at[side], &found.marks[side], is_in_place);
        }
        self.list(at.map(Some), definition, is_in_place);
    }

    fn write(&mut self, side: Side, at: At, marks: &[(Range<u32>, LineClass)], is_in_place: bool) {
        let span = self.block(side, at).span.clone();
        let file = &mut self.0[at.file];
        let mut is_unseen = false;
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
                file.unfold_near(side, lines);
            } else {
                is_unseen = true;
            }
        }
        // Git took a changed line of moved code for an unchanged one of other code.
        if is_unseen && file.changed(side, span.clone()).next().is_none() {
            file.unfold_near(side, &span);
        } else if is_unseen {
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
    pub fn list_unpaired(&mut self) {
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
                    file.unfold_near(side, &span);
                }
                marks.into_iter().for_each(|(lines, class)| file.halves[side].mark(lines, class));
                self.list(Pair::only(side, at), Some(definition), true);
            }
        }
    }
}

impl Differences {
    /// For a block that git's diff has in one place, so that the diff serves as it is.
    fn note(&mut self, versions: Pair<Version>, steps: &[Aligned]) {
        self.marks = versions.map(|it| Vec::with_capacity(it.block.lines.len()));
        self.anchors.reserve(2 * steps.len());
        for step in steps {
            match step {
                Aligned::Same(at, class) => {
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
                Aligned::Differs(ranges) => {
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
