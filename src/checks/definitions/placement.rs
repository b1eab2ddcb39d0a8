//! Whether a definition's new place can change what runs, though its code is the same.
//!
//! Plain functions can stand in any order. None can safely move past a call or an import, or into or
//! out of a branch. One that the import of its module uses can't move past any statement.

use super::alignment::Aligned;
use super::file::At;
use super::matching::Matching;
use crate::diff::text::diff_tokens;
use crate::pair::{Pair, Side};
use crate::python::blocks::{FreeName, Role};

/// How many statements that both sides have come before a place, and how many of those are active.
#[derive(Clone, Copy, Default, PartialEq)]
struct Before {
    statements: u32,
    active: u32,
}

/// For a block that has moved to another class or module.
pub fn may_matter(matching: &Matching, at: Pair<At>) -> bool {
    let halves = Pair::from_fn(|side| &matching.0[at[side].file].halves);
    let loses_postponing =
        halves.old.old.blocks.postpones_annotations && !halves.new.new.blocks.postpones_annotations;
    at.new.block > 0
        && Side::BOTH.into_iter().any(|side| {
            let block = matching.block(side, at[side]);
            let header = || block.lines.iter().filter(|line| line.role == Role::Signature);
            // The module that it left, or came to, reads that name without it.
            let without = &halves[side][side.other()].blocks;
            let is_missed = without.global(&block.name).is_none()
                && without.free_names.contains(&FreeName::Global(block.name.clone()));
            // Where a method is decides what it overrides, and `__getattr__` serves its own module.
            block.name.contains('.')
                || block.name.ends_with("__")
                || block.is_rebound
                || is_missed
                || block.places.iter().any(|place| place.depth > 0)
                || header()
                    .any(|line| line.is_active || (loses_postponing && line.annotations != 0))
        })
}

/// The members of two partners that were reordered in a way that matters. `steps` line up the
/// partners' own statements.
pub fn displaced(matching: &Matching, parents: Pair<At>, steps: &[Aligned]) -> Vec<Pair<At>> {
    let members = matching.block(Side::New, parents.new).members.iter().filter_map(|&block| {
        let new = At { block, ..parents.new };
        let old = matching.partner(Side::New, new)?;
        (matching.parent(Side::Old, old) == parents.old).then_some(Pair::new(old, new))
    });
    let members = Vec::from_iter(members);
    if members.is_empty() {
        return members;
    }
    let before = Pair::from_fn(|side| {
        let lines = &matching.block(side, parents[side]).lines;
        let mut all = vec![Before::default(); lines.len() + 1];
        for step in steps {
            if let Aligned::Same(at, _) = step {
                let line = &lines[at[side]];
                all[at[side] + 1] =
                    Before { statements: line.role.runs().into(), active: line.is_active.into() };
            }
        }
        for at in 1..all.len() {
            all[at].statements += all[at - 1].statements;
            all[at].active += all[at - 1].active;
        }
        all
    });

    let (mut displaced, mut sensitive) = (Vec::new(), Vec::new());
    for member in members {
        let blocks = Pair::from_fn(|side| matching.block(side, member[side]));
        let is_sensitive = blocks.into_iter().any(|block| block.is_order_sensitive);
        // A `def` more or less is a change of the member's own.
        let mut places = blocks.old.places.iter().zip(&blocks.new.places);
        let has_moved = blocks.old.places.len() == blocks.new.places.len()
            && places.any(|(old, new)| {
                let (from, to) = (before.old[old.after as usize], before.new[new.after as usize]);
                let is_free = !is_sensitive && new.depth == 0;
                old.depth != new.depth || from.active != to.active || (!is_free && from != to)
            });
        if has_moved {
            displaced.push(member);
        } else if is_sensitive {
            sensitive.push(member);
        }
    }
    let mut old_order = sensitive.clone();
    old_order.sort_by_key(|member| member.old);
    if old_order != sensitive {
        let edits = diff_tokens(Pair::new(old_order.iter(), sensitive.iter()));
        displaced
            .extend(edits.into_iter().flat_map(|edit| edit.new).map(|at| sensitive[at as usize]));
    }
    displaced
}
