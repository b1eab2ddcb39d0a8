//! From bytes to a syntax tree, and what needs no more than tokens or that tree.

mod budget;
pub mod coloring;
pub mod encoding;
pub mod equivalence;
pub mod nesting;
pub mod parsed;
pub mod setup_call;
pub mod shallow;
pub mod skim;
pub(in crate::python) mod sure;
