//! What an ELF file needs before it can be loaded.
//!
//! It is read as the loader reads it, from the segments, since a file need have no sections. Only
//! a few ranges are asked for, so a large library is never held whole.

use std::ops::Range;

use object::elf::{self, FileHeader32, FileHeader64, Vernaux, Verneed};
use object::read::elf::{Dyn, FileHeader, ProgramHeader};
use object::{Endianness, ReadRef, pod};

use crate::limits;
use crate::text::escape::utf8;

const DAMAGED: &str = "has damaged ELF headers";
const TOO_MANY: &str = "needs more libraries or symbol versions than the limit NATIVE_NEEDS";
/// Linux opens no longer path.
const PATH_MAX: usize = 4096;
/// The bytes in one record of a needed library or version.
const RECORD_SIZE: u64 = 16;

#[derive(Debug, Default)]
pub struct Linkage {
    machine: elf::Machine,
    /// The name that other files know it by once it is loaded.
    pub soname: Option<String>,
    pub libraries: Vec<String>,
    /// The folders where it asks the loader to look.
    pub search_path: Vec<String>,
    /// Each version of glibc that it needs.
    pub glibc_versions: Vec<GlibcVersion>,
}

/// A major and minor number, with the library that must have that version.
type GlibcVersion = ((u32, u32), String);

/// Gives the bytes in a range of the file, or fewer where the file ends.
type Fetch<'a> = &'a mut dyn FnMut(Range<u64>) -> Vec<u8>;

pub fn is_elf(head: &[u8]) -> bool {
    head.starts_with(&elf::ELFMAG)
}

impl Linkage {
    /// An error goes on from the file's name to make a sentence.
    pub fn read(fetch: Fetch) -> Result<Self, &'static str> {
        let head = fetch(0..64);
        if let Ok(header) = FileHeader64::<Endianness>::parse(&*head) {
            return read(header, fetch);
        }
        read(FileHeader32::<Endianness>::parse(&*head).or(Err(DAMAGED))?, fetch)
    }

    /// Whether it can be for the processor that a platform tag names. A wheel may carry others.
    pub fn may_run_on(&self, arch: &str) -> bool {
        match arch {
            "x86_64" => self.machine == elf::EM_X86_64,
            "i686" => self.machine == elf::EM_386,
            "aarch64" => self.machine == elf::EM_AARCH64,
            "armv7l" => self.machine == elf::EM_ARM,
            "ppc64" | "ppc64le" => self.machine == elf::EM_PPC64,
            "s390x" => self.machine == elf::EM_S390,
            "riscv64" => self.machine == elf::EM_RISCV,
            _ => true,
        }
    }
}

