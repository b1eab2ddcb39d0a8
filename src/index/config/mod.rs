//! Where and how to look for wheels.
//!
//! `settings` layers the flags over what `pip` and `uv` read from their files and variables.
//! `priority` has uv's order of indexes, and `secrets` decides which secret may go to which server.

pub mod interpreter;
mod pip;
pub mod priority;
pub mod secrets;
pub mod settings;
mod uv;
pub mod uv_file;
mod uv_workspace;
pub mod variables;
