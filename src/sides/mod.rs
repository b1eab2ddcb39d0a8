//! Opens one side of a comparison.
//!
//! `input` chooses among the stores: `wheel` for a zip, `source` for a source tree or its archive,
//! and `disk` for a folder or an installed copy. Each gives a `snapshot`, which is all that later
//! stages know.

pub mod disk;
pub mod input;
pub mod snapshot;
pub mod source;
pub mod wheel;
