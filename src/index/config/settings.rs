//! Where and how to look for wheels: flags over pip's and uv's settings over the defaults.

use std::path::PathBuf;
use std::time::Duration;

use url::Url;

use super::pip::{PipConfig, path_variable};
use super::priority::Priority;
use super::secrets::Destinations;
use super::uv::{UvConfig, variable};
use super::uv_file::Format;
use crate::error::Result;
use crate::index::lockfile::LockedPackage;
use crate::index::urls::{expand_home, is_same_place, location, locations};
use crate::packaging::{PythonVersion, Target};
use crate::pair::Pair;

const PYPI: &str = "https://pypi.org/simple/";
const DEFAULT_CACHE_LIMIT: u64 = 5 << 30;
const DEFAULT_RETRIES: u32 = 3;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(15);

/// What the command line said.
#[derive(Debug, Clone, Default)]
pub struct Flags {
    pub index_url: Option<String>,
    pub extra_index_urls: Vec<String>,
    pub find_links: Vec<String>,
    pub no_index: bool,
    pub target: Target,
    pub pre: bool,
    pub first_release: bool,
    pub next_version: Option<pep440_rs::Version>,
    pub cert: Option<PathBuf>,
    pub trusted_hosts: Vec<String>,
    pub cache_dir: Option<PathBuf>,
    pub cache_limit: Option<u64>,
    pub offline: bool,
    pub partial: bool,
    pub keyring_provider: Option<KeyringProvider>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyringProvider {
    Disabled,
    /// The `keyring` command.
    Subprocess,
}

/// No `Debug`: the URLs can hold passwords.
pub struct Settings {
    pub(in crate::index) priority: Priority,
    pub(in crate::index) indexes: Vec<Url>,
    /// Whether --index-url was given, which wins over the index that a lock file names.
    pub(in crate::index) is_index_flagged: bool,
    pub(in crate::index) no_index: bool,
    pub(in crate::index) find_links: Vec<Url>,
    /// Each index of uv's that has `ignore-error-codes`, with those codes.
    ignored_codes: Vec<(Url, Vec<u16>)>,
    pub(in crate::index) target: Target,
    pub(in crate::index) pre: bool,
    /// Whether having no earlier release is no error.
    pub(in crate::index) first_release: bool,
    pub(in crate::index) next_version: Option<pep440_rs::Version>,
    pub cache_dir: Option<PathBuf>,
    pub cache_limit: u64,
    pub(in crate::index) offline: bool,
    pub partial: bool,
    pub(in crate::index) retries: u32,
    pub(in crate::index) pairing: Destinations,
    pub(in crate::index) uses_keyring: bool,
    pub(in crate::index) connection: Connection,
}

#[derive(Clone)]
pub struct Connection {
    pub timeout: Duration,
    pub proxy: Option<String>,
    pub cert: Option<PathBuf>,
    pub client_cert: Option<PathBuf>,
    /// Each `host`, `host:port` or `*`, whose certificate is not checked.
    pub trusted_hosts: Vec<String>,
    /// The same from the project's files. They don't count for a request that may carry a secret.
    pub project_trusted_hosts: Vec<String>,
}

impl Settings {
    pub fn resolve(flags: Flags) -> Result<Self> {
        Self::layered(flags, &PipConfig::load()?, &UvConfig::load()?, None)
    }

    /// The locks have a say in which server gets which credentials.
    pub fn for_locks(flags: Flags, locks: &Pair<Vec<LockedPackage>>) -> Result<Self> {
        Self::layered(flags, &PipConfig::load()?, &UvConfig::load()?, Some(locks))
    }

    /// The statuses besides 404 by which this index says that it lacks a project.
    pub(in crate::index) fn ignored_codes(&self, index: &Url) -> &[u16] {
        match self.ignored_codes.iter().find(|(url, _)| is_same_place(url, index)) {
            Some((_, codes)) => codes,
            // uv makes the same exception.
            None if index.host_str() == Some("download.pytorch.org") => &[403],
            None => &[],
        }
    }

