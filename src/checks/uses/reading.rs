//! Parses several of the user's files at once.

use std::convert::Infallible;
use std::sync::Arc;

use super::skim::Skimmed;
use crate::checks::user_code::Reading;
use crate::python::interface::symbols::Module;
use crate::{limits, ordered};

/// Lends out the symbols of the files at these places, holding only a few at a time.
pub fn preview(
    files: &[Skimmed],
    places: &[usize],
    mut look: impl FnMut(usize, Option<&Arc<Module>>),
) {
    let size = |&at: &usize| files[at].file.size;
    let read = |&at: &usize| (at, files[at].parse());
    let Ok(()) = ordered::map(places, limits::USER_BATCH, size, read, |(at, reading)| {
        look(at, reading.as_ref().ok().map(|parsed| &parsed.symbols));
        Ok::<_, Infallible>(())
    });
}

/// The files at these places, in that order.
pub fn take(files: &[Skimmed], places: &[usize]) -> Vec<Reading> {
    ordered::collect(places, |&at| files[at].file.size, |&at| files[at].parse())
}
