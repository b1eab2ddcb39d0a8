//! Gathers a project's files from every index and `--find-links` location.

use std::io::Read;
use std::path::Path;

use url::Url;

use super::auth::{shown, without_credentials};
use super::http::Failure;
use super::link::Link;
use super::project::{Project, Release};
use super::{Index, page};
use crate::error::{Error, ErrorKind, Result};
use crate::limits;

impl Index {
    pub(super) fn project(&self, name: &str) -> Result<Project> {
        self.project_at(name, &self.settings.indexes, &self.settings.find_links)
    }

    /// Those that aren't yanked, oldest first.
    pub fn releases(&self, name: &str) -> Result<Vec<Release>> {
        let project = self.project(name)?;
        // A history with a gap would be wrong, not only short.
        let failure = project.failures.iter().find(|_| self.settings.find_links.is_empty());
        failure.map_or_else(
            || Ok(project.regular(self.settings.pre).cloned().collect()),
            |failure| Err(failure.clone()),
        )
    }

    /// As in pip, a location that fails is only a warning while another one has the project.
    pub(super) fn project_at(
        &self,
        name: &str,
        indexes: &[Url],
        find_links: &[Url],
    ) -> Result<Project> {
        let project_page = |index: &Url| {
            let mut page = index.clone();
            page.set_path(&format!("{}/{name}/", index.path().trim_end_matches('/')));
            self.links_at(&page, false)
        };
        let listings = (find_links.iter().map(|place| self.links_at(place, true)))
            .chain(indexes.iter().map(project_page));
        let (mut links, mut failures) = (Vec::new(), Vec::new());
        for listing in listings {
            match listing {
                Ok(found) => links.extend(found),
                Err(error) => failures.push(error),
            }
        }

        let project = Project::new(name, links, failures);
        if project.is_empty() {
            let unknown =
                || unknown_project(name, indexes.iter().chain(find_links).map(shown).collect());
            return Err(project.failures.into_iter().reduce(Error::and).unwrap_or_else(unknown));
        }
        Ok(project)
    }

    fn links_at(&self, url: &Url, is_find_links: bool) -> Result<Vec<Link>> {
        if url.scheme() == "file" {
            return local_links(url, is_find_links);
        }
        let cache_name = without_credentials(url);
        if self.settings.offline {
            let missing = || {
                Error::new(
                    ErrorKind::NotFound,
                    format!("{} is not in the cache", shown(url)),
                    "run once without --offline",
                )
            };
            return self.cache.page(cache_name.as_str()).ok_or_else(missing);
        }
        let links = self.client.get(url, &[("accept", page::ACCEPT)], |mut reply| {
            let mut body = Vec::new();
            let mut reader =
                reply.response.body_mut().as_reader().take(limits::INDEX_PAGE_SIZE + 1);
            reader.read_to_end(&mut body).map_err(|error| Failure::of_transfer(url, error))?;
            drop(reader);
            if body.len() as u64 > limits::INDEX_PAGE_SIZE {
                let message = format!(
                    "{} is over the limit of {} MiB for a page",
                    shown(url),
                    limits::INDEX_PAGE_SIZE >> 20
                );
                return Err(Error::new(ErrorKind::NotFound, message, "check the index URL").into());
            }
            Ok(page::parse(&body, reply.header("content-type").unwrap_or_default(), &reply.url)?)
        })?;
        let links = links.unwrap_or_default();
        // An outage or a login page must not cost --offline what it had.
        if !links.is_empty() || self.cache.page(cache_name.as_str()).is_none() {
            self.cache.store_page(cache_name.as_str(), &links)?;
        }
        Ok(links)
    }
}

/// The files of a folder, or the links of a page on disk.
fn local_links(url: &Url, is_find_links: bool) -> Result<Vec<Link>> {
    let path = url.to_file_path().unwrap_or_default();
    let unreadable = |error| {
        Error::new(
            ErrorKind::NotFound,
            format!("{} cannot be read: {error}", path.display()),
            "check its permissions",
        )
    };
    let page = if is_find_links { path.clone() } else { path.join("index.html") };
    if page.is_file()
        && page.extension().is_some_and(|extension| extension == "html" || extension == "htm")
    {
        return page::parse(&std::fs::read(page).map_err(unreadable)?, "text/html", url);
    }
    if is_find_links && !path.exists() {
        return Err(Error::new(
            ErrorKind::NotFound,
            format!("{} does not exist", path.display()),
            "check --find-links and PIP_FIND_LINKS",
        ));
    }
    if !path.is_dir() {
        return Ok(path.exists().then(|| Link::to(url.clone())).into_iter().collect());
    }
    let entries = std::fs::read_dir(&path)
        .and_then(Iterator::collect::<std::io::Result<Vec<_>>>)
        .map_err(unreadable)?;
    Ok(entries
        .iter()
        .filter_map(|entry| Url::from_file_path(entry.path()).ok())
        .map(Link::to)
        .collect())
}

fn unknown_project(name: &str, places: Vec<String>) -> Error {
    let hint = if Path::new(name).exists() {
        format!("to mean the file or folder, write ./{name}")
    } else {
        "check its spelling, and --index-url".to_owned()
    };
    if places.is_empty() {
        Error::new(
            ErrorKind::NotFound,
            format!("there is nowhere to look for {name}"),
            "no-index is set, by the flag or in pip's settings, so give --find-links",
        )
    } else {
        Error::new(
            ErrorKind::NotFound,
            format!(
                "no project named {name} was found at {}: 404 Not Found, or no files",
                places.join(" or ")
            ),
            hint,
        )
    }
}
