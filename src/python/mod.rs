//! Python source, read and never run. Only this module knows ruff's unstable API.
//!
//! [`analyze`] parses a module and builds its [`SemanticIndex`], which alone decides what a name
//! means and whether a statement runs. Readers take plain data from it before the tree is dropped:
//!
//! - `symbols()`: what the module defines ([`interface`]) and needs on import ([`loading`]).
//! - `flows()` and `behaviors()`: where its data can go, and what risky things it does ([`flow`]).
//! - `blocks()`: its functions and classes, as lines that can be compared by syntax ([`blocks`]).
//! - `operations()`: what it does with the names that it imports ([`operations`]).
//!
//! [`risky_calls`] and [`stdlib`] hold what is known of the libraries that names lead to.

pub mod blocks;
pub mod data_files;
pub mod data_paths;
mod dotted;
mod fingerprint;
pub mod flow;
mod imported;
pub mod interface;
pub mod literal;
pub mod loading;
pub mod operations;
pub mod removed_names;
pub mod risky_calls;
mod semantic;
pub mod stdlib;
pub mod syntax;
mod version_needs;

pub use dotted::{ModuleName, is_private, last_part, top_level};
pub use fingerprint::fingerprint;
pub use imported::Imported;
pub use interface::deprecation::{is_deprecation_category, name_words};
pub use interface::expression::modern_name;
pub use interface::message::GAP;
pub use semantic::{PYTHONS, SemanticIndex, analyze};
pub use syntax::coloring::colors;
pub use syntax::encoding::decode;
pub use syntax::equivalence::{first_difference, is_version_file, is_version_module};
pub use syntax::parsed::{is_syntax_error, parse};
pub use syntax::setup_call::setup_arguments;
