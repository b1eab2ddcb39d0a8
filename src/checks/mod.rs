//! What the changes mean. Each check gives one section of the report, and `gates` judges them.
//!
//! `user_code` lists the files that `uses` holds against both sides. `sources` says where a
//! name in the wheel's own code leads.

pub mod api;
pub mod definitions;
pub mod findings;
pub mod gates;
pub mod metadata;
pub mod notes;
pub mod regressions;
pub mod replacements;
pub mod sources;
pub mod user_code;
pub mod uses;
