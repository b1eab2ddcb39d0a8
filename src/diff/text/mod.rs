//! Diffs of lines and words, and the similarity of files.
//!
//! [`Lines`] is a text with the place of each line. A [`LineDiffer`] turns two of them into edits:
//! `engine` or `patience` matches the lines, and `grouping` decides which edits share a hunk. Inside
//! one edit, [`align`] says which line became which, and [`words`] what changed between the two.
//! Where lines were broken anew, [`rewrapped`] finds the changed tokens across them.
//!
//! Apart from those, a [`SignatureBuilder`] makes the [`Signature`]s whose [`Score`] decides renames.

pub mod align;
mod engine;
mod grouping;
mod interning;
pub mod json_layout;
mod line_diff;
mod lines;
mod patience;
pub mod rewrapped;
mod signature;
pub mod words;

pub use line_diff::{LineDiffer, diff_tokens};
pub use lines::{Lines, equal_but_for_line_endings};
pub use signature::{Score, Signature, SignatureBuilder};
