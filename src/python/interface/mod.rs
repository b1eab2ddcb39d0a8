//! What a module offers: its definitions and their signatures, as data that outlives the tree.

pub mod body;
pub mod body_facts;
pub mod class;
pub mod deprecation;
pub mod docstring;
pub mod documentation;
pub mod expression;
pub mod factories;
pub mod function;
pub mod mentions;
pub mod message;
pub mod module;
pub mod namespace;
pub mod parameter_tests;
pub mod reader;
pub mod records;
pub mod references;
mod restyling;
pub mod shapes;
pub mod sketch;
pub mod sketching;
mod stored;
pub mod symbols;
pub mod synopsis;
pub mod traits;
pub mod version;
