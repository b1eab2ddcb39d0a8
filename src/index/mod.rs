//! Getting wheels by name or URL: package indexes as pip reads them, and a cache.
//!
//! A [`Request`] says where each side comes from, as an [`Origin`]. An [`Index`] holds the
//! [`Settings`] and what a run's requests share, and [`Index::fetch`] opens the two wheels.
//!
//! Each folder imports only from those above it. The files beside them hold what all share.
//!
//! | Folder | Job |
//! |---|---|
//! | `lockfile` | Reads lock files, and finds how two differ. |
//! | `config` | Reads the flags, and pip's and uv's settings. |
//! | `cache` | Keeps pages and wheels on disk. |
//! | `http` | Makes requests, and downloads a wheel whole or in parts. |
//! | `select` | Picks the releases and the files that a request means. |

mod cache;
mod config;
mod hashing;
mod http;
mod keyed_mutex;
mod link;
mod locked_hashes;
pub mod lockfile;
mod page;
mod select;
mod status;
mod urls;

use std::sync::Arc;

pub use cache::Cache;
pub use config::settings::{Flags, KeyringProvider, Settings};
pub use select::project::Release;
pub use select::relocked::{GainedWheel, Gains};
#[cfg(feature = "cli")]
pub(crate) use select::request::{LATEST, is_only_a_side, is_range, is_version};
pub use select::request::{Origin, Request};
pub use select::unpaired::declarations_of;

use crate::error::Result;
use crate::packaging::PythonVersion;
use crate::progress::Progress;
use http::client::Client;
use keyed_mutex::KeyedMutex;
use page::Page;
use select::project::Catalog;
use status::Status;

/// Everything that is needed to turn a [`Request`] into two open wheels.
pub struct Index {
    settings: Settings,
    client: Arc<Client>,
    cache: Cache,
    progress: Arc<dyn Progress>,
    /// One lock for each wheel, so that pairs which share it download it once.
    downloads: KeyedMutex<()>,
    /// What each `--find-links` place held when it was first needed.
    catalogs: KeyedMutex<Option<Result<Arc<Catalog>>>>,
    /// What each project's page held when it was first needed.
    pages: KeyedMutex<Option<Result<Page>>>,
    /// The status of each project that was found to offer no files, as a quarantined one does.
    emptied: KeyedMutex<Status>,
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
            downloads: KeyedMutex::default(),
            catalogs: KeyedMutex::default(),
            pages: KeyedMutex::default(),
            emptied: KeyedMutex::default(),
        })
    }

    /// The Python that was asked for, else the project's, else the one in use.
    pub fn python_or(&self, projects: Option<PythonVersion>) -> Option<PythonVersion> {
        self.settings.target.python.or(projects).or_else(config::interpreter::version)
    }
}
