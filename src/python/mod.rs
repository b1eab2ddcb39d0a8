//! Python source, read and never run. Only this module knows ruff's unstable API.
//!
//! [`parse`] lends a `ParsedModule`, from which two kinds of plain data are taken before the tree
//! is dropped. `symbols()` gives what the module defines, as [`symbols::Module`], and
//! `behaviors()` gives what it does that a reviewer would want to hear of.
//!
//! Both walk the statements in order and tell a `Resolver` what each name is bound to. The
//! resolver says where an expression leads, and turns a call into a `Use`. [`calls`] and
//! [`stdlib`] hold what is known of the libraries that names lead to.

pub mod behavior;
pub mod calls;
mod dotted;
mod fingerprint;
pub mod flow;
pub mod interface;
pub mod loading;
pub mod operations;
mod quiet;
mod resolver;
pub mod risky_calls;
mod scoped_map;
mod semantic;
pub mod stdlib;
pub mod syntax;
mod version_needs;

pub use dotted::{ModuleName, last_part, top_level};
pub use fingerprint::fingerprint;
pub use interface::deprecation::is_deprecation_category;
pub use interface::expression::modern_name;
pub use interface::message::GAP;
pub use semantic::{SemanticIndex, analyze};
pub use syntax::coloring::colors;
pub use syntax::encoding::decode;
pub use syntax::equivalence::{first_difference, is_version_file, is_version_module};
pub use syntax::parsed::{ParsedModule, is_syntax_error, parse};
pub use syntax::setup_call::setup_arguments;
