//! GET with redirects, credentials, bounded retries, and errors that name their cause.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use ureq::http::{Response, StatusCode};
use ureq::{Agent, Body};
use url::Url;

use super::auth::Credentials;
use super::transport;
use crate::error::{Error, Result};
use crate::index::config::settings::{Connection, Settings};
use crate::index::urls::{shown, without_credentials};
use crate::limits;
use crate::progress::Progress;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const TRY_LATER: &str = "try again later, or use --offline for what is cached";

pub struct Client {
    connection: Connection,
    retries: u32,
    credentials: Credentials,
    /// By server, and by whether its certificate goes unchecked.
    agents: Mutex<HashMap<(url::Origin, bool), Agent>>,
    progress: Arc<dyn Progress>,
}

/// A successful or "not modified" response, and where it came from in the end.
pub struct Reply {
    pub url: Url,
    pub response: Response<Body>,
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.response.headers().get(name)?.to_str().ok()
    }

    /// Where it sends the client next, if that is a place on the web.
    fn redirect(&self) -> Option<Url> {
        if !self.response.status().is_redirection() {
            return None;
        }
        let target = self.url.join(self.header("location")?).ok();
        target.filter(|url| matches!(url.scheme(), "http" | "https"))
    }
}

/// Why one attempt failed.
pub enum Failure {
    NotFound,
    /// Any other status that is no success, and the pause that the server asked for, if it did.
    Status(u16, Error, Option<Duration>),
    /// A fault of the network, which is worth another try.
    Transient(Error),
    Final(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Final(error)
    }
}

impl Failure {
    pub fn of_transfer(url: &Url, error: impl Into<ureq::Error>) -> Self {
        let url = shown(url);
        let transient = |cause: String, hint: &str| {
            Self::Transient(Error::network(format!("{url} {cause}"), hint))
        };
        let error = error.into();
        let tls_error = match &error {
            ureq::Error::Rustls(error) => Some(error),
            ureq::Error::Io(error) => {
                error.get_ref().and_then(|inner| inner.downcast_ref::<rustls::Error>())
            }
            _ => None,
        };
        match (&error, tls_error) {
            (_, Some(rustls::Error::InvalidCertificate(cause))) => {
                Self::Final(transport::untrusted(&url, cause))
            }
            (_, Some(cause)) => Self::Final(Error::network(
                format!("{url} failed to set up TLS: {cause}"),
                "check that the server speaks https on that port",
            )),
            (ureq::Error::ConnectProxyFailed(cause), _) => Self::Final(Error::network(
                format!("the proxy refused to reach {url}: {cause}"),
                "check the proxy's address and credentials, or list the host in no_proxy",
            )),
            (ureq::Error::Timeout(_), _) => {
                transient("timed out".into(), "try again, or raise PIP_TIMEOUT")
            }
            (ureq::Error::Io(cause), _) if cause.kind() == io::ErrorKind::UnexpectedEof => {
                transient("was cut off before its end".into(), TRY_LATER)
            }
            (ureq::Error::Io(cause), _) => transient(
                format!("cannot be reached: {cause}"),
                "check the address, the network and any proxy, or use --offline for what is cached",
            ),
            _ => transient(format!("cannot be fetched: {error}"), TRY_LATER),
        }
    }

    fn of_status(reply: &Reply, sent_credentials: bool) -> Self {
        let status = reply.response.status();
        let error = |why: &str, hint: &str| {
            Error::network(format!("{} answered {status}{why}", shown(&reply.url)), hint)
        };
        const GIVE: &str = "give a user and password in the URL or in ~/.netrc";
        let pause = reply.header("retry-after").and_then(retry_after);
        let error = match (status.as_u16(), pause) {
            (404 | 410, _) => return Self::NotFound,
            (401 | 403, _) if sent_credentials => error(
                ": it refused the credentials",
                "check the user and password, and what they may read",
            ),
            (401, _) => error(": it needs credentials", GIVE),
            (403, _) => error(": access is denied", GIVE),
            (code, _) if !may_pass(code) => error("", "check the URL"),
            (_, Some(long)) if long > limits::RETRY_PAUSE => {
                error(&format!(" and asks to wait {} s", long.as_secs()), TRY_LATER)
            }
            _ => error("", TRY_LATER),
        };
        Self::Status(status.as_u16(), error, pause)
    }

    /// If it is worth another try, its cause and the pause before that.
    fn retry(&self, usual_pause: Duration) -> Option<(&Error, Duration)> {
        match self {
            Self::Transient(cause) => Some((cause, usual_pause)),
            Self::Status(code, cause, pause) if may_pass(*code) => {
                let pause = pause.unwrap_or(usual_pause);
                (pause <= limits::RETRY_PAUSE).then_some((cause, pause))
            }
            _ => None,
        }
    }
}

