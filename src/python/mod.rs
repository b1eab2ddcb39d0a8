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
mod body;
pub mod calls;
mod class;
mod coloring;
mod condition;
pub mod conduct;
mod deprecation;
mod docstring;
mod dotted;
mod encoding;
mod expression;
mod factories;
mod fingerprint;
pub mod flow;
mod function;
pub mod loading;
mod message;
mod module;
mod namespace;
mod nesting;
mod novelty;
mod parsed;
mod quiet;
mod reader;
mod records;
mod resolver;
mod sameness;
mod scoped_map;
mod setup_call;
mod shallow;
mod shapes;
pub mod sketch;
mod sketching;
pub mod skim;
pub mod stdlib;
pub mod steps;
pub mod symbols;
mod traits;
mod uses;
mod writing;

pub use coloring::colors;
pub use deprecation::is_deprecation_category;
pub use dotted::{ModuleName, last_part, top_level};
pub use encoding::decode;
pub use expression::modern_name;
pub use fingerprint::fingerprint;
pub use message::GAP;
pub use parsed::{ParsedModule, is_syntax_error, parse};
pub use sameness::{first_difference, is_version_file, is_version_module};
pub use setup_call::setup_arguments;
