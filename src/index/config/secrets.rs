//! Which secret may go to which server.
//!
//! A secret in a variable names no server, so whoever writes a URL beside its name decides where
//! it goes. A stranger's pull request can write the new lock, and the project's pyproject.toml and
//! uv.toml. So only the user's own settings and the old lock pair a secret with a server.

use std::collections::BTreeSet;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

use super::uv::{UvConfig, variable};
use super::uv_file::{Authenticate, UvIndex};
use super::variables::Template;
use crate::error::{Error, Result};
use crate::index::lockfile::LockedPackage;
use crate::index::urls::{location, shown};
use crate::pair::Pair;

/// How uv's and Poetry's variables for a named index begin.
const PREFIXES: [&str; 2] = ["UV_INDEX", "POETRY_HTTP_BASIC"];

/// No `Debug`: the URLs can hold passwords.
#[derive(Clone, Default)]
pub struct Destinations {
    /// The places that the user chose, which may have netrc's `default` entry.
    pub own: Vec<Url>,
    /// Places with the credentials that they may have. Of two alike, the later wins.
    pub logins: Vec<Url>,
    /// Places that get no credentials, each with the error to give if it asks for them.
    pub withheld: Vec<(Url, Error)>,
    /// Indexes that are not asked without credentials, each with the error to give instead.
    /// Some answer a stranger with 404 or with PyPI's project, where a 401 would show the fault.
    pub required: Vec<(Url, Error)>,
    /// Indexes with `authenticate = "never"`, for which no credentials are looked up.
    pub anonymous: Vec<Url>,
    /// The locks' places in which a `${VAR}` was expanded.
    pub expanded: Vec<Url>,
    /// The old lock's places that hold a `${VAR}`, as they were written.
    old_templates: BTreeSet<String>,
}

impl Destinations {
    /// `own` holds the places of flags and of pip's settings.
    pub fn new(own: Vec<Url>, uv: &UvConfig, locks: Option<&Pair<Vec<LockedPackage>>>) -> Self {
        let mut destinations = Self::default();
        if let Some(locks) = locks {
            let written = Pair::from_fn(|side| written_places(&locks[side]));
            let templates = written.old.iter().filter(|(text, _)| Template(text).has_variables());
            destinations.old_templates = templates.map(|(text, _)| (*text).to_owned()).collect();
            let old_named = destinations.add_lock(&written.old);
            for (url, name) in destinations.add_lock(&written.new) {
                if let Some(error) = name.and_then(|name| unpaired(&url, name, "the new lock")) {
                    destinations.withheld.push((url, error));
                }
            }
            for (url, name) in old_named {
                destinations.add_login(url, name);
            }
        }

        for index in uv.declared.iter().rev() {
            destinations.add_index(index);
        }
        destinations.logins.extend_from_slice(&own);
        destinations.own.extend(own);
        destinations
    }

    fn add_index(&mut self, index: &UvIndex) {
        let Ok(url) = location(&index.url) else { return };
        let mut name = index.name.as_deref();
        match index.authenticate {
            Authenticate::Never => return self.anonymous.push(url),
            Authenticate::Always => self.required.push((url.clone(), lacking(&url))),
            Authenticate::Auto => {}
        }
        if !index.is_from_project {
            self.own.push(url.clone());
        } else if let Some(name) = name.take()
            && let Some(error) = unpaired(&url, name, "the project's uv settings")
        {
            self.withheld.push((url.clone(), error.clone()));
            self.required.push((url.clone(), error));
        }
        self.add_login(url, name);
    }

    /// A place of either lock, with its variables expanded where they may be. Credentials that
    /// may not be are left out, since the server may need none or get them from elsewhere.
    pub fn locked_location(&self, text: &str) -> Result<Url> {
        let template = Template(text);
        match self.objection(template) {
            None => template.expanded(),
            Some(error) => template.without_credentials().ok_or(error),
        }
    }

    /// Why a place's variables are not expanded.
    fn objection(&self, template: Template) -> Option<Error> {
        let place = template.shown();
        if let Some(name) = template.names().find(|name| variable(name).is_none()) {
            let message = format!("{place} needs ${{{name}}}, which is not set");
            return Some(Error::input(message, "set it, or give --index-url"));
        }
        let name = template.names().next()?;
        if self.old_templates.iter().any(|old| template.is_used_as_in(Template(old))) {
            return None;
        }
        Some(Error::input(
            format!("${{{name}}} was withheld from {place}, since only the new lock pairs them"),
            "if you trust that server, give it and its credentials with --index-url or in ~/.netrc",
        ))
    }

    /// Gives the places that can be read. The others fail once a package needs them.
    fn add_lock<'a>(&mut self, places: &Written<'a>) -> Vec<(Url, Option<&'a str>)> {
        let mut readable = Vec::new();
        for &(text, name) in places {
            let Ok(url) = self.locked_location(text) else { continue };
            if let Some(error) = self.objection(Template(text)) {
                self.withheld.push((url.clone(), error));
            } else if Template(text).has_variables() {
                self.expanded.push(url.clone());
            }
            self.logins.push(url.clone());
            readable.push((url, name));
        }
        readable
    }

    fn add_login(&mut self, mut url: Url, name: Option<&str>) {
        if let Some(stem) = name.and_then(variable_stem) {
            let encoded = |part| {
                let value = variable(&format!("{stem}_{part}"))?;
                Some(utf8_percent_encode(&value, NON_ALPHANUMERIC).to_string())
            };
            // These fail only for a place on disk, which needs no credentials.
            if let Some(user) = encoded("USERNAME") {
                let _ = url.set_username(&user);
            }
            if let Some(password) = encoded("PASSWORD") {
                let _ = url.set_password(Some(&password));
            }
        }
        self.logins.push(url);
    }
}

/// Why the variables of this name don't go to `url`, if any are set.
fn unpaired(url: &Url, name: &str, source: &str) -> Option<Error> {
    let (stem, place) = (variable_stem(name)?, shown(url));
    Some(Error::input(
        format!("{stem}_* was withheld from {place}, since it is paired only by {source}"),
        format!(
            "if you trust that server, set UV_INDEX={name}=URL, \
             or give the index that name in your own uv.toml"
        ),
    ))
}

fn lacking(url: &Url) -> Error {
    Error::input(
        format!("{} has authenticate = \"always\", but no credentials were found", shown(url)),
        "give a user and password in its variables, in the URL or in ~/.netrc",
    )
}

/// A lock's distinct places as it writes them, each with its name if it has one.
type Written<'a> = BTreeSet<(&'a str, Option<&'a str>)>;

fn written_places(packages: &[LockedPackage]) -> Written<'_> {
    let mut written = BTreeSet::new();
    for LockedPackage { places, wheels, sdist, .. } in packages {
        if let Some(index) = &places.index {
            written.insert((index.as_str(), places.index_name.as_deref()));
        }
        let wheels = wheels.iter().chain(sdist).filter_map(|wheel| wheel.url.as_ref());
        let wheels = wheels.filter(|url| Template(url).has_variables());
        let others = places.extra_indexes.iter().chain(&places.find_links).chain(wheels);
        written.extend(others.map(|text| (text.as_str(), None)));
    }
    written
}

/// `UV_INDEX_MY_CORP` for `my-corp`, or Poetry's like of it, if credentials are set under it.
fn variable_stem(name: &str) -> Option<String> {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_uppercase();
    PREFIXES.iter().map(|prefix| format!("{prefix}_{name}")).find(|stem| {
        ["USERNAME", "PASSWORD"].iter().any(|part| variable(&format!("{stem}_{part}")).is_some())
    })
}