    fn layered(
        flags: Flags,
        pip: &PipConfig,
        uv: &UvConfig,
        locks: Option<&Pair<Vec<LockedPackage>>>,
    ) -> Result<Self> {
        let (mut indexes, mut priority) = (Vec::new(), Priority::default());
        let mut find_links = repeated(pip, "find-links", &flags.find_links);
        find_links.extend_from_slice(&uv.find_links);
        let is_uv_off = uv.no_index == Some(true) && flags.index_url.is_none();
        let no_index = flags.no_index || pip.is_on("no-index")? || is_uv_off;
        if !no_index {
            let uv_default = uv.indexes.iter().find(|index| index.default);
            let by_variable = variable("PIP_INDEX_URL").is_some_and(|url| !url.trim().is_empty());
            match (&flags.index_url, uv_default) {
                (Some(flagged), _) => indexes.push(flagged.clone()),
                (None, Some(index)) if !by_variable => match index.format {
                    _ if index.explicit => {}
                    Format::Simple => indexes.push(index.url.clone()),
                    Format::Flat => find_links.push(index.url.clone()),
                },
                _ => indexes.push(pip.get("index-url").unwrap_or(PYPI).to_owned()),
            }
            indexes.extend(repeated(pip, "extra-index-url", &flags.extra_index_urls));
            // Whoever names an index on the command line expects it to be asked.
            if flags.index_url.is_none() {
                priority = Priority::new(uv)?;
            }
        }
        Ok(Self {
            priority,
            pairing: Destinations::new(own_places(&flags, pip), uv, locks),
            uses_keyring: uses_keyring(&flags, pip, uv),
            indexes: locations(&indexes)?,
            is_index_flagged: flags.index_url.is_some(),
            no_index,
            find_links: locations(&find_links)?,
            ignored_codes: ignored_codes(uv),
            target: target(&flags.target, pip)?,
            first_release: flags.first_release,
            next_version: flags.next_version.clone(),
            // pip's `pre` is about installing. Here it would hide a release candidate's breaks from a gate.
            pre: flags.pre,
            offline: flags.offline,
            partial: flags.partial,
            retries: pip
                .parsed("retries", "a count", |text| text.parse().ok())?
                .unwrap_or(DEFAULT_RETRIES),
            connection: Connection::layered(&flags, pip, uv)?,
            cache_limit: flags.cache_limit.unwrap_or(DEFAULT_CACHE_LIMIT),
            cache_dir: flags.cache_dir.or_else(|| pip_cache_dir(pip)),
        })
    }
}

impl Connection {
    fn layered(flags: &Flags, pip: &PipConfig, uv: &UvConfig) -> Result<Self> {
        let timeout = |option| pip.parsed(option, "a number of seconds", seconds);
        let path = |option| pip.get(option).map(expand_home);
        Ok(Self {
            timeout: timeout("timeout")?.or(timeout("default-timeout")?).unwrap_or(DEFAULT_TIMEOUT),
            proxy: pip.get("proxy").map(str::to_owned),
            cert: flags
                .cert
                .clone()
                .or(path("cert"))
                .or(path_variable("REQUESTS_CA_BUNDLE"))
                .or(path_variable("CURL_CA_BUNDLE")),
            client_cert: path("client-cert"),
            trusted_hosts: [
                repeated(pip, "trusted-host", &flags.trusted_hosts),
                uv.insecure_hosts.clone(),
            ]
            .concat(),
            project_trusted_hosts: uv.project_insecure_hosts.clone(),
        })
    }
}

/// As in pip, a flag that can be repeated adds to what the settings give.
fn repeated(pip: &PipConfig, option: &str, flagged: &[String]) -> Vec<String> {
    pip.list(option).map(str::to_owned).chain(flagged.iter().cloned()).collect()
}

/// The places that flags and pip's settings name. A project's files have no say in these.
fn own_places(flags: &Flags, pip: &PipConfig) -> Vec<Url> {
    let mut texts = repeated(pip, "extra-index-url", &flags.extra_index_urls);
    texts.insert(0, flags.index_url.as_deref().or(pip.get("index-url")).unwrap_or(PYPI).to_owned());
    texts.extend(repeated(pip, "find-links", &flags.find_links));
    texts.iter().filter_map(|text| location(text).ok()).collect()
}

fn ignored_codes(uv: &UvConfig) -> Vec<(Url, Vec<u16>)> {
    let with_codes = uv.declared.iter().filter(|index| !index.ignore_error_codes.is_empty());
    with_codes
        .filter_map(|index| Some((location(&index.url).ok()?, index.ignore_error_codes.clone())))
        .collect()
}

fn uses_keyring(flags: &Flags, pip: &PipConfig, uv: &UvConfig) -> bool {
    match flags.keyring_provider {
        Some(provider) => provider == KeyringProvider::Subprocess,
        None => [pip.get("keyring-provider"), uv.keyring_provider.as_deref()]
            .contains(&Some("subprocess")),
    }
}

fn target(flagged: &Target, pip: &PipConfig) -> Result<Target> {
    let mut platforms = flagged.platforms.clone();
    platforms.extend(pip.list("platform").map(str::to_owned));
    let python = pip.parsed("python-version", "a Python version", PythonVersion::parse)?;
    Ok(Target { platforms, python: flagged.python.or(python), ..*flagged })
}

fn pip_cache_dir(pip: &PipConfig) -> Option<PathBuf> {
    // `false` and /dev/null are ways to turn pip's own cache off.
    pip.get("cache-dir")
        .map(expand_home)
        .filter(|folder| folder.is_absolute() && !folder.starts_with("/dev/null"))
}

fn seconds(text: &str) -> Option<Duration> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..1e9).contains(seconds))?;
    Duration::try_from_secs_f32(seconds).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;

    fn settings(flags: Flags, pip: &[(&str, &str)]) -> Result<Settings> {
        let layers = pip.iter().map(|&(key, value)| (key.to_owned(), value.to_owned()));
        Settings::layered(
            flags,
            &PipConfig::from_layers(layers.collect()),
            &UvConfig::default(),
            None,
        )
    }

    #[test]
    fn the_index_is_pypi_unless_one_is_set() {
        assert_eq!(settings(Flags::default(), &[]).unwrap().indexes, [PYPI.parse().unwrap()]);
    }

    #[test]
    fn a_setting_that_makes_no_sense_is_named() {
        for option in ["timeout", "retries", "no-index", "python-version"] {
            let error = settings(Flags::default(), &[(option, "-1")]).err().unwrap();
            assert_eq!(error.kind(), ErrorKind::Usage);
            assert!(error.to_string().starts_with(&format!("pip's setting {option} is -1")));
        }
    }
}
