//! An output file, written whole or not at all.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

pub enum Sink {
    /// Written to a file without a name, which no interruption can leave behind. It replaces its
    /// destination once every output is whole.
    Staged(File, PathBuf),
    /// A device, pipe or open descriptor, which can't be replaced.
    Direct(File),
}

impl Sink {
    /// Fails now, before any work is done, if `name` can't be written.
    pub fn check(name: &Path) -> Result<()> {
        if is_replaceable(name) { Self::open(name).map(drop) } else { Ok(()) }
    }

    pub fn open(name: &Path) -> Result<Self> {
        let sink = if is_replaceable(name) {
            let destination = resolve(name);
            tempfile::tempfile_in(folder_of(&destination))
                .map(|file| Self::Staged(file, destination))
        } else {
            File::options().append(true).open(name).map(Self::Direct)
        };
        sink.map_err(|error| Error::from_writer(error).writing_to(name.display()))
    }

    pub fn file(&self) -> &File {
        match self {
            Self::Staged(file, _) | Self::Direct(file) => file,
        }
    }

    /// Whether it is a regular file, and so no log reads it as it is written.
    pub fn is_file(&self) -> bool {
        matches!(self, Self::Staged(..))
            || (cfg!(unix) && self.file().metadata().is_ok_and(|metadata| metadata.is_file()))
    }

    pub fn commit(self) -> Result<()> {
        let Self::Staged(staged, destination) = self else { return Ok(()) };
        replace(&destination, staged)
            .map_err(|error| Error::from_writer(error).writing_to(destination.display()))
    }
}

fn replace(destination: &Path, mut content: File) -> io::Result<()> {
    // Created like any other file, rather than with a temporary file's private mode.
    let mut named = tempfile::Builder::new()
        .prefix(".whldiff-")
        .make_in(folder_of(destination), |path| File::create_new(path))?;
    if let Ok(existing) = fs::metadata(destination) {
        named.as_file().set_permissions(existing.permissions())?;
    }
    content.rewind()?;
    io::copy(&mut content, named.as_file_mut())?;
    named.persist(destination)?;
    Ok(())
}

fn folder_of(file: &Path) -> &Path {
    match file.parent() {
        Some(folder) if folder != "" => folder,
        _ => Path::new("."),
    }
}

/// Through any link, so that the link survives.
fn resolve(name: &Path) -> PathBuf {
    fs::canonicalize(name).unwrap_or_else(|_| name.to_owned())
}

fn is_replaceable(name: &Path) -> bool {
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
        .iter()
        .any(|start| name.starts_with(start));
    !is_descriptor && !fs::metadata(name).is_ok_and(|existing| !existing.is_file())
}
