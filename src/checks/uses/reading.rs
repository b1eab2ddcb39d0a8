//! Parses the user's files, each once as far as a fixed budget of memory allows.

use std::convert::Infallible;
use std::sync::Arc;

use foldhash::HashMap;

use super::skim::Skimmed;
use crate::checks::user_code::Code;
use crate::python::interface::symbols::Module;
use crate::python::operations::Operations;
use crate::{limits, ordered, python};

pub struct Parsed {
    pub code: Code,
    pub symbols: Arc<Module>,
    pub operations: Operations,
}

/// A file that was parsed, or the cause that it wasn't.
pub type Reading = Result<Parsed, String>;

pub struct Reader<'a> {
    files: &'a [Skimmed<'a>],
    max_file_size: u64,
    /// The files that were parsed ahead of their turn, by their places.
    kept: HashMap<usize, Reading>,
    kept_size: u64,
}

impl<'a> Reader<'a> {
    pub fn new(files: &'a [Skimmed<'a>], max_file_size: u64) -> Self {
        Self { files, max_file_size, kept: HashMap::default(), kept_size: 0 }
    }

    /// Lends out the symbols of the files at these places, and keeps what it can for [`Self::take`].
    pub fn preview(&mut self, places: &[usize], mut look: impl FnMut(usize, Option<&Arc<Module>>)) {
        let mut unparsed = Vec::new();
        for &at in places {
            match self.kept.get(&at) {
                Some(reading) => look(at, reading.as_ref().ok().map(|parsed| &parsed.symbols)),
                None => unparsed.push(at),
            }
        }
        let (files, max_file_size) = (self.files, self.max_file_size);
        let size = |&at: &usize| files[at].file.size;
        let read = |&at: &usize| (at, parse(&files[at], max_file_size));
        let Ok(()) = ordered::map(&unparsed, limits::USER_BATCH, size, read, |(at, reading)| {
            look(at, reading.as_ref().ok().map(|parsed| &parsed.symbols));
            if self.kept_size + size(&at) <= limits::USER_KEPT {
                self.kept_size += size(&at);
                self.kept.insert(at, reading);
            }
            Ok::<_, Infallible>(())
        });
    }

    /// The files at these places, in that order.
    pub fn take(&mut self, places: &[usize]) -> Vec<Reading> {
        let size = |&at: &usize| self.files[at].file.size;
        let read = |at: &usize| match self.kept.contains_key(at) {
            true => None,
            false => Some(parse(&self.files[*at], self.max_file_size)),
        };
        let mut readings = Vec::new();
        for (at, reading) in places.iter().zip(ordered::collect(places, size, read)) {
            if reading.is_none() {
                self.kept_size -= self.files[*at].file.size;
            }
            readings.extend(reading.or_else(|| self.kept.remove(at)));
        }
        readings
    }
}

fn parse(skimmed: &Skimmed, max_file_size: u64) -> Reading {
    let mut code = skimmed.file.read(max_file_size)?;
    code.keep_python();
    let (symbols, operations) = python::analyze(&code.source, &skimmed.name, |index| {
        (Arc::new(index.symbols()), index.operations())
    })?;
    Ok(Parsed { code, symbols, operations })
}
