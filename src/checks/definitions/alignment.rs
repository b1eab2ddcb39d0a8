//! Lines up two versions of a block, and says what differs between them.

use std::ops::Range;

use crate::diff::text::diff_tokens;
use crate::pair::{Pair, Side};
use crate::python::blocks::{Block, BlockKind, Blocks, LogicalLine, Role};
use crate::report::{Aspect, LineClass};

/// One side's block, with its module.
#[derive(Clone, Copy)]
pub struct Version<'a> {
    pub blocks: &'a Blocks,
    pub block: &'a Block,
}

/// Places in the two blocks' logical lines.
pub enum Aligned {
    /// One line with the same syntax on each side, and what else differs in it, if anything.
    Same(Pair<usize>, Option<LineClass>),
    Differs(Pair<Range<usize>>),
}

/// What runs is lined up first, so that no comment can make a statement seem to have moved.
/// `is_redirected` says whether a line that is written alike now means something else.
pub fn align(
    versions: Pair<Version>,
    mut is_redirected: impl FnMut(Pair<usize>) -> bool,
) -> Vec<Aligned> {
    let lines = versions.map(|it| &it.block.lines[..]);
    let running = common(lines, lines.map(|it| 0..it.len()), |role| role.runs());
    let mut steps = Vec::with_capacity(lines.new.len());
    let mut next = Pair::new(0, 0);
    let mut step_to = |at: Pair<usize>, next: &mut Pair<usize>| {
        if at != *next {
            steps.push(Aligned::Differs(Pair::from_fn(|side| next[side]..at[side])));
        }
        if at.old < lines.old.len() {
            let class =
                if is_redirected(at) { Some(LineClass::Code) } else { difference(versions, at) };
            steps.push(Aligned::Same(at, class));
        }
        *next = at.map(|it| it + 1);
    };
    for end in running.into_iter().chain([lines.map(<[_]>::len)]) {
        if next.old < end.old && next.new < end.new {
            for at in common(lines, Pair::from_fn(|side| next[side]..end[side]), |it| !it.runs()) {
                step_to(at, &mut next);
            }
        }
        step_to(end, &mut next);
    }
    steps
}

/// The longest common sequence of the chosen lines in these ranges.
fn common(
    lines: Pair<&[LogicalLine]>,
    within: Pair<Range<usize>>,
    is_chosen: fn(Role) -> bool,
) -> Vec<Pair<usize>> {
    let chosen = |side: Side| {
        let lines = lines[side];
        within[side].clone().filter(move |&at| is_chosen(lines[at].role))
    };
    let key = |side: Side, at: usize| (lines[side][at].syntax, lines[side][at].role as u8);
    let keys = |side: Side| chosen(side).map(move |at| key(side, at));
    let mut edits = Vec::new();
    if !keys(Side::Old).eq(keys(Side::New)) {
        edits = diff_tokens(Pair::from_fn(|side| Vec::from_iter(keys(side)).into_iter()));
    }
    let kept = |side: Side| {
        let mut edits = edits.iter().map(move |edit| edit.on(side)).peekable();
        (0..).zip(chosen(side)).filter(move |&(count, _)| {
            while edits.next_if(|edit| edit.end <= count).is_some() {}
            edits.peek().is_none_or(|edit| count < edit.start)
        })
    };
    let mut found = Vec::with_capacity(within.new.len());
    found.extend(kept(Side::Old).zip(kept(Side::New)).map(|(old, new)| Pair::new(old.1, new.1)));
    found
}

fn difference(versions: Pair<Version>, at: Pair<usize>) -> Option<LineClass> {
    let Pair { old, new } = Pair::from_fn(|side| &versions[side].block.lines[at[side]]);
    if old.annotations != new.annotations {
        let is_live = old.has_live_annotations || new.has_live_annotations;
        Some(if is_live { LineClass::Code } else { LineClass::Annotations })
    } else if old.comments != new.comments {
        Some(LineClass::Docs)
    } else {
        let is_same =
            versions.old.blocks.hashes(&old.physical) == versions.new.blocks.hashes(&new.physical);
        (!is_same).then_some(LineClass::Layout)
    }
}

/// The class of a line that the other side lacks.
pub fn class_of(line: &LogicalLine) -> LineClass {
    match line.role {
        Role::Signature | Role::Code => LineClass::Code,
        Role::Typing if line.has_live_annotations && line.annotations != 0 => LineClass::Code,
        Role::Typing => LineClass::Annotations,
        Role::Docs => LineClass::Docs,
    }
}

/// `is_renamed` excuses the text of the header, which holds the name.
pub fn aspects(versions: Pair<Version>, steps: &[Aligned], is_renamed: bool) -> Vec<Aspect> {
    let mut found = Vec::new();
    for step in steps {
        match step {
            Aligned::Same(_, None) => {}
            Aligned::Same(at, Some(class)) => {
                let Pair { old, new } = Pair::from_fn(|side| &versions[side].block.lines[at[side]]);
                found.extend((old.annotations != new.annotations).then_some(Aspect::Annotations));
                found.extend((old.comments != new.comments).then_some(Aspect::Docs));
                let is_excused = is_renamed && new.role == Role::Signature;
                found
                    .extend((*class == LineClass::Layout && !is_excused).then_some(Aspect::Layout));
            }
            Aligned::Differs(ranges) => {
                let lines = Pair::from_fn(|side| &versions[side].block.lines[ranges[side].clone()]);
                found.extend(lines.into_iter().flatten().map(|line| match line.role {
                    Role::Signature => Aspect::Signature,
                    Role::Code => Aspect::Code,
                    Role::Typing => Aspect::Annotations,
                    Role::Docs => Aspect::Docs,
                }));
                // A statement that changed may have changed in these as well.
                let of = |part: fn(&LogicalLine) -> u64| {
                    let Pair { old, new } =
                        lines.map(|it| it.iter().map(part).filter(|&it| it != 0));
                    !old.eq(new)
                };
                found.extend(of(|line| line.annotations).then_some(Aspect::Annotations));
                found.extend(of(|line| line.comments).then_some(Aspect::Docs));
            }
        }
    }
    let lengths = versions.map(|Version { blocks, block }| {
        (0..block.lines.len()).map(move |at| blocks.with_blanks(block, at).len())
    });
    // The blank lines of a class or a module come and go with its members.
    let is_function = versions.new.block.kind == BlockKind::Function;
    if found.is_empty() && is_function && !is_renamed && !lengths.old.eq(lengths.new) {
        found.push(Aspect::Layout);
    }
    found.sort_unstable();
    found.dedup();
    found
}
