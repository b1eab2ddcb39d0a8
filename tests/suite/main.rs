//! Every test of behaviour, as one program so that it links once.

#[path = "../support/mod.rs"]
mod support;

mod command;
mod formats;
mod like_git;
mod real_wheels;
mod reference;
