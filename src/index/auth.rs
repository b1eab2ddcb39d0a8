//! Credentials: where they come from, and where they may go.

use std::sync::OnceLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use url::Url;
use uv_netrc::Netrc;

use crate::error::{Error, ErrorKind, Result};

pub struct Credentials {
    /// The locations that the user configured, with any credentials still in them.
    configured: Vec<Url>,
    netrc: OnceLock<Result<Netrc>>,
}

impl Credentials {
    pub fn new(configured: Vec<Url>) -> Self {
        Self { configured, netrc: OnceLock::new() }
    }

    /// The `Authorization` header for `url`, which was reached from `origin`, perhaps by redirects.
    /// Credentials go only to the server that they were given for.
    pub fn header(&self, url: &Url, origin: &Url) -> Option<String> {
        let shared_path = |given: &&Url| {
            given.path().bytes().zip(url.path().bytes()).take_while(|(a, b)| a == b).count()
        };
        let for_this_server = |given: &&Url| has_credentials(given) && is_same_server(given, url);
        let given = [url, origin].into_iter().find(for_this_server);
        if let Some(given) =
            given.or(self.configured.iter().filter(for_this_server).max_by_key(shared_path))
        {
            let decoded = |part| percent_decode_str(part).collect::<Vec<u8>>();
            return Some(basic(
                &decoded(given.username()),
                &decoded(given.password().unwrap_or_default()),
            ));
        }

        let hosts = &self.netrc.get_or_init(read_netrc).as_ref().ok()?.hosts;
        let is_configured = self.configured.iter().any(|given| is_same_server(given, url));
        let entry = match hosts.get(url.host_str().unwrap_or_default()) {
            Some(entry) => entry,
            None if is_configured => hosts.get("default")?,
            None => return None,
        };
        Some(basic(entry.login.as_bytes(), entry.password.as_bytes()))
    }

    /// As in pip, a broken netrc file matters only once a server wants credentials.
    pub fn netrc_error(&self) -> Option<Error> {
        self.netrc.get()?.as_ref().err().cloned()
    }
}

fn has_credentials(url: &Url) -> bool {
    !url.username().is_empty() || url.password().is_some()
}

/// The same host and port, or that host's step up from plain HTTP.
fn is_same_server(given: &Url, url: &Url) -> bool {
    let is_upgrade = given.host() == url.host()
        && (given.port(), url.port(), url.scheme()) == (None, None, "https");
    given.origin() == url.origin() || is_upgrade
}

fn basic(user: &[u8], password: &[u8]) -> String {
    format!("Basic {}", STANDARD.encode([user, b":", password].concat()))
}

fn read_netrc() -> Result<Netrc> {
    let home = std::env::home_dir().unwrap_or_default();
    let files = std::env::var_os("NETRC")
        .map_or(vec![home.join(".netrc"), home.join("_netrc")], |file| vec![file.into()]);
    let Some(file) = files.iter().find(|file| file.exists()) else { return Ok(Netrc::default()) };
    // The parser's own message can quote a password.
    let invalid = || {
        Error::new(
            ErrorKind::Input,
            format!("{} cannot be read as a netrc file", file.display()),
            "write each entry as `machine HOST login USER password PASSWORD`",
        )
    };
    let bytes = std::fs::read(file).map_err(|_| invalid())?;
    encoding_rs::UTF_8.decode(&bytes).0.parse().map_err(|_| invalid())
}
