//! Gathers a project's files from every index and `--find-links` location.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use ureq::http::StatusCode;
use url::Url;

use super::project::{Catalog, Project, Release, possible_projects};
use crate::error::{Error, ErrorKind, Result};
use crate::index::Index;
use crate::index::cache::not_cached;
use crate::index::http::client::Failure;
use crate::index::link::Link;
use crate::index::page;
use crate::index::page::Page;
use crate::index::status::{Marker, Status};
use crate::index::urls::{segments, shown, without_credentials};
use crate::limits;

const IGNORE_403: &str = "if an index says 403 of any project that it lacks, \
    list it in uv.toml with ignore-error-codes = [403]";

impl Index {
    pub(in crate::index) fn project(&self, name: &str) -> Result<Project> {
        self.project_by_priority(name, &self.settings.indexes, &self.settings.find_links)
    }

    /// The project's releases that aren't yanked, oldest first.
    pub fn releases(&self, name: &str) -> Result<Vec<Release>> {
        Ok(self.project(name)?.regular(self.settings.pre).cloned().collect())
    }

    /// The lowest version that is still listed, even if it is yanked.
    pub fn oldest_version(&self, name: &str) -> Result<Option<pep440_rs::Version>> {
        Ok(self.project(name)?.first().map(|release| release.version.clone()))
    }

    /// The files of all these places together. Unlike in pip, a place that fails is an error: it
    /// may have the project, and what another has under that name may be a stranger's.
    pub(in crate::index) fn project_at(
        &self,
        name: &str,
        indexes: &[Url],
        find_links: &[Url],
    ) -> Result<Project> {
        let mut links = Vec::new();
        for place in find_links {
            links.extend_from_slice(self.catalog(place)?.links_of(name));
        }
        if indexes.len() > 1 {
            indexes.iter().try_for_each(check_exists)?;
        }
        let (mut status, mut denials) = (Status::default(), Vec::new());
        for index in indexes {
            let page = self.project_page(index, name)?;
            links.extend(page.links);
            denials.extend(page.denial);
            status = status.max(page.status);
        }

        let project = Project::new(name, links).with_status(status);
        if !project.is_empty() {
            return Ok(project);
        }
        self.emptied.with(name, |known| *known = project.status.clone());
        let places: Vec<&Url> = indexes.iter().chain(find_links).collect();
        Err(without_releases(name, &project.status, &places, denials))
    }

    /// A `--find-links` place serves every project, so it is read once in a run, even if it fails.
    pub(in crate::index) fn catalog(&self, place: &Url) -> Result<Arc<Catalog>> {
        let read = || {
            let links = if place.scheme() == "file" {
                local_find_links(place)?
            } else {
                self.remote_page(place, &[])?.links
            };
            Ok(Arc::new(Catalog::new(links)))
        };
        self.catalogs.with(place.as_str(), |known| known.get_or_insert_with(read).clone())
    }

    /// It is fetched once in a run, even if that fails.
    pub(in crate::index) fn project_page(&self, index: &Url, name: &str) -> Result<Page> {
        let mut url = index.clone();
        url.set_path(&format!("{}/{name}/", index.path().trim_end_matches('/')));
        if url.scheme() != "file" {
            // A message hides the URL's path, and the name with it.
            let named = |error: Error| {
                let message = format!("cannot look {name} up: {error}");
                error.with_message(message)
            };
            let fetch =
                || self.remote_page(&url, self.settings.ignored_codes(index)).map_err(named);
            return self.pages.with(url.as_str(), |known| known.get_or_insert_with(fetch).clone());
        }
        let folder = url.to_file_path().unwrap_or_default();
        let page = folder.join("index.html");
        if page.is_file() {
            return local_page(&page, &url);
        }
        Ok(Page { links: local_files(&folder, &url)?, ..Page::default() })
    }

    /// A status among `ignored` gives an empty page, as 404 does.
    fn remote_page(&self, url: &Url, ignored: &[u16]) -> Result<Page> {
        let cache_name = without_credentials(url);
        let cached = self.cache.page(&cache_name);
        if self.settings.offline {
            return cached.ok_or_else(|| not_cached(&shown(url)));
        }
        let etag = cached.as_ref().and_then(|page| page.etag.as_deref());
        let mut headers = vec![("accept", page::ACCEPT)];
        headers.extend(etag.map(|etag| ("if-none-match", etag)));
        let changed = self.client.try_get(url, &headers, |mut reply| {
            if etag.is_some() && reply.response.status() == StatusCode::NOT_MODIFIED {
                return Ok(None);
            }
            let body = read_page(reply.response.body_mut().as_reader(), url)?;
            let content_type = reply.header("content-type").unwrap_or_default();
            let page = page::parse(&body, content_type, &reply.url)?;
            check_redirect(url, &reply.url, &page)?;
            page::check_empty(&body, &page, url)?;
            Ok(Some(Page { etag: reply.header("etag").map(str::to_owned), ..page }))
        });
        let page = match changed {
            Ok(Some(page)) => page,
            Ok(None) => return Ok(cached.unwrap_or_default()),
            Err(Failure::NotFound) => Page::default(),
            Err(Failure::Status(code, error, _)) if ignored.contains(&code) => {
                Page { denial: Some(error), ..Page::default() }
            }
            Err(Failure::Status(403, error, _)) if error.kind() == ErrorKind::Network => {
                let hint = format!("{}; {IGNORE_403}", error.hint().unwrap_or_default());
                return Err(Error::new(error.kind(), error.to_string(), hint));
            }
            Err(
                Failure::Status(_, error, _) | Failure::Transient(error) | Failure::Final(error),
            ) => {
                return Err(error);
            }
        };
        // An outage or a login page must not cost --offline what it had, but a quarantine does.
        if !page.links.is_empty() || page.status.marker == Marker::Quarantined || cached.is_none() {
            self.cache.store_page(&cache_name, &page)?;
        }
        Ok(page)
    }
}

