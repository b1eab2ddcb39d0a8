//! Getting wheels by name or URL: package indexes as pip reads them, and a cache.

mod auth;
mod cache;
mod choice;
mod download;
mod http;
mod link;
mod listing;
mod locked;
mod page;
mod pip_config;
mod project;
mod request;
mod resolve;
mod settings;
mod transport;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

pub use cache::Cache;
pub use project::Release;
pub use request::{Origin, Request};
pub use settings::{Flags, Settings};

use crate::error::Result;
use crate::progress::Progress;
use http::Client;

/// Everything that is needed to turn a [`Request`] into two open wheels.
pub struct Index {
    settings: Settings,
    client: Client,
    cache: Cache,
    progress: Arc<dyn Progress>,
    /// One lock for each wheel, so that pairs which share it download it once.
    downloads: Mutex<HashMap<String, Arc<Mutex<()>>>>,
}

impl Index {
    pub fn new(settings: Settings, progress: Arc<dyn Progress>) -> Result<Self> {
        Ok(Self {
            client: Client::new(&settings),
            cache: Cache::at(settings.cache_dir.as_deref())?,
            settings,
            progress,
            downloads: Mutex::default(),
        })
    }
}
