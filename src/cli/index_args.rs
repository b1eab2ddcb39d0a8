//! The flags that say where published wheels come from.

use std::path::PathBuf;

use crate::index::{Flags, KeyringProvider};
use crate::packaging::{PythonVersion, Target};

#[derive(Debug, clap::Args)]
pub struct IndexArgs {
    /// The package index; PyPI by default
    #[arg(short, long, value_name = "URL")]
    index_url: Option<String>,

    /// Another index to look in as well
    #[arg(long, value_name = "URL")]
    extra_index_url: Vec<String>,

    /// A folder or page of wheels to look in as well
    #[arg(short, long, value_name = "PLACE")]
    find_links: Vec<String>,

    /// Look only in --find-links
    #[arg(long)]
    no_index: bool,

    /// Take wheels for this platform tag, such as win_amd64
    #[arg(long, value_name = "TAG")]
    platform: Vec<String>,

    /// Take wheels for this Python, such as 3.12
    #[arg(long, value_name = "VERSION", value_parser = python_version)]
    python_version: Option<PythonVersion>,

    /// Let pre-releases count as latest and previous
    #[arg(long)]
    pre: bool,

    /// Having no earlier release is no error; the wheel is then compared with nothing
    #[arg(long)]
    first_release: bool,

    /// Also trust the certificate authorities in this PEM file or folder
    #[arg(long, value_name = "FILE")]
    cert: Option<PathBuf>,

    /// Don't check this host's certificate
    #[arg(long, value_name = "HOST")]
    trusted_host: Vec<String>,

    /// With subprocess, ask the keyring command for a user's password
    #[arg(long, value_name = "PROVIDER", value_parser = keyring_provider)]
    keyring_provider: Option<KeyringProvider>,

    /// Keep downloads in this folder
    #[arg(long, value_name = "DIR", env = "WHLDIFF_CACHE_DIR", hide_env_values = true)]
    cache_dir: Option<PathBuf>,

    /// Beyond this size, drop the least recently used from the cache [default: 5G]
    #[arg(long, value_name = "SIZE", value_parser = super::values::size)]
    #[arg(env = "WHLDIFF_CACHE_LIMIT", hide_env_values = true)]
    cache_limit: Option<u64>,

    /// Use only what is cached
    #[arg(long)]
    offline: bool,

    /// Fetch only the parts of wheels that the report needs; it is then unverified
    #[arg(long)]
    pub partial: bool,

    /// Print where the cache is and how much it holds
    #[arg(long, conflicts_with = "inputs")]
    pub cache_info: bool,

    /// Empty the cache
    #[arg(long, conflicts_with = "inputs")]
    pub clear_cache: bool,
}

fn python_version(text: &str) -> Result<PythonVersion, &'static str> {
    PythonVersion::parse(text).ok_or("give a version such as 3.12")
}

fn keyring_provider(text: &str) -> Result<KeyringProvider, &'static str> {
    match text {
        "disabled" => Ok(KeyringProvider::Disabled),
        "subprocess" => Ok(KeyringProvider::Subprocess),
        _ => Err("give subprocess or disabled"),
    }
}

impl IndexArgs {
    pub fn flags(&self) -> Flags {
        Flags {
            index_url: self.index_url.clone(),
            extra_index_urls: self.extra_index_url.clone(),
            find_links: self.find_links.clone(),
            no_index: self.no_index,
            target: Target {
                platforms: self.platform.clone(),
                python: self.python_version,
                ..Target::default()
            },
            pre: self.pre,
            next_version: None,
            first_release: self.first_release,
            cert: self.cert.clone(),
            cache_dir: self.cache_dir.clone(),
            cache_limit: self.cache_limit,
            trusted_hosts: self.trusted_host.clone(),
            offline: self.offline,
            partial: self.partial,
            keyring_provider: self.keyring_provider,
        }
    }
}
