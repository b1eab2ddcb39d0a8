//! A tar archive as a store, held in memory. One that two tools could unpack differently is refused.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use tar::EntryType;

use super::archive::Root;
use super::compression::Compression;
use crate::error::Result;
use crate::limits;
use crate::report::Problem;
use crate::sides::snapshot::{Borrower, Entry, Store};
use crate::sides::wheel::{Archive, Refusal};

const BLOCK: usize = 512;
/// Where a ustar header has the folder of a long name.
const PREFIX_FIELD: usize = 345;

type Member<'a, 'b> = tar::Entry<'a, io::Cursor<&'b [u8]>>;

pub struct TarStore {
    archive: Archive,
    known_as: PathBuf,
    unpacked: Vec<u8>,
    slots: Vec<Content>,
}

enum Content {
    Data(Range<usize>),
    SymbolicLink(Vec<u8>),
    /// The name of another member.
    HardLink(String),
}

impl Content {
    fn bytes<'a>(&'a self, unpacked: &'a [u8]) -> &'a [u8] {
        match self {
            Self::Data(range) => &unpacked[range.clone()],
            Self::SymbolicLink(target) => target,
            Self::HardLink(target) => target.as_bytes(),
        }
    }
}

impl std::fmt::Debug for TarStore {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.archive.fmt(f)
    }
}

impl Store for TarStore {
    fn open(&self, entry: &Entry, read: Borrower) -> io::Result<()> {
        read(&mut self.slots[entry.slot].bytes(&self.unpacked))
    }

    fn sha256(&self) -> Result<String> {
        self.archive.sha256().map_err(|error| Refusal::from(error).explain(&self.known_as))
    }

    fn read_at_once(&self, entry: &Entry) -> Option<Vec<u8>> {
        Some(self.slots[entry.slot].bytes(&self.unpacked).to_vec())
    }
}

/// The store, and its files and links named from the root of the tree.
pub fn open(
    archive: Archive,
    compression: Compression,
    known_as: &Path,
    filename: &str,
    warnings: &mut Vec<Problem>,
) -> Result<(TarStore, Vec<Entry>), Refusal> {
    let unpacked = compression.unpack(&archive, limits::TAR_SIZE)?;
    let Listing { mut entries, mut slots, end } = list(&unpacked)?;

    let rest = unpacked.get(end..).unwrap_or_default();
    // A compressed stream has a check of its own. Only its end mark shows that a plain tar is whole.
    if compression == Compression::Plain && rest.len() < BLOCK {
        return Err(Refusal::TarCutShort);
    }
    let stray = rest.iter().filter(|&&byte| byte != 0).count();
    if stray > 0 {
        let message = format!("{filename} holds {stray} bytes that belong to no member");
        warnings.push(Problem::new("stray-bytes", message));
    }

    let root = Root::of(&entries);
    for (entry, content) in entries.iter_mut().zip(&mut slots) {
        entry.name = root.relative(&entry.name).to_owned();
        if let Content::HardLink(target) = content {
            *target = root.relative(target).to_owned();
        }
        let bytes = content.bytes(&unpacked);
        entry.size = bytes.len() as u64;
        entry.fingerprint = Some(crc32fast::hash(bytes));
    }
    Ok((TarStore { archive, known_as: known_as.to_owned(), unpacked, slots }, entries))
}

#[derive(Default)]
struct Listing {
    entries: Vec<Entry>,
    slots: Vec<Content>,
    /// Where the last member's last block ends.
    end: usize,
}