/// An index on disk that is gone, as an unmounted share is, would seem to lack every project.
pub(in crate::index) fn check_exists(index: &Url) -> Result<()> {
    if index.scheme() != "file" || index.to_file_path().is_ok_and(|folder| folder.exists()) {
        return Ok(());
    }
    let message = format!("the index {} does not exist", shown(index));
    Err(Error::not_found(message, "check its path, or take it out of the settings"))
}

/// A redirect to a login page ends in 200, which would also read as "not here".
fn check_redirect(asked: &Url, reached: &Url, page: &Page) -> Result<()> {
    let is_same_name = segments(asked).next_back() == segments(reached).next_back();
    let has_files = || page.links.iter().any(|link| !possible_projects(&link.filename).is_empty());
    if is_same_name || page.status != Status::default() || has_files() {
        return Ok(());
    }
    Err(Error::network(
        format!("{} redirects to {}, which lists no files", shown(asked), shown(reached)),
        "check the URL, and whether the server wants a login",
    ))
}

/// Why no place has a release. An ignored status is told only now, when it may be the cause.
fn without_releases(name: &str, status: &Status, places: &[&Url], denials: Vec<Error>) -> Error {
    if let Some(warning) = status.warning(name) {
        let message = format!("{}; it offers no files", warning.message);
        return Error::not_found(message, "see the project's page on the index");
    }
    denials.into_iter().fold(unknown_project(name, places), Error::and)
}

fn read_page(reader: impl Read, url: &Url) -> Result<Vec<u8>, Failure> {
    let mut body = Vec::new();
    let mut reader = reader.take(limits::INDEX_PAGE_SIZE + 1);
    reader.read_to_end(&mut body).map_err(|error| Failure::of_transfer(url, error))?;
    if body.len() as u64 > limits::INDEX_PAGE_SIZE {
        let message = format!(
            "{} is over the limit of {} MiB for a page",
            shown(url),
            limits::INDEX_PAGE_SIZE >> 20
        );
        return Err(Error::network(message, "check the index URL").into());
    }
    Ok(body)
}

/// A place on disk is a page, a folder or one file.
fn local_find_links(url: &Url) -> Result<Vec<Link>> {
    let path = url.to_file_path().unwrap_or_default();
    if !path.exists() {
        return Err(Error::not_found(
            format!("{} does not exist", path.display()),
            "check --find-links and PIP_FIND_LINKS",
        ));
    }
    let is_page = path.is_file()
        && path.extension().is_some_and(|extension| extension == "html" || extension == "htm");
    if is_page { Ok(local_page(&path, url)?.links) } else { local_files(&path, url) }
}

fn local_page(file: &Path, url: &Url) -> Result<Page> {
    let body = std::fs::read(file).map_err(|error| unreadable_place(url, &error))?;
    page::parse(&body, "text/html", url)
}

fn local_files(path: &Path, url: &Url) -> Result<Vec<Link>> {
    let mut links = Vec::new();
    if path.is_dir() {
        for entry in std::fs::read_dir(path).map_err(|error| unreadable_place(url, &error))? {
            let entry = entry.map_err(|error| unreadable_place(url, &error))?;
            if let Ok(file) = Url::from_file_path(entry.path()) {
                links.push(Link::to(file));
            }
        }
    } else if path.exists() {
        links.push(Link::to(url.clone()));
    }
    Ok(links)
}

fn unreadable_place(url: &Url, error: &io::Error) -> Error {
    Error::input(format!("{} cannot be read: {error}", shown(url)), "check its permissions")
}

fn unknown_project(name: &str, places: &[&Url]) -> Error {
    if places.is_empty() {
        return Error::usage(
            format!("there is nowhere to look for {name}"),
            "no-index is set, by the flag or in pip's settings, so give --find-links",
        );
    }
    let (cause, flags) = if places.iter().all(|place| place.scheme() == "file") {
        ("no wheel or sdist there has that name", "--find-links or --index-url")
    } else {
        ("404 Not Found, or no files", "--index-url")
    };
    let hint = if Path::new(name).exists() {
        format!("to mean the file or folder, write ./{name}")
    } else {
        format!("check its spelling, and {flags}")
    };
    let mut places: Vec<String> = places.iter().copied().map(shown).collect();
    places.dedup();
    let message = format!("no project named {name} was found at {}: {cause}", places.join(" or "));
    Error::not_found(message, hint).absence()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_may_be_as_large_as_the_limit_and_no_larger() {
        let url = Url::parse("https://example.org/simple/demo/").unwrap();
        let at_limit = read_page(io::repeat(b' ').take(limits::INDEX_PAGE_SIZE), &url);
        assert!(at_limit.is_ok_and(|body| body.len() as u64 == limits::INDEX_PAGE_SIZE));
        let Err(Failure::Final(error)) = read_page(io::repeat(b' '), &url) else {
            panic!("an endless page was not refused")
        };
        assert_eq!(
            error.to_string(),
            "https://example.org/simple/…/ is over the limit of 128 MiB for a page"
        );
        assert_eq!(error.kind(), ErrorKind::Network);
    }
}
