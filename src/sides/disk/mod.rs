//! Opens files on disk as a [`Snapshot`](super::snapshot::Snapshot).
//!
//! `walk` lists a folder, and `DiskStore` serves what was listed. A link is never followed, and
//! only regular files are opened. `folder` makes a source tree or an unpacked wheel of them.
//! `environment` finds a distribution, and `installed` turns it back into the files of its wheel,
//! by the `scheme` that moved them and with each script's own `shebang`.

pub mod environment;
pub mod folder;
mod git_index;
pub mod gitignore;
pub mod installed;
mod scheme;
mod shebang;
mod store;
mod walk;

use std::io;
use std::path::Path;

use crate::error::Error;

fn unreadable(path: &Path, error: &io::Error) -> Error {
    let message = format!("{} cannot be read: {error}", path.display());
    Error::input(message, "check the path and its permissions")
}

fn is_cached_bytecode(name: &str) -> bool {
    name.ends_with(".pyc") && name.rsplit('/').nth(1) == Some("__pycache__")
}
