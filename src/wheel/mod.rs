//! An open wheel: its identity, its members, and their bytes. Nothing is ever unpacked to disk.

mod content;
mod cursor;
mod directory;
mod headers;
mod identity;
mod oddities;
mod refusal;

use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use positioned_io::RandomAccessFile;
use zip::read::OwnedZipFileEntry;

use crate::error::Result;
use crate::pair::Pair;
use crate::report::{FileKind, Problem, WheelInfo};
use refusal::Refusal;

#[derive(Debug)]
pub struct Wheel {
    archive: Archive,
    pub info: WheelInfo,
    /// The name of its own dist-info folder.
    pub dist_info: String,
    /// Its files in name order, without directory entries or exact duplicates.
    pub members: Vec<Member>,
    pub warnings: Vec<Problem>,
}

/// The file itself, which any number of threads can read at once.
#[derive(Debug)]
struct Archive {
    known_as: PathBuf,
    file: RandomAccessFile,
    size: u64,
}

#[derive(Debug)]
pub struct Member {
    /// As Python's zipfile decodes it, which is the name that pip writes.
    pub name: String,
    /// As declared. Reading checks it.
    pub size: u64,
    pub crc: u32,
    pub executable: bool,
    /// How many differing members of this name come after it. pip installs the one with 0.
    pub later_copies: usize,
    entry: OwnedZipFileEntry,
    /// Where its compressed bytes are.
    data: Range<u64>,
}

impl Wheel {
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_as(path, path)
    }

    pub fn open_pair(paths: Pair<&Path>) -> Result<Pair<Self>> {
        Pair::in_parallel(|side| Self::open(paths[side])).transpose()
    }

    /// Opens a wheel that the user knows by another name than its path, such as one in the cache.
    pub fn open_as(path: &Path, known_as: &Path) -> Result<Self> {
        Archive::open(path, known_as)
            .and_then(Self::of)
            .map_err(|refusal| refusal.explain(known_as))
    }

    fn of(archive: Archive) -> Result<Self, Refusal> {
        let mut warnings = Vec::new();
        let members = directory::list(&archive, &mut warnings)?;
        let members = oddities::tidy(&archive, members, &mut warnings);
        let (info, dist_info) = identity::identify(&archive, &members, &mut warnings)?;
        Ok(Self { archive, info, dist_info, members, warnings })
    }

    /// The member that pip would install under this name.
    pub fn member(&self, name: &str) -> Option<&Member> {
        find(&self.members, name)
    }

    /// A file of its own dist-info folder.
    pub fn dist_info_file(&self, file: &str) -> Option<&Member> {
        find_in(&self.members, &self.dist_info, file)
    }

    /// The rest of a name that lies in the wheel's own dist-info folder.
    pub fn within_dist_info<'a>(&self, name: &'a str) -> Option<&'a str> {
        name.strip_prefix(&self.dist_info)?.strip_prefix(['/', '\\'])
    }

    pub fn kind_of(&self, name: &str) -> FileKind {
        let base = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let extension = base.rsplit_once('.').map_or("", |(_, extension)| extension);
        match (self.within_dist_info(name), extension) {
            (Some("RECORD"), _) => FileKind::Record,
            (Some(_), _) => FileKind::Metadata,
            (_, "py" | "pyi") => FileKind::Python,
            (_, "so" | "pyd" | "dll" | "dylib" | "exe") => FileKind::Native,
            _ if base.contains(".so.") && extension.parse::<u64>().is_ok() => FileKind::Native,
            _ => FileKind::Data,
        }
    }
}

fn find_in<'a>(members: &'a [Member], folder: &str, file: &str) -> Option<&'a Member> {
    ['/', '\\']
        .into_iter()
        .find_map(|separator| find(members, &format!("{folder}{separator}{file}")))
}

fn find<'a>(members: &'a [Member], name: &str) -> Option<&'a Member> {
    let after = members.partition_point(|member| member.name.as_str() <= name);
    members[..after].last().filter(|member| member.name == name)
}

impl Archive {
    fn open(path: &Path, known_as: &Path) -> Result<Self, Refusal> {
        // Asked before opening, because opening a pipe waits for its writer.
        let metadata = std::fs::metadata(path)?;
        if metadata.is_dir() {
            return Err(Refusal::Folder);
        }
        if !metadata.is_file() {
            return Err(Refusal::NotSeekable);
        }
        let file = RandomAccessFile::try_new(File::open(path)?)?;
        Ok(Self { known_as: known_as.to_owned(), file, size: metadata.len() })
    }

    fn filename(&self) -> String {
        self.known_as.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}
