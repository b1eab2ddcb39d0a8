//! One side of a comparison, whatever it is stored as.
//!
//! A [`Snapshot`] is an identity, a sorted list of [`Entry`] values, and the [`Store`] that holds
//! their bytes. A module such as `wheel` lists its entries, passes them through [`tidy`] and
//! builds the snapshot. Every later stage knows only the snapshot, so a new kind of input is a new
//! store and nothing more. No store ever writes an entry to disk.

#[cfg(feature = "index")]
mod absent;
mod entry;
mod generated;
mod oddities;
mod store;

use std::ops::ControlFlow;

pub use entry::{Entry, Place, find, find_in};
pub use generated::Generated;
pub use oddities::tidy;
pub use store::{Borrower, Packed, Store};

use crate::error::Result;
use crate::packaging::{file_name, normalize_name};
use crate::pair::Pair;
use crate::report::{FileKind, Problem, WheelInfo};

#[derive(Debug)]
pub struct Snapshot {
    pub info: WheelInfo,
    /// The name of its own dist-info folder. It is empty if there is none, as in a source tree.
    pub dist_info: String,
    /// What the `[project]` table of a source tree's pyproject.toml states, written as METADATA.
    pub stated_metadata: Option<String>,
    /// What a build of a source tree would add to its entries.
    pub generated: Generated,
    /// Its files in name order, without directory entries or exact duplicates.
    pub entries: Vec<Entry>,
    pub warnings: Vec<Problem>,
    pub store: Box<dyn Store>,
    /// The other wheels of its release that an installer here may take instead.
    pub fallbacks: Vec<Snapshot>,
}

/// Where a side's core metadata is.
#[derive(Debug, Clone, Copy)]
pub struct CoreMetadata<'a> {
    /// METADATA, PKG-INFO or pyproject.toml.
    pub entry: &'a Entry,
    /// For pyproject.toml, the headers to read in place of the entry. Their lines are not its lines.
    pub stated: Option<&'a str>,
}

impl Snapshot {
    /// A side that is already built, so that nothing is left to state or to generate.
    pub fn new(
        info: WheelInfo,
        dist_info: String,
        entries: Vec<Entry>,
        warnings: Vec<Problem>,
        store: Box<dyn Store>,
    ) -> Self {
        let (generated, fallbacks) = Default::default();
        Self {
            info,
            dist_info,
            stated_metadata: None,
            generated,
            entries,
            warnings,
            store,
            fallbacks,
        }
    }

