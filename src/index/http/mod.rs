//! Requests and downloads.
//!
//! Every request goes through `client`, which takes its credentials from `auth`, and its proxy and
//! certificates from `transport`. `download` gets a wheel through the cache, checks its hash and
//! opens it. With `--partial`, `ranges` gets only parts, into a `spool`.

mod auth;
pub mod client;
pub mod download;
mod keyring;
pub mod ranges;
mod spool;
mod transport;
