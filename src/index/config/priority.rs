//! uv's order of indexes: the first that has a project is the only one that counts.
//!
//! That keeps a private name from being looked up on a public index, where anyone can take it.

use std::collections::HashMap;

use url::Url;

use super::uv::UvConfig;
use super::uv_file::{Format, UvIndex};
use crate::error::{Error, Result};
use crate::index::urls::location;

/// The indexes that come before pip's.
#[derive(Default)]
pub struct Priority {
    pub first: Vec<Place>,
    pub pins: HashMap<String, Vec<Place>>,
    /// Whether `index-strategy` asks for the files of all indexes together.
    pub is_pooled: bool,
}

pub struct Place {
    pub url: Url,
    pub format: Format,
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
                return Err(Error::usage(
                    format!("uv's setting index-strategy is {other}, which is no strategy"),
                    "give first-index, unsafe-first-match or unsafe-best-match",
                ));
            }
        };
        Ok(priority)
    }
}
