//! The two calls into `gix-imara-diff` that every algorithm here is built on.

use std::hash::Hash;

use gix_imara_diff::{Algorithm, Diff, Interner, Token};

use crate::pair::Pair;

/// Numbers the items so that equal ones share a number, and says how many numbers that took.
pub fn intern<T: Hash + Eq>(
    items: Pair<impl ExactSizeIterator<Item = T>>,
) -> (Pair<Vec<Token>>, u32) {
    let mut interner = Interner::new(items.old.len().max(items.new.len()));
    let tokens = items.map(|items| items.map(|item| interner.intern(item)).collect());
    (tokens, interner.num_tokens())
}

pub fn compute(algorithm: Algorithm, tokens: Pair<&[Token]>, distinct: u32) -> Diff {
    let mut diff = Diff::default();
    diff.compute_with(algorithm, tokens.old, tokens.new, distinct);
    diff
}