/// Whether asking again can help. 501 is what some servers say of a range that they can't serve.
fn may_pass(status: u16) -> bool {
    matches!(status, 408 | 429 | 500 | 502..)
}

/// Either seconds or a date, as RFC 9110 allows.
fn retry_after(value: &str) -> Option<Duration> {
    let until_date =
        || httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok();
    value.trim().parse().map(Duration::from_secs).ok().or_else(until_date)
}

impl Client {
    pub fn new(settings: &Settings, progress: Arc<dyn Progress>) -> Self {
        Self {
            connection: settings.connection.clone(),
            retries: settings.retries,
            credentials: Credentials::new(settings),
            agents: Mutex::default(),
            progress,
        }
    }

    /// What `read` makes of the reply, or `None` for a 404. It is called again after a transient failure.
    pub fn get<T>(
        &self,
        url: &Url,
        headers: &[(&str, &str)],
        read: impl Fn(Reply) -> Result<T, Failure>,
    ) -> Result<Option<T>> {
        match self.try_get(url, headers, read) {
            Ok(value) => Ok(Some(value)),
            Err(Failure::NotFound) => Ok(None),
            Err(
                Failure::Status(_, error, _) | Failure::Transient(error) | Failure::Final(error),
            ) => Err(error),
        }
    }

    /// Like `get`, for a caller that tells one failure from another.
    pub fn try_get<T>(
        &self,
        url: &Url,
        headers: &[(&str, &str)],
        read: impl Fn(Reply) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut attempt = 0;
        loop {
            let outcome = self.follow(url, headers).and_then(&read);
            let failure = outcome.as_ref().err().filter(|_| attempt < self.retries);
            let usual_pause = FIRST_PAUSE * (1 << attempt.min(6));
            let Some((cause, pause)) = failure.and_then(|failure| failure.retry(usual_pause))
            else {
                return outcome;
            };
            self.progress.retrying(cause, pause);
            std::thread::sleep(pause);
            attempt += 1;
        }
    }

    fn follow(&self, origin: &Url, headers: &[(&str, &str)]) -> Result<Reply, Failure> {
        let mut next = origin.clone();
        for _ in 0..=limits::REDIRECTS {
            let authorization = self.credentials.header(&next, origin)?;
            let url = without_credentials(&next);
            let may_carry_secret = authorization.is_some() || self.credentials.may_have_token(&url);
            let mut request = self.agent(&url, may_carry_secret)?.get(url.as_str());
            for &(name, value) in headers {
                request = request.header(name, value);
            }
            if let Some(value) = &authorization {
                request = request.header("authorization", value);
            }
            let response = request.call().map_err(|error| Failure::of_transfer(&url, error))?;
            let reply = Reply { url, response };

            let status = reply.response.status();
            if status.is_success() || status == StatusCode::NOT_MODIFIED {
                return Ok(reply);
            }
            let has_sent = authorization.is_some();
            if let Some(error) = self.credentials.explanation(&reply.url, status.as_u16(), has_sent)
            {
                return Err(Failure::Status(status.as_u16(), error, None));
            }
            next = reply
                .redirect()
                .ok_or_else(|| Failure::of_status(&reply, authorization.is_some()))?;
        }
        let message = format!("{} redirects more than {} times", shown(origin), limits::REDIRECTS);
        Err(Error::network(message, "check the URL, and whether the server wants a login").into())
    }

    fn agent(&self, url: &Url, may_carry_secret: bool) -> Result<Agent> {
        let is_trusted = transport::is_trusted(url, &self.connection, may_carry_secret);
        let key = (url.origin(), is_trusted);
        let mut agents = self.agents.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some(agent) = agents.get(&key) {
            return Ok(agent.clone());
        }
        Ok(agents
            .entry(key)
            .or_insert(transport::agent(url, &self.connection, is_trusted)?)
            .clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_is_granted_up_to_the_limit() {
        let failure = |pause: Duration| {
            let response = Response::builder().status(429).header("retry-after", pause.as_secs());
            let response = response.body(Body::builder().data("")).unwrap();
            Failure::of_status(
                &Reply { url: "https://example.org/".parse().unwrap(), response },
                false,
            )
        };
        let granted = |failure: &Failure| failure.retry(FIRST_PAUSE).map(|(_, pause)| pause);
        assert_eq!(granted(&failure(limits::RETRY_PAUSE)), Some(limits::RETRY_PAUSE));
        let longer = failure(limits::RETRY_PAUSE + Duration::from_secs(1));
        let (None, Failure::Status(_, error, _)) = (granted(&longer), longer) else {
            panic!("a longer pause was granted")
        };
        assert!(error.to_string().ends_with("asks to wait 61 s"), "{error}");
    }
}
