//! One side's modules, and what a name in them leads to.
//!
//! [`Layout`] says which members are modules. Their symbols make a [`Package`], which says what a
//! name leads to, as a [`Resolution`]. An [`Mro`] adds what a class inherits, and a [`Signature`]
//! says whether a call binds.

mod callable;
mod class_traits;
mod deprecations;
mod dotted;
mod exports;
mod getattr;
mod layout;
mod member_index;
mod module;
mod mro;
mod overlay;
mod resolve;
mod signature;
mod stubs;

pub use callable::Callable;
pub use dotted::{enclosing, split_last};
pub use getattr::Warning;
pub use layout::{Layout, Role};
pub use module::{DYNAMIC_CODE, ModuleEntry, ModuleFile, Object};
pub use mro::{Mro, is_marker_base};
pub use resolve::{Package, Resolution};
pub use signature::{Call, Mismatch, Signature};