    /// Its METADATA, else its PKG-INFO, else what its pyproject.toml states.
    pub fn core_metadata(&self) -> Option<CoreMetadata<'_>> {
        let stated = self.stated_metadata.as_deref();
        let entry = match stated {
            Some(_) => self.entry("pyproject.toml"),
            None if self.dist_info.is_empty() => self.entry("PKG-INFO"),
            None => self.dist_info_file("METADATA"),
        };
        Some(CoreMetadata { entry: entry?, stated })
    }

    pub fn is_tree(&self) -> bool {
        self.info.kind.is_tree()
    }

    /// The entries that a wheel would hold.
    pub fn installed(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.entries.iter().filter(|entry| entry.installs())
    }

    /// The entry that pip would install under this name.
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        entry::find(&self.entries, name)
    }

    /// A file of its own dist-info folder.
    pub fn dist_info_file(&self, file: &str) -> Option<&Entry> {
        if self.dist_info.is_empty() {
            return None;
        }
        find_in(&self.entries, &self.dist_info, file)
    }

    /// The file that lists its entry points. In a tree, setuptools' list comes before pyproject.toml.
    pub fn entry_points_file(&self) -> Option<&Entry> {
        if !self.is_tree() {
            return self.dist_info_file("entry_points.txt");
        }
        self.egg_info_file("entry_points.txt").or_else(|| self.entry("pyproject.toml"))
    }

    /// A file of the egg-info folder that setuptools wrote for this very project.
    pub fn egg_info_file(&self, file: &str) -> Option<&Entry> {
        let ending = format!(".egg-info/{file}");
        self.entries.iter().find(|entry| {
            let project = entry.name.strip_suffix(&ending).and_then(|it| it.rsplit('/').next());
            project.is_some_and(|project| normalize_name(project) == self.info.name)
        })
    }

    /// The path of a file of its dist-info folder, or of what stands for that file in a tree.
    pub fn declaring_path(&self, file: &str) -> String {
        if !self.is_tree() {
            return format!("{}/{file}", self.dist_info);
        }
        let entry = match file {
            "entry_points.txt" => self.entry_points_file(),
            _ => self.core_metadata().map(|metadata| metadata.entry),
        };
        entry.map_or(file, |entry| &entry.name).to_owned()
    }

    /// Whether lines of this file are known. What pyproject.toml states is read without them.
    pub fn has_lines_in(&self, path: &str) -> bool {
        !(self.is_tree() && path == "pyproject.toml")
    }

    /// The rest of a name that lies in its own dist-info folder.
    pub fn within_dist_info<'a>(&self, name: &'a str) -> Option<&'a str> {
        if self.dist_info.is_empty() {
            return None;
        }
        name.strip_prefix(&self.dist_info)?.strip_prefix(['/', '\\'])
    }

    pub fn kind_of(&self, name: &str) -> FileKind {
        let base = file_name(name);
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

    /// The whole entry. The caller has checked that its declared size is fit to hold.
    pub fn read(&self, entry: &Entry) -> Result<Vec<u8>, Problem> {
        self.store.read(entry).map_err(|cause| self.corrupt(entry, cause))
    }

    /// Hands over the entry in large chunks, until its end or until `take` breaks off.
    pub fn stream(
        &self,
        entry: &Entry,
        take: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<(), Problem> {
        self.store.stream(entry, take).map_err(|cause| self.corrupt(entry, cause))
    }

    /// As [`Snapshot::stream`], always to the end.
    pub fn stream_all(&self, entry: &Entry, mut take: impl FnMut(&[u8])) -> Result<(), Problem> {
        self.stream(entry, |chunk| {
            take(chunk);
            ControlFlow::Continue(())
        })
    }

    /// The entry's first chunk.
    pub fn head(&self, entry: &Entry) -> Result<Vec<u8>, Problem> {
        let mut head = Vec::new();
        self.stream(entry, |chunk| {
            head = chunk.to_vec();
            ControlFlow::Break(())
        })?;
        Ok(head)
    }

    /// Whether two entries hold the same bytes. One that can't be read equals nothing.
    pub fn same_content(snapshots: Pair<&Self>, entries: Pair<&Entry>) -> bool {
        let is_verified = snapshots.old.info.verified && snapshots.new.info.verified;
        if !is_verified && entries.old.has_fingerprint_of(entries.new) {
            return true;
        }
        store::same_content(snapshots.map(|snapshot| &*snapshot.store), entries)
    }

    /// Whether, if the entry is binary, no more than its head should be fetched.
    pub fn skims(&self, entry: &Entry) -> bool {
        !self.info.verified && entry.size > crate::limits::PARTIAL_BINARY_SIZE
    }

    /// The SHA-256 of the archive itself.
    pub fn sha256(&self) -> Result<String> {
        self.store.sha256()
    }

    /// An entry's name without the version, so that it holds from one release to the next.
    pub fn unversioned(&self, name: &str) -> String {
        if self.dist_info.is_empty() && self.info.version.is_empty() {
            return name.to_owned();
        }
        match name.split_once('/') {
            Some((root, rest)) if root == self.dist_info => format!("dist-info/{rest}"),
            _ => name.replacen(&format!("-{}", self.info.version), "", 1),
        }
    }

    fn corrupt(&self, entry: &Entry, cause: std::io::Error) -> Problem {
        let message = format!(
            "{} in {} cannot be read: {cause}; {}",
            entry.name,
            self.info.filename,
            self.store.remedy()
        );
        Problem::new("corrupt-member", message).at(&entry.name)
    }
}
