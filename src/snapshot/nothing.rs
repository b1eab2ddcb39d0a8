//! The side that an added package is compared with.

use std::io::{self, Read};

use super::{Entry, Snapshot, Store};
use crate::error::Result;
use crate::report::WheelInfo;

#[derive(Debug)]
struct NoFiles;

impl Store for NoFiles {
    fn open(
        &self,
        _: &Entry,
        _: &mut dyn FnMut(&mut dyn Read) -> io::Result<()>,
    ) -> io::Result<()> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn sha256(&self) -> Result<String> {
        Ok(String::new())
    }
}

impl Snapshot {
    /// A project before it was there: a name, with no version and no files.
    pub fn nothing(name: &str) -> Self {
        Self {
            info: WheelInfo { name: name.to_owned(), ..WheelInfo::default() },
            dist_info: String::new(),
            stated_metadata: None,
            entries: Vec::new(),
            warnings: Vec::new(),
            store: Box::new(NoFiles),
        }
    }
}
