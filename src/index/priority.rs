//! uv's order of indexes: the first that has a project is the only one that counts.
//!
//! That keeps a private name from being looked up on a public index, where anyone can take it.

use std::collections::HashMap;

use url::Url;

use super::Index;
use super::listing::check_exists;
use super::project::Project;
use super::status::Marker;
use super::urls::{location, shown};
use super::uv_config::UvConfig;
use super::uv_file::{Format, UvIndex};
use crate::error::{Error, ErrorKind, Result};

/// The indexes that come before pip's.
#[derive(Default)]
pub struct Priority {
    first: Vec<Place>,
    pins: HashMap<String, Vec<Place>>,
    /// Whether `index-strategy` asks for the files of all indexes together.
    is_pooled: bool,
}

struct Place {
    url: Url,
    format: Format,
}

impl Priority {
    pub fn new(uv: &UvConfig) -> Result<Self> {
        let place =
            |index: &UvIndex| location(&index.url).map(|url| Place { url, format: index.format });
        let mut priority = Self::default();
        for index in uv.indexes.iter().filter(|index| !index.explicit && !index.default) {
            priority.first.push(place(index)?);
        }
        for (name, indexes) in &uv.pins {
            priority.pins.insert(name.clone(), indexes.iter().map(place).collect::<Result<_>>()?);
        }
        priority.is_pooled = match uv.strategy.as_deref() {
            None | Some("first-index" | "first-match") => false,
            Some("unsafe-first-match" | "unsafe-any-match" | "unsafe-best-match") => true,
            Some(other) => {
                return Err(Error::new(
                    ErrorKind::Usage,
                    format!("uv's setting index-strategy is {other}, which is no strategy"),
                    "give first-index, unsafe-first-match or unsafe-best-match",
                ));
            }
        };
        Ok(priority)
    }
}

impl Index {
    /// Every index that is asked for a project which none has.
    pub(super) fn indexes_for(&self, name: &str) -> Vec<&Url> {
        let priority = &self.settings.priority;
        let pinned = priority.pins.get(name);
        let places = pinned.unwrap_or(&priority.first).iter();
        let first = places.filter(|place| place.format == Format::Simple).map(|place| &place.url);
        first.chain(self.settings.indexes.iter().filter(|_| pinned.is_none())).collect()
    }

    /// The project from the indexes that it is pinned to, or else from the first of uv's that has
    /// it, or else from `indexes`. The files of `find_links` join all but a pinned project's.
    pub(super) fn project_by_priority(
        &self,
        name: &str,
        indexes: &[Url],
        find_links: &[Url],
    ) -> Result<Project> {
        let priority = &self.settings.priority;
        if let Some(pinned) = priority.pins.get(name) {
            if pinned.is_empty() {
                return Err(Error::new(
                    ErrorKind::Input,
                    format!("tool.uv.sources pins {name} to an index that is not declared"),
                    "declare it in [[tool.uv.index]] or UV_INDEX, or give --index-url",
                ));
            }
            return self.pooled(name, pinned, &[], &[]);
        }
        if priority.is_pooled {
            return self.pooled(name, &priority.first, indexes, find_links);
        }
        for place in &priority.first {
            // An index that fails may have the project, so the search ends there.
            if self.has_project(place, name)? {
                return self.pooled(name, std::slice::from_ref(place), &[], find_links);
            }
        }
        if indexes.is_empty() && find_links.is_empty() {
            return self.pooled(name, &priority.first, &[], &[]);
        }
        self.project_at(name, indexes, find_links).map_err(|error| {
            if error.kind() != ErrorKind::NotFound || priority.first.is_empty() {
                return error;
            }
            let asked: Vec<String> = priority.first.iter().map(|place| shown(&place.url)).collect();
            let message = format!("{error}; nor is it at {}", asked.join(" or "));
            error.with_message(message)
        })
    }

    fn has_project(&self, place: &Place, name: &str) -> Result<bool> {
        if place.format == Format::Flat {
            return Ok(!self.catalog(&place.url)?.links_of(name).is_empty());
        }
        check_exists(&place.url)?;
        let page = self.project_page(&place.url, name)?;
        Ok(!page.links.is_empty() || page.status.marker == Marker::Quarantined)
    }

    fn pooled(&self, name: &str, places: &[Place], last: &[Url], flat: &[Url]) -> Result<Project> {
        let (mut indexes, mut find_links) = (last.to_vec(), flat.to_vec());
        // Of two files with one name the one listed last is taken, so the first index goes last.
        for place in places.iter().rev() {
            match place.format {
                Format::Simple => indexes.push(place.url.clone()),
                Format::Flat => find_links.push(place.url.clone()),
            }
        }
        self.project_at(name, &indexes, &find_links)
    }
}
