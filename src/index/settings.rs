//! Where and how to look for wheels: flags over pip's own settings over the defaults.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use url::Url;

use super::pip_config::PipConfig;
use crate::error::{Error, ErrorKind, Result};
use crate::packaging::{PythonVersion, Target};
use crate::text::redact::redact;

const PYPI: &str = "https://pypi.org/simple/";

/// What the command line said.
#[derive(Debug, Clone, Default)]
pub struct Flags {
    pub index_url: Option<String>,
    pub extra_index_urls: Vec<String>,
    pub find_links: Vec<String>,
    pub no_index: bool,
    pub target: Target,
    pub pre: bool,
    pub cert: Option<PathBuf>,
    pub trusted_hosts: Vec<String>,
    pub cache_dir: Option<PathBuf>,
    pub offline: bool,
}

/// No `Debug`: the URLs can hold passwords.
pub struct Settings {
    pub(super) indexes: Vec<Url>,
    /// Whether --index-url was given, which wins over the index that a lock file names.
    pub(super) is_index_flagged: bool,
    pub(super) find_links: Vec<Url>,
    pub(super) target: Target,
    pub(super) pre: bool,
    pub cache_dir: Option<PathBuf>,
    pub(super) offline: bool,
    pub(super) retries: u32,
    pub(super) connection: Connection,
}

#[derive(Clone)]
pub struct Connection {
    pub timeout: Duration,
    pub proxy: Option<String>,
    pub cert: Option<PathBuf>,
    pub client_cert: Option<PathBuf>,
    /// Each `host` or `host:port`, whose certificate is not checked.
    pub trusted_hosts: Vec<String>,
}

impl Settings {
    pub fn resolve(flags: Flags) -> Result<Self> {
        let pip = PipConfig::load()?;
        // As in pip, a flag that can be repeated adds to what the settings give.
        let all = |option, flagged: &[String]| -> Vec<String> {
            pip.list(option).map(str::to_owned).chain(flagged.iter().cloned()).collect()
        };
        let locations = |texts: Vec<String>| {
            texts.iter().map(|text| location(text)).collect::<Result<Vec<_>>>()
        };
        let path = |option| pip.get(option).map(expand_home);
        let variable =
            |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);

        let mut indexes =
            vec![flags.index_url.as_deref().or(pip.get("index-url")).unwrap_or(PYPI).to_owned()];
        indexes.extend(all("extra-index-url", &flags.extra_index_urls));
        if flags.no_index || pip.is_on("no-index")? {
            indexes.clear();
        }
        let seconds = |text: &str| {
            Duration::try_from_secs_f32(text.parse().ok().filter(|s| (0.001..1e9).contains(s))?)
                .ok()
        };
        Ok(Self {
            indexes: locations(indexes)?,
            is_index_flagged: flags.index_url.is_some(),
            find_links: locations(all("find-links", &flags.find_links))?,
            target: Target {
                platforms: [flags.target.platforms, all("platform", &[])].concat(),
                python: flags.target.python.or(pip.parsed(
                    "python-version",
                    "a Python version",
                    PythonVersion::parse,
                )?),
            },
            pre: flags.pre || pip.is_on("pre")?,
            // `false` and /dev/null are ways to turn pip's own cache off.
            cache_dir: flags.cache_dir.or(path("cache-dir")
                .filter(|folder| folder.is_absolute() && !folder.starts_with("/dev/null"))),
            offline: flags.offline,
            retries: pip.parsed("retries", "a count", |text| text.parse().ok())?.unwrap_or(3),
            connection: Connection {
                timeout: pip
                    .parsed("timeout", "a number of seconds", seconds)?
                    .or(pip.parsed("default-timeout", "a number of seconds", seconds)?)
                    .unwrap_or(Duration::from_secs(15)),
                proxy: pip.get("proxy").map(str::to_owned),
                cert: flags
                    .cert
                    .or(path("cert"))
                    .or(variable("REQUESTS_CA_BUNDLE"))
                    .or(variable("CURL_CA_BUNDLE")),
                client_cert: path("client-cert"),
                trusted_hosts: all("trusted-host", &flags.trusted_hosts),
            },
        })
    }
}

fn expand_home(path: &str) -> PathBuf {
    path.strip_prefix("~/").zip(env::home_dir()).map_or(path.into(), |(rest, home)| home.join(rest))
}

/// A URL, or a path as a `file:` URL.
pub fn location(text: &str) -> Result<Url> {
    let invalid = |cause: &str| {
        Error::new(
            ErrorKind::Usage,
            format!("{} is no URL that can be read: {cause}", redact(text)),
            "start it with https://, and percent-encode any password",
        )
    };
    if text.contains("://") || text.starts_with("file:") {
        let url = Url::parse(text).map_err(|error| invalid(&error.to_string()))?;
        let is_known = matches!(url.scheme(), "http" | "https" | "file");
        // In `https://user:12/34@host` the parser takes the user for the host.
        if url.path().contains('@')
            && url.domain().is_some_and(|host| !host.contains('.') && host != "localhost")
        {
            return Err(invalid("its password holds a /"));
        }
        return if is_known {
            Ok(url)
        } else {
            Err(invalid("its scheme is not http, https or file"))
        };
    }
    if text.contains('@') && !expand_home(text).exists() {
        return Err(invalid("it has no scheme"));
    }
    let path =
        std::path::absolute(expand_home(text)).map_err(|error| invalid(&error.to_string()))?;
    Url::from_file_path(path).map_err(|()| invalid("it is no path either"))
}
