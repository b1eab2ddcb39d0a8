//! Cross-checks of the zip's raw records, which the zip crate reads but doesn't compare.
//! Offsets are those of PKWARE's APPNOTE, section 4.3.

use std::ops::Range;

use zip::read::ZipFileEntry;

use super::cursor::Cursor;
use super::refusal::Refusal;

const HAS_DESCRIPTOR: u64 = 1 << 3;
const UTF8_NAME: u64 = 1 << 11;
const SEE_ZIP64: u64 = 0xFFFF_FFFF;
const END: &[u8] = b"PK\x05\x06";
const END_LENGTH: usize = 22;
const ZIP64_END: &[u8] = b"PK\x06\x06";
/// The zip64 end record and its locator.
const ZIP64_END_LENGTH: usize = 56 + 20;
/// Python looks for the end record no further back than this.
const LONGEST_TAIL: u64 = (ZIP64_END_LENGTH + END_LENGTH + 0xFFFF) as u64;

/// A little-endian field. The caller has checked that the record is long enough.
fn field(record: &[u8], at: usize, width: usize) -> u64 {
    record[at..at + width].iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

/// The name in a central record, whether it is marked as UTF-8, and where the record ends.
pub fn central_name<'a>(
    cursor: &'a mut Cursor,
    start: u64,
) -> Result<(&'a [u8], bool, u64), Refusal> {
    const FIXED: u64 = 46;
    let record = cursor.slice(start, FIXED as usize)?;
    let is_utf8 = field(record, 8, 2) & UTF8_NAME != 0;
    let name_length = field(record, 28, 2);
    let end = start + FIXED + name_length + field(record, 30, 2) + field(record, 32, 2);
    Ok((cursor.slice(start + FIXED, name_length as usize)?, is_utf8, end))
}

/// Checks that a member's own header agrees with the directory, and says where its data starts.
/// pip goes by the directory, while an installer that streams goes by the header.
pub fn check_local_header(
    cursor: &mut Cursor,
    entry: &ZipFileEntry,
    name: &str,
) -> Result<u64, Refusal> {
    const FIXED: usize = 30;
    let missing = || Refusal::Damaged(format!("{name} is not where the zip's directory says"));
    let start = entry.header_start();
    let header = cursor.slice(start, FIXED).map_err(|_| missing())?;
    if !header.starts_with(b"PK\x03\x04") {
        return Err(missing());
    }
    let name_end = FIXED + field(header, 26, 2) as usize;
    let length = name_end + field(header, 28, 2) as usize;
    let header = cursor.slice(start, length).map_err(|_| missing())?;
    let (local_name, extra) = (&header[FIXED..name_end], &header[name_end..]);

    let disagree = |what: &str| {
        Err(Refusal::Ambiguous(format!("the two headers of {name} disagree on its {what}")))
    };
    if local_name != entry.name_raw() && !is_cp437_spelling(local_name, entry, name) {
        return disagree(&format!(
            "name, which one gives as {}",
            String::from_utf8_lossy(local_name)
        ));
    }
    #[expect(deprecated, reason = "the only way to a method's number")]
    if field(header, 8, 2) != u64::from(entry.compression().to_u16()) {
        return disagree("compression");
    }

    let mut zip64 = extra_field(extra, 0x0001).unwrap_or_default().chunks_exact(8);
    let mut size_at = |at| match field(header, at, 4) {
        SEE_ZIP64 => zip64.next().map_or(SEE_ZIP64, |wide| field(wide, 0, 8)),
        size => size,
    };
    let (size, compressed_size) = (size_at(22), size_at(18));
    // A writer that streams doesn't know these yet, and leaves them blank.
    let is_streamed = field(header, 6, 2) & HAS_DESCRIPTOR != 0;
    let agree =
        |local, central| local == central || (is_streamed && matches!(local, 0 | SEE_ZIP64));
    if !agree(size, entry.size()) || !agree(compressed_size, entry.compressed_size()) {
        return disagree("size");
    }
    // Info-ZIP can leave a time in the checksum of a streamed member.
    if !is_streamed && field(header, 14, 4) != u64::from(entry.crc32()) {
        return disagree("checksum");
    }
    Ok(start + length as u64)
}

/// Whether the names differ only because field 0x7075 repeats a code page 437 name in UTF-8.
fn is_cp437_spelling(local_name: &[u8], entry: &ZipFileEntry, name: &str) -> bool {
    let table = &oem_cp::code_table::DECODING_TABLE_CP437;
    entry.name_raw() == name.as_bytes()
        && oem_cp::decode_string_complete_table(local_name, table) == name
}

fn extra_field(mut extra: &[u8], id: u64) -> Option<&[u8]> {
    loop {
        let (head, rest) = extra.split_at_checked(4)?;
        let (data, rest) = rest.split_at_checked(field(head, 2, 2) as usize)?;
        if field(head, 0, 2) == id {
            return Some(data);
        }
        extra = rest;
    }
}

/// Checks that Python would find the directory that was read, and no more entries in it.
///
/// Python takes the last end record and steps back by the directory's size. The zip crate takes
/// the record's offset and count.
pub fn check_end_records(
    cursor: &mut Cursor,
    directory: &Range<u64>,
    file_size: u64,
) -> Result<(), Refusal> {
    let ambiguous = |why: &str| Err(Refusal::Ambiguous(why.to_owned()));
    let tail_length = file_size.saturating_sub(directory.end);
    let tail = cursor.slice(directory.end, tail_length.min(LONGEST_TAIL) as usize)?;
    let is_zip64 = tail.starts_with(ZIP64_END);
    let end = tail.get(if is_zip64 { ZIP64_END_LENGTH } else { 0 }..).unwrap_or_default();
    if !end.starts_with(END) || end.len() < END_LENGTH {
        return ambiguous("its directory holds more than its end record counts");
    }
    if tail_length > LONGEST_TAIL || memchr::memmem::find(&end[END_LENGTH..], END).is_some() {
        return ambiguous("a second end record follows its directory");
    }
    let declared_size = if is_zip64 { field(tail, 40, 8) } else { field(end, 12, 4) };
    if declared_size != directory.end - directory.start {
        return ambiguous("its end record gives the wrong size for its directory");
    }
    Ok(())
}
