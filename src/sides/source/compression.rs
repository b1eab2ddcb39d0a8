//! How a tar archive is compressed, and its bytes without that.

use std::io::{self, BufRead, BufReader, Read};

use crate::limits;
use crate::sides::wheel::{Archive, Cursor, Refusal};

const READ_AT_ONCE: usize = 128 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Compression {
    Plain,
    Gzip,
    Bzip2,
    Xz,
}

impl Compression {
    /// From its first bytes, since files get renamed. `None` if it is no tar archive.
    pub fn of(archive: &Archive) -> Option<Self> {
        let mut cursor = Cursor::new(archive, 0);
        match cursor.slice(0, archive.size.min(512) as usize).ok()? {
            [b'P', b'K', 3, 4, ..] => None,
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Some(Self::Xz),
            head if head.get(257..262) == Some(b"ustar") => Some(Self::Plain),
            [b'B', b'Z', b'h', ..] => Some(Self::Bzip2),
            _ => None,
        }
    }

    /// All of it, since a compressed stream can't be read from the middle.
    pub fn unpack(self, archive: &Archive, limit: u64) -> Result<Vec<u8>, Refusal> {
        let mut packed = BufReader::with_capacity(READ_AT_ONCE, Cursor::new(archive, 0));
        let mut bytes = Vec::new();
        let mut append = |reader: &mut dyn Read| {
            let room = limit + 1 - bytes.len() as u64;
            reader.take(room).read_to_end(&mut bytes).map_err(refusal)?;
            if bytes.len() as u64 > limit { Err(Refusal::TarTooLarge) } else { Ok(()) }
        };
        match self {
            Self::Plain if archive.size > limit => return Err(Refusal::TarTooLarge),
            Self::Plain => append(&mut packed)?,
            Self::Gzip => {
                while skip_padding(&mut packed)? {
                    append(&mut flate2::bufread::GzDecoder::new(&mut packed))?;
                }
            }
            Self::Bzip2 => {
                while skip_padding(&mut packed)? {
                    append(&mut bzip2::bufread::BzDecoder::new(&mut packed))?;
                }
            }
            Self::Xz => {
                let kib = (limits::TAR_SIZE >> 10) as u32;
                append(&mut lzma_rust2::XzReader::new_mem_limit(packed, true, kib))?;
            }
        }
        Ok(bytes)
    }
}

/// Passes the zeros with which bsdtar fills its last block, and tells whether a stream follows.
fn skip_padding(packed: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let buffer = packed.fill_buf()?;
        match buffer.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!buffer.is_empty()),
            zeros => packed.consume(zeros),
        }
    }
}

fn refusal(error: io::Error) -> Refusal {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => Refusal::TarCutShort,
        _ if error.raw_os_error().is_some() => Refusal::Io(error),
        _ => Refusal::Damaged(error.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn the_limit_counts_all_streams_together() {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(&[1; 500]).unwrap();
        let packed = encoder.finish().unwrap().repeat(2);
        let archive = Archive { size: packed.len() as u64, path: None, file: Box::new(packed) };
        assert_eq!(Compression::Gzip.unpack(&archive, 1000).unwrap(), [1; 1000]);
        assert!(matches!(Compression::Gzip.unpack(&archive, 999), Err(Refusal::TarTooLarge)));
    }
}