fn read<Elf: FileHeader<Endian = Endianness>>(
    header: &Elf,
    fetch: Fetch,
) -> Result<Linkage, &'static str> {
    let endian = header.endian().or(Err(DAMAGED))?;
    let mut linkage = Linkage { machine: header.e_machine(endian), ..Linkage::default() };
    let size = u64::from(header.e_phnum(endian)) * size_of::<Elf::ProgramHeader>() as u64;
    if size == 0 {
        return Ok(linkage);
    }
    let segments = table(fetch, header.e_phoff(endian).into(), size)?;
    let segments: &[Elf::ProgramHeader] = pod::slice_from_all_bytes(&segments).or(Err(DAMAGED))?;
    let dynamic = segments.iter().find(|segment| segment.p_type(endian) == elf::PT_DYNAMIC);
    // A static program has no such segment, and a file of debugging symbols has an empty one.
    let Some((offset, size @ 1..)) = dynamic.map(|segment| segment.file_range(endian)) else {
        return Ok(linkage);
    };
    let entries = table(fetch, offset, size)?;
    let count = entries.len() / size_of::<Elf::Dyn>();
    let (entries, _) = pod::slice_from_bytes::<Elf::Dyn>(&entries, count).or(Err(DAMAGED))?;
    let entries = entries.iter().map(|entry| (entry.d_tag(endian), entry.d_val(endian).into()));
    let entries: Vec<(_, u64)> = entries.take_while(|(tag, _)| *tag != elf::DT_NULL).collect();
    let values = |wanted| entries.iter().filter(move |(tag, _)| *tag == wanted).map(|it| it.1);
    let offset_of = |address: u64| {
        for segment in segments.iter().filter(|segment| segment.p_type(endian) == elf::PT_LOAD) {
            let (offset, size) = segment.file_range(endian);
            if let Some(within) = address.checked_sub(segment.p_vaddr(endian).into())
                && within < size
            {
                return Ok(offset.saturating_add(within));
            }
        }
        Err(DAMAGED)
    };

    let address = values(elf::DT_STRTAB).next().ok_or(DAMAGED)?;
    let strings = table(fetch, offset_of(address)?, values(elf::DT_STRSZ).next().ok_or(DAMAGED)?)?;
    if values(elf::DT_NEEDED).count() > limits::NATIVE_NEEDS {
        return Err(TOO_MANY);
    }
    for name in values(elf::DT_NEEDED) {
        linkage.libraries.push(string(&strings, name)?);
    }
    if let Some(name) = values(elf::DT_SONAME).next() {
        linkage.soname = Some(string(&strings, name)?);
    }
    if let Some(path) = values(elf::DT_RUNPATH).chain(values(elf::DT_RPATH)).next() {
        linkage.search_path = string(&strings, path)?.split(':').map(str::to_owned).collect();
    }
    if let Some(address) = values(elf::DT_VERNEED).next() {
        let offset = offset_of(address)?;
        let most = 2 * RECORD_SIZE * limits::NATIVE_NEEDS as u64;
        let records = fetch(offset..offset.saturating_add(most));
        linkage.glibc_versions = glibc_versions(&records, &strings, endian)?;
    }
    Ok(linkage)
}

fn table(fetch: Fetch, offset: u64, size: u64) -> Result<Vec<u8>, &'static str> {
    if size > limits::NATIVE_TABLE_SIZE {
        return Err("has a table over the limit NATIVE_TABLE_SIZE");
    }
    let bytes = fetch(offset..offset.saturating_add(size));
    if bytes.len() as u64 == size { Ok(bytes) } else { Err(DAMAGED) }
}

fn string(strings: &[u8], offset: u64) -> Result<String, &'static str> {
    let rest = usize::try_from(offset).ok().and_then(|at| strings.get(at..)).ok_or(DAMAGED)?;
    let length = memchr::memchr(0, &rest[..rest.len().min(PATH_MAX)]).ok_or(DAMAGED)?;
    Ok(utf8(&rest[..length]).into_owned())
}

/// The records are a linked list of libraries, each with a linked list of versions.
fn glibc_versions(
    records: &[u8],
    strings: &[u8],
    endian: Endianness,
) -> Result<Vec<GlibcVersion>, &'static str> {
    let mut versions = Vec::new();
    let (mut library_at, mut version_at) = (0, None);
    for _ in 0..limits::NATIVE_NEEDS {
        let library: &Verneed<Endianness> = records.read_at(library_at).or(Err(DAMAGED))?;
        let at = version_at.unwrap_or(library_at + u64::from(library.vn_aux.get(endian)));
        let version: &Vernaux<Endianness> = records.read_at(at).or(Err(DAMAGED))?;
        // The loader does without a weak version.
        if !version.vna_flags.get(endian).contains(elf::VER_FLG_WEAK)
            && let Some(number) =
                glibc_number(&string(strings, version.vna_name.get(endian).into())?)
        {
            versions.push((number, string(strings, library.vn_file.get(endian).into())?));
        }
        match (version.vna_next.get(endian), library.vn_next.get(endian)) {
            (0, 0) => return Ok(versions),
            (0, next) => (library_at, version_at) = (library_at + u64::from(next), None),
            (next, _) => version_at = Some(at + u64::from(next)),
        }
    }
    Err(TOO_MANY)
}

fn glibc_number(version: &str) -> Option<(u32, u32)> {
    if version == "GLIBC_ABI_DT_RELR" {
        return Some((2, 36));
    }
    let mut parts = version.strip_prefix("GLIBC_")?.split('.');
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}
