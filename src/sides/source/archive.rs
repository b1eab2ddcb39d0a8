//! Opens a tar or a zip of a source tree.

use std::path::Path;

use super::compression::Compression;
use super::{PROJECT_FILES, tar};
use crate::error::Result;
use crate::report::{Problem, SideKind, WheelInfo};
use crate::sides::snapshot::{Entry, Snapshot, Store};
use crate::sides::wheel::{Archive, Refusal, Zip};

pub fn open_tar(
    archive: Archive,
    compression: Compression,
    known_as: &Path,
) -> Result<Snapshot, Refusal> {
    let info = describe(&archive, known_as);
    let mut warnings = Vec::new();
    let (store, entries) =
        tar::open(archive, compression, known_as, &info.filename, &mut warnings)?;
    tree_of(info, Box::new(store), entries, warnings)
}

pub fn open_zip(zip: Zip) -> Result<Snapshot, Refusal> {
    let Zip { store, mut entries, warnings } = zip;
    for entry in &mut entries {
        entry.is_link = store.is_link(entry);
        entry.executable &= !entry.is_link;
    }
    entries.retain(|entry| !(entry.name.ends_with('/') && entry.size == 0));
    let root = Root::of(&entries);
    for entry in &mut entries {
        entry.name = root.relative(&entry.name).to_owned();
    }
    tree_of(describe(&store.archive, &store.known_as), Box::new(store), entries, warnings)
}

fn describe(archive: &Archive, known_as: &Path) -> WheelInfo {
    let filename = known_as.file_name().unwrap_or_default().to_string_lossy().into_owned();
    WheelInfo { kind: SideKind::Source, filename, size: archive.size, ..WheelInfo::default() }
}

fn tree_of(
    info: WheelInfo,
    store: Box<dyn Store>,
    entries: Vec<Entry>,
    warnings: Vec<Problem>,
) -> Result<Snapshot, Refusal> {
    if entries.is_empty() {
        return Err(Refusal::NoFiles);
    }
    Ok(super::tree(info, store, entries, warnings))
}

/// The one folder, such as `demo-1.0/`, that an archive wraps its tree in, if it does.
pub(super) struct Root(String);

impl Root {
    pub fn of(files: &[Entry]) -> Self {
        // The archivers of macOS put a folder's attributes beside it.
        let names = files
            .iter()
            .map(|file| without_dot(&file.name))
            .filter(|name| !name.starts_with("._") && !name.starts_with("__MACOSX/"));
        let top = names.clone().next().and_then(|name| name.split_once('/'));
        let Some((top, _)) =
            top.filter(|(top, _)| !matches!(*top, "" | "..") && !top.contains(['\\', ':']))
        else {
            return Self(String::new());
        };
        let folder = format!("{top}/");
        let inside: Option<Vec<&str>> = names.map(|name| name.strip_prefix(&folder)).collect();
        let is_wrapper = inside.is_some_and(|inside| {
            let is_code = matches!(top, "src" | "lib")
                || (inside.contains(&"__init__.py") && !top.contains(['-', '.']));
            !is_code || PROJECT_FILES.iter().any(|file| inside.contains(file))
        });
        Self(if is_wrapper { folder } else { String::new() })
    }

    pub fn relative<'a>(&self, name: &'a str) -> &'a str {
        let name = without_dot(name);
        name.strip_prefix(&self.0).filter(|rest| !rest.is_empty()).unwrap_or(name)
    }
}

/// `tar -c .` starts each name with `./`.
fn without_dot(name: &str) -> &str {
    name.trim_start_matches("./")
}
