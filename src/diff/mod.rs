//! Which files and lines changed.
//!
//! `pairing` says which old file became which new one, and `text` which lines differ. `hunks` cuts
//! those for display, and `fold` finds the edits that recur.

pub mod fold;
pub mod hunks;
pub mod pairing;
pub mod text;
