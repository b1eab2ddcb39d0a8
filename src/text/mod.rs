//! Diffs of lines and words, similarity, and safe display. Bytes in, facts out.
//!
//! [`Lines`] is a text with the place of each line. A [`LineDiffer`] turns two of them into edits:
//! `engine` or `patience` matches the lines, and `grouping` decides which edits share a hunk. Inside
//! one edit, [`align`] says which line became which, and [`words`] what changed between the two.
//!
//! Apart from those, a [`SignatureBuilder`] makes the [`Signature`]s whose [`Score`] decides renames,
//! [`escape`] makes any of a wheel's text safe to show, and [`cut`] makes it short.

pub mod align;
mod bytes;
mod color;
pub mod cut;
mod engine;
pub mod escape;
mod grouping;
mod interning;
pub mod json_layout;
mod line_diff;
mod lines;
mod patience;
pub mod redact;
mod signature;
pub mod wildcard;
pub mod words;

pub use bytes::{BINARY_PROBE, common_ends, is_binary, is_space, without_line_ending};
pub use color::{Color, Colored};
pub use line_diff::{LineDiffer, diff_tokens};
pub use lines::{Lines, equal_but_for_line_endings};
pub use signature::{Score, Signature, SignatureBuilder};
