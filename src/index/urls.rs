//! URLs as people write them, and as messages may show them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use url::Url;

use crate::error::{Error, Result};
use crate::text::redact::{redact, redact_path};

/// How each place that came from variables was written, by its [`plain`] form. The variables belong
/// to the process, so this does too.
static WRITTEN: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());

/// A URL, or a path as a `file:` URL.
pub fn location(text: &str) -> Result<Url> {
    let invalid = |cause: &str| {
        Error::usage(
            format!("{} is no URL that can be read: {cause}", redact_path(text)),
            "start it with https://, and percent-encode any password",
        )
    };
    if text.contains("://") || text.starts_with("file:") {
        let url = Url::parse(text).map_err(|error| invalid(&error.to_string()))?;
        if has_slash_in_password(text, &url) {
            return Err(invalid("its password holds a /"));
        }
        if !matches!(url.scheme(), "http" | "https" | "file") {
            return Err(invalid("its scheme is not http, https or file"));
        }
        return Ok(url);
    }
    let is_missing = |path: &str| !text.starts_with(['/', '.', '~']) && !expand_home(path).exists();
    let is_host = |first: &str| first.contains('.') && is_missing(first);
    if (text.contains('@') && is_missing(text))
        || text.split_once('/').is_some_and(|(first, _)| is_host(first))
    {
        let host = redact(text).split('/').next().unwrap_or_default().to_owned();
        return Err(Error::usage(
            format!("the place at {host} does not exist on disk, and has no scheme"),
            "start it with https://, and percent-encode any password",
        ));
    }
    let path =
        std::path::absolute(expand_home(text)).map_err(|error| invalid(&error.to_string()))?;
    Url::from_file_path(path).map_err(|()| invalid("it is no path either"))
}

/// In `https://user:12/34@host` the parser takes the user for the host. An Azure feed's view, as
/// in `http://tfs:8080/feed@Release/`, differs in that a capitalised word follows the `@`.
fn has_slash_in_password(text: &str, url: &Url) -> bool {
    let Some((_, after)) = url.path().rsplit_once('@') else { return false };
    let word = after.split('/').next().unwrap_or_default();
    let is_view = word.starts_with(char::is_uppercase) && word.chars().all(char::is_alphanumeric);
    // The parser drops an empty or default port, so only the text shows the colon.
    let has_colon = text.split('/').nth(2).is_some_and(|authority| authority.contains(':'));
    let may_be_user = url.domain().is_some_and(|host| !host.contains('.') && host != "localhost");
    may_be_user && has_colon && !is_view
}

pub fn locations(texts: &[String]) -> Result<Vec<Url>> {
    texts.iter().map(|text| location(text)).collect()
}

pub fn expand_home(path: &str) -> PathBuf {
    match (path.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

/// A URL as messages show it: with its variables unexpanded, and nothing that may be a token.
pub fn shown(url: &Url) -> String {
    let text = plain(url);
    let written = WRITTEN.lock().unwrap_or_else(PoisonError::into_inner);
    let ends = text.rmatch_indices('/').map(|(at, _)| at);
    let mut splits = [text.len()].into_iter().chain(ends).map(|at| text.split_at(at));
    match (splits.find_map(|(start, rest)| Some((written.get(start)?, rest))), url.to_file_path()) {
        (Some((start, rest)), _) => redact_path(&format!("{start}{rest}")),
        (None, Ok(path)) if url.scheme() == "file" => path.display().to_string(),
        _ => redact_path(&text),
    }
}

/// From now on, `url` and what is under it are shown as beginning with `written`.
pub fn show_as(url: &Url, written: &str) {
    let trimmed = |text: String| text.trim_end_matches('/').to_owned();
    let mut known = WRITTEN.lock().unwrap_or_else(PoisonError::into_inner);
    known.insert(trimmed(plain(url)), trimmed(redact(written)));
}

/// Without credentials or a query. Its path may still hold a token.
pub fn plain(url: &Url) -> String {
    without_credentials(url)[..url::Position::AfterPath].to_owned()
}

/// Whether they differ at most in credentials, a query or a last slash.
pub fn is_same_place(one: &Url, other: &Url) -> bool {
    let server =
        |url: &Url| (url.scheme().to_owned(), url.host_str().map(str::to_owned), url.port());
    server(one) == server(other) && segments(one).eq(segments(other))
}

pub fn segments(url: &Url) -> impl DoubleEndedIterator<Item = &str> {
    url.path().split('/').filter(|segment| !segment.is_empty())
}

/// A link as the cache may keep it, unless it has credentials or a query, which can be a signed
/// token. It is relative to its page where it can be, since the page's path can hold a token too.
pub fn storable(link: &Url, page: &Url) -> Option<String> {
    if link.query().is_some() || !link.username().is_empty() || link.password().is_some() {
        return None;
    }
    let link = without_credentials(link);
    let relative = page.make_relative(&link).filter(|text| page.join(text).as_ref() == Ok(&link));
    let text = relative.unwrap_or_else(|| link.into());
    // The page's last segment is the project's name.
    let is_of_index = |part| segments(page).rev().skip(1).any(|own| own == part);
    let repeats_path = text.split('/').any(is_of_index);
    (!repeats_path).then_some(text)
}

pub fn without_credentials(url: &Url) -> Url {
    let mut url = url.clone();
    let _ = (url.set_username(""), url.set_password(None));
    url.set_fragment(None);
    url
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;

    #[test]
    fn a_path_may_hold_an_at_sign() {
        for host in ["tfs", "tfs:8080", "example.org", "127.0.0.1:81"] {
            let text = format!("http://{host}/feed@Release/simple/");
            assert_eq!(plain(&location(&text).unwrap()), text);
        }
        assert_eq!(location("/feed@Release/").unwrap().scheme(), "file");
    }

    #[test]
    fn a_password_is_never_shown() {
        let url = location("https://user:secret@example.org/simple/?token=secret").unwrap();
        assert_eq!(shown(&url), "https://example.org/simple/");
        for text in [
            "ftp://user:secret@example.org",
            "user:secret@example.org",
            "example.org/secret/simple",
            "htps://example.org/secret/simple",
            "https://u:1/secret@example.org",
            "https://u:/secret@nexus/simple",
        ] {
            let error = location(text).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Usage);
            assert!(!error.to_string().contains("secret"), "{error}");
        }
    }
}
