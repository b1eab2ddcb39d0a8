//! `${VAR}` in a lock's places, as pip reads it in a requirements file.

use std::sync::LazyLock;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use regex::{Captures, Regex};
use url::Url;

use super::uv::variable;
use crate::error::{Error, Result};
use crate::index::urls::{location, show_as};

static VARIABLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\{([A-Z0-9_]+)\}").unwrap());
/// A URL's scheme, its credentials, its host, and the rest.
static PARTS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)^(\w+://)([^/\\?#]*@)?([^/\\?#]*)(.*)$").unwrap());
/// In credentials these would end the host early, and send part of the secret to DNS.
const DELIMITERS: &AsciiSet = &CONTROLS.add(b'/').add(b'\\').add(b'?').add(b'#');

/// A place as a lock writes it.
#[derive(Clone, Copy)]
pub struct Template<'a>(pub &'a str);

impl<'a> Template<'a> {
    pub fn has_variables(self) -> bool {
        VARIABLE.is_match(self.0)
    }

    pub fn names(self) -> impl Iterator<Item = &'a str> {
        VARIABLE.captures_iter(self.0).map(|found| found.extract::<1>().1[0])
    }

    /// Whether its variables go where those of `other` go. Sharing a host is not enough, since a
    /// secret that moves into the path is kept in the server's logs.
    pub fn is_used_as_in(self, other: Template) -> bool {
        let ([scheme, credentials, host, rest], theirs) = (self.parts(), other.parts());
        if host.is_empty() || VARIABLE.is_match(rest) {
            return self.0 == other.0;
        }
        [scheme, credentials, host] == theirs[..3]
    }

    pub fn expanded(self) -> Result<Url> {
        if !self.has_variables() {
            return location(self.0);
        }
        let value = |found: &Captures| variable(&found[1]).unwrap_or_default();
        let encoded = |found: &Captures| utf8_percent_encode(&value(found), DELIMITERS).to_string();
        let [scheme, credentials, host, rest] = self.parts();
        let credentials = VARIABLE.replace_all(credentials, encoded);
        let (host, rest) = (VARIABLE.replace_all(host, value), VARIABLE.replace_all(rest, value));
        let url = location(&format!("{scheme}{credentials}{host}{rest}")).map_err(|_| {
            let message = format!("{} is no URL once its variables are expanded", self.shown());
            Error::input(message, "check their values")
        })?;
        show_as(&url, self.0);
        // Its files can be anywhere on the server.
        let written_host = self.parts()[2];
        if VARIABLE.is_match(written_host)
            && let Ok(server) = location(&format!("{scheme}{host}"))
        {
            show_as(&server, &format!("{scheme}{written_host}"));
        }
        Ok(url)
    }

    /// The URL without its credentials, if no variable stands elsewhere in it.
    pub fn without_credentials(self) -> Option<Url> {
        let [scheme, _, host, rest] = self.parts();
        let text = [scheme, host, rest].concat();
        if VARIABLE.is_match(&text) { None } else { location(&text).ok() }
    }

    pub fn shown(self) -> String {
        crate::text::redact::redact_path(self.0)
    }

    /// Text that is no URL is all in the last part.
    fn parts(self) -> [&'a str; 4] {
        let Some(found) = PARTS.captures(self.0) else { return ["", "", "", self.0] };
        [1, 2, 3, 4].map(|group| found.get(group).map_or("", |part| part.as_str()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_path_may_change_around_a_variable() {
        let old = Template("https://u:${A}@example.org/a");
        assert!(Template("https://u:${A}@example.org/b").is_used_as_in(old));
        for new in [
            "http://u:${A}@example.org/a",
            "https://u:${B}@example.org/a",
            "https://u:${A}@example.org.example.com/a",
            "https://u:${A}@example.org@example.com/a",
            "https://u:${A}@example.org/${A}",
        ] {
            assert!(!Template(new).is_used_as_in(old), "{new}");
        }
        assert!(!Template("${A}@example.com").is_used_as_in(Template("${A}")));
    }
}