fn list(unpacked: &[u8]) -> Result<Listing, Refusal> {
    let mut listing = Listing::default();
    let mut tar = tar::Archive::new(io::Cursor::new(unpacked));
    let mut members = tar.entries_with_seek()?;
    for count in 1.. {
        let mut member = match members.next() {
            None => break,
            Some(Ok(member)) => member,
            Some(Err(_)) if count == 1 && unpacked.get(257..262) != Some(b"ustar") => {
                return Err(Refusal::NotTar);
            }
            Some(Err(_)) if unpacked.len() < listing.end + BLOCK => {
                return Err(Refusal::TarCutShort);
            }
            Some(Err(error)) => return Err(damaged(error)),
        };
        if count > limits::MEMBERS {
            return Err(Refusal::TooManyMembers(
                count + members.take_while(io::Result::is_ok).count(),
            ));
        }
        let name = name_of(&member.path_bytes())?;
        if member.header().entry_type().is_gnu_sparse() {
            return Err(Refusal::SpecialMember(name));
        }
        let start = member.raw_file_position();
        let end = start.checked_add(member.size()).filter(|&end| end <= unpacked.len() as u64);
        let data = start as usize..end.ok_or(Refusal::TarCutShort)? as usize;
        listing.end = data.end.next_multiple_of(BLOCK);

        check_extensions(&mut member, &name)?;
        let Some(content) = content_of(&member, &name, data)? else { continue };
        let is_link = !matches!(content, Content::Data(_));
        listing.entries.push(Entry {
            is_link,
            executable: !is_link && member.header().mode().map_err(damaged)? & 0o111 != 0,
            ..Entry::new(name, 0, listing.slots.len())
        });
        listing.slots.push(content);
    }
    Ok(listing)
}

fn name_of(raw: &[u8]) -> Result<String, Refusal> {
    // The most that a zip can hold.
    if raw.len() > usize::from(u16::MAX) {
        return Err(Refusal::Damaged(format!("a member's name is {} bytes long", raw.len())));
    }
    let name = String::from_utf8_lossy(raw).into_owned();
    if name.contains('\0') {
        return Err(Refusal::Ambiguous(format!("the name {name} holds a NUL, where some cut it")));
    }
    Ok(name)
}

/// `None` for a folder, and for the global header in which `git archive` names its commit.
fn content_of(member: &Member, name: &str, data: Range<usize>) -> Result<Option<Content>, Refusal> {
    let target = member.link_name_bytes().unwrap_or_default();
    let content = match member.header().entry_type() {
        EntryType::XGlobalHeader => return Ok(None),
        EntryType::Regular | EntryType::Continuous if !name.ends_with('/') => {
            return Ok(Some(Content::Data(data)));
        }
        EntryType::Regular | EntryType::Directory => None,
        EntryType::Symlink => Some(Content::SymbolicLink(target.into_owned())),
        EntryType::Link => Some(Content::HardLink(name_of(&target)?)),
        _ => return Err(Refusal::SpecialMember(name.to_owned())),
    };
    // Python's tarfile reads such data as further members, and other tools skip it.
    if !data.is_empty() {
        return Err(Refusal::Ambiguous(format!("{name} is a folder or a link, yet holds data")));
    }
    Ok(content)
}

/// Where a member's name, target or size is given twice, tools differ in which they take.
fn check_extensions(member: &mut Member, name: &str) -> Result<(), Refusal> {
    let header = member.header();
    // Python's tarfile reads this field in every format.
    if header.as_ustar().is_none() && header.as_bytes()[PREFIX_FIELD] != 0 {
        return Err(Refusal::Ambiguous(format!("{name} has two values for its path")));
    }
    let is_global = header.entry_type().is_pax_global_extensions();
    let path = member.path_bytes().into_owned();
    let target = member.link_name_bytes().unwrap_or_default().into_owned();
    let size = member.size();
    for extension in member.pax_extensions().map_err(damaged)?.into_iter().flatten() {
        let extension = extension.map_err(damaged)?;
        let key = String::from_utf8_lossy(extension.key_bytes());
        let agrees = match &*key {
            "path" => extension.value_bytes() == path,
            "linkpath" => extension.value_bytes() == target,
            "size" => extension.value().is_ok_and(|value| value.parse() == Ok(size)),
            _ if key.starts_with("GNU.sparse.") => {
                return Err(Refusal::SpecialMember(name.to_owned()));
            }
            _ => continue,
        };
        if is_global {
            return Err(Refusal::Ambiguous(format!("a global header sets every member's {key}")));
        }
        if !agrees {
            return Err(Refusal::Ambiguous(format!("{name} has two values for its {key}")));
        }
    }
    Ok(())
}

fn damaged(error: io::Error) -> Refusal {
    Refusal::Damaged(error.to_string())
}
