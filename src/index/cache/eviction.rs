//! Keeps the cache within its limit, by dropping what was used least recently.
//!
//! A file's last use is its access time, which is set here since many systems don't keep it. A run
//! shares a lock on the cache from its first use on, and only one that ends alone drops anything.
//! A run that finds itself alone also knows that any partial file is left from one that was killed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, FileTimes};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::SystemTime;

/// One run's use of the cache. Nothing here can fail the run, since a cache may be read-only.
#[derive(Default)]
pub struct Lease {
    lock: OnceLock<Option<File>>,
    /// Each as [`item_of`] names it.
    used: Mutex<BTreeSet<PathBuf>>,
}

/// Files that are dropped together.
#[derive(Default)]
struct Item {
    files: Vec<PathBuf>,
    size: u64,
    last_use: Option<SystemTime>,
}

impl Lease {
    /// Call it before looking for a file, so that no other run drops what is found.
    pub fn begin(&self, root: &Path) {
        self.lock.get_or_init(|| {
            fs::create_dir_all(root).ok()?;
            let path = root.join("lock");
            let file = File::options().read(true).append(true).create(true).open(&path);
            let file = file.or_else(|_| File::open(&path)).ok()?;
            // This can't wait for the end, since every run may be killed before that.
            if file.try_lock().is_ok() {
                remove_partial_files(root);
                file.unlock().ok()?;
            }
            file.lock_shared().ok().map(|()| file)
        });
    }

    pub fn note_use(&self, path: &Path) {
        self.used.lock().unwrap_or_else(PoisonError::into_inner).insert(item_of(path));
        if let Ok(file) = File::options().write(true).open(path) {
            let _ = file.set_times(FileTimes::new().set_accessed(SystemTime::now()));
        }
    }

    /// Drops from `files` until the rest fit the limit, or only what this run used is left.
    pub fn end(self, limit: u64, files: impl FnOnce() -> Vec<PathBuf>, root: &Path) {
        let Some(lock) = self.lock.into_inner().flatten() else { return };
        if lock.unlock().is_err() || lock.try_lock().is_err() {
            return;
        }
        remove_partial_files(root);
        let mut items = items_in(files());
        let mut size: u64 = items.values().map(|item| item.size).sum();
        for used in self.used.into_inner().unwrap_or_else(PoisonError::into_inner) {
            items.remove(&used);
        }
        let mut items: Vec<Item> = items.into_values().collect();
        items.sort_by_key(|item| item.last_use);
        for item in items {
            if size <= limit {
                break;
            }
            if item.files.iter().all(|file| remove(file, &root.join("wheels"))) {
                size -= item.size;
            }
        }
    }
}

fn remove_partial_files(root: &Path) {
    for entry in fs::read_dir(root.join("partial")).into_iter().flatten().flatten() {
        let _ = fs::remove_file(entry.path());
    }
}

/// A page and its details differ only in their extension.
fn item_of(file: &Path) -> PathBuf {
    file.with_extension("")
}

fn items_in(files: Vec<PathBuf>) -> BTreeMap<PathBuf, Item> {
    let mut items: BTreeMap<PathBuf, Item> = BTreeMap::new();
    for file in files {
        let Ok(metadata) = file.symlink_metadata() else { continue };
        let item = items.entry(item_of(&file)).or_default();
        item.size += metadata.len();
        item.last_use = item.last_use.max(metadata.accessed().ok());
        item.files.push(file);
    }
    items
}

/// A download has a folder of its own, which goes with it.
fn remove(file: &Path, wheels: &Path) -> bool {
    let is_removed = fs::remove_file(file).is_ok();
    if let Some(folder) = file.parent().filter(|folder| folder.starts_with(wheels)) {
        let _ = fs::remove_dir(folder);
    }
    is_removed
}
