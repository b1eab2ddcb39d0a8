//! What whldiff reads of a uv.toml or a pyproject.toml.

use std::path::Path;

use serde::Deserialize;

use crate::error::{Error, Result};

#[derive(Clone, Default, Deserialize)]
pub struct UvIndex {
    pub name: Option<String>,
    pub url: String,
    #[serde(default)]
    pub explicit: bool,
    #[serde(default)]
    pub default: bool,
    #[serde(default)]
    pub format: Format,
    #[serde(default, rename = "ignore-error-codes")]
    pub ignore_error_codes: Vec<u16>,
    #[serde(default)]
    pub authenticate: Authenticate,
    #[serde(rename = "publish-url")]
    pub publish_url: Option<String>,
    /// Whether the project's files gave it. A pull request can change those.
    #[serde(skip)]
    pub is_from_project: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Simple,
    /// One folder or page for all projects, as with `--find-links`.
    Flat,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Authenticate {
    #[default]
    Auto,
    Always,
    Never,
}

/// A uv.toml, a `[tool.uv]`, or the `pip` table of either.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Table {
    pub index: Vec<UvIndex>,
    pub index_url: Option<String>,
    pub extra_index_url: Vec<String>,
    pub find_links: Vec<String>,
    pub no_index: Option<bool>,
    pub index_strategy: Option<String>,
    pub keyring_provider: Option<String>,
    pub allow_insecure_host: Vec<InsecureHost>,
    pub pip: Option<Box<Table>>,
    pub sources: toml::Table,
    pub workspace: Option<Members>,
    /// The index that `uv publish` looks at before it uploads.
    pub check_url: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum InsecureHost {
    Text(String),
    Parts { host: String, port: Option<u16> },
}

impl InsecureHost {
    /// As `host`, `host:port` or `*`. `None` for an `http://` URL, which has no certificate.
    pub fn spelling(&self) -> Option<String> {
        match self {
            Self::Text(text) if text.starts_with("http://") => None,
            Self::Text(text) => {
                text.trim_start_matches("https://").split('/').next().map(Into::into)
            }
            Self::Parts { host, port: Some(port) } => Some(format!("{host}:{port}")),
            Self::Parts { host, port: None } => Some(host.clone()),
        }
    }
}

/// Globs of folders, from the workspace's root.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Members {
    pub members: Vec<String>,
    pub exclude: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Pyproject {
    pub project: toml::Table,
    pub tool: Tools,
}

#[derive(Default, Deserialize)]
pub struct Tools {
    pub uv: Option<Table>,
}

pub fn read<T: serde::de::DeserializeOwned>(file: &Path) -> Result<T> {
    let unreadable = |cause: String| {
        Error::input(
            format!("cannot read uv's settings in {}: {cause}", file.display()),
            "correct the file, or set UV_NO_CONFIG=1",
        )
    };
    let bytes = std::fs::read(file).map_err(|error| unreadable(error.to_string()))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    // The parser's own message quotes the line or the value, which can hold a password.
    toml::from_str(&text).map_err(|error| {
        let start = error.span().map_or(0, |span| span.start);
        let line = 1 + text.bytes().take(start).filter(|&byte| byte == b'\n').count();
        let cause = error.message().split('"').next().unwrap_or_default().trim();
        unreadable(format!("line {line}: {cause}"))
    })
}
