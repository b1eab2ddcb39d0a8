//! Which block of the old side is which of the new: its partner.

use foldhash::HashMap;

use super::file::{At, File, FileSide};
use crate::pair::{Pair, Side};
use crate::python::blocks::Block;

/// The files whose blocks can be each other's partners. During the scan that is one file.
pub struct Matching<'a>(pub &'a mut [File]);

impl Matching<'_> {
    pub fn half(&self, side: Side, at: At) -> &FileSide {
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
}
