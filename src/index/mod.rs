//! Getting wheels by name or URL: package indexes as pip reads them, and a cache.
//!
//! A [`Request`] says where each side comes from, as an [`Origin`]. An [`Index`] holds the
//! [`Settings`] and what a run's requests share, and [`Index::fetch`] takes one through these steps:
//!
//! 1. `listing` gathers a project's links from every index and `--find-links` place, after
//!    `priority` has tried those that uv's settings put first.
//! 2. `project` groups them into [`Release`]s, and picks the one that a version, "latest" or
//!    "previous" means. `locked` does so for a package of a lock file.
//! 3. `choice` picks one wheel of each release, so that the two are alike. `sdists` says when
//!    an sdist is taken instead.
//! 4. `download` gets each through the [`Cache`], checks its hash and opens it. `eviction` keeps
//!    the cache within its limit. With `--partial`, `ranges` gets only parts, into a `spool`.
//!
//! `single` gets one locked package without a pair, and `relocked` the wheels that one gains.
//! `first_release` has a wheel with nothing before it. `standing` says what an index knows of a release
//! beyond its bytes. For a wheel on disk, `republished` holds it against the published wheel of its
//! own version, and `own_platform` finds its platform's last release.
//!
//! Every request goes through `http`, which takes its credentials from `auth`, and its proxy and
//! certificates from `transport`. `destinations` decides which secret may go to which server.

mod auth;
mod cache;
mod choice;
mod destinations;
mod download;
mod eviction;
mod first_release;
mod hashing;
mod http;
mod interpreter;
mod keyring;
mod link;
mod listing;
mod locked;
#[cfg(feature = "index")]
pub mod lockfile;
mod own_platform;
mod page;
mod pins;
mod pip_config;
mod priority;
mod project;
mod ranges;
mod relocked;
mod republished;
mod request;
mod resolve;
mod sdists;
mod settings;
mod single;
mod slots;
mod spool;
mod standing;
mod status;
mod transport;
mod urls;
mod uv_config;
mod uv_file;
mod uv_workspace;
mod variables;

use std::sync::Arc;

pub use cache::Cache;
pub use project::Release;
pub use relocked::{GainedWheel, Gains};
pub use request::{Origin, Request};
pub use settings::{Flags, KeyringProvider, Settings};
pub use single::declarations_of;

use crate::error::Result;
use crate::progress::Progress;
use http::Client;
use page::Page;
use project::Catalog;
use slots::Slots;
use status::Status;

/// Everything that is needed to turn a [`Request`] into two open wheels.
pub struct Index {
    settings: Settings,
    client: Arc<Client>,
    cache: Cache,
    progress: Arc<dyn Progress>,
    /// One lock for each wheel, so that pairs which share it download it once.
    downloads: Slots<()>,
    /// What each `--find-links` place held when it was first needed.
    catalogs: Slots<Option<Result<Arc<Catalog>>>>,
    /// What each project's page held when it was first needed.
    pages: Slots<Option<Result<Page>>>,
    /// The status of each project that was found to offer no files, as a quarantined one does.
    emptied: Slots<Status>,
}

impl Index {
    pub fn new(settings: Settings, progress: Arc<dyn Progress>) -> Result<Self> {
        // What an offline run dropped, it could not get again.
        let cache_limit = (!settings.offline).then_some(settings.cache_limit);
        Ok(Self {
            client: Arc::new(Client::new(&settings, progress.clone())),
            cache: Cache::at(settings.cache_dir.as_deref())?.with_limit(cache_limit),
            settings,
            progress,
            downloads: Slots::default(),
            catalogs: Slots::default(),
            pages: Slots::default(),
            emptied: Slots::default(),
        })
    }
}
