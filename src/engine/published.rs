//! Pairs that come from an index.

use std::path::PathBuf;
use std::sync::Arc;

use super::Required;
use super::pipeline::Comparison;
use crate::error::{Error, Result};
use crate::index::{Flags, Index, Origin, Request, Settings};
use crate::options::Options;
use crate::packaging::{PythonVersion, Target};
use crate::pair::Pair;
use crate::progress::{Progress, Silent};
use crate::sides::input;
use crate::sides::snapshot::Snapshot;

/// Where published wheels come from. What is left unset is taken from pip's own settings.
///
/// It has no `Debug`, since a URL can hold a password.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct IndexOptions {
    /// The package index, in place of PyPI.
    pub index_url: Option<String>,
    /// Other indexes to look in as well.
    pub extra_index_urls: Vec<String>,
    /// Folders or pages of wheels to look in as well.
    pub find_links: Vec<String>,
    /// Look only in `find_links`.
    pub no_index: bool,
    /// Take wheels for these platform tags, such as `win_amd64`.
    pub platforms: Vec<String>,
    /// Take wheels for this Python, such as `3.12`.
    pub python_version: Option<String>,
    /// Keep downloads in this folder.
    pub cache_dir: Option<PathBuf>,
    /// Beyond this many bytes, drop the least recently used from the cache. The default is 5 GiB.
    pub cache_limit: Option<u64>,
    /// Use only what is cached.
    pub offline: bool,
}

impl IndexOptions {
    fn flags(&self, options: &Options) -> Result<Flags> {
        let mut target = Target { platforms: self.platforms.clone(), ..Target::default() };
        super::aim(&mut target, [options]);
        if let Some(text) = &self.python_version {
            let Some(version) = PythonVersion::parse(text) else {
                let message = format!("{text} is no version of Python");
                return Err(Error::usage(message, "give a version such as 3.12"));
            };
            target.python = Some(version);
        }
        Ok(Flags {
            index_url: self.index_url.clone(),
            extra_index_urls: self.extra_index_urls.clone(),
            find_links: self.find_links.clone(),
            no_index: self.no_index,
            target,
            cache_dir: self.cache_dir.clone(),
            cache_limit: self.cache_limit,
            offline: self.offline,
            ..Flags::default()
        })
    }
}

/// Compares two published versions of a project, and keeps their wheels in the command's cache.
///
/// ```
/// let mut index = whldiff::IndexOptions::default();
/// index.no_index = true;
/// index.find_links.push("testdata".to_owned());
///
/// let options = whldiff::Options::review();
/// let comparison = whldiff::compare_published("tidewatch", "1.0.0", "1.1.0", &index, &options)?;
/// assert!(comparison.report().api.is_some());
///
/// let missing = whldiff::compare_published("tidewatch", "1.0.0", "9", &index, &options);
/// assert_eq!(missing.unwrap_err().kind(), whldiff::ErrorKind::NotFound);
/// # Ok::<(), whldiff::Error>(())
/// ```
pub fn compare_published(
    name: &str,
    old_version: &str,
    new_version: &str,
    index: &IndexOptions,
    options: &Options,
) -> Result<Comparison> {
    let request = Request {
        old: Some(Origin::published(name, Some(old_version))?),
        new: Origin::published(name, Some(new_version))?,
    };
    let index = Index::new(Settings::resolve(index.flags(options)?)?, Arc::new(Silent))?;
    let required = Required::of(&index, &request, &[]);
    super::compare_for_any_format(options, Required::releases(&required), || index.fetch(&request))
}

/// Opens both sides of a request, downloading what isn't on disk. Gives the index too, if it made one.
pub fn open(
    request: &Request,
    flags: Flags,
    progress: Arc<dyn Progress>,
) -> Result<(Pair<Snapshot>, Option<Index>)> {
    // Two files need no settings, so a broken pip.conf can't get in their way.
    let next_version = flags.next_version.clone();
    let mut index = None;
    let mut sides = match request.as_paths() {
        Some(paths) => input::open_pair(paths)?,
        None => index.insert(Index::new(Settings::resolve(flags)?, progress)?).fetch(request)?,
    };
    input::set_next_version(&mut sides.new, next_version.as_ref())?;
    Ok((sides, index))
}
