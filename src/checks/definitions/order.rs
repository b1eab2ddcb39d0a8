//! Which definitions were reordered in a way that can change what runs.
//!
//! Plain functions can stand in any order. None can safely move past a call, or into or out of a
//! branch, and one that is used on import can't move past any statement.

use super::file::At;
use super::ledger::Ledger;
use super::steps::Step;
use crate::diff::text::diff_tokens;
use crate::pair::{Pair, Side};

/// How many statements that both sides have come before a place, and how many of those are active.
#[derive(Clone, Copy, Default, PartialEq)]
struct Before {
    statements: u32,
    active: u32,
}

/// The members of two partners that are so. `steps` line up the partners' own statements.
pub fn displaced(ledger: &Ledger, parents: Pair<At>, steps: &[Step]) -> Vec<Pair<At>> {
    let members = ledger.block(Side::New, parents.new).members.iter().filter_map(|&block| {
        let new = At { block, ..parents.new };
        let old = ledger.partner(Side::New, new)?;
        (ledger.parent(Side::Old, old) == parents.old).then_some(Pair::new(old, new))
    });
    let members = Vec::from_iter(members);
    if members.is_empty() {
        return members;
    }
    let before = Pair::from_fn(|side| {
        let lines = &ledger.block(side, parents[side]).lines;
        let mut all = vec![Before::default(); lines.len() + 1];
        for step in steps {
            if let Step::Same(at, _) = step {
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
        let blocks = Pair::from_fn(|side| ledger.block(side, member[side]));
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
