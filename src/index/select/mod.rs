//! Which releases and files a `request` means. `resolve` takes it through these steps:
//!
//! 1. `search` decides which indexes to ask, and `listing` gathers a project's links from them.
//! 2. `project` groups the links into releases, and picks the one that a version, "latest" or
//!    "previous" means. `locked` does so for a package of a lock file.
//! 3. `wheels` picks one wheel of each release, so that the two are alike. `sdists` says when
//!    an sdist is taken instead.
//! 4. `release_info` adds what the index knows beyond the bytes, such as a yank.
//!
//! `unpaired` gets one locked package on its own, and `relocked` the wheels that one gains.
//! `required` finds the releases that may serve a requirement.
//! `first_release` has a wheel with nothing before it. For a wheel on disk, `republished` compares
//! it with the published wheel of its own version, and `own_platform` finds its platform's last release.

mod first_release;
mod listing;
mod locked;
mod own_platform;
pub mod project;
mod release_info;
pub mod relocked;
mod republished;
pub mod request;
mod required;
mod resolve;
mod sdists;
mod search;
pub mod unpaired;
mod wheels;
