//! Small helpers for bytes and strings.
//!
//! [`escape`] makes any of a wheel's text safe to show, [`cut`] makes it short, and [`redact`]
//! takes the secrets out of a URL.

pub mod bytes;
mod color;
pub mod cut;
pub mod escape;
pub mod redact;
#[cfg(feature = "index")]
pub mod shell;
pub mod wildcard;

pub use bytes::{BINARY_PROBE, common_ends, is_binary, is_space, without_line_ending};
pub use color::{Color, Colored};

/// Whether a list of names with white space between them has this one.
pub fn is_among(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|known| known == name)
}
