//! Credentials: where they come from, and where they may go.

use std::sync::OnceLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use url::Url;
use uv_netrc::{Authenticator, Netrc};

use super::keyring::Keyring;
use crate::error::{Error, Result};
use crate::index::config::secrets::Destinations;
use crate::index::config::settings::Settings;
use crate::index::urls::{is_same_place, segments, shown};

pub struct Credentials {
    destinations: Destinations,
    netrc: OnceLock<Result<Netrc>>,
    keyring: Option<Keyring>,
}

impl Credentials {
    pub fn new(settings: &Settings) -> Self {
        Self {
            destinations: settings.pairing.clone(),
            netrc: OnceLock::new(),
            keyring: settings.uses_keyring.then(Keyring::default),
        }
    }

    /// The `Authorization` header for `url`, which was reached from `origin`, perhaps by redirects.
    /// Credentials go only to the server that they were given for.
    pub fn header(&self, url: &Url, origin: &Url) -> Result<Option<String>> {
        let is_for_server = |given: &&Url| has_credentials(given) && is_same_server(given, url);
        let in_request = [url, origin].into_iter().find(is_for_server);
        if self.is_anonymous(url) {
            let password = |given: &Url| decoded(given.password().unwrap_or_default());
            return Ok(in_request.map(|given| basic(&decoded(given.username()), &password(given))));
        }
        let Some(given) = in_request.or_else(|| self.nearest_login(url, has_credentials)) else {
            if let Some(entry) = self.netrc_entry(url) {
                return Ok(Some(basic(entry.login.as_bytes(), entry.password.as_bytes())));
            }
            let mut required = self.destinations.required.iter();
            let required = required.rfind(|(index, _)| is_under(index, url));
            return required.map_or(Ok(None), |(_, error)| Err(error.clone()));
        };
        let user = decoded(given.username());
        let password = match given.password() {
            Some(password) => decoded(password),
            None => self.password_of(&user, url)?,
        };
        Ok(Some(basic(&user, &password)))
    }

    /// Whether the user or a variable gave a URL on this server, whose path or query can be a secret.
    pub fn may_have_token(&self, url: &Url) -> bool {
        let Destinations { own, expanded, .. } = &self.destinations;
        own.iter().chain(expanded).any(|given| is_same_server(given, url))
    }

    /// Why a server that asks for credentials got none, if more can be said than that.
    /// As in pip, a broken netrc file matters only then.
    pub fn explanation(&self, url: &Url, status: u16, has_sent: bool) -> Option<Error> {
        if matches!(status, 401 | 403) && !has_sent {
            if self.is_anonymous(url) {
                return Some(Error::input(
                    format!("{} answered {status}, and was sent no credentials", shown(url)),
                    "take authenticate = \"never\" out of its index's settings",
                ));
            }
            let mut withheld = self.destinations.withheld.iter();
            if let Some((_, error)) = withheld.find(|(place, _)| is_same_server(place, url)) {
                return Some(error.clone());
            }
        }
        if status == 401 { self.netrc.get()?.as_ref().err().cloned() } else { None }
    }

    /// Whether `url` is nearer to an index that wants no credentials than to any other place.
    fn is_anonymous(&self, url: &Url) -> bool {
        let mut indexes = self.destinations.anonymous.iter();
        indexes.any(|index| {
            let other = self.nearest_login(url, |given| !is_same_place(given, index));
            is_same_server(index, url)
                && other.is_none_or(|other| shared_path(other, url) < shared_path(index, url))
        })
    }

    /// Of the fitting places on this server, the one that shares most of the path.
    fn nearest_login(&self, url: &Url, fits: impl Fn(&Url) -> bool) -> Option<&Url> {
        let logins = self.destinations.logins.iter();
        let logins = logins.filter(|given| fits(given) && is_same_server(given, url));
        logins.max_by_key(|given| shared_path(given, url))
    }

    /// It is empty if none is found, since the user may be a token that needs none.
    fn password_of(&self, user: &[u8], url: &Url) -> Result<Vec<u8>> {
        let is_user = |given: &Url| decoded(given.username()) == user;
        let complete =
            self.nearest_login(url, |given| is_user(given) && given.password().is_some());
        if let Some(password) = complete.and_then(Url::password) {
            return Ok(decoded(password));
        }
        if let Some(entry) = self.netrc_entry(url)
            && (entry.login.is_empty() || entry.login.as_bytes() == user)
        {
            return Ok(entry.password.clone().into_bytes());
        }
        let Some(keyring) = &self.keyring else { return Ok(Vec::new()) };
        let place = self.nearest_login(url, is_user).unwrap_or(url);
        let password = keyring.password(place, &String::from_utf8_lossy(user))?;
        Ok(password.unwrap_or_default().into_bytes())
    }

    fn netrc_entry(&self, url: &Url) -> Option<&Authenticator> {
        let hosts = &self.netrc.get_or_init(read_netrc).as_ref().ok()?.hosts;
        let is_own = self.destinations.own.iter().any(|given| is_same_server(given, url));
        match hosts.get(url.host_str().unwrap_or_default()) {
            None if is_own => hosts.get("default"),
            entry => entry,
        }
    }
}

fn decoded(part: &str) -> Vec<u8> {
    percent_decode_str(part).collect()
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

/// How many segments their paths begin with in common.
fn shared_path(one: &Url, other: &Url) -> usize {
    segments(one).zip(segments(other)).take_while(|(one, other)| one == other).count()
}

fn is_under(index: &Url, url: &Url) -> bool {
    is_same_server(index, url) && shared_path(index, url) == segments(index).count()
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
        Error::input(
            format!("{} cannot be read as a netrc file", file.display()),
            "write each entry as `machine HOST login USER password PASSWORD`",
        )
    };
    let bytes = std::fs::read(file).map_err(|_| invalid())?;
    encoding_rs::UTF_8.decode(&bytes).0.parse().map_err(|_| invalid())
}
