//! `--deep`: turns both sides of an opaque file into text that a line diff can explain.

use std::borrow::Cow;
use std::io::Read;

use flate2::read::MultiGzDecoder;

use super::load::{self, Content};
use crate::native::{Interface, is_native};
use crate::options::Options;
use crate::pair::{Pair, Side};
use crate::report::{FileKind, Problem, Transform};
use crate::snapshot::{Entry, Snapshot};
use crate::text::{BINARY_PROBE, is_binary, json_layout};

pub enum Depth {
    /// There is nothing to look inside.
    Plain,
    Transformed(Transform, Pair<Vec<u8>>),
    /// The file stays binary, with this warning.
    Unreadable(Problem),
}

pub struct Opaque<'a> {
    pub snapshots: Pair<&'a Snapshot>,
    pub entries: Pair<Option<&'a Entry>>,
    pub contents: Pair<&'a Content>,
    pub options: &'a Options,
}

impl Opaque<'_> {
    pub fn look_inside(&self) -> Result<Depth, Problem> {
        if self.all_start(|head| head.starts_with(b"\x1f\x8b")) {
            self.gunzip()
        } else if self.all_start(is_native) {
            self.symbols()
        } else {
            let is_python = |side: Side| {
                self.entries[side].is_some_and(|entry| {
                    self.snapshots[side].kind_of(&entry.name) == FileKind::Python
                })
            };
            let texts = self
                .contents
                .map(Content::text)
                .both()
                .filter(|_| !Side::BOTH.into_iter().any(is_python));
            Ok(texts
                .and_then(|texts| self.spread(texts))
                .map_or(Depth::Plain, |texts| Depth::Transformed(Transform::PrettyJson, texts)))
        }
    }

    fn all_start(&self, test: impl Fn(&[u8]) -> bool) -> bool {
        Side::BOTH
            .into_iter()
            .all(|side| self.entries[side].is_none() || test(self.contents[side].head()))
    }

    /// Applies `open` to the whole of each side that exists, one at a time.
    fn each(
        &self,
        open: impl Fn(Side, &Entry, &[u8]) -> Result<Result<Vec<u8>, String>, Problem>,
    ) -> Result<Result<Pair<Vec<u8>>, Problem>, Problem> {
        let opened = Pair::from_fn(|side| {
            let Some(entry) = self.entries[side] else { return Ok(Ok(Vec::new())) };
            let unreadable = |cause: String| {
                let message = format!(
                    "{} in {} is shown as binary: {cause}",
                    entry.name, self.snapshots[side].info.filename
                );
                Problem::new("not-opened", message).at(&entry.name)
            };
            let bytes = match self.contents[side].head() {
                whole if whole.len() as u64 == entry.size => Cow::Borrowed(whole),
                _ if entry.size > load::max_size(self.options) => {
                    return Ok(Err(unreadable("it is over --max-file-size".to_owned())));
                }
                _ => self.snapshots[side].read(entry)?.into(),
            };
            Ok(open(side, entry, &bytes)?.map_err(unreadable))
        });
        Ok(opened.transpose()?.transpose())
    }

    fn gunzip(&self) -> Result<Depth, Problem> {
        let most = load::max_size(self.options);
        let opened = self.each(|side, entry, bytes| {
            let mut content = Vec::new();
            if let Err(error) = MultiGzDecoder::new(bytes)
                .take(most.max(BINARY_PROBE as u64) + 1)
                .read_to_end(&mut content)
            {
                return Ok(Err(format!("it can't be gunzipped: {error}")));
            }
            match load::excess(self.snapshots[side], entry, &content, self.options) {
                Some(problem) if !is_binary(&content) => Err(problem),
                _ if content.len() as u64 > most => {
                    Ok(Err("gunzipped, it is over --max-file-size".to_owned()))
                }
                _ => Ok(Ok(content)),
            }
        })?;
        Ok(match opened {
            Err(warning) => Depth::Unreadable(warning),
            Ok(contents) if contents.old == contents.new => {
                Depth::Transformed(Transform::Gunzip, Pair::default())
            }
            Ok(contents) if is_binary(&contents.old) || is_binary(&contents.new) => Depth::Plain,
            Ok(contents) => match self
                .spread(contents.as_ref().map(Vec::as_slice))
                .filter(|spread| spread.old != spread.new)
            {
                Some(spread) => Depth::Transformed(Transform::GunzipPrettyJson, spread),
                None => Depth::Transformed(Transform::Gunzip, contents),
            },
        })
    }

    fn symbols(&self) -> Result<Depth, Problem> {
        // Every symbol of a library that is new or gone would swamp the report.
        let with_symbols = self.entries.both().is_some();
        let listing = |_, _: &Entry, bytes: &[u8]| {
            Ok(Interface::read(bytes)
                .map(|interface| interface.listing(with_symbols))
                .map_err(|error| format!("its headers can't be read: {error}")))
        };
        Ok(self.each(listing)?.map_or_else(Depth::Unreadable, |listings| {
            Depth::Transformed(Transform::Symbols, listings)
        }))
    }

    fn spread(&self, texts: Pair<&[u8]>) -> Option<Pair<Vec<u8>>> {
        let spread = |side: Side| match self.entries[side] {
            None => Some(Vec::new()),
            Some(entry) => {
                json_layout::spread(texts[side], load::max_size(self.options)).filter(|spread| {
                    load::excess(self.snapshots[side], entry, spread, self.options).is_none()
                })
            }
        };
        texts.into_iter().any(json_layout::is_one_line).then(|| Pair::from_fn(spread).both())?
    }
}
