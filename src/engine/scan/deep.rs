//! `--deep`: turns both sides of an opaque file into text that a line diff can explain.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::Encoding;
use flate2::bufread::MultiGzDecoder;

use super::load::{Content, Loader};
use crate::diff::text::json_layout;
use crate::packaging::native::{Interface, is_native};
use crate::pair::{Pair, Side};
use crate::report::{FileKind, Problem, Transform};
use crate::sides::snapshot::Entry;
use crate::text::BINARY_PROBE;
use crate::text::is_binary;

/// What came of looking inside a file.
pub enum Opened {
    Texts(Transform, Pair<Vec<u8>>),
    /// It can't be opened, as this warning says.
    StaysBinary(Problem),
    /// It is damaged or over a limit, which makes the report incomplete.
    Failed(Problem),
}

/// Why one side gave no text.
enum Obstacle {
    Unopenable(String),
    Failed(Problem),
}

pub struct Opener<'a> {
    pub loader: Loader<'a>,
    pub entries: Pair<Option<&'a Entry>>,
    pub contents: Pair<&'a Content>,
}

impl Opener<'_> {
    /// `None` if there is nothing to look inside.
    pub fn open(&self) -> Option<Opened> {
        if self.all_start(|head| head.starts_with(b"\x1f\x8b")) {
            if self.differs_only_in_gzip_time() {
                // The new side would give the same text, or meet the same obstacle.
                let old = Opener { entries: Pair { new: None, ..self.entries }, ..*self };
                let empty = |_| Opened::Texts(Transform::Gunzip, Pair::default());
                return Some(old.each_side(Opener::gunzip).map_or_else(|unopened| unopened, empty));
            }
            return match self.each_side(Self::gunzip) {
                Ok(contents) => self.gunzipped(contents),
                Err(unopened) => Some(unopened),
            };
        }
        if self.all_start(is_native) {
            return Some(match self.each_side(Self::symbols) {
                Ok(listings) => Opened::Texts(Transform::Symbols, listings),
                Err(unopened) => unopened,
            });
        }
        if self.contents.into_iter().any(|content| utf16(content.head()).is_some()) {
            return match self.each_side(Self::decoded) {
                Ok(texts) if is_binary(&texts.old) || is_binary(&texts.new) => None,
                Ok(texts) => Some(Opened::Texts(Transform::Utf16, texts)),
                Err(unopened) => Some(unopened),
            };
        }
        if self.is_python(Side::Old) || self.is_python(Side::New) {
            return None;
        }
        let spread = self.spread(self.contents.map(Content::text).both()?)?;
        Some(Opened::Texts(Transform::PrettyJson, spread))
    }

    fn all_start(&self, test: impl Fn(&[u8]) -> bool) -> bool {
        Side::BOTH
            .into_iter()
            .all(|side| self.entries[side].is_none() || test(self.contents[side].head()))
    }

    /// The time is in bytes 4 to 8, and only a header's optional checksum depends on it (RFC 1952).
    fn differs_only_in_gzip_time(&self) -> bool {
        const HAS_HEADER_CHECKSUM: u8 = 2;
        let held = Pair::from_fn(|side| {
            let head = self.contents[side].head();
            (head.len() as u64 == self.entries[side]?.size && head.len() > 8).then_some(head)
        });
        held.both().is_some_and(|Pair { old, new }| {
            old[3] & HAS_HEADER_CHECKSUM == 0 && old[..4] == new[..4] && old[8..] == new[8..]
        })
    }

    fn is_python(&self, side: Side) -> bool {
        let snapshot = self.loader.snapshots[side];
        self.entries[side].is_some_and(|entry| snapshot.kind_of(&entry.name) == FileKind::Python)
    }

    /// Applies `open` to each side that exists, one at a time. A failure wins over a warning.
    fn each_side(
        &self,
        open: fn(&Self, Side, &Entry) -> Result<Vec<u8>, Obstacle>,
    ) -> Result<Pair<Vec<u8>>, Opened> {
        let mut texts = Pair::<Vec<u8>>::default();
        let mut warning = None;
        for side in Side::BOTH {
            let Some(entry) = self.entries[side] else { continue };
            match open(self, side, entry) {
                Ok(text) => texts[side] = text,
                Err(Obstacle::Failed(problem)) => return Err(Opened::Failed(problem)),
                Err(Obstacle::Unopenable(cause)) => {
                    let filename = &self.loader.snapshots[side].info.filename;
                    let message =
                        format!("{} in {filename} is shown as binary: {cause}", entry.name);
                    warning.get_or_insert(Problem::new("not-opened", message).at(&entry.name));
                }
            }
        }
        match warning {
            Some(warning) => Err(Opened::StaysBinary(warning)),
            None => Ok(texts),
        }
    }

    fn whole(&self, side: Side, entry: &Entry) -> Result<Cow<'_, [u8]>, Obstacle> {
        let held = self.contents[side].head();
        if held.len() as u64 == entry.size {
            return Ok(held.into());
        }
        if self.loader.snapshots[side].skims(entry) {
            return Err(Obstacle::Unopenable("--partial fetches only its head".to_owned()));
        }
        if entry.size > self.loader.max_size {
            return Err(Obstacle::Unopenable("it is over --max-file-size".to_owned()));
        }
        Ok(self.loader.snapshots[side].read(entry).map_err(Obstacle::Failed)?.into())
    }

    fn gunzip(&self, side: Side, entry: &Entry) -> Result<Vec<u8>, Obstacle> {
        let (packed, most) = (self.whole(side, entry)?, self.loader.max_size);
        // The trailer gives the size. It may lie, so it counts only up to what text packs to.
        let stated = packed.last_chunk().map_or(0, |size| u32::from_le_bytes(*size));
        let likely = most.min(stated.into()).min(32 * packed.len() as u64);
        let mut content = Vec::with_capacity(likely as usize + 1);
        let mut reader = MultiGzDecoder::new(&*packed).take(most.max(BINARY_PROBE as u64) + 1);
        if let Err(error) = reader.read_to_end(&mut content) {
            return Err(Obstacle::Unopenable(format!("it can't be gunzipped: {error}")));
        }
        if !is_binary(&content)
            && let Some(problem) = self.loader.excess(side, entry, &content)
        {
            return Err(Obstacle::Failed(problem));
        }
        if content.len() as u64 > most {
            return Err(Obstacle::Unopenable("gunzipped, it is over --max-file-size".to_owned()));
        }
        Ok(content)
    }

    fn gunzipped(&self, contents: Pair<Vec<u8>>) -> Option<Opened> {
        if contents.old == contents.new {
            return Some(Opened::Texts(Transform::Gunzip, Pair::default()));
        }
        if is_binary(&contents.old) || is_binary(&contents.new) {
            return None;
        }
        Some(match self.spread(contents.as_ref().map(Vec::as_slice)) {
            Some(spread) if spread.old != spread.new => {
                Opened::Texts(Transform::GunzipPrettyJson, spread)
            }
            _ => Opened::Texts(Transform::Gunzip, contents),
        })
    }

    /// A side that isn't UTF-16 stays as it is, since a release may have converted the file.
    fn decoded(&self, side: Side, entry: &Entry) -> Result<Vec<u8>, Obstacle> {
        let bytes = self.whole(side, entry)?;
        let Some(encoding) = utf16(&bytes) else { return Ok(bytes.into()) };
        let (text, is_malformed) = encoding.decode_with_bom_removal(&bytes);
        if is_malformed {
            return Err(Obstacle::Unopenable("it starts as UTF-16, but is not".to_owned()));
        }
        match self.loader.excess(side, entry, text.as_bytes()) {
            Some(problem) => Err(Obstacle::Failed(problem)),
            None => Ok(text.into_owned().into()),
        }
    }

    fn symbols(&self, side: Side, entry: &Entry) -> Result<Vec<u8>, Obstacle> {
        // Every symbol of a library that is new or gone would swamp the report.
        let with_symbols = self.entries.both().is_some();
        match Interface::read(&self.whole(side, entry)?) {
            Ok(interface) => Ok(interface.listing(with_symbols)),
            Err(error) => Err(Obstacle::Unopenable(format!("its headers can't be read: {error}"))),
        }
    }

    /// Both texts with one value to a line, if they are JSON and either is one line.
    fn spread(&self, texts: Pair<&[u8]>) -> Option<Pair<Vec<u8>>> {
        if !texts.into_iter().any(json_layout::is_one_line) {
            return None;
        }
        let mut spread = Pair::<Vec<u8>>::default();
        for side in Side::BOTH {
            let Some(entry) = self.entries[side] else { continue };
            spread[side] = json_layout::spread(texts[side], self.loader.max_size)?;
            if self.loader.excess(side, entry, &spread[side]).is_some() {
                return None;
            }
        }
        Some(spread)
    }
}

fn utf16(head: &[u8]) -> Option<&'static Encoding> {
    let (encoding, _) = Encoding::for_bom(head)?;
    (encoding != encoding_rs::UTF_8).then_some(encoding)
}
