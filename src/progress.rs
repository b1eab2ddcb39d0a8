//! How long work tells its caller what it is doing.
//!
//! The library draws nothing. It calls a [`Progress`], from whichever thread does the work, and
//! each download gets a [`Transfer`] of its own. [`Silent`] ignores it all.

use std::time::Duration;

use crate::error::Error;
use crate::pair::Side;

/// Hears of the steps of a run. Every method does nothing by default.
pub trait Progress: Send + Sync {
    /// One of a release's wheels was chosen for a side. It may be in the cache already.
    fn chosen(&self, _side: Side, _filename: &str) {}

    /// A download began, or began again after a failure. The size is the server's word, in bytes.
    fn download_started(&self, _filename: &str, _size: Option<u64>) -> Box<dyn Transfer> {
        Box::new(Silent)
    }

    /// A wheel of this many bytes is to be downloaded whole, where parts of it might do.
    fn large_download(&self, _filename: &str, _size: u64) {}

    /// A request failed, and will be made again after this pause.
    fn retrying(&self, _cause: &Error, _pause: Duration) {}

    /// A series of this many pairs began.
    fn series_started(&self, _pairs: usize) {}

    /// One pair of a series is done with, whether or not it could be compared.
    fn pair_finished(&self) {}
}

/// One download. It is dropped when the download ends or fails.
pub trait Transfer {
    /// This many more bytes arrived.
    fn advance(&mut self, bytes: u64);
}

/// Reports nothing.
#[derive(Debug, Clone, Copy, Default)]
pub struct Silent;

impl Progress for Silent {}

impl Transfer for Silent {
    fn advance(&mut self, _bytes: u64) {}
}
