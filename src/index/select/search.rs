//! Looks for a project in the indexes, in their order of priority.

use url::Url;

use super::listing::check_exists;
use super::project::Project;
use crate::error::{Error, ErrorKind, Result};
use crate::index::Index;
use crate::index::config::priority::Place;
use crate::index::config::uv_file::Format;
use crate::index::status::Marker;
use crate::index::urls::shown;

impl Index {
    /// Every index that is asked for a project which none has.
    pub(in crate::index) fn indexes_for(&self, name: &str) -> Vec<&Url> {
        let priority = &self.settings.priority;
        let pinned = priority.pins.get(name);
        let places = pinned.unwrap_or(&priority.first).iter();
        let first = places.filter(|place| place.format == Format::Simple).map(|place| &place.url);
        first.chain(self.settings.indexes.iter().filter(|_| pinned.is_none())).collect()
    }

    /// The project from the indexes that it is pinned to, or else from the first of uv's that has
    /// it, or else from `indexes`. The files of `find_links` join all but a pinned project's.
    pub(in crate::index) fn project_by_priority(
        &self,
        name: &str,
        indexes: &[Url],
        find_links: &[Url],
    ) -> Result<Project> {
        let priority = &self.settings.priority;
        if let Some(pinned) = priority.pins.get(name) {
            if pinned.is_empty() {
                return Err(Error::input(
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
