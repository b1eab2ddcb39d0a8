//! Lists an archive's members, and refuses one that two unzippers could read differently.

use zip::read::{ArchiveOffset, Config, OwnedZipFileEntry, ZipFileEntry};
use zip::unstable::read::ZipIterable;

use super::cursor::{Archive, Cursor};
use super::headers;
use super::refusal::Refusal;
use super::store::Slot;
use crate::limits;
use crate::report::Problem;
use crate::sides::snapshot::Entry;

const DIRECTORY_READ_AHEAD: usize = 64 << 10;
const LOCAL_HEADER_READ_AHEAD: usize = 8 << 10;
/// A zip64 data descriptor with its signature: the most that can rightly follow a member's data.
const LONGEST_DESCRIPTOR: u64 = 24;

/// Whether each member's own header is read along with the directory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LocalHeaders {
    Checked,
    /// A slot's `data` then starts as early as it could.
    #[cfg(feature = "index")]
    Unread,
}

/// Every member and its place in the archive, in the order of the central directory.
pub fn list(
    archive: &Archive,
    filename: &str,
    local_headers: LocalHeaders,
    warnings: &mut Vec<Problem>,
) -> Result<(Vec<Entry>, Vec<Slot>), Refusal> {
    // Left to detect the offset, the crate opens a cut wheel as a zip that is stored inside it.
    let config = Config { archive_offset: ArchiveOffset::Known(0) };
    let mut zip = ZipIterable::try_new(Cursor::new(archive, DIRECTORY_READ_AHEAD), config)
        .map_err(|error| Refusal::of_non_zip(archive, &error))?;
    if zip.len() > limits::MEMBERS {
        return Err(Refusal::TooManyMembers(zip.len()));
    }

    let mut central = Cursor::new(archive, DIRECTORY_READ_AHEAD);
    let mut local = Cursor::new(archive, LOCAL_HEADER_READ_AHEAD);
    let mut entries = Vec::with_capacity(zip.len());
    let mut slots = Vec::with_capacity(zip.len());
    let mut directory = None;
    let mut unpacked = 0u64;
    for record in zip.files()? {
        let record = record?;
        let (name, record_end) = read_name(&record, &mut central)?;
        directory.get_or_insert(record.central_header_start()..record_end).end = record_end;
        unpacked = unpacked.saturating_add(record.size());
        if unpacked > limits::UNPACKED_SIZE {
            return Err(Refusal::TooLarge);
        }
        if record.encrypted() {
            return Err(Refusal::Encrypted(name));
        }
        let start = match local_headers {
            LocalHeaders::Checked => headers::check_local_header(&mut local, &record, &name)?,
            #[cfg(feature = "index")]
            LocalHeaders::Unread => record.header_start().saturating_add(30),
        };
        entries.push(Entry {
            fingerprint: Some(record.crc32()),
            // `unix_mode` would invent a mode for an archive made on Windows.
            executable: (record.external_attributes() >> 16) & 0o111 != 0,
            ..Entry::new(name, record.size(), slots.len())
        });
        let data = start..start.saturating_add(record.compressed_size());
        slots.push(Slot { record: OwnedZipFileEntry::from(record), data });
    }

    let directory = directory.ok_or(Refusal::NoFiles)?;
    headers::check_end_records(&mut central, &directory, archive.size)?;
    let stray = stray_bytes(&entries, &slots, directory.start)?;
    if stray > 0 && local_headers == LocalHeaders::Checked {
        let message = format!("{filename} holds {stray} bytes that belong to no member");
        warnings.push(Problem::new("stray-bytes", message));
    }
    Ok((entries, slots))
}

/// The name as Python reads it, and where the entry's record in the directory ends.
fn read_name(entry: &ZipFileEntry, central: &mut Cursor) -> Result<(String, u64), Refusal> {
    let (raw, is_utf8, record_end) = headers::central_name(central, entry.central_header_start())?;
    let name = if is_utf8 || raw.is_ascii() {
        let invalid = |_| Refusal::Damaged("a member's name is marked as UTF-8 but isn't".into());
        String::from_utf8(raw.to_vec()).map_err(invalid)?
    } else {
        oem_cp::decode_string_complete_table(raw, &oem_cp::code_table::DECODING_TABLE_CP437)
    };
    // The crate applies extra field 0x7075, as Python does only from 3.12.
    if entry.name_raw() != name.as_bytes() && entry.name_raw() != raw {
        let other = String::from_utf8_lossy(entry.name_raw());
        return Err(Refusal::Ambiguous(format!("extra field 0x7075 renames {name} to {other}")));
    }
    if name.contains('\0') {
        return Err(Refusal::Ambiguous(format!(
            "the name {name} holds a NUL, where Python cuts it"
        )));
    }
    Ok((name, record_end))
}

/// Counts the bytes between members, where one that the directory doesn't list could hide.
fn stray_bytes(entries: &[Entry], slots: &[Slot], directory_start: u64) -> Result<u64, Refusal> {
    let start = |entry: &Entry| slots[entry.slot].record.as_ref().header_start();
    let mut in_file_order: Vec<&Entry> = entries.iter().collect();
    in_file_order.sort_by_key(|entry| start(entry));

    let mut stray = in_file_order.first().map_or(0, |first| start(first));
    for (index, entry) in in_file_order.iter().enumerate() {
        let next = in_file_order.get(index + 1);
        let next_start = next.map_or(directory_start, |next| start(next));
        let Some(gap) = next_start.checked_sub(slots[entry.slot].data.end) else {
            let next = next.map_or("the zip's directory", |next| &next.name);
            return Err(Refusal::Ambiguous(format!("{} overlaps {next}", entry.name)));
        };
        if gap > LONGEST_DESCRIPTOR {
            stray += gap;
        }
    }
    Ok(stray)
}
